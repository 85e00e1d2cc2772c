/* A method's control flow: branches, merges, loops and returns. */
#include "compiler/build/scope.h"

static void analyse_blocks(arena *memory, prepared_method *method) {
    const verified_method *code = method->code;
    graph edges = graph_make(memory, code->blocks.count);
    for (uint32_t from = 0; from < code->blocks.count; from++) {
        for_each_value (to, &code->blocks.items[from].successors) {
            graph_connect(&edges, from, to);
        }
    }
    method->dominators = graph_dominators(&edges, 0);
    method->is_loop_header = arena_array(memory, bool, code->blocks.count);
    for_each_value (from, &method->dominators.order) {
        for_each_value (to, &edges.successors[from]) {
            method->is_loop_header[to] |= tree_dominates(&method->dominators, to, from);
        }
    }
}

const prepared_method *prepare_method(translation *shared, const class_file *owner,
                                      const class_method *method) {
    for_each_value (known, &shared->methods) {
        if (known->code->method == method) {
            return known;
        }
    }
    arena *memory = shared->at.function->memory;
    prepared_method *prepared = arena_new(memory, prepared_method);
    prepared->code = verify_method(memory, owner, method, shared->error);
    if (!prepared->code) {
        shared->failed = true;
        return NULL;
    }
    analyse_blocks(memory, prepared);
    vector_push(memory, &shared->methods, prepared);
    return prepared;
}

static void start_instruction(scope *self, uint32_t position) {
    self->position = position;
    self->resume_depth = self->depth;
    self->source = NULL;
}

/* An edge back into a loop that has another entry. The JVM takes it, so the IR stays reducible. */
static void leave_by_irreducible_edge(scope *self, ir_block *from, uint32_t to) {
    ir_builder *at = &self->shared->at;
    at->block = ir_block_make(at->function);
    ir_connect(at->function, from, at->block);
    start_instruction(self, self->method->code->blocks.items[to].first);
    deoptimize(self, DEOPT_UNSUPPORTED, "a loop with several entries");
}

/* Adds an edge, with the current frame, from the block `from` to the bytecode block `to`. */
static void arrive(scope *self, ir_block *from, uint32_t origin, uint32_t to) {
    ir_function *function = self->shared->at.function;
    const dominator_tree *dominators = &self->method->dominators;
    arrivals *target = &self->blocks[to];
    uint32_t size = self->local_count + self->depth;
    bool retreats = origin != NO_VERTEX && dominators->rank[to] <= dominators->rank[origin];
    if (retreats && !tree_dominates(dominators, to, origin)) {
        leave_by_irreducible_edge(self, from, to);
        return;
    }
    if (!target->block) {
        target->block = ir_block_make(function);
        target->depth = self->depth;
    }
    ir_connect(function, from, target->block);
    if (!retreats) {
        vector_push(function->memory, &target->frames,
                    arena_copy(function->memory, self->words, size * sizeof(ir_node *)));
        return;
    }
    for (uint32_t word = 0; word < size; word++) {
        if (target->phis[word]) {
            ir_add_input(function, target->phis[word], self->words[word]);
        }
    }
}

static ir_node *merge_word(ir_function *function, const arrivals *entry, uint32_t word,
                           bool needs_phi) {
    ir_node *first = entry->frames.items[0][word];
    for_each_value (frame, &entry->frames) {
        needs_phi |= frame[word] != first;
    }
    if (!first || !needs_phi) {
        return first;
    }
    ir_node *phi = ir_add_phi(function, entry->block, first->type);
    for_each_value (frame, &entry->frames) {
        ir_add_input(function, phi, frame[word]);
    }
    return phi;
}

/* A loop header gets a phi for every live word. Those that the loop leaves alone are trivial, and
 * the optimiser removes them. */
static void enter_block(scope *self, uint32_t index) {
    ir_function *function = self->shared->at.function;
    const verified_method *code = self->method->code;
    arrivals *entry = &self->blocks[index];
    bool is_header = self->method->is_loop_header[index];
    uint32_t size = self->local_count + entry->depth;
    self->shared->at.block = entry->block;
    self->depth = entry->depth;
    for (uint32_t word = 0; word < size; word++) {
        bool live =
            word >= self->local_count || local_is_live(code, code->blocks.items[index].first, word);
        self->words[word] = live ? merge_word(function, entry, word, is_header) : NULL;
    }
    if (is_header) {
        entry->phis = arena_copy(function->memory, self->words, size * sizeof(ir_node *));
    }
}

