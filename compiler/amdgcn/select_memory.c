/* Loads, stores, atomics and deopt records. */
#include "compiler/amdgcn/launch.h"
#include "compiler/amdgcn/selector.h"
#include "compiler/machine/access.h"

enum {
    MAX_STRIDE = 1 << 16
};

static source scalar_address(gcn_selector *self, source base, source index, uint8_t shift,
                             bool is_signed) {
    machine_instruction sum = {.opcode = GCN_SCALAR_ADDRESS,
                               .uses = {base.value, index.value},
                               .flags = INSTRUCTION_PURE,
                               .scale = shift,
                               .condition = is_signed};
    return plain(emit_value(&self->emitter, BANK_SCALAR_PAIR, sum));
}

static source object_address(gcn_selector *self, const ir_node *object) {
    if (object->operation == IR_ARGUMENT) {
        return argument_field(self, object, true, offsetof(amdgcn_argument, address));
    }
    source heap = launch_value(self, true, offsetof(gpu_launch, heap));
    if (is_uniform(object)) {
        return scalar_address(self, heap, scalar_of(self, object), HEAP_ALIGNMENT_SHIFT, false);
    }
    return vector3(self, V_MAD_U64_U32, lanes_of(self, object),
                   constant_bits(self, false, HEAP_ALIGNMENT), heap);
}

static value_id mask_of(gcn_selector *self, const ir_node *mask) {
    return mask && !is_uniform(mask) ? lanes_of(self, mask).value : 0;
}

static source advance(gcn_selector *self, source address, source count, int32_t bytes) {
    return vector3(self, V_MAD_I64_I32, count, constant_bits(self, false, bytes), address);
}

/* In a loop, the lanes' own distances can be added beforehand. A lane whose index has wrapped on
 * the way is far below zero, and so not active. */
static bool moves_with_loop(const gcn_selector *self, const element_access *element) {
    const ir_loop *loop = self->emitter.block->loop;
    int32_t stride = element->index->shape.stride;
    return loop && loop_contains(loop, element->index->block) && is_uniform(element->array) &&
           !loop_contains(loop, element->array->block) && stride > 0 && stride <= MAX_STRIDE;
}

/* Without the element's offset. */
static source address_of(gcn_selector *self, const element_access *element) {
    source address = object_address(self, element->array);
    int32_t bytes = 1 << element->shift;
    if (!element->index) {
        return address;
    }
    if (!moves_with_loop(self, element)) {
        return advance(self, address, operand_for(self, element->index), bytes);
    }
    address = advance(self, address, own_lane(self), element->index->shape.stride * bytes);
    return advance(self, address, scalar_of(self, element->index), bytes);
}

static machine_instruction access_at(gcn_selector *self, const element_access *element,
                                     source address, gcn_opcode opcode) {
    return (machine_instruction){.opcode = opcode,
                                 .uses = {in_vector(self, address).value},
                                 .flags = element->flags,
                                 .offset = element->offset};
}

static bool may_be_new(const gcn_selector *self, const element_access *element) {
    return self->linear->allocates && element->array->operation != IR_ARGUMENT;
}

/* The scalar cache does not see the kernel's stores, and reads only whole words. */
static bool suits_scalar_cache(const gcn_selector *self, const element_access *element,
                               const ir_node *node) {
    return is_uniform(node) && element->shift >= 2 && !may_be_new(self, element) &&
           !(node->access & ACCESS_IS_VOLATILE) &&
           (node->operation != IR_LOAD || !array_set_may_hold(&self->stored, node));
}

/* Some lane is always active, so an array that all lanes share has a first element. It is cheaper
 * for the others to read that than to switch them off. A reference in them must be null, though. */
static bool needs_no_mask(const element_access *element, const ir_node *node) {
    return is_uniform(node) ||
           (is_uniform(element->array) && element->index && node->type != TYPE_REF);
}

static source address_or_first(gcn_selector *self, const element_access *element) {
    int32_t addend = (element->offset - (int32_t)sizeof(heap_header)) >> element->shift;
    source index = operand_for(self, element->index);
    source first = constant_bits(self, false, -addend);
    index = vector3(self, V_CNDMASK_B32, first, index, lanes_of(self, element->mask));
    return advance(self, object_address(self, element->array), index, 1 << element->shift);
}

