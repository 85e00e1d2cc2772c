/* Vector instructions that do the work of two operations on ints, or of one on short ones. */
#include "compiler/amdgcn/selector.h"

/* Each computes outer(inner(a, b), c) from the sources a, b and c. */
typedef struct fusion {
    ir_operation outer;
    ir_operation inner;
    gcn_opcode opcode;
} fusion;

static const fusion fusions[] = {
    {IR_ADD, IR_ADD, V_ADD3_U32},   {IR_ADD, IR_SHL, V_LSHL_ADD_U32},
    {IR_ADD, IR_XOR, V_XAD_U32},    {IR_SHL, IR_ADD, V_ADD_LSHL_U32},
    {IR_OR, IR_SHL, V_LSHL_OR_B32}, {IR_OR, IR_AND, V_AND_OR_B32},
    {IR_OR, IR_OR, V_OR3_B32},      {IR_ADD, IR_MUL, V_MAD_I32_I24},
};

/* Zero unless the node shifts by a constant. */
static int64_t distance_of(const ir_node *node, ir_operation shift) {
    return node->operation == shift && is_constant(input(node, 1)) ? input(node, 1)->immediate & 31
                                                                   : 0;
}

static bool fits_24_bits(const ir_node *node) {
    const ir_node *bound = node->operation == IR_AND ? input(node, 1) : node;
    if (is_constant(bound)) {
        return bound->immediate < 1 << 23 && bound->immediate >= (bound == node ? -(1 << 23) : 0);
    }
    if (node->operation == IR_LOAD) {
        return heap_element_shift((heap_class)node->immediate) < 2;
    }
    return distance_of(node, IR_SHR) >= 8 || distance_of(node, IR_USHR) > 8;
}

/* Such a product takes a quarter of the time of any other. */
static bool is_short_product(const ir_node *node) {
    return node->operation == IR_MUL && fits_24_bits(input(node, 0)) &&
           fits_24_bits(input(node, 1));
}

static bool needs_scalar_source(const ir_node *node) {
    return is_uniform(node) && !(is_constant(node) && inline_code(node->immediate, false));
}

/* To absorb a node that has absorbed another would save nothing. */
static bool is_free_to_fuse(const gcn_selector *self, const ir_node *user, const ir_node *node) {
    return node->shape.kind == SHAPE_VARYING && can_absorb(self, user, node) &&
           !self->has_absorbed[node->id];
}

static source fuse_by_table(gcn_selector *self, const ir_node *node, uint32_t side) {
    const ir_node *inner = input(node, side);
    const ir_node *last = input(node, 1 - side);
    for (const fusion *row = fusions; row < fusions + COUNT_OF(fusions); row++) {
        if (row->outer != node->operation || row->inner != inner->operation ||
            !is_free_to_fuse(self, node, inner) ||
            (inner->operation == IR_MUL && !is_short_product(inner)) ||
            (needs_scalar_source(last) &&
             (needs_scalar_source(input(inner, 0)) || needs_scalar_source(input(inner, 1))))) {
            continue;
        }
        source first = operand_for(self, input(inner, 0));
        source second = operand_for(self, input(inner, 1));
        return vector3(self, row->opcode, first, second, operand_for(self, last));
    }
    return NO_SOURCE;
}

static source bit_field(gcn_selector *self, gcn_opcode opcode, const ir_node *word, int64_t lowest,
                        int64_t width) {
    source bits = operand_for(self, word);
    source from = constant_bits(self, false, lowest);
    return vector3(self, opcode, bits, from, constant_bits(self, false, width));
}

/* A shift right and then a mask of low bits, or a shift left and then one back as far or further.
 */
static source extract_field(gcn_selector *self, const ir_node *node) {
    const ir_node *inner = input(node, 0);
    if (!is_constant(input(node, 1)) || !is_free_to_fuse(self, node, inner)) {
        return NO_SOURCE;
    }
    uint32_t mask = (uint32_t)input(node, 1)->immediate;
    int64_t width = __builtin_popcount(mask);
    int64_t lowest = distance_of(inner, IR_USHR) + distance_of(inner, IR_SHR);
    if (node->operation == IR_AND && lowest && (mask & (mask + 1)) == 0 && lowest + width <= 32) {
        return bit_field(self, V_BFE_U32, input(inner, 0), lowest, width);
    }
    int64_t left = distance_of(inner, IR_SHL);
    int64_t right = distance_of(node, IR_SHR);
    return left && right >= left
               ? bit_field(self, V_BFE_I32, input(inner, 0), right - left, 32 - right)
               : NO_SOURCE;
}

/* `condition ? count + 1 : count` adds the mask as a carry. */
static source count_if(gcn_selector *self, const ir_node *node) {
    const ir_node *more = input(node, 1);
    const ir_node *count = input(node, 2);
    if (more->operation != IR_ADD || input(more, 0) != count ||
        !is_constant_of(input(more, 1), 1)) {
        return NO_SOURCE;
    }
    source before = operand_for(self, count);
    source carry = lanes_of(self, input(node, 0));
    return vector3(self, V_ADDC_CO_U32, before, constant_bits(self, false, 0), carry);
}

source select_fused(gcn_selector *self, const ir_node *node) {
    if (node->operation == IR_SELECT) {
        return count_if(self, node);
    }
    if (node->inputs.count != 2) {
        return NO_SOURCE;
    }
    if (is_short_product(node)) {
        source left = operand_for(self, input(node, 0));
        return vector2(self, V_MUL_I32_I24, left, operand_for(self, input(node, 1)));
    }
    source fused = extract_field(self, node);
    uint32_t sides = node_has(node, IS_COMMUTATIVE) ? 2 : 1;
    for (uint32_t side = 0; side < sides && !fused.value; side++) {
        fused = fuse_by_table(self, node, side);
    }
    self->has_absorbed[node->id] = fused.value != 0;
    return fused;
}
