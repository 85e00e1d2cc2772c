#include "daemon/device/objects.h"

#include <stdlib.h>
#include <sys/param.h>

static int compare_moves(const void *left, const void *right) {
    uint32_t left_from = ((const reference_move *)left)->from;
    uint32_t right_from = ((const reference_move *)right)->from;
    return (left_from > right_from) - (left_from < right_from);
}

void relocation_sort(relocation *self) {
    qsort(self->moves, self->count, sizeof *self->moves, compare_moves);
}

uint32_t relocate(const relocation *self, uint32_t reference) {
    if (self->count == 0) {
        return reference;
    }
    const reference_move *move = self->moves;
    for (size_t left = self->count; left > 1; left -= left / 2) {
        move += move[left / 2].from <= reference ? left / 2 : 0;
    }
    uint32_t distance = reference - move->from;
    return distance < move->count ? move->to + distance : reference;
}

static void relocate_at(const relocation *self, uint8_t *place) {
    uint32_t *reference = (uint32_t *)place;
    *reference = relocate(self, *reference);
}

static void relocate_object(const relocation *self, const object_walk *walk, uint8_t *window,
                            uint64_t from, uint64_t to) {
    const layout_class *type = layout_class_of(walk->layout, walk->header.class_id);
    if (!type) {
        return;
    }
    for (uint32_t index = 0; index < type->field_count; index++) {
        const layout_field *field = &walk->layout->fields[type->fields[index]];
        uint64_t offset = walk->start + field->offset;
        if (field->kind == HEAP_REFERENCE && offset >= from && offset < to) {
            relocate_at(self, window + (offset - from));
        }
    }
    uint64_t first = walk->start + type->bytes;
    uint64_t end = MIN(first + (uint64_t)walk->header.length * sizeof(uint32_t), to);
    for (uint64_t offset = MAX(first, from); offset < end; offset += sizeof(uint32_t)) {
        relocate_at(self, window + (offset - from));
    }
}

bool relocate_window(const relocation *self, object_walk *walk, uint8_t *window, uint64_t from,
                     uint64_t to) {
    if (walk->end > from) {
        relocate_object(self, walk, window, from, to);
    }
    while (walk->end < to && object_walk_step(walk)) {
        relocate_object(self, walk, window, from, to);
    }
    return walk->end >= to;
}
