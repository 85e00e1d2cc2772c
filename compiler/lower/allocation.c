/* Allocation moves a pointer: the heap's by an atomic addition, and the stack's in a register.
 * Neither is clean, so the code writes the header and the zeros. */
#include "compiler/ir/control_flow.h"
#include "compiler/ir/variables.h"
#include "compiler/lower/objects.h"
#include "compiler/optimise/passes.h"

enum {
    MAX_UNROLLED_UNITS = 5,
    WORDS_PER_UNIT = HEAP_ALIGNMENT / sizeof(uint64_t)
};

static const unsigned UNSEEN = ACCESS_IS_PRIVATE | ACCESS_IS_NEW;

static ir_node *size_in_units(ir_builder *at, const ir_node *allocation) {
    const object_model *model = at->function->objects;
    heap_class kind = element_kind(model, allocation->subject);
    if (kind == HEAP_NULL) {
        return ir_constant(at->function, TYPE_I32,
                           units_of(class_at(model, allocation->subject)->bytes));
    }
    unsigned shift = HEAP_ALIGNMENT_SHIFT - heap_element_shift(kind);
    ir_node *rounded_up = emit_with(at, IR_ADD, input(allocation, 0), (1 << shift) - 1);
    return emit_with(at, IR_ADD, emit_with(at, IR_USHR, rounded_up, shift), 1);
}

static void store_word(ir_builder *at, ir_node *object, size_t offset, ir_node *word) {
    ir_location place = raw_location(at->function, object, FIELD_HEADER, HEAP_LONG_ARRAY, offset);
    place.flags = UNSEEN;
    emit_access(at, IR_STORE, place, word, NULL);
}

/* The class and the length. */
static ir_node *first_word(ir_builder *at, const ir_node *allocation) {
    ir_node *length = emit_convert(at, TYPE_I64, input(allocation, 0));
    return emit_with(at, IR_OR, emit_with(at, IR_SHL, length, 32), allocation->subject);
}

static void guard_with_state(ir_builder *at, const ir_node *allocation, ir_node *fits,
                             deopt_reason reason) {
    ir_node *guard = emit_fixed(at, IR_GUARD, TYPE_VOID, fits);
    ir_site *site = arena_copy(at->function->memory, allocation->site, sizeof *site);
    site->reason = reason;
    guard->site = site;
    for (uint32_t i = 1; i < allocation->inputs.count; i++) {
        ir_add_input(at->function, guard, input(allocation, i));
    }
}

/* Both return the bits of the reference, with the first word of the header written. */
static ir_node *claim_in_heap(ir_builder *at, const ir_node *allocation, ir_node *units) {
    ir_function *function = at->function;
    ir_node *globals = hidden_argument_node(function, HIDDEN_GLOBALS);
    ir_location top = raw_location(function, globals, FIELD_HEAP_TOP, HEAP_LONG_ARRAY,
                                   offsetof(heap_globals, top));
    top.flags = UNSEEN;
    ir_node *limit = emit_access(at, IR_LOAD,
                                 raw_location(function, globals, FIELD_HEAP_LIMIT, HEAP_LONG_ARRAY,
                                              offsetof(heap_globals, limit)),
                                 NULL, NULL);
    ir_node *size = emit_convert(at, TYPE_I64, units);
    ir_node *start = emit_access(at, IR_ATOMIC_ADD, top, size, NULL);
    ir_node *is_full = emit_binary(at, IR_LT, limit, emit_binary(at, IR_ADD, start, size));
    ir_node *offset = emit_convert(at, TYPE_I32, emit_binary(at, IR_MIN, start, limit));
    ir_node *bits =
        emit_binary(at, IR_ADD, emit(at, IR_ADDRESS, TYPE_I32, globals, NULL, NULL), offset);
    store_word(
        at, emit_fixed(at, IR_REFERENCE, TYPE_REF, bits), 0,
        emit_select(at, is_full, ir_constant(function, TYPE_I64, 0), first_word(at, allocation)));
    guard_with_state(at, allocation, emit_not(at, is_full), DEOPT_HEAP_FULL);
    return bits;
}

static ir_node *claim_on_stack(ir_builder *at, const ir_node *allocation, ir_node *units) {
    const object_model *model = at->function->objects;
    ir_node *top = emit_get(at, model->stack_top);
    ir_node *room = emit_binary(at, IR_SUB, emit_get(at, model->stack_frame), top);
    guard_with_state(at, allocation, emit_binary(at, IR_ULT, units, room), DEOPT_STACK_OVERFLOW);
    emit_set(at, model->stack_top, emit_binary(at, IR_ADD, top, units));
    store_word(at, emit_fixed(at, IR_REFERENCE, TYPE_REF, top), 0, first_word(at, allocation));
    return top;
}

