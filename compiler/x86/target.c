#include "compiler/allocate/allocate.h"
#include "compiler/lower/lower.h"
#include "compiler/x86/lanes.h"
#include "compiler/x86/x86.h"

static ir_function *linearise_in_lanes(ir_function *function, bool optimistic) {
    return linearise(function, optimistic ? choose_lanes(function) : LANES_PER_REGISTER,
                     optimistic);
}

static bool has_instruction(const ir_node *node) {
    switch (node->operation) {
    case IR_MIN:
    case IR_MAX:
        return node->type == TYPE_I32;
    case IR_DIV:
        return type_is_float(node->type) || (is_uniform(node) && !is_constant(input(node, 1)));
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
    .loops_over_groups = true,
    .wants_scalar_version = may_prefer_one_lane,
    .has_instruction = has_instruction,
    .select = x86_select,
    .choose_budget = take_all_registers,
    .encode = x86_encode,
};
