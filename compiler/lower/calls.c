/* Real calls, for targets that know nothing of them.
 *
 * Each work item has a stack in memory and a variable that says where it goes next. One loop, the
 * dispatcher, switches on that. A call pushes a frame with its live values and goes to the callee;
 * a return goes to whatever the class of the top frame stands for, which pops it. So lanes at
 * different depths run together wherever they are at the same place in the code.
 *
 * A return may lead into the middle of a loop. To keep the graph reducible, the back edge of a loop
 * with calls goes through the dispatcher too, and so does the way to the first call.
 *
 * A frame is an object of a class of its own, whose first fields are the call's frame state. A
 * deopt record therefore has only to bring the stack along. */
#include "compiler/ir/control_flow.h"
#include "compiler/ir/variables.h"

#include "compiler/lower/objects.h"
#include "compiler/optimise/passes.h"

#include <stdlib.h>

/* An edge that is to go through the dispatcher. It is the only one of both its blocks. */
typedef struct cut {
    ir_block *from;
    ir_block *to;
    ir_node *call; /* the last node of `from`, or NULL */
    node_vector live;
} cut;

typedef struct destination {
    int32_t key; /* the class of a frame, or else negative */
    ir_block *block;
} destination;

typedef struct call_lowering {
    ir_function *function;
    site_table *sites;
    VECTOR(cut) cuts;
    ir_block *before; /* the last block that is outside the dispatcher */
    uint32_t *variable_of;
    uint32_t next; /* the variable */
    variable_pool carried;
    VECTOR(destination) destinations;
    uint32_t max_frame_units;
} call_lowering;

static ir_node *last_call(const ir_block *block) {
    ir_node *last = block->nodes.count ? vector_last(&block->nodes) : NULL;
    return last && last->operation == IR_CALL ? last : NULL;
}

/* Returns the new block, which has the terminator. */
static ir_block *end_block(ir_function *function, ir_block *block) {
    ir_block *rest = ir_block_make(function);
    ir_move_exit(block, rest);
    ir_jump(function, block, rest);
    return rest;
}

static void end_blocks_at_calls(ir_function *function) {
    for (uint32_t index = 0, count = function->blocks.count; index < count; index++) {
        ir_block *block = function->blocks.items[index];
        node_vector nodes = ir_take_nodes(block);
        for_each_value (node, &nodes) {
            ir_append(function, block, node);
            block = node->operation == IR_CALL ? end_block(function, block) : block;
        }
    }
    analyse_control_flow(function);
}

static void add_cut(call_lowering *self, ir_block *from) {
    ir_node *call = last_call(from);
    ir_block *to = call ? from->successors.items[0] : end_block(self->function, from);
    vector_push(self->function->memory, &self->cuts, (cut){from, to, call, {0}});
}

static void find_cuts(call_lowering *self) {
    ir_function *function = self->function;
    bool *has_call = arena_array(function->memory, bool, function->blocks.count);
    for_each_value (block, &function->blocks) {
        if (!last_call(block)) {
            continue;
        }
        add_cut(self, block);
        for (const ir_loop *loop = block->loop; loop; loop = loop->parent) {
            has_call[loop->header->index] = true;
        }
        if (!is_in_subroutine(function, block)) {
            self->before = self->before ? common_dominator(self->before, block) : block;
        }
    }
    for_each_value (loop, &function->loops) {
        if (has_call[loop->header->index]) {
            add_cut(self, loop->latch);
        }
    }
    while (self->before && self->before->loop) {
        self->before = self->before->loop->preheader;
    }
    if (self->before && !last_call(self->before)) {
        add_cut(self, self->before);
    }
    analyse_control_flow(function);
}

/* By the id of each value: the other blocks that use it. What dominates the dispatcher stays. */
static block_vector *find_uses(const call_lowering *self, node_vector *values) {
    const ir_function *function = self->function;
    block_vector *uses = arena_array(function->memory, block_vector, function->node_count);
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            for (uint32_t i = 0; i < node->inputs.count; i++) {
                ir_node *value = input(node, i);
                if (!value->block || value->block == block_of_use(node, i) ||
                    dominates(value->block, self->before)) {
                    continue;
                }
                if (uses[value->id].count == 0) {
                    vector_push(function->memory, values, value);
                }
                vector_push(function->memory, &uses[value->id], block_of_use(node, i));
            }
        }
    }
    return uses;
}

/* Walks back from each value's uses to its definition. */
static void find_live_values(call_lowering *self) {
    ir_function *function = self->function;
    node_vector values = {0};
    block_vector *uses = find_uses(self, &values);
    const ir_node **seen = arena_array(function->memory, const ir_node *, function->blocks.count);
    cut **cut_at = arena_array(function->memory, cut *, function->blocks.count);
    for_each (edge, &self->cuts) {
        cut_at[edge->to->index] = edge;
    }
    for_each_value (value, &values) {
        for (block_vector *work = &uses[value->id]; work->count > 0;) {
            ir_block *block = vector_pop(work);
            if (block == value->block || seen[block->index] == value) {
                continue;
            }
            seen[block->index] = value;
            for_each_value (predecessor, &block->predecessors) {
                vector_push(function->memory, work, predecessor);
            }
            if (cut_at[block->index]) {
                vector_push(function->memory, &cut_at[block->index]->live, value);
            }
            if (cut_at[block->index] && !self->variable_of[value->id]) {
                self->variable_of[value->id] = add_variable(function, value->type) + 1;
            }
        }
    }
}

