/* What a vendor's driver supplies, so that the rest of this folder can run kernels on its GPU.
 *
 * A driver embeds `gpu_card` and `gpu_channel` at the start of its own structures. Both last until
 * the process ends. The host may compute with a device's addresses, but never follow one. */
#pragma once

#include "compiler/gpu_launch.h"
#include "daemon/device/device.h"
#include "daemon/device/gpu/slices.h"
#include "protocol/limits.h"

enum {
    STAGING_COUNT = 2,
    STAGING_BYTES = 2 * MIB,
    MAX_LAUNCH_BYTES = sizeof(gpu_launch) + MAX_LAUNCH_ARGUMENTS * sizeof(uint64_t)
};

typedef struct gpu_card {
    const struct gpu_operations *operations;
    uint64_t memory_bytes;
} gpu_card;

/* The host's memory, where the GPU can reach it. */
typedef struct pinned_block {
    uint8_t staging[STAGING_COUNT][STAGING_BYTES];
} pinned_block;

/* A line to the GPU, for one thread at a time. Different channels work at once. */
typedef struct gpu_channel {
    gpu_card *card;
    pinned_block *pinned;
    gpu_launch *launch; /* with room for MAX_LAUNCH_BYTES */
    gpu_flags *flags;   /* a running kernel has them at `flags_address` */
    uint64_t flags_address;
} gpu_channel;

typedef enum copy_direction {
    COPY_TO_DEVICE, /* the host's side of these two is a staging buffer, or what `reaches` allows */
    COPY_TO_HOST,
    COPY_ON_DEVICE,
} copy_direction;

typedef struct gpu_copy {
    copy_direction direction;
    uint8_t *to;
    const uint8_t *from;
    size_t bytes;
} gpu_copy;

/* Any thread may call these. A copy or a kernel that fails goes to the device's loss handler. */
typedef struct gpu_operations {
    /* NULL on failure, and with no error if the GPU is merely full. */
    uint8_t *(*allocate)(gpu_card *card, size_t bytes, rpc_error *error);
    /* Nothing may still be using the memory. It does not wait for other kernels. */
    void (*free)(gpu_card *card, uint8_t *memory);

    gpu_channel *(*open_channel)(gpu_card *card, rpc_error *error);

    /* Whether copies may use the object at this address in place. NULL if they never may. */
    bool (*reaches)(const uint8_t *host);

    /* A channel has a copy in flight for each staging buffer at most, which `turn` numbers.
     * Awaiting a turn that has none returns at once. */
    void (*start_copy)(gpu_channel *channel, size_t turn, gpu_copy copy);
    void (*await_copy)(gpu_channel *channel, size_t turn);

    /* Runs the channel's `launch`, which is for that slice, to its end. The kernel sees the copies
     * that were awaited before, and later ones see what it wrote. */
    bool (*launch)(gpu_channel *channel, const device_program *program, slice items,
                   rpc_error *error);
} gpu_operations;

/* NULL on failure, which is RPC_DEVICE_MEMORY if the GPU is full. */
uint8_t *card_allocate(gpu_card *self, size_t bytes, rpc_error *error);
/* Takes NULL too. */
void card_free(gpu_card *self, uint8_t *memory);
