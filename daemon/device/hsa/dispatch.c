#include "daemon/device/hsa/dispatch.h"

#include "daemon/device/hsa/slots.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

/* Every work item of a dispatch needs a slot, so the room for slots sets how large a slice is. */
#define MOST_SLOT_BYTES (256 * MIB)
#define MEMORY_PER_SLOT_BYTE 64

static uint64_t item_count(slice counted) {
    return (uint64_t)counted.width * counted.height;
}

static bool is_cancelled(const gpu_stream *stream) {
    return atomic_load(&stream->run->cancelled);
}

static bool plan_slices(gpu_stream *stream, slicer *slices, rpc_error *error) {
    const device_run *run = stream->run;
    const compiled_kernel *kernel = run->program->kernel;
    if (kernel->site_count == 0) {
        *slices = slicer_make(run->width, run->height, UINT64_MAX);
        return true;
    }
    uint64_t room = MIN(stream->gpu->memory_bytes / MEMORY_PER_SLOT_BYTE, MOST_SLOT_BYTES);
    *slices = slicer_make(run->width, run->height, room / slot_bytes_of(kernel));
    return stream_reserve_slots(stream, item_count(slicer_first(slices)) * slot_bytes_of(kernel),
                                error);
}

static void describe_launch(gpu_stream *stream, const uint8_t *heap, const placement *objects) {
    const compiled_kernel *kernel = stream->run->program->kernel;
    *stream->launch = (amdgcn_launch){.heap = (uintptr_t)heap,
                                      .records = (uintptr_t)stream->slots,
                                      .record_count = (uintptr_t)objects->inputs.items[0].device,
                                      .cancel = (uintptr_t)stream->cancel,
                                      .slot_bytes = slot_bytes_of(kernel)};
    memcpy(stream->launch->arguments, objects->arguments,
           kernel->argument_count * sizeof(uint64_t));
}

static void dispatch_slice(gpu_stream *stream, slice current) {
    stream->launch->first_x = (int32_t)current.x;
    stream->launch->end_x = (int32_t)(current.x + current.width);
    stream->launch->first_y = (int32_t)current.y;
    gpu_grid grid = {roundup(current.width, AMDGCN_WAVE_LANES), current.height, AMDGCN_WAVE_LANES};
    gpu_dispatch(&stream->queue, &((const gpu_program *)stream->run->program)->executable, grid,
                 stream->launch);
}

/* Takes the `record_count` slots that have been filled. */
static bool drain(gpu_stream *stream, slice current, const placement *objects, rpc_error *error) {
    const compiled_kernel *kernel = stream->run->program->kernel;
    uint32_t count = objects->record_count;
    if (count > item_count(current) || kernel->site_count == 0) {
        return fail_with_corrupt_records(error);
    }
    size_t bytes = (size_t)count * slot_bytes_of(kernel);
    gpu_span slots = {stream->slots, must_exist(malloc(bytes)), bytes};
    gpu_download(&stream->copier, &slots, 1);
    bool is_drained =
        !is_cancelled(stream) && slots_add_records(slots.host, count, current, objects, error);
    free(slots.host);
    return is_drained;
}

/* After the last slice the record count comes back with the results, so a small run is one copy
 * in, one dispatch and one copy out. */
static void run_slices(gpu_stream *stream, const slicer *slices, placement *objects,
                       rpc_error *error) {
    const gpu_span *record_count = &objects->outputs.items[0];
    gpu_upload(&stream->copier, objects->inputs.items, objects->inputs.count);
    for (slice current = slicer_first(slices); !is_cancelled(stream);
         current = slicer_next(slices, current)) {
        dispatch_slice(stream, current);
        bool is_last = slicer_is_last(slices, current);
        gpu_download(&stream->copier, objects->outputs.items, is_last ? objects->outputs.count : 1);
        bool has_records = objects->record_count > 0 && !is_cancelled(stream);
        if ((has_records && !drain(stream, current, objects, error)) || is_last) {
            return;
        }
        if (has_records) {
            gpu_clear(&stream->copier, record_count->device, record_count->bytes);
        }
    }
}

void dispatch_run(gpu_stream *stream, gpu_heap *heap, uint8_t *host_heap, rpc_error *error) {
    slicer slices;
    gpu_block block = {.bytes = placement_bytes(stream->run)};
    uint8_t *base = plan_slices(stream, &slices, error)
                        ? gpu_heap_enter(heap, &block, &stream->copier, error)
                        : NULL;
    if (!base) {
        return;
    }
    placement objects;
    placement_init(&objects, stream->run, &block, base, host_heap);
    describe_launch(stream, base, &objects);
    run_slices(stream, &slices, &objects, error);
    gpu_heap_remove(heap, &block);
    gpu_heap_leave(heap);
}