static int32_t key_for(call_lowering *self, ir_block *block) {
    for_each (known, &self->destinations) {
        if (known->block == block) {
            return known->key;
        }
    }
    int32_t key = -1 - (int32_t)self->destinations.count;
    vector_push(self->function->memory, &self->destinations, (destination){key, block});
    return key;
}

static void go_to(call_lowering *self, ir_builder *at, ir_block *block) {
    emit_set(at, self->next, ir_constant(self->function, TYPE_I32, key_for(self, block)));
}

/* Lanes that are going elsewhere have other values in the same variable, and a replaced object's
 * identity has no header to read. A fresh reference is null in those lanes. */
static ir_node *take_carried(ir_builder *at, uint32_t variable) {
    ir_node *value = emit_get(at, variable);
    if (value->type != TYPE_REF || at->function->objects->identities == 0) {
        return value;
    }
    return emit_fixed(at, IR_REFERENCE, TYPE_REF,
                      emit(at, IR_ADDRESS, TYPE_I32, value, NULL, NULL));
}

static void carry_in_variables(call_lowering *self, const cut *edge, ir_builder *leaving,
                               ir_builder *arriving) {
    pool_rewind(&self->carried);
    for_each_value (value, &edge->live) {
        uint32_t variable = pool_take(self->function, &self->carried, value->type);
        emit_set(leaving, variable, value);
        emit_set(arriving, self->variable_of[value->id] - 1, take_carried(arriving, variable));
    }
    go_to(self, leaving, edge->to);
}

static uint32_t position_among(arena *memory, node_vector *nodes, ir_node *node) {
    uint32_t position = 0;
    while (position < nodes->count && nodes->items[position] != node) {
        position++;
    }
    if (position == nodes->count) {
        vector_push(memory, nodes, node);
    }
    return position;
}

static uint32_t add_frame_class(call_lowering *self, const node_vector *saved) {
    static const char *const descriptors[TYPE_COUNT] = {
        [TYPE_BOOL] = "I", [TYPE_I32] = "I", [TYPE_I64] = "J",
        [TYPE_F32] = "F",  [TYPE_F64] = "D", [TYPE_REF] = "Ljava/lang/Object;"};
    object_model *model = self->function->objects;
    uint32_t number = add_class(model, "frame", FORM_FRAME, 0);
    for_each_value (value, saved) {
        add_field(model, number, (field_name){"frame", "value", descriptors[value->type]});
    }
    ir_class *frame = class_at(model, number);
    frame->is_instantiated = true;
    frame->site = self->sites->sites.count - 1;
    frame->bytes = pack_fields(model, &frame->fields, sizeof(heap_header));
    if (units_of(frame->bytes) > self->max_frame_units) {
        self->max_frame_units = units_of(frame->bytes);
    }
    return number;
}

static ir_node *access_frame(ir_builder *at, ir_node *frame, heap_class kind, size_t offset,
                             ir_node *value) {
    ir_location place = raw_location(at->function, frame, FIELD_IN_FRAME, kind, offset);
    place.flags = ACCESS_IS_PRIVATE | ACCESS_IS_NEW;
    return emit_access(at, value ? IR_STORE : IR_LOAD, place, value, NULL);
}

static ir_node *access_saved(ir_builder *at, ir_node *frame, uint32_t number, uint32_t position,
                             ir_node *value) {
    const object_model *model = at->function->objects;
    const ir_field *field = field_at(model, class_at(model, number)->fields.items[position]);
    return access_frame(at, frame, field->kind, field->offset, value);
}

static ir_node *top_frame(ir_builder *at) {
    return emit_fixed(at, IR_REFERENCE, TYPE_REF, emit_get(at, at->function->objects->stack_frame));
}

static void move_frame(ir_builder *at, int64_t units) {
    uint32_t variable = at->function->objects->stack_frame;
    emit_set(at, variable, emit_with(at, IR_ADD, emit_get(at, variable), units));
}

/* Unfolded, since the folder might look through the condition, to a value that is not carried. */
static ir_node *zero_if_true(ir_builder *at, ir_node *condition) {
    ir_node *choice = emit_fixed(at, IR_SELECT, TYPE_I32, condition);
    ir_add_input(at->function, choice, ir_constant(at->function, TYPE_I32, 0));
    ir_add_input(at->function, choice, ir_constant(at->function, TYPE_I32, 1));
    return choice;
}

