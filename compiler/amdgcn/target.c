#include "compiler/amdgcn/amdgcn.h"
#include "compiler/amdgcn/launch.h"
#include "compiler/lower/lower.h"

static ir_function *linearise_wave(ir_function *function, bool optimistic) {
    return linearise_one_group(function, AMDGCN_WAVE_LANES, optimistic);
}

static bool has_instruction(const ir_node *node) {
    switch (node->operation) {
    case IR_MIN:
    case IR_MAX:
        return node->type != TYPE_I64;
    case IR_BIT_COUNT:
        return node->type == TYPE_I32;
    case IR_DIV:
        return type_is_float(node->type);
    case IR_SQRT:
        return false;
    case IR_CONVERT: {
        ir_type from = input(node, 0)->type;
        return (from != TYPE_I64 && node->type != TYPE_I64) || from == TYPE_I32 ||
               node->type == TYPE_I32;
    }
    default:
        return true;
    }
}

/* The banks get their sizes from the budget. */
#define X(processor, ...)                                                                          \
    static const amdgcn_processor processor = {#processor, __VA_ARGS__};                           \
    const machine_target amdgcn_##processor##_target = {                                           \
        .base = {#processor, compile_to_machine_code},                                             \
        .details = &(processor),                                                                   \
        .banks = {{.minimum = 2}, {.minimum = 3}, {.minimum = 2}, {.minimum = 3}},                 \
        .linearise = linearise_wave,                                                               \
        .has_instruction = has_instruction,                                                        \
        .select = amdgcn_select,                                                                   \
        .choose_budget = amdgcn_choose_budget,                                                     \
        .encode = amdgcn_encode,                                                                   \
    };
AMDGCN_PROCESSORS(X)
#undef X
