/* Walks objects that lie one after another, as in a graph or on a stack, and changes the references
 * in them when what they refer to has moved.
 *
 * The bytes come from a client or a kernel, and may even change meanwhile. So a walk reads each
 * header once, checks it against the layout, and never leaves the bytes that it was given. */
#pragma once

#include "compiler/layout.h"

#include <stddef.h>

static inline uint64_t bytes_of_units(uint64_t units) {
    return units << HEAP_ALIGNMENT_SHIFT;
}

static inline uint64_t units_of_bytes(uint64_t bytes) {
    return (bytes + HEAP_ALIGNMENT - 1) >> HEAP_ALIGNMENT_SHIFT;
}

static inline bool is_primitive_array(uint32_t class_id) {
    return class_id > HEAP_NULL && class_id < HEAP_REFERENCE;
}

/* NULL for an array of primitives, and for a number that is no class. */
static inline const layout_class *layout_class_of(const heap_layout *layout, uint32_t class_id) {
    bool exists = class_id < layout->class_count && layout->classes[class_id].name;
    return exists ? &layout->classes[class_id] : NULL;
}

/* With the header, and not rounded up. Zero if no object has such a header. */
static inline uint64_t object_bytes(const heap_layout *layout, heap_header header) {
    if (header.length < 0) {
        return 0;
    }
    if (is_primitive_array(header.class_id)) {
        return sizeof header + ((uint64_t)header.length << heap_element_shift(header.class_id));
    }
    const layout_class *type = layout_class_of(layout, header.class_id);
    if (!type || (type->form != FORM_ARRAY && header.length != 0)) {
        return 0;
    }
    return type->bytes + (uint64_t)header.length * sizeof(uint32_t);
}

/* Set the first three, and step to the first object. */
typedef struct object_walk {
    const heap_layout *layout;
    const uint8_t *bytes;
    uint64_t size; /* a multiple of HEAP_ALIGNMENT */

    /* The current object. Once the walk has stopped, both are where it did. */
    uint64_t start;
    uint64_t end;
    heap_header header;
} object_walk;

/* Stops at the end of the bytes, or before a header that is of no object that fits in them. */
static inline bool object_walk_step(object_walk *self) {
    self->start = self->end;
    if (self->start == self->size) {
        return false;
    }
    const volatile heap_header *shared = (const heap_header *)(self->bytes + self->start);
    heap_header header = {shared->class_id, shared->length, shared->monitor, shared->reserved};
    self->header = header;
    uint64_t bytes = bytes_of_units(units_of_bytes(object_bytes(self->layout, header)));
    if (bytes == 0 || bytes > self->size - self->start) {
        return false;
    }
    self->end += bytes;
    return true;
}

/* The `count` references from `from` on become those from `to` on. */
typedef struct reference_move {
    uint32_t from;
    uint32_t to;
    uint32_t count;
} reference_move;

/* Its moves are by rising `from`, and do not overlap there. Other references stay as they are. */
typedef struct relocation {
    reference_move *moves;
    size_t count;
} relocation;

void relocation_sort(relocation *self);
uint32_t relocate(const relocation *self, uint32_t reference);

/* `window` holds the walk's bytes from `from` up to `to`, or a copy of them, and gets its
 * references relocated. One walk may be given consecutive windows, which may cut through objects.
 * Returns false if the walk stopped short of `to`. */
bool relocate_window(const relocation *self, object_walk *walk, uint8_t *window, uint64_t from,
                     uint64_t to);
