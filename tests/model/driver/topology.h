/* The machine that the runtime finds: node zero is the host, and each GPU is a node after it, on
 * PCIe, with memory that the host cannot map. */
#pragma once

#include <stdint.h>
#include <time.h>

enum {
    HOST_NODE = 0,
    FIRST_GPU_NODE = 1,
};

/* The one clock of the host and all GPUs. */
uint64_t clock_nanoseconds(void);

/* On CLOCK_MONOTONIC. */
struct timespec deadline_after(uint64_t nanoseconds);
