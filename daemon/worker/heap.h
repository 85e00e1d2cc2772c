/* A client's heap: one range of addresses, in which a reference is an offset.
 *
 *     margin | null | inline images | gap | segment | gap | segment | ... | device | margin
 *
 * Whatever is not mapped is reserved and inaccessible. Each margin is as long as an int index can
 * reach, so even if a client forges a length after validation, generated code can do no more than
 * fault. Runs in flight each have a slot for their inline image. The first slot is where the
 * protocol says that an image is, so the references of a run that is alone need no moving.
 *
 * All of it is used on the loop, and the reservation lasts until the process ends. */
#pragma once

#include "compiler/layout.h"
#include "daemon/device/device.h"
#include "protocol/error.h"
#include "protocol/limits.h"

#include <stddef.h>
#include <sys/queue.h>

enum {
    INLINE_IMAGE_OFFSET = 64
};

/* Where the part that is the device's own begins. */
#define HEAP_DEVICE_OFFSET (HEAP_BYTES - HEAP_DEVICE_BYTES)

/* A shared file's place in the heap. */
typedef struct segment {
    TAILQ_ENTRY(segment) link;
    uint64_t number;
    uint64_t offset;
    uint64_t bytes;
    bool is_open;      /* mapped, and not released: references may point into it */
    uint32_t holders;  /* it keeps its place and its mapping until the last lets go */
    bool is_attached;  /* the driver knows of it */
    void *kept_arrays; /* a tree, by offset */
} segment;

typedef struct client_heap {
    uint8_t *base;
    const device_driver *driver;                /* unless NULL, it is told of each mapping */
    TAILQ_HEAD(segment_list, segment) segments; /* by offset */
    uint32_t segment_count;
    uint64_t segment_bytes;
    uint64_t last_segment_number;
    bool slot_is_taken[MAX_CALLS_IN_FLIGHT];
} client_heap;

/* Where a run's inline image really is. */
typedef struct inline_image {
    uint64_t offset;
    size_t bytes;
} inline_image;

/* An object whose header has been checked. */
typedef struct heap_object {
    uint32_t class_id;
    int32_t length;
    uint64_t offset;  /* where it really is */
    uint64_t bytes;   /* header included */
    segment *segment; /* NULL in an inline image */
} heap_object;

bool heap_reserve(client_heap *self, rpc_error *error);

/* Finds a place for a segment of at least `bytes`. The caller is its one holder. */
segment *heap_place_segment(client_heap *self, uint64_t bytes, rpc_error *error);
/* Maps the file there, and opens the segment. */
bool heap_map_segment(client_heap *self, segment *placed, int file, rpc_error *error);
/* Finds an open one. */
segment *heap_find_segment(const client_heap *self, uint64_t number, rpc_error *error);
/* The open one that holds that offset, or NULL. */
segment *heap_segment_at(const client_heap *self, uint64_t offset);
void heap_let_go_of_segment(client_heap *self, segment *held);

/* Copies an image into a free slot, which there is for every call in flight. */
inline_image heap_place_image(client_heap *self, const uint8_t *bytes, size_t size);
void heap_remove_image(client_heap *self, inline_image image);

/* Checks that a reference, as the client wrote it, is to a well-formed object that lies wholly in
 * `image` or in one open segment. `role` and `index` name it in messages. */
bool heap_find_object(const client_heap *self, const heap_layout *layout, inline_image image,
                      uint32_t reference, const char *role, uint32_t index, heap_object *object,
                      rpc_error *error);
/* The same, for an array of primitives in a segment. */
bool heap_find_array(const client_heap *self, uint32_t reference, const char *role, uint32_t index,
                     heap_object *object, rpc_error *error);

/* Such as "int[]". The class must exist. */
const char *heap_class_name(const heap_layout *layout, uint32_t class_id);