/* A reference that came by a data race must still lead to its true class and length, though this
 * compute unit may have cached their line before they were written. */
value_id select_gcn_load(gcn_selector *self, const ir_node *node) {
    static const gcn_opcode by_size[] = {GLOBAL_LOAD_SBYTE, GLOBAL_LOAD_SSHORT, GLOBAL_LOAD_DWORD,
                                         GLOBAL_LOAD_DWORDX2};
    element_access element = describe_access(node, MAX_MEMORY_OFFSET);
    if (suits_scalar_cache(self, &element, node)) {
        source address = object_address(self, element.array);
        if (element.index) {
            address =
                scalar_address(self, address, scalar_of(self, element.index), element.shift, true);
        }
        machine_instruction load = {.opcode = element.shift == 3 ? S_LOAD_DWORDX2 : S_LOAD_DWORD,
                                    .uses = {address.value},
                                    .flags = element.flags,
                                    .offset = element.offset};
        return emit_result(self, load).value;
    }
    bool is_redirected = element.mask && !is_uniform(node) && needs_no_mask(&element, node);
    machine_instruction load = access_at(
        self, &element,
        is_redirected ? address_or_first(self, &element) : address_of(self, &element),
        element.class_id == HEAP_CHAR_ARRAY ? GLOBAL_LOAD_USHORT : by_size[element.shift]);
    load.uses[USE_MASK] = needs_no_mask(&element, node) ? 0 : mask_of(self, element.mask);
    load.flags |= INSTRUCTION_EARLY_CLOBBER;
    load.condition = (node->access & ACCESS_IS_VOLATILE) ||
                     (node->operation != IR_LOAD && may_be_new(self, &element));
    return emit_result(self, load).value;
}

void select_gcn_store(gcn_selector *self, const ir_node *node) {
    static const gcn_opcode by_size[] = {GLOBAL_STORE_BYTE, GLOBAL_STORE_SHORT, GLOBAL_STORE_DWORD,
                                         GLOBAL_STORE_DWORDX2};
    element_access element = describe_access(node, MAX_MEMORY_OFFSET);
    machine_instruction store =
        access_at(self, &element, address_of(self, &element), by_size[element.shift]);
    store.uses[1] = in_vector(self, lanes_of(self, input(node, ELEMENT_VALUE))).value;
    store.uses[USE_MASK] = mask_of(self, element.mask);
    store.condition = (node->access & ACCESS_IS_VOLATILE) != 0;
    emit_effect(&self->emitter, store);
}

static machine_instruction atomic_at(gcn_selector *self, const element_access *element,
                                     ir_operation operation, source value, value_id mask) {
    static const gcn_opcode opcodes[IR_OPERATION_COUNT][2] = {
        [IR_ATOMIC_ADD] = {GLOBAL_ATOMIC_ADD, GLOBAL_ATOMIC_ADD_X2},
        [IR_ATOMIC_SWAP] = {GLOBAL_ATOMIC_SWAP, GLOBAL_ATOMIC_SWAP_X2},
        [IR_ATOMIC_COMPARE] = {GLOBAL_ATOMIC_CMPSWAP, GLOBAL_ATOMIC_CMPSWAP_X2},
    };
    machine_instruction atomic = access_at(self, element, address_of(self, element),
                                           opcodes[operation][element->shift == 3]);
    atomic.uses[1] = in_vector(self, value).value;
    atomic.uses[USE_MASK] = mask;
    atomic.flags |= INSTRUCTION_EARLY_CLOBBER | INSTRUCTION_HAS_EFFECT;
    return atomic;
}

static source count_lanes(gcn_selector *self, gcn_opcode low, gcn_opcode high, source mask) {
    return vector2(self, high, high_half(mask),
                   vector2(self, low, mask, constant_bits(self, false, 0)));
}

static source times(gcn_selector *self, bool wide, source value, source count) {
    return wide
               ? multiply_longs(self, value,
                                pair_sequence(self, GCN_PAIR, count, constant_bits(self, false, 0)))
               : vector2(self, V_MUL_LO_U32, value, count);
}

static source in_lane_zero(gcn_selector *self, source word) {
    return vector2(self, V_READFIRSTLANE_B32, word, NO_SOURCE);
}