/* In the order of the opcodes of each family of branches. */
typedef enum relation {
    EQUAL,
    NOT_EQUAL,
    LESS,
    GREATER_OR_EQUAL,
    GREATER,
    LESS_OR_EQUAL
} relation;

static ir_node *relate(ir_builder *at, relation wanted, ir_node *left, ir_node *right) {
    ir_node *holds = NULL;
    if (wanted <= NOT_EQUAL) {
        holds = emit_binary(at, IR_EQ, left, right);
    } else if (wanted <= GREATER_OR_EQUAL) {
        holds = emit_binary(at, IR_LT, left, right);
    } else {
        holds = emit_binary(at, IR_LT, right, left);
    }
    return wanted % 2 ? emit_not(at, holds) : holds;
}

static bool is_three_way_comparison(bytecode_opcode opcode) {
    return opcode >= BC_LCMP && opcode <= BC_DCMPG;
}

static bool tests_sign(bytecode_opcode opcode) {
    return opcode >= BC_IFEQ && opcode <= BC_IFLE;
}

/* Whether the result of a three-way comparison is related to zero as wanted. */
static ir_node *relate_three_way(ir_builder *at, bytecode_opcode opcode, relation wanted,
                                 ir_node *left, ir_node *right) {
    bool unordered_is_less = opcode == BC_FCMPL || opcode == BC_DCMPL;
    bool asks_less = wanted <= GREATER_OR_EQUAL;
    if (opcode == BC_LCMP || wanted <= NOT_EQUAL || asks_less != unordered_is_less) {
        return relate(at, wanted, left, right);
    }
    ir_node *fails =
        asks_less ? emit_binary(at, IR_LE, right, left) : emit_binary(at, IR_LE, left, right);
    return wanted % 2 ? fails : emit_not(at, fails);
}

static void translate_three_way(scope *self, bytecode_opcode opcode) {
    ir_builder *at = &self->shared->at;
    ir_node *right = pop(self);
    ir_node *left = pop(self);
    ir_node *result = ir_constant(at->function, TYPE_I32, 0);
    result = emit_select(at, relate_three_way(at, opcode, LESS, left, right),
                         ir_constant(at->function, TYPE_I32, -1), result);
    result = emit_select(at, relate_three_way(at, opcode, GREATER, left, right),
                         ir_constant(at->function, TYPE_I32, 1), result);
    push(self, result);
}

/* `fused` is the three-way comparison that the branch tests, if that has been left to it. */
static ir_node *branch_condition(scope *self, bytecode_opcode opcode, const bytecode *fused) {
    ir_builder *at = &self->shared->at;
    ir_node *right = pop(self);
    ir_node *zero = ir_constant(at->function, right->type, 0);
    if (fused) {
        return relate_three_way(at, fused->opcode, (relation)(opcode - BC_IFEQ), pop(self), right);
    }
    if (tests_sign(opcode)) {
        return relate(at, (relation)(opcode - BC_IFEQ), right, zero);
    }
    if (opcode == BC_IFNULL || opcode == BC_IFNONNULL) {
        return relate(at, (relation)(opcode - BC_IFNULL), right, zero);
    }
    bytecode_opcode family = opcode >= BC_IF_ACMPEQ ? BC_IF_ACMPEQ : BC_IF_ICMPEQ;
    return relate(at, (relation)(opcode - family), pop(self), right);
}

static void jump(scope *self, uint32_t origin, uint32_t to) {
    ir_builder *at = &self->shared->at;
    ir_terminate(at->function, at->block, IR_JUMP, NULL);
    arrive(self, at->block, origin, to);
}

static ir_node *fan_out(scope *self, uint32_t origin, ir_operation operation, ir_node *selector) {
    ir_block *from = self->shared->at.block;
    ir_node *terminator = ir_terminate(self->shared->at.function, from, operation, selector);
    for_each_value (to, &self->method->code->blocks.items[origin].successors) {
        arrive(self, from, origin, to);
    }
    return terminator;
}

static void translate_branch(scope *self, uint32_t origin, ir_node *condition) {
    const uint32_t *targets = self->method->code->blocks.items[origin].successors.items;
    if (is_constant(condition) || targets[0] == targets[1]) {
        jump(self, origin, targets[is_constant_of(condition, false)]);
    } else {
        fan_out(self, origin, IR_BRANCH, condition);
    }
}

