/* A method's control flow: branches, merges, loops and returns. */
#include "compiler/build/scope.h"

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
    start_instruction(self, self->plan->code->blocks.items[to].first);
    deoptimize(self, DEOPT_UNSUPPORTED, "a loop with several entries");
}

/* Adds an edge, with the current frame, from the block `from` to the bytecode block `to`. */
static void arrive(scope *self, ir_block *from, uint32_t origin, uint32_t to) {
    ir_function *function = self->shared->at.function;
    const dominator_tree *dominators = &self->plan->dominators;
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
        target->held = self->shared->held;
    }
    if (target->held != self->shared->held) {
        decline(self, "reaches an instruction with different monitors held");
        return;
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

static ir_node *merge_values(translation *shared, ir_block *block, node_vector values,
                             bool needs_phi) {
    ir_node *first = values.items[0];
    java_class *type = first ? declared_type(shared, first) : NULL;
    for_each_value (value, &values) {
        needs_phi |= value != first;
        if (first && !is_constant(value) && type != declared_type(shared, value)) {
            type = NULL;
        }
    }
    if (!first || !needs_phi) {
        return first;
    }
    ir_node *phi = ir_add_phi(shared->at.function, block, first->type);
    for_each_value (value, &values) {
        ir_add_input(shared->at.function, phi, value);
    }
    return declare_type(shared, phi, type);
}

/* A loop's header gets a phi only for what the loop may change, so that the rest stays known. */
static void enter_block(scope *self, uint32_t index) {
    translation *shared = self->shared;
    arena *memory = shared->at.function->memory;
    const verified_method *code = self->plan->code;
    arrivals *entry = &self->blocks[index];
    const bool *assigned = self->plan->assigned[index];
    uint32_t size = self->local_count + entry->depth;
    shared->at.block = entry->block;
    shared->held = entry->held;
    self->block = index;
    self->depth = entry->depth;
    entry->phis = assigned ? arena_array(memory, ir_node *, size) : NULL;
    uint32_t ways = entry->frames.count;
    node_vector values = {arena_array(memory, ir_node *, ways), ways, ways};
    for (uint32_t word = 0; word < size; word++) {
        bool is_local = word < self->local_count;
        self->words[word] = NULL;
        if (is_local && !local_is_live(code, code->blocks.items[index].first, word)) {
            continue;
        }
        for (uint32_t way = 0; way < ways; way++) {
            values.items[way] = entry->frames.items[way][word];
        }
        const ir_node *first = values.items[0];
        bool changes = assigned && first && first->operation != IR_UNINITIALISED &&
                       (!is_local || assigned[word]);
        self->words[word] = merge_values(shared, entry->block, values, changes);
        if (changes) {
            entry->phis[word] = self->words[word];
            forget_type(shared, self->words[word]);
        } else if (assigned && self->words[word] && self->words[word]->block == entry->block) {
            entry->phis[word] = self->words[word];
        }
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
    for_each_value (to, &self->plan->code->blocks.items[origin].successors) {
        arrive(self, from, origin, to);
    }
    return terminator;
}

static void translate_branch(scope *self, uint32_t origin, ir_node *condition) {
    const uint32_t *targets = self->plan->code->blocks.items[origin].successors.items;
    if (is_constant(condition) || targets[0] == targets[1]) {
        jump(self, origin, targets[is_constant_of(condition, false)]);
    } else {
        fan_out(self, origin, IR_BRANCH, condition);
    }
}

static void translate_switch(scope *self, uint32_t origin) {
    arena *memory = self->shared->at.function->memory;
    const bytecode_block *block = &self->plan->code->blocks.items[origin];
    ir_node *selector = pop(self);
    case_vector *cases = arena_new(memory, case_vector);
    uint32_t taken = 0;
    for_each (entry, &block->cases) {
        vector_push(memory, cases, (ir_case){entry->key, entry->successor});
        taken = is_constant_of(selector, entry->key) ? entry->successor : taken;
    }
    if (is_constant(selector)) {
        jump(self, origin, block->successors.items[taken]);
    } else {
        fan_out(self, origin, IR_SWITCH, selector)->cases = cases;
    }
}

static void translate_return(scope *self, bytecode_opcode opcode) {
    ir_builder *at = &self->shared->at;
    ir_node *result = opcode == BC_RETURN ? NULL : pop(self);
    if (opcode == BC_IRETURN) {
        result = emit_narrowing(at, result_letter(self->plan->code->method->descriptor), result);
    }
    if (self->shared->held != self->held_on_entry) {
        decline(self, "returns with a monitor held");
    } else if (self->is_subroutine) {
        return_from_subroutine(self, result);
    } else {
        vector_push(at->function->memory, &self->returns, at->block);
        vector_push(at->function->memory, &self->results, result);
    }
}

static void translate_last(scope *self, uint32_t origin, const bytecode *fused) {
    const bytecode *last = current_instruction(self);
    const id_vector *successors = &self->plan->code->blocks.items[origin].successors;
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
    const bytecode_block *block = &self->plan->code->blocks.items[index];
    uint32_t last = block->first + block->count - 1;
    const bytecode *fused = NULL;
    enter_block(self, index);
    self->shared->instructions += block->count;
    for (uint32_t position = block->first; position < last && self->shared->at.block; position++) {
        start_instruction(self, position);
        const bytecode *instruction = current_instruction(self);
        if (!meet_demands(self)) {
            return;
        }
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
        if (meet_demands(self)) {
            translate_last(self, index, fused);
        }
    }
}

ir_node *join_paths(translation *shared, const block_vector *blocks, const node_vector *values) {
    ir_builder *at = &shared->at;
    if (blocks->count == 0 || shared->is_abandoned) {
        at->block = NULL;
        return NULL;
    }
    if (blocks->count == 1) {
        at->block = blocks->items[0];
        return values->items[0];
    }
    at->block = ir_block_make(at->function);
    for_each_value (block, blocks) {
        ir_jump(at->function, block, at->block);
    }
    return merge_values(shared, at->block, *values, false);
}

/* No frame may be in a method of the JDK, nor in a record's constructor, since the JVM could not
 * assign its fields. The library takes care to fail before its effects; the user's code cannot. */
static void choose_resumption(scope *self) {
    const java_class *owner = self->plan->method->owner;
    const scope *caller = self->caller;
    bool makes_record = owner->is_record && strcmp(self->plan->code->method->name, "<init>") == 0;
    if (makes_record || owner->origin == FROM_JDK || caller->resumes == RESUME_BEFORE) {
        self->resumes = RESUME_BEFORE;
    } else {
        self->resumes = owner->origin == FROM_CALL_SITE ? RESUME_AROUND : RESUME_HERE;
    }
    bool is_users = self->resumes == RESUME_BEFORE && owner->origin != FROM_JDK;
    self->must_be_pure = caller->must_be_pure || !is_users ? caller->must_be_pure : self;
}

scope *open_scope(translation *shared, scope *caller, method_plan *plan) {
    ir_function *function = shared->at.function;
    const verified_method *code = plan->code;
    scope *self = arena_new(function->memory, scope);
    *self = (scope){
        .shared = shared,
        .caller = caller,
        .plan = plan,
        .nesting = caller ? caller->nesting + 1 : 0,
        .first_node = function->node_count,
        .words = arena_array(function->memory, ir_node *,
                             code->method->max_locals + code->method->max_stack),
        .local_count = code->method->max_locals,
        .blocks = arena_array(function->memory, arrivals, code->blocks.count),
    };
    if (caller) {
        choose_resumption(self);
    }
    return self;
}

ir_node *translate_method(scope *self, ir_node *const *parameters) {
    translation *shared = self->shared;
    const method_plan *plan = self->plan;
    self->parameters = parameters;
    self->held_on_entry = shared->held;
    memcpy(self->words, parameters, parameter_words(plan->code->method) * sizeof(ir_node *));
    if (plan->assigned[0]) {
        jump(self, NO_VERTEX, 0);
    } else { /* in the caller's block, so that a constructor's stores are in its allocation's */
        self->blocks[0] = (arrivals){shared->at.block, .held = shared->held};
        vector_push(shared->at.function->memory, &self->blocks[0].frames,
                    arena_copy(shared->at.function->memory, self->words,
                               self->local_count * sizeof(ir_node *)));
    }
    for_each_value (index, &plan->dominators.order) {
        if (self->blocks[index].block && !shared->is_abandoned) {
            translate_block(self, index);
        }
    }
    shared->held = self->held_on_entry;
    return join_paths(shared, &self->returns, &self->results);
}
