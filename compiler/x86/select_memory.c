/* Loads, stores and atomics, by the shapes of the array and the index: one element, consecutive
 * ones, or a gather or a scatter. No access needs an inactive lane's element, and no store any
 * byte but its own. Every core sees stores in one order, so a volatile access is a plain one. */
#include "compiler/machine/access.h"
#include "compiler/x86/launch.h"
#include "compiler/x86/selector.h"

#include <stdlib.h>

enum {
    MAX_OFFSET = 1 << 24,
    MAX_STRIDE = 1 << 16,
    LINE_BYTES = 64,
    PREFETCH_DISTANCE = 2048
};

static bool is_wide(const element_access *self) {
    return self->shift == 3;
}

static bool has_stride(const element_access *self, int32_t stride) {
    return self->array->shape.kind != SHAPE_VARYING &&
           (!self->index ||
            (self->index->shape.kind != SHAPE_VARYING && self->index->shape.stride == stride));
}

/* AVX2 has no masked access to bytes or shorts. */
static bool is_consecutive(const element_access *self) {
    return self->index && has_stride(self, 1) && (!self->mask || self->shift >= 2);
}

static value_id heap_base(selector *self) {
    return launch_field(self, offsetof(x86_launch, heap));
}

static value_id object_address(selector *self, const ir_node *object) {
    value_id reference = scalar_op(self, X86_MOV, false, as_scalar(self, object), 0);
    value_id offset =
        scalar_op(self, X86_SHLX, true, reference, scalar_constant(self, HEAP_ALIGNMENT_SHIFT));
    return scalar_op(self, X86_ADD, true, offset, heap_base(self));
}

/* Whether a 32-bit instruction computes the value, and so clears the top of its register. */
static bool has_clear_top(const ir_node *node) {
    switch (node->operation) {
    case IR_ADD:
        return input(node, 1)->operation != IR_LANE;
    case IR_LOAD:
        return true;
    default:
        return node->operation == IR_SUB || node->operation == IR_MUL ||
               node->operation == IR_AND || node->operation == IR_SHL || node->operation == IR_USHR;
    }
}

/* With all lanes active, the first one's index is in bounds. Then it needs no sign, and nor does
 * the sum from which a constant was taken to give it, so that constant can join the offset. */
static value_id index_register(selector *self, const element_access *element, int32_t *offset) {
    const ir_node *index = element->index;
    if (element->mask || element->offset != sizeof(heap_header)) {
        return scalar_op(self, X86_MOVSXD, true, as_scalar(self, index), 0);
    }
    const ir_node *addend = index->operation == IR_ADD ? input(index, 1) : index;
    if (is_constant(addend) && addend != index && addend->immediate < 0 &&
        addend->immediate > -(MAX_OFFSET >> element->shift)) {
        *offset += (int32_t)addend->immediate * (1 << element->shift);
        index = input(index, 0);
    }
    value_id held = as_scalar(self, index);
    return has_clear_top(index) ? held : scalar_op(self, X86_MOV, false, held, 0);
}

/* An instruction that addresses the first element of this part of the lanes. */
static machine_instruction at_part(selector *self, const element_access *element, x86_opcode opcode,
                                   uint32_t part) {
    machine_instruction instruction = {.opcode = opcode,
                                       .flags = element->flags,
                                       .scale = element->shift,
                                       .bytes = (uint16_t)(1 << element->shift)};
    instruction.offset =
        element->offset + (int32_t)(part * (is_wide(element) ? 4 : 8) << element->shift);
    instruction.uses[USE_BASE] = object_address(self, element->array);
    if (element->index) {
        instruction.uses[USE_INDEX] = index_register(self, element, &instruction.offset);
    } else {
        instruction.scale = 0;
    }
    return instruction;
}

static parts lane_mask(selector *self, const element_access *element, bool wide) {
    return element->mask ? as_mask(self, element->mask, wide) : splat(self, wide, -1);
}

/* Where each lane's element is, as an instruction's address with the index left out. */
typedef struct spread {
    machine_instruction address;
    parts indexes;
    bool are_offsets; /* 64-bit offsets into the heap, since the arrays differ */
} spread;

