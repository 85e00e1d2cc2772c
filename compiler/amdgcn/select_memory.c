/* Loads, stores and deopt records. */
#include "compiler/amdgcn/launch.h"
#include "compiler/amdgcn/selector.h"
#include "compiler/machine/access.h"

#define LAUNCH(self, field)                                                                        \
    launch_value(self, sizeof((amdgcn_launch *)0)->field == 8, offsetof(amdgcn_launch, field))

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
    if (is_uniform(object)) {
        return scalar_address(self, LAUNCH(self, heap), scalar_of(self, object),
                              HEAP_ALIGNMENT_SHIFT, false);
    }
    return vector3(self, V_MAD_U64_U32, lanes_of(self, object),
                   constant_bits(self, false, HEAP_ALIGNMENT), LAUNCH(self, heap));
}

static value_id mask_of(gcn_selector *self, const ir_node *mask) {
    return mask && !is_uniform(mask) ? lanes_of(self, mask).value : 0;
}

static machine_instruction at_lanes(gcn_selector *self, const element_access *element,
                                    gcn_opcode opcode) {
    source address = object_address(self, element->array);
    if (element->index) {
        address = vector3(self, V_MAD_I64_I32, lanes_of(self, element->index),
                          constant_bits(self, false, 1 << element->shift), address);
    }
    return (machine_instruction){.opcode = opcode,
                                 .uses = {in_vector(self, address).value},
                                 .flags = element->flags,
                                 .offset = element->offset};
}

/* The scalar cache does not see the kernel's stores, and reads only whole words. */
value_id select_gcn_load(gcn_selector *self, const ir_node *node) {
    static const gcn_opcode by_size[] = {GLOBAL_LOAD_SBYTE, GLOBAL_LOAD_SSHORT, GLOBAL_LOAD_DWORD,
                                         GLOBAL_LOAD_DWORDX2};
    element_access element = describe_access(node, MAX_MEMORY_OFFSET);
    if (is_uniform(node) && element.shift >= 2 &&
        (node->operation != IR_LOAD || !array_set_may_hold(&self->stored, node))) {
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
    machine_instruction load =
        at_lanes(self, &element,
                 element.class_id == HEAP_CHAR_ARRAY ? GLOBAL_LOAD_USHORT : by_size[element.shift]);
    load.uses[USE_MASK] = is_uniform(node) ? 0 : mask_of(self, element.mask);
    load.flags |= INSTRUCTION_EARLY_CLOBBER;
    return emit_result(self, load).value;
}

void select_gcn_store(gcn_selector *self, const ir_node *node) {
    static const gcn_opcode by_size[] = {GLOBAL_STORE_BYTE, GLOBAL_STORE_SHORT, GLOBAL_STORE_DWORD,
                                         GLOBAL_STORE_DWORDX2};
    element_access element = describe_access(node, MAX_MEMORY_OFFSET);
    machine_instruction store = at_lanes(self, &element, by_size[element.shift]);
    store.uses[1] = in_vector(self, lanes_of(self, input(node, ELEMENT_VALUE))).value;
    store.uses[USE_MASK] = mask_of(self, element.mask);
    emit_effect(&self->emitter, store);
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

static source claim_slots(gcn_selector *self, value_id mask) {
    machine_instruction count = {.opcode = GLOBAL_ATOMIC_ADD, .flags = INSTRUCTION_EARLY_CLOBBER};
    count.uses[0] = in_vector(self, LAUNCH(self, record_count)).value;
    count.uses[1] = in_vector(self, constant_bits(self, false, 1)).value;
    count.uses[USE_MASK] = mask;
    return vector3(self, V_MAD_U64_U32, emit_result(self, count), LAUNCH(self, slot_bytes),
                   LAUNCH(self, records));
}

void select_gcn_record(gcn_selector *self, const ir_node *record) {
    node_vector values = add_site(self->sites, record, 1);
    const deopt_site *site = &vector_last(&self->sites->sites);
    record_writer writer = {self, .mask = mask_of(self, input(record, 0))};
    writer.address = claim_slots(self, writer.mask);
    write_field(&writer, offsetof(amdgcn_slot, y), own_row(self));
    write_field(&writer, offsetof(amdgcn_slot, record.lanes), constant_bits(self, true, 1));
    write_field(&writer, offsetof(amdgcn_slot, record.site),
                constant_bits(self, false, self->sites->sites.count - 1));
    write_field(&writer, offsetof(amdgcn_slot, record.first_x), own_x(self));
    for (uint32_t column = 0; column < values.count; column++) {
        write_field(&writer, offsetof(amdgcn_slot, record) + site->columns[column].offset,
                    lanes_of(self, values.items[column]));
    }
}
