/* Any object goes wherever the layout allows it, so these images try all that the compiler has
 * promised to cope with. A number is often large, so that it faults if taken for a reference. */
#include "compiler/support/vector.h"
#include "tests/fuzz/rig/image.h"

enum {
    MAX_OBJECTS = IMAGE_GRAPH_BYTES / HEAP_ALIGNMENT + IMAGE_ARRAYS,
    FULL_GRAPH_BYTES = IMAGE_GRAPH_BYTES * 3 / 4 /* the rest is for new objects */
};

typedef struct maker {
    heap_image *image;
    const heap_layout *layout;
    dice *dice;
    size_t graph_bytes;
    uint32_t count;
    heap_header *objects[MAX_OBJECTS];
} maker;

static heap_header *add_object(maker *self, uint32_t class_id, bool goes_outside) {
    const layout_class *type = layout_class_of(self->layout, class_id);
    heap_header header = {.class_id = class_id};
    if (!type || type->form == FORM_ARRAY) {
        bool is_short = !(goes_outside || type) || one_in(self->dice, 8);
        header.length = is_short ? (int32_t)roll(self->dice, 6) : IMAGE_ITEMS;
    }
    uint64_t bytes = bytes_of_units(units_of_bytes(object_bytes(self->layout, header)));
    heap_image *image = self->image;
    uint8_t *place = image->graph_part + self->graph_bytes;
    if (goes_outside && !type && image->outside_count < IMAGE_ARRAYS) {
        place = image->array_parts[image->outside_count] + IMAGE_ARRAY_BYTES - bytes;
        image->outside[image->outside_count++] = image_reference(image, place);
    } else if (self->graph_bytes + bytes <= FULL_GRAPH_BYTES) {
        self->graph_bytes += bytes;
    } else {
        return NULL;
    }
    return self->objects[self->count++] = memcpy(place, &header, sizeof header);
}

static uint64_t choose_number(maker *self) {
    return one_in(self->dice, 6) ? roll_bits(self->dice) : roll(self->dice, IMAGE_ITEMS / 2);
}

static uint32_t choose_reference(maker *self, class_bits misfits) {
    uint32_t chosen = 0;
    for (uint32_t index = 1, seen = 0; index < self->count; index++) {
        if (!class_bits_hold(misfits, self->objects[index]->class_id) &&
            one_in(self->dice, ++seen)) {
            chosen = image_reference(self->image, self->objects[index]);
        }
    }
    return one_in(self->dice, 16) ? 0 : chosen;
}

static void fill(maker *self, uint8_t *place, heap_class kind, class_bits misfits) {
    uint64_t bits = kind == HEAP_REFERENCE ? choose_reference(self, misfits) : choose_number(self);
    memcpy(place, &bits, 1U << heap_element_shift(kind));
}

static void fill_object(maker *self, heap_header *header) {
    const layout_class *type = layout_class_of(self->layout, header->class_id);
    heap_class kind = type ? HEAP_REFERENCE : header->class_id;
    for (int32_t index = 0; index < header->length; index++) {
        fill(self, (uint8_t *)(header + 1) + (index << heap_element_shift(kind)), kind,
             type ? type->misfits : (class_bits){0});
    }
    for (uint32_t index = 0; type && index < type->field_count; index++) {
        const layout_field *field = &self->layout->fields[type->fields[index]];
        fill(self, (uint8_t *)header + field->offset, field->kind, field->misfits);
    }
}

static bool add_arguments(maker *self, const compiled_kernel *kernel) {
    uint64_t *values = self->image->arguments;
    for (uint32_t index = 0; index < kernel->argument_count; index++) {
        argument_fact fact = kernel->arguments[index].fact;
        if (fact.class_id == HEAP_NULL) {
            values[index] = kernel->arguments[index].type == 'L' ? 0 : choose_number(self);
        } else if (fact.same_as < index) {
            values[index] = values[fact.same_as];
        } else {
            const heap_header *object = add_object(self, fact.class_id, true);
            if (!object) {
                return false;
            }
            values[index] = image_reference(self->image, object);
        }
    }
    return true;
}

static void add_other_objects(maker *self) {
    for (int round = 0; round < 2; round++) {
        for (uint32_t number = self->layout->class_count; number-- > 0;) {
            const layout_class *type = layout_class_of(self->layout, number);
            if (type ? type->form != FORM_GLOBALS && type->form != FORM_FRAME
                     : is_primitive_array(number) && round == 0) {
                add_object(self, number, one_in(self->dice, 2));
            }
        }
    }
}

bool image_make(heap_image *self, const compiled_kernel *kernel, dice *random) {
    *self = (heap_image){.width = one_in(random, 4) ? roll(random, 2 * IMAGE_ITEMS) : IMAGE_ITEMS};
    maker work = {self, &kernel->layout, .dice = random};
    heap_globals *globals = (heap_globals *)add_object(&work, HEAP_GLOBALS, false);
    if (!globals || kernel->argument_count > IMAGE_ARGUMENTS || !add_arguments(&work, kernel)) {
        return false;
    }
    add_other_objects(&work);
    for (uint32_t index = 0; index < work.count; index++) {
        fill_object(&work, work.objects[index]);
    }
    self->graph = image_reference(self, globals);
    globals->top = units_of_bytes(work.graph_bytes);
    globals->limit = units_of_bytes(IMAGE_GRAPH_BYTES) - 1;
    return true;
}
