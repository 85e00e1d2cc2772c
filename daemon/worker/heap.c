#include "daemon/worker/heap.h"

#include "daemon/device/objects.h"
#include "protocol/memory.h"

#include <assert.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>

#define PAGE_BYTES (4 * KIB)
#define MARGIN_BYTES (16 * GIB + PAGE_BYTES)
#define SLOT_BYTES (MAX_INLINE_BYTES + PAGE_BYTES)
#define IMAGES_BYTES (MAX_CALLS_IN_FLIGHT * SLOT_BYTES)
/* Also the alignment of segments, which lets them have huge pages. */
#define GAP_BYTES (2 * MIB)
/* Code may make an address of any reference, even of one that is no place in the heap. */
#define REACH_BYTES (UINT64_C(1) << (32 + HEAP_ALIGNMENT_SHIFT))

static_assert(HEAP_BYTES <= (uint64_t)REFERENCE_IN_STACK * HEAP_ALIGNMENT,
              "a record's references to its stack must be to no object");

static void *reserve(void *address, size_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
    return mmap(address, size, PROT_NONE, flags, -1, 0);
}

bool heap_reserve(client_heap *self, rpc_error *error) {
    *self = (client_heap){0};
    TAILQ_INIT(&self->segments);
    size_t size = MARGIN_BYTES + GAP_BYTES + REACH_BYTES + MARGIN_BYTES;
    uint8_t *start = reserve(NULL, size);
    if (start == MAP_FAILED) {
        return rpc_fail(error, RPC_SYSTEM,
                        "cannot reserve %" PRIu64 " GiB of addresses for the heap: %s (is the "
                        "daemon under 'ulimit -v'?)",
                        size / GIB, strerror(errno));
    }
    uint8_t *lowest = start + MARGIN_BYTES;
    self->base = lowest + (-(uintptr_t)lowest & (GAP_BYTES - 1));
    return mprotect(self->base, IMAGES_BYTES, PROT_READ | PROT_WRITE) == 0 ||
           rpc_fail(error, RPC_SYSTEM, "cannot map the heap: %s", strerror(errno));
}

static uint64_t offset_after(uint64_t end) {
    return roundup(end + GAP_BYTES, GAP_BYTES);
}

segment *heap_place_segment(client_heap *self, uint64_t bytes, rpc_error *error) {
    if (self->segment_count == MAX_SEGMENTS) {
        rpc_fail(error, RPC_LIMIT_EXCEEDED, "this client has reached the limit of %d segments",
                 MAX_SEGMENTS);
        return NULL;
    }
    uint64_t size = roundup(MIN(bytes, HEAP_BYTES), PAGE_BYTES);
    uint64_t offset = offset_after(IMAGES_BYTES);
    segment *next = TAILQ_FIRST(&self->segments);
    while (next && offset_after(offset + size) > next->offset) {
        offset = offset_after(next->offset + next->bytes);
        next = TAILQ_NEXT(next, link);
    }
    if (offset + size + GAP_BYTES > HEAP_DEVICE_OFFSET) {
        rpc_fail(error, RPC_LIMIT_EXCEEDED,
                 "a segment of %" PRIu64 " bytes does not fit in the heap's limit of %" PRIu64
                 " GiB",
                 bytes, HEAP_DEVICE_OFFSET / GIB);
        return NULL;
    }

    segment *placed = allocate(1, sizeof *placed);
    *placed = (segment){
        .number = ++self->last_segment_number, .offset = offset, .bytes = size, .holders = 1};
    if (next) {
        TAILQ_INSERT_BEFORE(next, placed, link);
    } else {
        TAILQ_INSERT_TAIL(&self->segments, placed, link);
    }
    self->segment_count++;
    self->segment_bytes += placed->bytes;
    return placed;
}

/* A page of zeros follows the file, so that code may load a whole word to get an array's last
 * byte. */
bool heap_map_segment(client_heap *self, segment *placed, int file, rpc_error *error) {
    uint8_t *start = self->base + placed->offset;
    void *mapped =
        mmap(start, placed->bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file, 0);
    placed->is_open =
        mapped != MAP_FAILED && mprotect(start + placed->bytes, PAGE_BYTES, PROT_READ) == 0;
    placed->is_attached = placed->is_open && self->driver && self->driver->attach;
    if (placed->is_attached) {
        self->driver->attach(start, placed->bytes);
    }
    return placed->is_open ||
           rpc_fail(error, RPC_SYSTEM, "cannot map the segment: %s", strerror(errno));
}

segment *heap_find_segment(const client_heap *self, uint64_t number, rpc_error *error) {
    for (segment *each = TAILQ_FIRST(&self->segments); each; each = TAILQ_NEXT(each, link)) {
        if (each->number == number && each->is_open) {
            return each;
        }
    }
    rpc_fail(error, RPC_UNKNOWN_SEGMENT, "there is no segment %" PRIu64, number);
    return NULL;
}