static void zero_elements(ir_builder *at, ir_node *array, ir_node *units) {
    ir_node *zero = ir_constant(at->function, TYPE_I64, 0);
    if (is_constant(units) && units->immediate <= MAX_UNROLLED_UNITS) {
        for (int64_t word = WORDS_PER_UNIT; word < units->immediate * WORDS_PER_UNIT; word++) {
            store_word(at, array, word * sizeof(uint64_t), zero);
        }
        return;
    }
    ir_counting rest = begin_counting(at, emit_with(at, IR_SUB, units, 1));
    for (int word = 0; word < WORDS_PER_UNIT; word++) {
        ir_node *index =
            emit_with(at, IR_ADD, emit_with(at, IR_MUL, rest.counter, WORDS_PER_UNIT), word);
        emit_access(at, IR_STORE,
                    (ir_location){array, index, HEAP_LONG_ARRAY, FIELD_HEADER, UNSEEN}, zero, NULL);
    }
    end_counting(at, rest);
}

/* Whether the stores that come straight after the allocation set this field. */
static bool is_set_at_once(const ir_node *allocation, node_vector following, uint32_t field) {
    for_each_value (node, &following) {
        if (node->operation != IR_STORE || input(node, ELEMENT_ARRAY) != allocation) {
            return false;
        }
        if (node->subject == field) {
            return true;
        }
    }
    return false;
}

static void zero_fields(ir_builder *at, const ir_node *allocation, node_vector following) {
    const object_model *model = at->function->objects;
    for (uint32_t number = allocation->subject; number; number = class_at(model, number)->super) {
        for_each_value (field, &class_at(model, number)->fields) {
            if (field_at(model, field)->offset && !is_set_at_once(allocation, following, field)) {
                ir_location place = field_location(at->function, allocation->replacement, field);
                place.flags = UNSEEN;
                emit_access(at, IR_STORE, place,
                            ir_constant(at->function, type_of_kind(place.kind), 0), NULL);
            }
        }
    }
}

static void lower_allocation(ir_builder *at, ir_node *allocation, node_vector following) {
    const object_model *model = at->function->objects;
    ir_node *units = size_in_units(at, allocation);
    ir_node *bits = allocation->access & ALLOCATION_IS_SHARED
                        ? claim_in_heap(at, allocation, units)
                        : claim_on_stack(at, allocation, units);
    ir_node *object = emit_fixed(at, IR_REFERENCE, TYPE_REF, bits);
    allocation->replacement = object;
    if (model->has_monitors) {
        store_word(at, object, offsetof(heap_header, monitor),
                   ir_constant(at->function, TYPE_I64, MONITOR_FREE));
    }
    if (element_kind(model, allocation->subject) == HEAP_NULL) {
        zero_fields(at, allocation, following);
    } else {
        zero_elements(at, object, units);
    }
}

void lower_allocations(ir_function *function) {
    for (uint32_t index = 0, count = function->blocks.count; index < count; index++) {
        ir_builder at = {function, function->blocks.items[index], NULL};
        ir_block exit = {0};
        ir_move_exit(at.block, &exit);
        node_vector nodes = ir_take_nodes(at.block);
        while (nodes.count-- > 0) {
            ir_node *node = *nodes.items++;
            if (node->operation == IR_ALLOCATE) {
                lower_allocation(&at, node, nodes);
            } else {
                ir_append(function, at.block, node);
            }
        }
        ir_move_exit(&exit, at.block);
    }
    analyse_control_flow(function);
    remove_dead_code(function);
}

static void start_stack(ir_function *function) {
    const object_model *model = function->objects;
    ir_builder at = {function, function->blocks.items[0], NULL};
    node_vector nodes = ir_take_nodes(at.block);
    ir_node *row = emit_binary(&at, IR_MUL, ir_leaf(function, IR_ITEM_Y, TYPE_I32, 0),
                               hidden_argument_node(function, HIDDEN_STACK_PITCH));
    ir_node *item = emit_binary(&at, IR_ADD, ir_leaf(function, IR_ITEM_X, TYPE_I32, 0), row);
    ir_node *slot =
        emit_binary(&at, IR_AND, item, hidden_argument_node(function, HIDDEN_STACK_MASK));
    ir_node *units = hidden_argument_node(function, HIDDEN_STACK_UNITS);
    ir_node *start = emit_binary(&at, IR_ADD, emit_binary(&at, IR_MUL, slot, units),
                                 hidden_argument_node(function, HIDDEN_STACK_BASE));
    emit_set(&at, model->stack_top, start);
    emit_set(&at, model->stack_frame, emit_binary(&at, IR_ADD, start, units));
    for_each_value (node, &nodes) {
        ir_append(function, at.block, node);
    }
}

static void add_stack_to_states(ir_function *function, ir_block *block) {
    ir_builder at = {function, block, NULL};
    node_vector nodes = ir_take_nodes(block);
    for_each_value (node, &nodes) {
        if (node_has(node, HAS_STATE) && node->site->frame_count > 0) {
            ir_site *site = arena_copy(function->memory, node->site, sizeof *site);
            site->has_stack = true;
            node->site = site;
            ir_add_input(function, node, emit_get(&at, function->objects->stack_top));
            ir_add_input(function, node, emit_get(&at, function->objects->stack_frame));
        }
        ir_append(function, block, node);
    }
}

void lower_stack(ir_function *function) {
    if (function->objects->needs_stack) {
        start_stack(function);
        for_each_value (block, &function->blocks) {
            add_stack_to_states(function, block);
        }
    }
    promote_variables(function, 0);
    remove_dead_code(function);
}
