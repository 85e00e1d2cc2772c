/* Layouts: a class's own fields follow those that it inherits, the largest first. */
#include "compiler/lower/objects.h"

uint32_t pack_fields(object_model *model, const id_vector *fields, uint32_t start) {
    for (uint32_t size = sizeof(uint64_t); size > 0; size /= 2) {
        for_each_value (number, fields) {
            ir_field *field = field_at(model, number);
            if (1U << heap_element_shift(field->kind) == size) {
                field->offset = (start + size - 1) / size * size;
                start = field->offset + size;
            }
        }
    }
    return start;
}

/* A record names the fields of the objects that are scalars by their place in the layout. */
static void note_fields(const ir_node *node, bool *is_used) {
    if (node_has(node, HAS_ARRAY)) {
        is_used[node->subject] = true;
    }
    for (uint32_t i = 0; node_has(node, HAS_STATE) && i < node->site->object_count; i++) {
        const virtual_object *object = &node->site->objects[i];
        for (uint32_t value = 0; object->fields && value < object->value_count; value++) {
            is_used[object->fields[value]] = true;
        }
    }
}

static void lay_out_classes(object_model *model, const bool *is_used) {
    for (uint32_t number = HEAP_GLOBALS; number < model->classes.count; number++) {
        ir_class *self = class_at(model, number);
        id_vector used = {0};
        for_each_value (field, &self->fields) {
            if (is_used[field]) {
                vector_push(model->memory, &used, field);
            }
        }
        uint32_t start = number == HEAP_GLOBALS ? sizeof(heap_globals) : sizeof(heap_header);
        self->bytes =
            pack_fields(model, &used, self->super ? class_at(model, self->super)->bytes : start);
    }
}

void lay_out_objects(ir_function *function) {
    object_model *model = function->objects;
    bool *is_used = arena_array(function->memory, bool, model->fields.count);
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            note_fields(node, is_used);
        }
    }
    lay_out_classes(model, is_used);
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            if (node_has(node, HAS_ARRAY) && node->subject >= FIRST_OWN_FIELD) {
                node->inputs.items[ELEMENT_INDEX] =
                    field_location(function, NULL, node->subject).index;
            }
        }
    }
}

static class_bits export_bits(arena *lasting, class_bits set) {
    return (class_bits){set.size, arena_copy(lasting, set.bytes, set.size)};
}

static layout_class export_class(const object_model *model, uint32_t number, site_table *sites) {
    const ir_class *self = class_at(model, number);
    id_vector fields = {0};
    for (; number; number = class_at(model, number)->super) {
        for_each_value (field, &class_at(model, number)->fields) {
            if (field_at(model, field)->offset) {
                vector_push(sites->lasting, &fields, field - FIRST_OWN_FIELD);
            }
        }
    }
    return (layout_class){arena_string(sites->lasting, self->name),
                          self->form,
                          units_of(self->bytes) * HEAP_ALIGNMENT,
                          self->origin ? add_position_site(sites, self->origin) : self->site,
                          fields.count,
                          fields.items,
                          export_bits(sites->lasting, self->misfits)};
}

heap_layout export_layout(const object_model *model, site_table *sites) {
    arena *lasting = sites->lasting;
    layout_class *classes = arena_array(lasting, layout_class, model->classes.count);
    for (uint32_t number = HEAP_GLOBALS; number < model->classes.count; number++) {
        if (number == HEAP_GLOBALS || class_at(model, number)->is_instantiated) {
            classes[number] = export_class(model, number, sites);
        }
    }
    uint32_t field_count = model->fields.count - FIRST_OWN_FIELD;
    layout_field *fields = arena_array(lasting, layout_field, field_count);
    for (uint32_t i = 0; i < field_count; i++) {
        const ir_field *field = field_at(model, FIRST_OWN_FIELD + i);
        field_name name = {arena_string(lasting, field->name.owner),
                           arena_string(lasting, field->name.name),
                           arena_string(lasting, field->name.descriptor)};
        fields[i] = (layout_field){name, field->kind, field->offset, field->usage,
                                   export_bits(lasting, field->misfits)};
    }
    heap_layout layout = {model->classes.count,
                          classes,
                          field_count,
                          fields,
                          .needs_graph = model->needs_graph,
                          .allocates = model->allocates,
                          .needs_stack = model->needs_stack,
                          .synchronises = model->synchronises};
    memcpy(layout.elements, model->elements, sizeof layout.elements);
    return layout;
}