/* Where all lanes add one term to one element, lane zero adds their total. Each then finds what it
 * would have seen from the number of active lanes below it. */
static source add_total(gcn_selector *self, const element_access *element, const ir_node *node) {
    bool wide = type_is_wide(node->type);
    source term = lanes_of(self, input(node, ELEMENT_VALUE));
    source mask = element->mask ? lanes_of(self, element->mask) : constant_bits(self, true, -1);
    source total = times(self, wide, term, count_lanes(self, V_BCNT_U32_B32, V_BCNT_U32_B32, mask));
    source earlier =
        times(self, wide, term, count_lanes(self, V_MBCNT_LO_U32_B32, V_MBCNT_HI_U32_B32, mask));
    source old = emit_result(
        self, atomic_at(self, element, IR_ATOMIC_ADD, total, constant_bits(self, true, 1).value));
    source first = in_lane_zero(self, old);
    source zero = constant_bits(self, wide, 0);
    if (!wide) {
        source seen = vector2(self, V_ADD_U32, first, earlier);
        return element->mask ? vector3(self, V_CNDMASK_B32, zero, seen, mask) : seen;
    }
    first = pair_sequence(self, GCN_PAIR, first, in_lane_zero(self, high_half(old)));
    source seen = pair_sequence(self, GCN_ADD_PAIRS, first, earlier);
    return element->mask ? both_halves(self, V_CNDMASK_B32, zero, seen, mask) : seen;
}

value_id select_gcn_atomic(gcn_selector *self, const ir_node *node) {
    element_access element = describe_access(node, MAX_MEMORY_OFFSET);
    const ir_node *value = input(node, ELEMENT_VALUE);
    if (node->operation == IR_ATOMIC_ADD && is_uniform(element.array) &&
        is_uniform(input(node, ELEMENT_INDEX)) && is_uniform(value)) {
        return add_total(self, &element, node).value;
    }
    source lanes = lanes_of(self, value);
    machine_instruction atomic =
        atomic_at(self, &element, node->operation, lanes, mask_of(self, element.mask));
    if (node->operation == IR_ATOMIC_COMPARE) {
        atomic.uses[2] = in_vector(self, lanes_of(self, input(node, ELEMENT_EXPECTED))).value;
        atomic.memory_uses = 1 << 1 | 1 << 2; /* both are copied to the scratch registers */
        self->emitter.function->banks[BANK_VECTOR_PAIR].reserved |= type_is_wide(node->type);
    }
    return emit_result(self, atomic).value;
}

typedef struct record_writer {
    gcn_selector *selector;
    source address; /* of each lane's slot, plus `passed` */
    size_t passed;
    value_id mask;
} record_writer;

/* Fields must come by rising offset. */
static void write_field(record_writer *writer, size_t offset, source value) {
    gcn_selector *self = writer->selector;
    if (offset - writer->passed > MAX_MEMORY_OFFSET) {
        writer->address =
            pair_sequence(self, GCN_ADD_PAIRS, writer->address,
                          constant_bits(self, true, (int64_t)(offset - writer->passed)));
        writer->passed = offset;
    }
    emit_effect(&self->emitter,
                (machine_instruction){
                    .opcode = GCN_RECORD_VALUE,
                    .uses = {writer->address.value, value.value, [USE_MASK] = writer->mask},
                    .flags = INSTRUCTION_OBSERVES,
                    .memory_uses = 1 << 1,
                    .offset = (int32_t)(offset - writer->passed),
                });
}

void select_gcn_record(gcn_selector *self, const ir_node *record) {
    node_vector values = add_site(self->sites, record, 1);
    const deopt_site *site = &vector_last(&self->sites->sites);
    record_writer writer = {self, .mask = mask_of(self, input(record, 0))};
    machine_instruction start = {.opcode = GCN_START_RECORD,
                                 .uses[USE_MASK] = writer.mask,
                                 .flags = INSTRUCTION_HAS_EFFECT,
                                 .immediate = (int32_t)self->sites->sites.count - 1};
    writer.address = plain(emit_value(&self->emitter, BANK_VECTOR_PAIR, start));
    for (uint32_t column = 0; column < values.count; column++) {
        write_field(&writer, offsetof(gpu_slot, record) + site->columns[column].offset,
                    lanes_of(self, values.items[column]));
    }
}