segment *heap_segment_at(const client_heap *self, uint64_t offset) {
    for (segment *each = TAILQ_FIRST(&self->segments); each; each = TAILQ_NEXT(each, link)) {
        if (offset - each->offset < each->bytes && each->is_open) {
            return each;
        }
    }
    return NULL;
}

void heap_let_go_of_segment(client_heap *self, segment *held) {
    if (--held->holders > 0) {
        return;
    }
    if (held->is_attached) {
        self->driver->detach(self->base + held->offset);
    }
    /* Unmapping would leave a hole in the heap for the worker's own memory to fall into. */
    void *reserved = reserve(self->base + held->offset, held->bytes + PAGE_BYTES);
    must_exist(reserved == MAP_FAILED ? NULL : reserved);
    TAILQ_REMOVE(&self->segments, held, link);
    self->segment_count--;
    self->segment_bytes -= held->bytes;
    free(held);
}

inline_image heap_place_image(client_heap *self, const uint8_t *bytes, size_t size) {
    assert(size <= MAX_INLINE_BYTES);
    if (size == 0) {
        return (inline_image){INLINE_IMAGE_OFFSET, 0};
    }
    bool *slot = memchr(self->slot_is_taken, false, sizeof self->slot_is_taken);
    assert(slot);
    *slot = true;
    uint64_t offset = (uint64_t)(slot - self->slot_is_taken) * SLOT_BYTES + INLINE_IMAGE_OFFSET;
    memcpy(self->base + offset, bytes, size);
    return (inline_image){offset, size};
}

void heap_remove_image(client_heap *self, inline_image image) {
    if (image.bytes > 0) {
        self->slot_is_taken[image.offset / SLOT_BYTES] = false;
    }
}

/* Fills in where the object is, and returns how many bytes there are from there to the end of its
 * place: none if it is in no place. */
static uint64_t locate(const client_heap *self, inline_image image, uint64_t offset,
                       heap_object *object) {
    uint64_t into_image = offset - INLINE_IMAGE_OFFSET;
    if (into_image < image.bytes) {
        *object = (heap_object){.offset = image.offset + into_image};
        return image.bytes - into_image;
    }
    segment *home = heap_segment_at(self, offset);
    *object = (heap_object){.offset = offset, .segment = home};
    return home ? home->offset + home->bytes - offset : 0;
}

bool heap_find_object(const client_heap *self, const heap_layout *layout, inline_image image,
                      uint32_t reference, const char *role, uint32_t index, heap_object *object,
                      rpc_error *error) {
    if (reference == 0) {
        return rpc_fail(error, RPC_BAD_REFERENCE, "%s %u is null", role, index);
    }
    uint64_t offset = (uint64_t)reference << HEAP_ALIGNMENT_SHIFT;
    uint64_t room = locate(self, image, offset, object);
    if (room < sizeof(heap_header)) {
        return rpc_fail(error, RPC_BAD_REFERENCE,
                        "%s %u points to offset %" PRIu64
                        ", which is outside the inline image and every segment",
                        role, index, offset);
    }

    /* Read once, since the client can write to it at any time. */
    heap_header header = *(const volatile heap_header *)(self->base + object->offset);
    if (!is_primitive_array(header.class_id) && !layout_class_of(layout, header.class_id)) {
        return rpc_fail(error, RPC_BAD_REFERENCE, "%s %u has the unknown class %u in its header",
                        role, index, header.class_id);
    }
    object->class_id = header.class_id;
    object->length = header.length;
    object->bytes = object_bytes(layout, header);
    const char *name = heap_class_name(layout, header.class_id);
    if (object->bytes == 0) {
        return rpc_fail(error, RPC_BAD_REFERENCE, "%s %u (%.200s) has the impossible length %d",
                        role, index, name, header.length);
    }
    return object->bytes <= room ||
           rpc_fail(error, RPC_BAD_REFERENCE,
                    "%s %u (%.200s) has length %d, which runs past the end of %s", role, index,
                    name, header.length, object->segment ? "its segment" : "the inline image");
}

bool heap_find_array(const client_heap *self, uint32_t reference, const char *role, uint32_t index,
                     heap_object *object, rpc_error *error) {
    static const heap_layout no_classes = {0};
    return heap_find_object(self, &no_classes, (inline_image){0}, reference, role, index, object,
                            error);
}

const char *heap_class_name(const heap_layout *layout, uint32_t class_id) {
    static const char *const names[HEAP_REFERENCE] = {
        [HEAP_NULL] = "null",
        [HEAP_BOOLEAN_ARRAY] = "boolean[]",
        [HEAP_BYTE_ARRAY] = "byte[]",
        [HEAP_CHAR_ARRAY] = "char[]",
        [HEAP_SHORT_ARRAY] = "short[]",
        [HEAP_INT_ARRAY] = "int[]",
        [HEAP_LONG_ARRAY] = "long[]",
        [HEAP_FLOAT_ARRAY] = "float[]",
        [HEAP_DOUBLE_ARRAY] = "double[]",
    };
    return class_id < HEAP_REFERENCE ? names[class_id] : layout->classes[class_id].name;
}
