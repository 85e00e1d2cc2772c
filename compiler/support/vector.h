/* Growable arrays in an arena. A zeroed vector is empty. Growing moves the items, so a pointer
 * into a vector is stale after a push. */
#pragma once

#include "compiler/support/arena.h"

#include <stdint.h>
#include <string.h>

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
        uint32_t capacity;                                                                         \
    }

typedef VECTOR(uint32_t) id_vector;

/* Returns `items`, or a copy of its first `count`, with room for `wanted`. */
void *vector_grow(arena *memory, void *items, uint32_t count, uint32_t *capacity, uint32_t wanted,
                  size_t size);

#define vector_reserve(memory, vector, wanted)                                                     \
    ((vector)->items = (wanted) <= (vector)->capacity                                              \
                           ? (vector)->items                                                       \
                           : vector_grow(memory, (vector)->items, (vector)->count,                 \
                                         &(vector)->capacity, wanted, sizeof *(vector)->items))

/* The item is evaluated first, so it may be read from, or push to, the same vector. */
#define vector_push(memory, vector, ...)                                                           \
    do {                                                                                           \
        __typeof__(*(vector)->items) pushed_ = __VA_ARGS__;                                        \
        vector_reserve(memory, vector, (vector)->count + 1);                                       \
        (vector)->items[(vector)->count++] = pushed_;                                              \
    } while (0)

#define vector_pop(vector) ((vector)->items[--(vector)->count])
#define vector_last(vector) ((vector)->items[(vector)->count - 1])

/* Declares `item` as a pointer to each item in turn. The vector must not grow meanwhile. */
#define for_each(item, vector)                                                                     \
    for (__typeof__(*(vector)->items) *(item) = (vector)->items;                                   \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)

/* Declares `item` as a copy of each item in turn, those pushed meanwhile included. */
#define for_each_value(item, vector)                                                               \
    for (uint32_t item##_index = 0, item##_left = 0;                                               \
         !item##_left && item##_index < (vector)->count; item##_index++)                           \
        for (__typeof__ (*(vector)->items)(item) =                                                 \
                 (item##_left = 1, (vector)->items[item##_index]);                                 \
             item##_left; item##_left = 0)

#define vector_remove_at(vector, position)                                                         \
    ((vector)->count--,                                                                            \
     memmove(&(vector)->items[position], &(vector)->items[(position) + 1],                         \
             ((vector)->count - (position)) * sizeof(__typeof__(*(vector)->items))))

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The position of `id`, or the vector's count if it is absent. */
uint32_t id_vector_find(const id_vector *ids, uint32_t id);