static spread spread_out(selector *self, const element_access *element) {
    spread lanes = {.address = {.flags = element->flags, .offset = element->offset}};
    if (element->array->shape.kind != SHAPE_VARYING) {
        lanes.address.uses[USE_BASE] = object_address(self, element->array);
        lanes.address.scale = element->shift;
        lanes.indexes = element->index ? as_vector(self, element->index) : splat(self, false, 0);
        return lanes;
    }
    lanes.are_offsets = true;
    lanes.address.uses[USE_BASE] = heap_base(self);
    parts references = widen(self, X86_VPMOVZXDQ, as_vector(self, element->array));
    lanes.indexes = each_part(self, X86_VPSLLQ, references, NO_PARTS, HEAP_ALIGNMENT_SHIFT);
    if (element->index) {
        parts indexes = widen(self, X86_VPMOVSXDQ, as_vector(self, element->index));
        indexes = each_part(self, X86_VPSLLQ, indexes, NO_PARTS, element->shift);
        lanes.indexes = each_part(self, X86_VPADDQ, lanes.indexes, indexes, 0);
    }
    return lanes;
}

/* Points the inactive lanes at a header: their own array's, or null's. */
static parts park_inactive(selector *self, const element_access *element, const spread *lanes) {
    int32_t back = (int32_t)sizeof(heap_header) / 2 - element->offset;
    parts parked = splat(self, lanes->are_offsets, back / (1 << lanes->address.scale));
    parts mask = as_mask(self, element->mask, lanes->are_offsets);
    return ternary(self, X86_VBLENDVPS, parked, lanes->indexes, mask);
}

/* A load for each lane. The gather instructions are little faster at their best, and several times
 * slower on AMD's processors and under Intel's microcode against data sampling. A small element is
 * read as the top of the word that ends with it, which lies within its object. */
static parts gather(selector *self, const element_access *element) {
    bool wide = is_wide(element);
    int32_t spare_bytes = element->shift < 2 ? 4 - (1 << element->shift) : 0;
    int32_t stride = element->index ? element->index->shape.stride : 0;
    machine_instruction read;
    if (has_stride(element, stride) && !element->mask && llabs(stride) <= MAX_STRIDE) {
        read = at_part(self, element, X86_READ_STRIDED, 0);
        read.immediate = stride * (1 << element->shift);
    } else {
        spread lanes = spread_out(self, element);
        stage(self, element->mask ? park_inactive(self, element, &lanes) : lanes.indexes,
              STAGED_INDEXES);
        read = lanes.address;
        read.opcode = X86_READ_LANES;
        read.immediate = lanes.are_offsets ? 8 : 4;
    }
    read.flags = 0; /* even a header's read must stay behind its staging */
    read.offset -= spare_bytes;
    read.bytes = wide ? 8 : 4;
    parts loaded = {.count = part_count(self, wide)};
    for (uint32_t i = 0; i < loaded.count; i++) {
        read.condition = (uint8_t)(i * VECTOR_BYTES / read.bytes);
        loaded.at[i] = emit_value(&self->emitter, BANK_VECTOR, read);
    }
    x86_opcode extend = element->class_id == HEAP_CHAR_ARRAY ? X86_VPSRLD : X86_VPSRAD;
    return spare_bytes ? each_part(self, extend, loaded, NO_PARTS, 8 * spare_bytes) : loaded;
}

static parts zero_inactive(selector *self, const element_access *element, parts value) {
    return element->mask
               ? each_part(self, X86_VPAND, value, lane_mask(self, element, is_wide(element)), 0)
               : value;
}

typedef struct load_opcodes {
    x86_opcode one;
    x86_opcode consecutive;
} load_opcodes;

