#include "daemon/device/hsa/card.h"

#include "compiler/amdgcn/launch.h"
#include "hsa/memory.h"
#include "hsa/queue.h"
#include "protocol/memory.h"

#include <stdalign.h>
#include <stdlib.h>
#include <sys/param.h>

/* What a channel's kernels use of the host's memory. */
typedef struct argument_page {
    alignas(amdgcn_launch) char launch[AMDGCN_LAUNCH_BYTES(MAX_LAUNCH_ARGUMENTS)];
    gpu_flags flags;
} argument_page;

typedef struct amd_channel {
    gpu_channel base;
    alignas(gpu_launch) char launch[MAX_LAUNCH_BYTES];
    amdgcn_launch *arguments; /* what the kernel gets of it */
    gpu_completion copies[STAGING_COUNT];
    gpu_queue queue; /* only once it has had a launch */
} amd_channel;

static const gpu_agent *agent_of(const gpu_card *card) {
    return &((const amd_card *)card)->gpu;
}

static uint8_t *amd_allocate(gpu_card *card, size_t bytes, rpc_error *error) {
    return gpu_allocate(agent_of(card), MEMORY_DEVICE, bytes, error);
}

static void amd_free(gpu_card *card, uint8_t *memory) {
    (void)card;
    gpu_free(memory);
}

static gpu_channel *amd_open_channel(gpu_card *card, rpc_error *error) {
    amd_channel *self = allocate(1, sizeof *self);
    argument_page *page = gpu_allocate(agent_of(card), MEMORY_ARGUMENTS, sizeof *page, error);
    pinned_block *pinned = gpu_allocate(agent_of(card), MEMORY_STAGING, sizeof *pinned, error);
    bool is_whole = page && pinned;
    for (size_t turn = 0; turn < STAGING_COUNT && is_whole; turn++) {
        is_whole = gpu_completion_create(&self->copies[turn], error);
    }
    if (is_whole) {
        self->arguments = (amdgcn_launch *)page->launch;
        self->base = (gpu_channel){card, pinned, (gpu_launch *)self->launch, &page->flags,
                                   (uintptr_t)&page->flags};
        return &self->base;
    }
    for (size_t turn = 0; turn < STAGING_COUNT; turn++) {
        gpu_completion_destroy(&self->copies[turn]);
    }
    gpu_free(pinned);
    gpu_free(page);
    free(self);
    return NULL;
}

static void amd_start_copy(gpu_channel *channel, size_t turn, gpu_copy copy) {
    const gpu_agent *gpu = agent_of(channel->card);
    gpu_start_copy(&((amd_channel *)channel)->copies[turn], copy.to,
                   copy.direction == COPY_TO_HOST ? gpu->host : gpu->handle, copy.from,
                   copy.direction == COPY_TO_DEVICE ? gpu->host : gpu->handle, copy.bytes);
}

static void amd_await_copy(gpu_channel *channel, size_t turn) {
    gpu_completion_await(&((amd_channel *)channel)->copies[turn]);
}

static bool amd_launch(gpu_channel *channel, const device_program *program, slice items,
                       rpc_error *error) {
    gpu_queue *queue = &((amd_channel *)channel)->queue;
    if (!queue->ring && !gpu_queue_create(queue, agent_of(channel->card), error)) {
        return false;
    }
    gpu_grid grid = {roundup(items.width, AMDGCN_WAVE_LANES), items.height, AMDGCN_WAVE_LANES};
    amdgcn_launch *arguments = ((amd_channel *)channel)->arguments;
    amdgcn_write_launch(arguments, channel->launch,
                        program->kernel->argument_count + HIDDEN_ARGUMENT_COUNT);
    gpu_dispatch(queue, &((const amd_program *)program)->executable, grid, arguments);
    return true;
}

/* It has no `reaches`. Were a client's shared file pinned, that client could stall the GPU's queues
 * by truncating it. */
gpu_card *amd_card_create(const gpu_agent *gpu) {
    static const gpu_operations operations = {.allocate = amd_allocate,
                                              .free = amd_free,
                                              .open_channel = amd_open_channel,
                                              .start_copy = amd_start_copy,
                                              .await_copy = amd_await_copy,
                                              .launch = amd_launch};
    amd_card *self = allocate(1, sizeof *self);
    *self = (amd_card){{&operations, gpu->memory_bytes}, *gpu};
    return &self->base;
}
