#include "daemon/device/gpu/gpu.h"

#include "daemon/device/gpu/dispatch.h"
#include "protocol/memory.h"

#include <stdlib.h>

device *gpu_device_create(const device_driver *driver, gpu_card *card, device_host host) {
    gpu_device *self = allocate(1, sizeof *self);
    self->base.driver = driver;
    self->card = card;
    self->host_heap = host.heap;
    gpu_heap_init(&self->kept_heap, card);
    stream_pool_init(&self->streams, card);
    return &self->base;
}

static bool uses_kept_array(const device_run *run) {
    for (uint32_t index = 0; index < run->object_count; index++) {
        if (run->objects[index].kept) {
            return true;
        }
    }
    return false;
}

/* All of a run's objects must be in one heap. The stream's own is better where it will do, because
 * that can grow without copying, and without waiting for another run. */
bool gpu_device_run(device *base, device_run *run, rpc_error *error) {
    gpu_device *self = (gpu_device *)base;
    bool is_empty = run->width == 0 || run->height == 0;
    gpu_stream *stream = is_empty ? NULL : stream_take(&self->streams, run, error);
    if (stream) {
        gpu_heap *heap = uses_kept_array(run) ? &self->kept_heap : &stream->heap;
        dispatch_run(stream, heap, self->host_heap, error);
        stream_give_back(&self->streams, stream);
    }
    return error->code == RPC_OK;
}

void gpu_device_cancel(device *base, device_run *run) {
    stream_pool_cancel(&((gpu_device *)base)->streams, run);
}

/* With `new_block` the array gets its place in the heap first. */
static bool copy_array(gpu_device *self, const gpu_array *array, gpu_block *new_block,
                       device_transfer direction, rpc_error *error) {
    gpu_stream *stream = stream_take(&self->streams, NULL, error);
    if (!stream) {
        return false;
    }
    uint8_t *heap = gpu_heap_enter(&self->kept_heap, new_block, &stream->copier, error);
    if (heap) {
        /* Sending the header again frees an abandoned monitor. */
        heap_header header = array->base.header;
        uint8_t *start = heap + gpu_array_offset(array);
        gpu_span parts[] = {{start, (uint8_t *)&header, sizeof header},
                            {start + sizeof header,
                             self->host_heap + array->base.offset + sizeof header,
                             array->base.bytes - sizeof header}};
        bool has_elements = parts[1].bytes > 0;
        if (direction == TRANSFER_SEND) {
            gpu_upload(&stream->copier, parts, 1 + has_elements);
        } else {
            gpu_download(&stream->copier, &parts[1], has_elements);
        }
        gpu_heap_leave(&self->kept_heap);
    }
    stream_give_back(&self->streams, stream);
    return heap != NULL;
}

device_array *gpu_device_keep(device *base, device_array wanted, rpc_error *error) {
    gpu_array *array = allocate(1, sizeof *array);
    array->base = wanted;
    array->block.bytes = object_footprint(wanted.bytes);
    if (!copy_array((gpu_device *)base, array, &array->block, TRANSFER_SEND, error)) {
        free(array);
        return NULL;
    }
    return &array->base;
}

bool gpu_device_transfer(device *base, device_array *array, device_transfer direction,
                         rpc_error *error) {
    return copy_array((gpu_device *)base, (gpu_array *)array, NULL, direction, error);
}

void gpu_device_drop(device *base, device_array *array) {
    gpu_heap_remove(&((gpu_device *)base)->kept_heap, &((gpu_array *)array)->block);
    free(array);
}
