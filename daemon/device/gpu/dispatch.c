#include "daemon/device/gpu/dispatch.h"

#include "daemon/device/gpu/graph.h"
#include "daemon/device/gpu/slots.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <sys/param.h>

/* Every work item of a dispatch needs a slot, so the room for slots sets how large a slice is. */
#define MOST_SLOT_BYTES (256 * MIB)
#define MEMORY_PER_SLOT_BYTE 64
/* So does the room for stacks. */
#define MOST_STACK_BYTES GIB
#define MEMORY_PER_STACK_BYTE 32

static uint64_t item_count(slice counted) {
    return (uint64_t)counted.width * counted.height;
}

static bool is_cancelled(const gpu_stream *stream) {
    return atomic_load(&stream->run->cancelled);
}

static bool plan_slices(gpu_stream *stream, slicer *slices, stack_plan *stacks, rpc_error *error) {
    device_run *run = stream->run;
    const compiled_kernel *kernel = run->program->kernel;
    uint64_t memory = stream->card->memory_bytes;
    uint64_t slot_count =
        MIN(memory / MEMORY_PER_SLOT_BYTE, MOST_SLOT_BYTES) / slot_bytes_of(kernel);
    *slices = slicer_make(run->width, run->height, kernel->site_count ? slot_count : UINT64_MAX);
    if (kernel->layout.needs_stack) {
        uint64_t budget = MIN(memory / MEMORY_PER_STACK_BYTE, MOST_STACK_BYTES);
        *stacks = slicer_plan_stacks(slices, budget, &run->stack_bytes);
    }
    uint64_t slots = kernel->site_count ? item_count(slicer_first(slices)) : 0;
    return stream_reserve_slots(stream, slots * slot_bytes_of(kernel), error);
}

static void describe_launch(gpu_stream *stream, const placement *objects) {
    gpu_channel *channel = stream->copier.channel;
    *channel->launch = (gpu_launch){.heap = (uintptr_t)objects->device_heap,
                                    .records = (uintptr_t)stream->slots,
                                    .status = (uintptr_t)stream->status,
                                    .flags = channel->flags_address,
                                    .slot_bytes = slot_bytes_of(stream->run->program->kernel)};
    placement_write_arguments(objects, channel->launch->arguments);
}

static bool dispatch_slice(gpu_stream *stream, slice current, rpc_error *error) {
    gpu_channel *channel = stream->copier.channel;
    channel->launch->first_x = (int32_t)current.x;
    channel->launch->end_x = (int32_t)(current.x + current.width);
    channel->launch->first_y = (int32_t)current.y;
    if (!stream->is_status_clear) {
        gpu_clear(&stream->copier, stream->status, sizeof(gpu_status));
    }
    channel->flags->has_records = false;
    bool has_run = stream->card->operations->launch(channel, stream->run->program, current, error);
    stream->is_status_clear = !channel->flags->has_records && !is_cancelled(stream);
    return has_run;
}

static void download(void *copier, const gpu_span *spans, size_t count) {
    gpu_download(copier, spans, count);
}

/* Takes the slots that have been filled. */
static bool drain(gpu_stream *stream, slice current, const placement *objects, rpc_error *error) {
    const compiled_kernel *kernel = stream->run->program->kernel;
    gpu_status status = {0};
    gpu_download(&stream->copier, &(gpu_span){stream->status, (uint8_t *)&status, sizeof status},
                 1);
    uint32_t count = status.record_count;
    if (is_cancelled(stream)) {
        return false;
    }
    if (count == 0 || count > item_count(current) || kernel->site_count == 0) {
        return fail_with_corrupt_records(error);
    }
    size_t bytes = (size_t)count * slot_bytes_of(kernel);
    gpu_span slots = {stream->slots, must_exist(malloc(bytes)), bytes};
    gpu_download(&stream->copier, &slots, 1);
    filled_slots filled = {slots.host, count, current, download, &stream->copier};
    bool is_drained = !is_cancelled(stream) && slots_add_records(&filled, objects, error);
    free(slots.host);
    return is_drained;
}

/* Leaves the work items from a slice on to the client. */
static bool skip_from(const device_run *run, slice first, rpc_error *error) {
    record_batch batch = {0};
    record_batch_skip(&batch, run->program->kernel, (uint64_t)first.y * run->width + first.x,
                      (uint64_t)run->height * run->width);
    return record_list_add(run->records, &batch, error);
}

/* Returns whether there are results to fetch. */
static bool run_slices(gpu_stream *stream, const slicer *slices, const placement *objects,
                       rpc_error *error) {
    const gpu_flags *flags = stream->copier.channel->flags;
    for (slice current = slicer_first(slices); !is_cancelled(stream);
         current = slicer_next(slices, current)) {
        if (record_list_is_full(stream->run->records, &(record_batch){0})) {
            return skip_from(stream->run, current, error);
        }
        if (!dispatch_slice(stream, current, error) ||
            (flags->has_records && !drain(stream, current, objects, error))) {
            return false;
        }
        if (slicer_is_last(slices, current)) {
            return true;
        }
    }
    return false;
}

void dispatch_run(gpu_stream *stream, gpu_heap *heap, uint8_t *host_heap, rpc_error *error) {
    slicer slices;
    stack_plan stacks = {0};
    if (!plan_slices(stream, &slices, &stacks, error)) {
        return;
    }
    gpu_block block = {.bytes = placement_bytes(stream->run, stacks)};
    uint8_t *base = gpu_heap_enter(heap, &block, &stream->copier, error);
    if (!base) {
        return;
    }
    placement objects;
    placement_init(&objects, stream->run, stacks, &block, base, host_heap);
    describe_launch(stream, &objects);
    gpu_upload(&stream->copier, objects.inputs.items, objects.inputs.count);
    if (graph_upload(&stream->copier, &objects, error) &&
        run_slices(stream, &slices, &objects, error)) {
        gpu_download(&stream->copier, objects.outputs.items, objects.outputs.count);
        graph_download(&stream->copier, &objects, error);
    }
    placement_release(&objects);
    gpu_heap_remove(heap, &block);
    gpu_heap_leave(heap);
}
