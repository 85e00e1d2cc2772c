#include "compiler/allocate/allocate.h"
#include "compiler/lower/lower.h"
#include "compiler/x86/x86.h"

enum {
    VECTOR_REGISTERS = 16,
    LANES_PER_REGISTER = 8,
    TEMPORARIES = 3 /* a guess at what a loop's body needs besides what it carries */
};

static uint32_t registers_for(const ir_node *node) {
    return node->shape.kind == SHAPE_VARYING ? ir_types[node->type].bytes / 4 : 0;
}

/* Whether two registers' worth of lanes would still fit, and would not just wait for gathers. */
static bool has_room_to_widen(const ir_function *function, const ir_loop *loop) {
    uint32_t carried = 0;
    for_each_value (phi, &loop->header->phis) {
        carried += registers_for(phi);
    }
    for (uint32_t index = loop->header->index; index <= loop->latch->index; index++) {
        for_each_value (node, &function->blocks.items[index]->nodes) {
            if (node_has(node, HAS_ARRAY) &&
                (input(node, ELEMENT_ARRAY)->shape.kind == SHAPE_VARYING ||
                 input(node, ELEMENT_INDEX)->shape.kind == SHAPE_VARYING)) {
                return false;
            }
        }
    }
    return 2 * (carried + TEMPORARIES) < VECTOR_REGISTERS;
}

/* A loop's iterations depend on each other, so the processor has idle units that a second set of
 * lanes can fill. Without a loop it overlaps successive groups by itself. */
static ir_function *linearise_in_lanes(ir_function *function, bool optimistic) {
    bool widen = optimistic && function->loops.count > 0;
    for_each_value (loop, &function->loops) {
        widen = widen && (loop->has_children || has_room_to_widen(function, loop));
    }
    return linearise(function, widen ? 2 * LANES_PER_REGISTER : LANES_PER_REGISTER, optimistic);
}

static bool has_instruction(const ir_node *node) {
    switch (node->operation) {
    case IR_MIN:
    case IR_MAX:
        return node->type == TYPE_I32;
    case IR_DIV:
        return type_is_float(node->type) || is_uniform(node);
    case IR_BIT_COUNT:
        return false;
    case IR_CONVERT: {
        ir_type from = input(node, 0)->type;
        return from == TYPE_I32 || type_is_float(from) == type_is_float(node->type);
    }
    default:
        return true;
    }
}

static void take_all_registers(const machine_target *self, machine_function *const *versions,
                               unsigned version, uint32_t max_registers) {
    (void)self;
    limit_registers(versions[version], max_registers);
}

/* rax, rcx and rdx serve the sequences that stand for one instruction, and rbp holds the launch. */
const machine_target x86_avx2_target = {
    .base = {"x86-avx2", compile_to_machine_code},
    .banks = {[BANK_SCALAR] = {.allocatable = 11, .reserved = 4, .minimum = 3},
              [BANK_VECTOR] = {VECTOR_REGISTERS - 1, .reserved = 1, .minimum = 3}},
    .linearise = linearise_in_lanes,
    .has_instruction = has_instruction,
    .select = x86_select,
    .choose_budget = take_all_registers,
    .encode = x86_encode,
};
