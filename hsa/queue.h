/* An AQL queue that runs one dispatch at a time, for one thread at a time. It lasts until the
 * process ends. An error on it is a fault. */
#pragma once

#include "hsa/completion.h"
#include "hsa/executable.h"

typedef struct gpu_queue {
    hsa_queue_t *ring; /* NULL until it is created */
    gpu_completion completion;
} gpu_queue;

typedef struct gpu_grid {
    uint32_t width; /* in work items */
    uint32_t height;
    uint16_t workgroup_width; /* a workgroup is one item high */
} gpu_grid;

bool gpu_queue_create(gpu_queue *self, const gpu_agent *gpu, rpc_error *error);

/* Returns when the kernel has ended. It sees every copy that was complete before, and later ones
 * see what it wrote. `arguments` are in MEMORY_ARGUMENTS. */
void gpu_dispatch(gpu_queue *self, const gpu_executable *kernel, gpu_grid grid, void *arguments);