static void translate_switch(scope *self, uint32_t origin) {
    arena *memory = self->shared->at.function->memory;
    case_vector *cases = arena_new(memory, case_vector);
    for_each (entry, &self->method->code->blocks.items[origin].cases) {
        vector_push(memory, cases, (ir_case){entry->key, entry->successor});
    }
    fan_out(self, origin, IR_SWITCH, pop(self))->cases = cases;
}

static void translate_return(scope *self, bytecode_opcode opcode) {
    ir_builder *at = &self->shared->at;
    vector_push(at->function->memory, &self->returns, at->block);
    if (opcode != BC_RETURN) {
        const char *descriptor = self->method->code->method->descriptor;
        char letter = descriptor[strlen(descriptor) - 1];
        vector_push(at->function->memory, &self->results,
                    opcode == BC_IRETURN ? narrow_to(at, letter, pop(self)) : pop(self));
    }
}

static void translate_last(scope *self, uint32_t origin, const bytecode *fused) {
    const bytecode *last = current_instruction(self);
    const id_vector *successors = &self->method->code->blocks.items[origin].successors;
    if (last->opcode >= BC_IRETURN && last->opcode <= BC_RETURN) {
        translate_return(self, last->opcode);
    } else if (last->opcode == BC_LOOKUPSWITCH) {
        translate_switch(self, origin);
    } else if (successors->count == 2) {
        translate_branch(self, origin, branch_condition(self, last->opcode, fused));
    } else {
        if (is_three_way_comparison(last->opcode)) {
            translate_three_way(self, last->opcode);
        } else if (last->opcode != BC_GOTO) {
            translate_instruction(self, last);
        }
        if (self->shared->at.block) {
            jump(self, origin, successors->items[0]);
        }
    }
}

static void translate_block(scope *self, uint32_t index) {
    const bytecode_block *block = &self->method->code->blocks.items[index];
    uint32_t last = block->first + block->count - 1;
    const bytecode *fused = NULL;
    enter_block(self, index);
    for (uint32_t position = block->first; position < last && self->shared->at.block; position++) {
        start_instruction(self, position);
        const bytecode *instruction = current_instruction(self);
        if (!is_three_way_comparison(instruction->opcode)) {
            translate_instruction(self, instruction);
        } else if (tests_sign(instruction[1].opcode)) {
            fused = instruction;
        } else {
            translate_three_way(self, instruction->opcode);
        }
    }
    if (self->shared->at.block) {
        start_instruction(self, last);
        translate_last(self, index, fused);
    }
}

static ir_node *join_returns(scope *self) {
    ir_builder *at = &self->shared->at;
    if (self->returns.count == 0 || self->shared->failed) {
        at->block = NULL;
        return NULL;
    }
    if (self->returns.count == 1) {
        at->block = self->returns.items[0];
        return self->results.count ? self->results.items[0] : NULL;
    }
    at->block = ir_block_make(at->function);
    for_each_value (block, &self->returns) {
        ir_jump(at->function, block, at->block);
    }
    if (self->results.count == 0) {
        return NULL;
    }
    ir_node *phi = ir_add_phi(at->function, at->block, self->results.items[0]->type);
    phi->inputs = self->results;
    return phi;
}

ir_node *translate_method(translation *shared, const scope *caller, const prepared_method *method,
                          ir_node *const *parameters, uint32_t count) {
    arena *memory = shared->at.function->memory;
    const verified_method *code = method->code;
    scope self = {
        .shared = shared,
        .caller = caller,
        .method = method,
        .nesting = caller ? caller->nesting + 1 : 0,
        .in_library = is_jdk_class(code->owner->name),
        .words = arena_array(memory, ir_node *, code->method->max_locals + code->method->max_stack),
        .local_count = code->method->max_locals,
        .blocks = arena_array(memory, arrivals, code->blocks.count),
    };
    memcpy(self.words, parameters, count * sizeof(ir_node *));
    jump(&self, NO_VERTEX, 0);
    for_each_value (index, &method->dominators.order) {
        if (self.blocks[index].block && !shared->failed) {
            translate_block(&self, index);
        }
    }
    return join_returns(&self);
}