static const load_opcodes loads[HEAP_CLASS_COUNT] = {
    [HEAP_BOOLEAN_ARRAY] = {X86_MOVSX_BYTE, X86_VPMOVSXBD},
    [HEAP_BYTE_ARRAY] = {X86_MOVSX_BYTE, X86_VPMOVSXBD},
    [HEAP_CHAR_ARRAY] = {X86_MOVZX_WORD, X86_VPMOVZXWD},
    [HEAP_SHORT_ARRAY] = {X86_MOVSX_WORD, X86_VPMOVSXWD},
    [HEAP_INT_ARRAY] = {X86_MOV, X86_VMOVDQU},
    [HEAP_LONG_ARRAY] = {X86_MOV, X86_VMOVDQU},
    [HEAP_REFERENCE] = {X86_MOV, X86_VMOVDQU},
    [HEAP_FLOAT_ARRAY] = {X86_VPBROADCASTD, X86_VMOVDQU},
    [HEAP_DOUBLE_ARRAY] = {X86_VPBROADCASTQ, X86_VMOVDQU},
};

/* From group to group a load streams through its array, and the processor's own prefetching stops
 * at each page. Of neighbouring loads, the one with no offset asks for all. */
static void prefetch(selector *self, const element_access *element) {
    machine_instruction ahead = at_part(self, element, X86_PREFETCH, 0);
    const ir_loop *loop = self->emitter.block->loop;
    if (!loop || loop->parent || ahead.offset != sizeof(heap_header)) {
        return;
    }
    for (uint32_t at = 0; at < self->source->lanes << element->shift; at += LINE_BYTES) {
        ahead.offset = (int32_t)(PREFETCH_DISTANCE + at);
        ahead.bytes = 1;
        emit_effect(&self->emitter, ahead);
    }
}

static parts load_consecutive(selector *self, const element_access *element) {
    prefetch(self, element);
    x86_opcode opcode = element->mask ? X86_VMASKMOVPS : loads[element->class_id].consecutive;
    parts loaded = lane_mask(self, element, is_wide(element));
    for (uint32_t i = 0; i < loaded.count; i++) {
        machine_instruction load = at_part(self, element, opcode, i);
        load.uses[0] = element->mask ? loaded.at[i] : 0;
        loaded.at[i] = emit_value(&self->emitter, BANK_VECTOR, load);
    }
    return loaded;
}

selected select_load(selector *self, const ir_node *node) {
    element_access element = describe_access(node, MAX_OFFSET);
    if (is_field_of_each_lane(&element)) {
        return (selected){.vector = load_field_of_each_lane(self, &element, node)};
    }
    if (is_consecutive(&element)) {
        return (selected){.vector = load_consecutive(self, &element)};
    }
    if (!has_stride(&element, 0)) {
        parts loaded = gather(self, &element); /* every lane's reference must have a header */
        return (selected){.vector = node->type == TYPE_REF ? zero_inactive(self, &element, loaded)
                                                           : loaded};
    }
    machine_instruction load = at_part(self, &element, loads[element.class_id].one, 0);
    if (type_is_float(node->type)) {
        return (selected){.vector = repeat(self, is_wide(&element),
                                           emit_value(&self->emitter, BANK_VECTOR, load))};
    }
    return (selected){.scalar = emit_value(&self->emitter, BANK_SCALAR, load)};
}

void stage(selector *self, parts vector, int32_t offset) {
    for (uint32_t i = 0; i < vector.count; i++, offset += VECTOR_BYTES) {
        emit_effect(
            &self->emitter,
            (machine_instruction){.opcode = X86_STAGE, .uses = {vector.at[i]}, .offset = offset});
    }
}

/* Stages the indexes and the values, and emits the sequence that goes through them. */
static void lane_by_lane(selector *self, const element_access *element, const ir_node *node,
                         x86_opcode opcode) {
    spread lanes = spread_out(self, element);
    stage(self, lanes.indexes, STAGED_INDEXES);
    stage(self, as_vector(self, input(node, ELEMENT_VALUE)), STAGED_VALUES);
    lanes.address.opcode = opcode;
    if (opcode == X86_SCATTER_ALL) {
        lanes.address.condition = (uint8_t)self->source->lanes;
    } else {
        lanes.address.uses[0] = as_lane_bits(self, input(node, ELEMENT_MASK));
        lanes.address.memory_uses = 1;
    }
    lanes.address.immediate = lanes.are_offsets ? 8 : 4;
    lanes.address.bytes = (uint16_t)(1 << element->shift);
    emit_effect(&self->emitter, lanes.address);
}

