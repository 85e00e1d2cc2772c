#include "daemon/device/hsa/hsa.h"

#include "compiler/amdgcn/launch.h"
#include "daemon/device/hsa/dispatch.h"
#include "protocol/limits.h"
#include "protocol/memory.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct gpu_device {
    device base;
    gpu_agent gpu;
    uint8_t *host_heap;
    gpu_heap kept_heap;
    stream_pool streams;
} gpu_device;

static_assert(sizeof((device_info){0}.uuid) == AGENT_UUID_BYTES, "a UUID is copied whole");

static void describe(const gpu_agent *gpu, uint32_t number, device_info *info) {
    *info = (device_info){.driver = "hsa", .node = gpu->node};
    memcpy(info->uuid, gpu->uuid, sizeof info->uuid);
    snprintf(info->name, sizeof info->name, "hsa:%u", number);
    snprintf(info->target, sizeof info->target, "%.15s", gpu->processor);
    snprintf(info->description, sizeof info->description,
             "%.48s, %u compute units, %" PRIu64 " MiB", *gpu->product ? gpu->product : "AMD GPU",
             gpu->compute_units, gpu->memory_bytes / MIB);
    if (!target_find(gpu->processor)) {
        snprintf(info->problem, sizeof info->problem, "the compiler has no target for %s",
                 gpu->processor);
    } else if (gpu->memory_bytes == 0) {
        snprintf(info->problem, sizeof info->problem, "it has no memory of its own");
    }
}

/* A host without AMD's kernel driver has no GPU to explain. */
static void hsa_probe(device_list *list, device_loss_handler *on_loss) {
    rpc_error error = {0};
    if (gpu_runtime_start(NULL, on_loss, &error)) {
        gpu_agent_list gpus = gpu_agents_find(&error);
        for (uint32_t number = 0; number < gpus.count && list->count < MAX_DEVICES; number++) {
            describe(&gpus.items[number], number, &list->devices[list->count++]);
        }
        free(gpus.items);
    } else if (!gpu_driver_is_present()) {
        return;
    }
    if (error.code) {
        device_list_add_failure(list, &hsa_driver, error.message);
    }
}

/* Leaves the runtime started only if it finds the GPU. */
static bool start_with_gpu(const device_info *info, const char *uuid, device_loss_handler *on_loss,
                           gpu_agent *found, rpc_error *error) {
    if (!gpu_runtime_start(uuid, on_loss, error)) {
        return false;
    }
    gpu_agent_list gpus = gpu_agents_find(error);
    uint32_t index = 0;
    while (index < gpus.count && gpus.items[index].node != info->node) {
        index++;
    }
    if (index < gpus.count) {
        *found = gpus.items[index];
    } else {
        gpu_runtime_stop();
    }
    free(gpus.items);
    return index < gpus.count ||
           rpc_fail(error, RPC_NO_SUCH_DEVICE, "%s has gone since the daemon started", info->name);
}

/* The runtime opens every GPU unless a UUID singles one out. */
static device *hsa_open(const device_info *info, device_host host, rpc_error *error) {
    gpu_agent gpu;
    bool is_alone =
        *info->uuid && start_with_gpu(info, info->uuid, host.on_loss, &gpu, &(rpc_error){0});
    if (!is_alone && !start_with_gpu(info, NULL, host.on_loss, &gpu, error)) {
        return NULL;
    }
    gpu_device *self = allocate(1, sizeof *self);
    self->gpu = gpu;
    if (!stream_pool_create(&self->streams, &self->gpu, error)) {
        free(self);
        gpu_runtime_stop();
        return NULL;
    }
    self->base.driver = &hsa_driver;
    self->host_heap = host.heap;
    gpu_heap_init(&self->kept_heap, &self->gpu);
    return &self->base;
}

static device_program *hsa_load(device *base, const compiled_kernel *kernel, rpc_error *error) {
    gpu_program *program = allocate(1, sizeof *program);
    program->base.kernel = kernel;
    if (!gpu_executable_load(&program->executable, &((gpu_device *)base)->gpu, kernel->code,
                             kernel->code_bytes, AMDGCN_DESCRIPTOR, error)) {
        free(program);
        return NULL;
    }
    return &program->base;
}

static void hsa_unload(device *base, device_program *program) {
    (void)base;
    gpu_executable_unload(&((gpu_program *)program)->executable);
    free(program);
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
static bool hsa_run(device *base, device_run *run, rpc_error *error) {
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

static void hsa_cancel(device *base, device_run *run) {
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
        gpu_span span = {heap + gpu_array_offset(array), self->host_heap + array->base.offset,
                         array->base.bytes};
        if (direction == TRANSFER_SEND) {
            gpu_upload(&stream->copier, &span, 1);
        } else if (span.bytes > sizeof(heap_header)) {
            /* The header stays, so that sending the array again frees an abandoned monitor. */
            gpu_span elements = {span.device + sizeof(heap_header), span.host + sizeof(heap_header),
                                 span.bytes - sizeof(heap_header)};
            gpu_download(&stream->copier, &elements, 1);
        }
        gpu_heap_leave(&self->kept_heap);
    }
    stream_give_back(&self->streams, stream);
    return heap != NULL;
}

static device_array *hsa_keep(device *base, device_array wanted, rpc_error *error) {
    gpu_array *array = allocate(1, sizeof *array);
    array->base = wanted;
    array->block.bytes = object_footprint(wanted.bytes);
    if (!copy_array((gpu_device *)base, array, &array->block, TRANSFER_SEND, error)) {
        free(array);
        return NULL;
    }
    return &array->base;
}

static bool hsa_transfer(device *base, device_array *array, device_transfer direction,
                         rpc_error *error) {
    return copy_array((gpu_device *)base, (gpu_array *)array, NULL, direction, error);
}

static void hsa_drop(device *base, device_array *array) {
    gpu_heap_remove(&((gpu_device *)base)->kept_heap, &((gpu_array *)array)->block);
    free(array);
}

const device_driver hsa_driver = {
    .name = "hsa",
    .patience_seconds = 20,
    .is_tested_at_start = true,
    .probe = hsa_probe,
    .open = hsa_open,
    .load = hsa_load,
    .unload = hsa_unload,
    .run = hsa_run,
    .cancel = hsa_cancel,
    .keep = hsa_keep,
    .transfer = hsa_transfer,
    .drop = hsa_drop,
};