static void carry_in_frame(call_lowering *self, const cut *edge, ir_builder *leaving,
                           ir_builder *arriving) {
    ir_function *function = self->function;
    node_vector saved = add_site(self->sites, edge->call, 0);
    uint32_t *positions = arena_array(function->memory, uint32_t, edge->live.count);
    for (uint32_t i = 0; i < edge->live.count; i++) {
        positions[i] = position_among(function->memory, &saved, edge->live.items[i]);
    }
    uint32_t number = add_frame_class(self, &saved);
    int64_t units = units_of(class_at(function->objects, number)->bytes);
    vector_push(function->memory, &self->destinations, (destination){(int32_t)number, edge->to});

    edge->from->nodes.count--;
    move_frame(leaving, -units);
    ir_node *frame = top_frame(leaving);
    access_frame(leaving, frame, HEAP_LONG_ARRAY, 0,
                 ir_constant(function, TYPE_I64, number)); /* with no length */
    for (uint32_t i = 0; i < saved.count; i++) {
        ir_node *value = saved.items[i];
        access_saved(leaving, frame, number, i,
                     value->type == TYPE_BOOL ? zero_if_true(leaving, value) : value);
    }
    go_to(self, leaving,
          function->blocks.items[0]->successors.items[input(edge->call, 0)->immediate]);

    frame = top_frame(arriving);
    for (uint32_t i = 0; i < edge->live.count; i++) {
        const ir_node *value = edge->live.items[i];
        ir_node *restored = access_saved(arriving, frame, number, positions[i], NULL);
        emit_set(arriving, self->variable_of[value->id] - 1,
                 value->type == TYPE_BOOL ? emit_with(arriving, IR_EQ, restored, 0) : restored);
    }
    move_frame(arriving, units);
}

static void carry_across(call_lowering *self, const cut *edge) {
    ir_builder leaving = {self->function, edge->from, NULL};
    ir_builder arriving = {self->function, edge->to, NULL};
    node_vector rest = ir_take_nodes(edge->to);
    (edge->call ? carry_in_frame : carry_in_variables)(self, edge, &leaving, &arriving);
    for_each_value (node, &rest) {
        ir_append(self->function, edge->to, node);
    }
}

static void lower_stack_tests(const call_lowering *self, ir_block *block) {
    const object_model *model = self->function->objects;
    ir_builder at = {self->function, block, NULL};
    node_vector nodes = ir_take_nodes(block);
    for_each_value (node, &nodes) {
        if (node->operation != IR_STACK_ROOM) {
            ir_append(self->function, block, node);
            continue;
        }
        ir_node *needed =
            emit_with(&at, IR_ADD, emit_get(&at, model->stack_top), self->max_frame_units);
        node->replacement = emit_binary(&at, IR_ULT, needed, emit_get(&at, model->stack_frame));
    }
}

static int compare_keys(const void *left, const void *right) {
    return ((const destination *)left)->key - ((const destination *)right)->key;
}

static void build_dispatcher(call_lowering *self) {
    ir_function *function = self->function;
    ir_builder at = {function, ir_block_make(function), NULL};
    ir_block *root = function->blocks.items[0];
    ir_cut_edges(function, root, IR_JUMP, root->successors.items[0]);
    for_each (edge, &self->cuts) {
        ir_disconnect(edge->from, edge->to);
        ir_jump(function, edge->from, at.block);
    }
    for_each_value (block, &function->blocks) {
        if (block != at.block && block->terminator->operation == IR_LEAVE) {
            ir_builder leaving = {function, block, NULL};
            emit_set(&leaving, self->next,
                     access_frame(&leaving, top_frame(&leaving), HEAP_INT_ARRAY,
                                  offsetof(heap_header, class_id), NULL));
            ir_jump(function, block, at.block);
        }
    }
    qsort(self->destinations.items, self->destinations.count, sizeof(destination), compare_keys);
    case_vector *cases = arena_new(function->memory, case_vector);
    for_each (target, &self->destinations) {
        vector_push(function->memory, cases, (ir_case){target->key, at.block->successors.count});
        ir_connect(function, at.block, target->block);
    }
    ir_terminate(function, at.block, IR_SWITCH, emit_get(&at, self->next))->cases = cases;
}

void lower_calls(ir_function *function, site_table *sites) {
    ir_block *root = function->blocks.items[0];
    if (root->terminator->operation != IR_ENTER) {
        return;
    }
    end_blocks_at_calls(function);
    call_lowering self = {.function = function, .sites = sites};
    find_cuts(&self);
    if (!self.before) {
        ir_cut_edges(function, root, IR_JUMP, root->successors.items[0]);
        analyse_control_flow(function);
        return;
    }
    uint32_t node_count = function->node_count;
    self.variable_of = arena_array(function->memory, uint32_t, node_count);
    self.next = add_variable(function, TYPE_I32);
    find_live_values(&self);
    for_each (edge, &self.cuts) {
        carry_across(&self, edge);
    }
    for_each_value (block, &function->blocks) {
        lower_stack_tests(&self, block);
    }
    pass_through_variables(function, self.variable_of, node_count);
    build_dispatcher(&self);
    analyse_control_flow(function);
    remove_dead_code(function);
}
