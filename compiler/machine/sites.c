#include "compiler/machine/sites.h"

#include <assert.h>

site_table site_table_make(arena *lasting, arena *scratch) {
    return (site_table){lasting, .copies = {scratch, .key_size = sizeof(void *)}};
}

static const char *keep_string(site_table *self, const char *string) {
    void **copy = table_entry(&self->copies, (const void *)&string);
    *copy = *copy ? *copy : arena_string(self->lasting, string);
    return *copy;
}

static const source_position *keep_position(site_table *self, const source_position *position) {
    source_position *copy = position ? *table_entry(&self->copies, (const void *)&position) : NULL;
    if (copy || !position) {
        return copy;
    }
    copy = arena_copy(self->lasting, position, sizeof *position);
    copy->caller = keep_position(self, position->caller);
    copy->class_name = keep_string(self, position->class_name);
    copy->method_name = keep_string(self, position->method_name);
    copy->descriptor = keep_string(self, position->descriptor);
    *table_entry(&self->copies, (const void *)&position) = copy;
    return copy;
}

static deopt_slot describe_word(arena *scratch, node_vector *columns, ir_node *word) {
    char type = ir_types[word->type].letter;
    uint64_t bits =
        type_is_wide(word->type) ? (uint64_t)word->immediate : (uint32_t)word->immediate;
    switch (word->operation) {
    case IR_UNDEFINED:
        return (deopt_slot){DEOPT_SOURCE_DEAD, 0, 0};
    case IR_CONSTANT:
        return (deopt_slot){DEOPT_SOURCE_CONSTANT, type, bits};
    case IR_ARGUMENT:
        return (deopt_slot){DEOPT_SOURCE_ARGUMENT, type, bits};
    case IR_ITEM_Y:
        return (deopt_slot){DEOPT_SOURCE_ITEM, type, 1};
    default:
        break;
    }
    uint32_t column = 0;
    while (column < columns->count && columns->items[column] != word) {
        column++;
    }
    if (column == columns->count) {
        vector_push(scratch, columns, word);
    }
    return (deopt_slot){DEOPT_SOURCE_RECORD, type, column};
}

static void lay_out_columns(site_table *self, deopt_site *site, const node_vector *nodes,
                            uint32_t lanes) {
    deopt_column *columns = arena_array(self->lasting, deopt_column, nodes->count);
    site->record_bytes = sizeof(deopt_record);
    for (uint32_t i = 0; i < nodes->count; i++) {
        const ir_node *node = nodes->items[i];
        bool per_lane = node->shape.kind == SHAPE_VARYING;
        uint8_t bytes = ir_types[node->type].bytes;
        columns[i] = (deopt_column){site->record_bytes, bytes, per_lane, node->type == TYPE_REF,
                                    node->shape.stride};
        site->record_bytes += ((per_lane ? lanes : 1) * bytes + 7) / 8 * 8;
    }
    site->columns = columns;
    site->value_count = nodes->count;
}

node_vector add_site(site_table *self, const ir_node *record, uint32_t lanes) {
    const ir_site *source = record->site;
    deopt_site site = {.reason = source->reason,
                       .frame_count = source->frame_count,
                       .detail = keep_string(self, source->detail),
                       .position = keep_position(self, source->position)};
    uint32_t words = record->inputs.count - 1;
    deopt_slot *slots = arena_array(self->lasting, deopt_slot, words);
    node_vector columns = {0};
    for (uint32_t word = 0; word < words; word++) {
        slots[word] = describe_word(self->copies.memory, &columns, input(record, word + 1));
    }
    deopt_frame *frames = arena_array(self->lasting, deopt_frame, site.frame_count);
    const source_position *position = site.position;
    for (uint32_t i = site.frame_count; i-- > 0; position = position->caller) {
        assert(position);
        frame_size size = source->frames[i];
        words -= size.locals + size.stack;
        frames[i] = (deopt_frame){position, size.locals, size.stack, 0, slots + words};
    }
    site.frames = frames;
    lay_out_columns(self, &site, &columns, lanes);
    if (site.record_bytes > self->max_record_bytes) {
        self->max_record_bytes = site.record_bytes;
    }
    vector_push(self->lasting, &self->sites, site);
    return columns;
}