/* Gathers the low bytes or shorts of the lanes at the bottom of the register. vpshufb does so
 * within each half, and vpermd brings the halves together. */
static value_id pack(selector *self, value_id lanes, unsigned shift) {
    uint8_t bytes[VECTOR_BYTES];
    uint32_t words[8];
    for (unsigned i = 0; i < COUNT_OF(bytes); i++) {
        bytes[i] = (uint8_t)(((i >> shift) * 4 + i % (1U << shift)) % 16);
        words[i % 8] = ((i % 8 >> shift) * 4 + i % (1U << shift)) % 8;
    }
    value_id packed = vector_op(self, X86_VPSHUFB, lanes, vector_constant(self, bytes), 0);
    return vector_op(self, X86_VPERMD, vector_constant(self, words), packed, 0);
}

static void store_consecutive(selector *self, const element_access *element, parts value) {
    static const x86_opcode opcodes[] = {X86_VMOVQ_OUT, X86_VSTORE_HALF, X86_VSTORE, X86_VSTORE};
    parts mask = lane_mask(self, element, is_wide(element));
    for (uint32_t i = 0; i < value.count; i++) {
        machine_instruction store =
            at_part(self, element, element->mask ? X86_VSTORE_MASKED : opcodes[element->shift], i);
        store.uses[0] = mask.at[i];
        store.uses[element->mask != NULL] =
            element->shift < 2 ? pack(self, value.at[i], element->shift) : value.at[i];
        emit_effect(&self->emitter, store);
    }
}

void select_store(selector *self, const ir_node *node) {
    static const x86_opcode opcodes[] = {X86_STORE_BYTE, X86_STORE_WORD, X86_STORE, X86_STORE};
    element_access element = describe_access(node, MAX_OFFSET);
    const ir_node *value = input(node, ELEMENT_VALUE);
    if (has_stride(&element, 0) && is_uniform(value)) {
        machine_instruction store = at_part(self, &element, opcodes[element.shift], 0);
        store.opcode = type_is_float(value->type)
                           ? (is_wide(&element) ? X86_VMOVQ_OUT : X86_VMOVD_OUT)
                           : store.opcode;
        store.uses[0] =
            type_is_float(value->type) ? as_vector(self, value).at[0] : as_scalar(self, value);
        emit_effect(&self->emitter, store);
    } else if (is_consecutive(&element)) {
        store_consecutive(self, &element, as_vector(self, value));
    } else {
        lane_by_lane(self, &element, node, element.mask ? X86_SCATTER : X86_SCATTER_ALL);
    }
}

/* Lanes that add to one element contend for it once. */
static void add_total(selector *self, const element_access *element, parts terms) {
    stage(self, zero_inactive(self, element, terms), STAGED_VALUES);
    machine_instruction add = at_part(self, element, X86_ADD_TOTAL, 0);
    add.condition = (uint8_t)self->source->lanes;
    emit_effect(&self->emitter, add);
}

parts select_atomic(selector *self, const ir_node *node) {
    element_access element = describe_access(node, MAX_OFFSET);
    if (node->operation == IR_ATOMIC_COMPARE) {
        stage(self, as_vector(self, input(node, ELEMENT_EXPECTED)), STAGED_EXPECTED);
        lane_by_lane(self, &element, node, X86_ATOMIC_COMPARE);
    } else if (node->operation == IR_ATOMIC_SWAP) {
        lane_by_lane(self, &element, node, X86_ATOMIC_SWAP);
    } else if (has_stride(&element, 0)) {
        add_total(self, &element, as_vector(self, input(node, ELEMENT_VALUE)));
    } else {
        lane_by_lane(self, &element, node, X86_ATOMIC_ADD);
    }
    parts old = {.count = part_count(self, is_wide(&element))};
    for (uint32_t i = 0; i < old.count; i++) {
        machine_instruction load = {.opcode = X86_UNSTAGE,
                                    .offset = (int32_t)(STAGED_VALUES + i * VECTOR_BYTES)};
        old.at[i] = emit_value(&self->emitter, BANK_VECTOR, load);
    }
    return zero_inactive(self, &element, old);
}
