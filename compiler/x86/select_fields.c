/* Loads at a constant offset from a different object in each lane. A gather is slow, and would be
 * needed for each field. Instead this reads the sixteen aligned bytes around the field in every
 * object, as rows of a matrix, and takes one column. The neighbouring fields are then nearly free.
 *
 * Objects are whole multiples of sixteen bytes. An inactive lane reads near null, in the heap's
 * first page. */
#include "compiler/x86/launch.h"
#include "compiler/x86/selector.h"

enum {
    ROW_BYTES = HEAP_ALIGNMENT,
    MAX_ROW_OFFSET = 4096 - ROW_BYTES,
    MAX_REUSE_DISTANCE = 64, /* in node ids; beyond it the rows would only be spilled */
    FIRST_HALVES = 0x44,     /* vshufps: the first two words of each source */
    SECOND_HALVES = 0xee
};

bool is_field_of_each_lane(const element_access *element) {
    return element->array->shape.kind == SHAPE_VARYING && !element->index &&
           element->offset <= MAX_ROW_OFFSET;
}

/* Each register gets two lanes' rows, paired so that the columns come out in order. */
static void read_rows(selector *self, const element_access *element, object_rows *rows) {
    parts references = as_vector(self, element->array);
    if (element->mask) {
        references = each_part(self, X86_VPAND, references, as_mask(self, element->mask, false), 0);
    }
    stage(self, references, STAGED_INDEXES);
    uint32_t distance = rows->are_wide ? 2 : 4;
    for (uint32_t i = 0; i < self->source->lanes / 2; i++) {
        machine_instruction read = {.opcode = X86_READ_ROWS,
                                    .immediate =
                                        (int32_t)(i / distance * 2 * distance + i % distance),
                                    .condition = (uint8_t)distance,
                                    .offset = rows->offset};
        read.uses[USE_BASE] = launch_field(self, offsetof(x86_launch, heap));
        rows->pairs[i] = emit_value(&self->emitter, BANK_VECTOR, read);
    }
}

static const value_id *rows_for(selector *self, const element_access *element,
                                const ir_node *node) {
    object_rows wanted = {
        element->array,      element->mask, element->offset / ROW_BYTES * ROW_BYTES,
        element->shift == 3, node->id,      {0}};
    object_rows *last = &self->rows;
    if (last->object != wanted.object || last->mask != wanted.mask ||
        last->offset != wanted.offset || last->are_wide != wanted.are_wide ||
        node->id - last->read_at > MAX_REUSE_DISTANCE || (node->access & ACCESS_IS_VOLATILE)) {
        *last = wanted;
        read_rows(self, element, last);
    }
    return last->pairs;
}

static parts take_column(selector *self, const value_id *pairs, bool wide, uint32_t column) {
    parts taken = {.count = part_count(self, wide)};
    for (uint32_t i = 0; i < taken.count; i++, pairs += wide ? 2 : 4) {
        if (wide) {
            taken.at[i] = vector_op(self, X86_VSHUFPS, pairs[0], pairs[1],
                                    column ? SECOND_HALVES : FIRST_HALVES);
            continue;
        }
        x86_opcode interleave = column < 2 ? X86_VUNPCKLPS : X86_VUNPCKHPS;
        value_id first = vector_op(self, interleave, pairs[0], pairs[1], 0);
        value_id second = vector_op(self, interleave, pairs[2], pairs[3], 0);
        taken.at[i] =
            vector_op(self, X86_VSHUFPS, first, second, column % 2 ? SECOND_HALVES : FIRST_HALVES);
    }
    return taken;
}

parts load_field_of_each_lane(selector *self, const element_access *element, const ir_node *node) {
    bool wide = element->shift == 3;
    int32_t within = element->offset % ROW_BYTES;
    parts loaded = take_column(self, rows_for(self, element, node), wide, within / (wide ? 8 : 4));
    if (element->shift < 2) {
        int32_t spare_bits = 32 - (8 << element->shift);
        loaded = each_part(self, X86_VPSLLD, loaded, NO_PARTS, spare_bits - 8 * (within % 4));
        loaded = each_part(self, element->class_id == HEAP_CHAR_ARRAY ? X86_VPSRLD : X86_VPSRAD,
                           loaded, NO_PARTS, spare_bits);
    }
    bool must_be_null = element->mask && node->type == TYPE_REF;
    return must_be_null ? each_part(self, X86_VPAND, loaded, as_mask(self, element->mask, false), 0)
                        : loaded;
}
