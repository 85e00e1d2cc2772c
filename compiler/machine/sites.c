#include "compiler/machine/sites.h"

#include "compiler/ir/objects.h"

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
    case IR_UNINITIALISED:
        return (deopt_slot){DEOPT_SOURCE_NEW, type, bits};
    case IR_VIRTUAL:
        return (deopt_slot){DEOPT_SOURCE_OBJECT, type, bits};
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
}

static void describe_frames(site_table *self, deopt_site *site, const ir_site *source,
                            const deopt_slot *slots) {
    deopt_frame *frames = arena_array(self->lasting, deopt_frame, site->frame_count);
    const deopt_slot *end = slots + frame_words(source);
    if (site->result_type) {
        site->result = *--end;
    }
    const source_position *position = site->position;
    for (uint32_t i = site->frame_count; i-- > 0; position = position->caller) {
        assert(position);
        frame_size size = source->frames[i];
        end -= size.locals + size.stack + size.monitors;
        frames[i] = (deopt_frame){position, size.locals, size.stack, size.monitors, end};
    }
    site->frames = frames;
}

static void describe_objects(site_table *self, deopt_site *site, const ir_site *source,
                             const deopt_slot *slots) {
    deopt_object *objects = arena_array(self->lasting, deopt_object, site->object_count);
    for (uint32_t i = 0; i < site->object_count; i++) {
        const virtual_object *object = &source->objects[i];
        uint32_t *fields =
            object->fields ? arena_array(self->lasting, uint32_t, object->value_count) : NULL;
        for (uint32_t value = 0; fields && value < object->value_count; value++) {
            fields[value] = object->fields[value] - FIRST_OWN_FIELD;
        }
        objects[i] = (deopt_object){object->value_count, fields, slots};
        slots += OBJECT_VALUES + object->value_count;
    }
    site->objects = objects;
}

node_vector add_site(site_table *self, const ir_node *record, uint32_t lanes) {
    const ir_site *source = record->site;
    arena *scratch = self->copies.memory;
    deopt_site site = {.reason = source->reason,
                       .frame_count = source->frame_count,
                       .detail = keep_string(self, source->detail),
                       .position = keep_position(self, source->position),
                       .object_count = source->object_count,
                       .result_type = source->result_type,
                       .has_stack = source->has_stack};
    uint32_t words = record->inputs.count - 1 - (site.has_stack ? 2 : 0);
    deopt_slot *slots = arena_array(self->lasting, deopt_slot, words);
    node_vector columns = {0};
    for (uint32_t word = 0; word < words; word++) {
        slots[word] = describe_word(scratch, &columns, input(record, word + 1));
    }
    for (uint32_t end = words + 1; end < record->inputs.count; end++) {
        vector_push(scratch, &columns, input(record, end));
    }
    describe_frames(self, &site, source, slots);
    describe_objects(self, &site, source, slots + frame_words(source));
    site.value_count = columns.count;
    if (lanes > 0) {
        lay_out_columns(self, &site, &columns, lanes);
    }
    if (site.record_bytes > self->max_record_bytes) {
        self->max_record_bytes = site.record_bytes;
    }
    vector_push(self->lasting, &self->sites, site);
    return columns;
}

uint32_t add_position_site(site_table *self, const source_position *position) {
    deopt_site site = {
        .reason = DEOPT_CALL, .detail = "", .position = keep_position(self, position)};
    vector_push(self->lasting, &self->sites, site);
    return self->sites.count - 1;
}
