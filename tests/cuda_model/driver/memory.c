#include "tests/cuda_model/address_space.h"
#include "tests/cuda_model/driver/registered.h"
#include "tests/cuda_model/driver/streams.h"

#include <inttypes.h>
#include <string.h>

enum {
    ALL_HOST_FLAGS = 7
};

cuda_result cuMemAlloc_v2(uint64_t *address, size_t bytes) {
    NEED_CONTEXT();
    NEED(bytes > 0);
    const region *added = address_space_add(current_context->gpu, bytes);
    if (!added) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *address = added->address;
    return CUDA_SUCCESS;
}

/* As the real one may, it waits for the whole GPU. */
cuda_result cuMemFree_v2(uint64_t address) {
    NEED_CONTEXT();
    const region *found = address_space_find(address, 1);
    NEED(found && found->address == address && found->gpu == current_context->gpu);
    TRY(streams_drain_all());
    address_space_remove(found);
    return CUDA_SUCCESS;
}

cuda_result cuMemHostAlloc(void **memory, size_t bytes, unsigned flags) {
    NEED_CONTEXT();
    NEED(bytes > 0 && flags <= ALL_HOST_FLAGS);
    const region *added = address_space_add(ON_HOST, bytes);
    if (!added) {
        return CUDA_ERROR_OUT_OF_MEMORY;
    }
    *memory = added->contents;
    return CUDA_SUCCESS;
}

cuda_result cuMemHostGetDevicePointer_v2(uint64_t *address, void *memory, unsigned flags) {
    NEED_CONTEXT();
    NEED(flags == 0 && address_space_find_pinned((uintptr_t)memory, 1));
    *address = (uintptr_t)memory;
    return CUDA_SUCCESS;
}

typedef struct copy {
    task task;
    void *to;
    const void *from;
    size_t bytes;
    uint8_t staged[];
} copy;

static cuda_result run_copy(task *self) {
    const copy *job = (copy *)self;
    memcpy(job->to, job->from, job->bytes);
    return CUDA_SUCCESS;
}

static cuda_result submit_copy(void *to, const void *from, size_t bytes, bool is_staged,
                               stream *queue) {
    copy *job = allocate(sizeof(copy) + (is_staged ? bytes : 0));
    *job = (copy){{.run = run_copy}, to, from, bytes};
    if (is_staged) {
        job->from = memcpy(job->staged, from, bytes);
    }
    return stream_submit(queue, &job->task);
}

static cuda_result locate(uint64_t address, size_t bytes, uint8_t **contents) {
    const region *found = address_space_find(address, bytes);
    if (!found || (found->gpu != current_context->gpu && found->gpu != ON_HOST)) {
        refuse(CUDA_ERROR_INVALID_VALUE, "copy of %zu bytes outside an allocation at %#" PRIx64,
               bytes, address);
        return CUDA_ERROR_INVALID_VALUE;
    }
    *contents = found->contents + (address - found->address);
    return CUDA_SUCCESS;
}

/* Gives NULL for memory that is not pinned, which is dealt with before the call returns. */
static cuda_result locate_pinned(const void *memory, size_t bytes, uint8_t **contents) {
    bool is_ours = address_space_find_pinned((uintptr_t)memory, 1);
    *contents = is_ours ? (uint8_t *)memory : registered_pages(memory, 1);
    NEED(!*contents || address_space_find_pinned((uintptr_t)memory, bytes) ||
         registered_pages(memory, bytes));
    return CUDA_SUCCESS;
}

cuda_result cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t bytes, stream *queue) {
    NEED_CONTEXT();
    if (bytes == 0) {
        return CUDA_SUCCESS;
    }
    uint8_t *destination;
    TRY(locate(to, bytes, &destination));
    uint8_t *pinned;
    TRY(locate_pinned(from, bytes, &pinned));
    return submit_copy(destination, pinned ? pinned : from, bytes, !pinned, queue);
}

cuda_result cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t bytes, stream *queue) {
    NEED_CONTEXT();
    if (bytes == 0) {
        return CUDA_SUCCESS;
    }
    uint8_t *source;
    TRY(locate(from, bytes, &source));
    uint8_t *pinned;
    TRY(locate_pinned(to, bytes, &pinned));
    TRY(submit_copy(pinned ? pinned : to, source, bytes, false, queue));
    return pinned ? CUDA_SUCCESS : stream_drain(queue);
}

cuda_result cuMemcpyDtoDAsync_v2(uint64_t to, uint64_t from, size_t bytes, stream *queue) {
    NEED_CONTEXT();
    if (bytes == 0) {
        return CUDA_SUCCESS;
    }
    uint8_t *destination;
    uint8_t *source;
    TRY(locate(to, bytes, &destination));
    TRY(locate(from, bytes, &source));
    NEED(to + bytes <= from || from + bytes <= to);
    return submit_copy(destination, source, bytes, false, queue);
}
