/* What the environment asks of the stand-in. docs/nvidia.md describes each variable. */
#pragma once

#include <stdint.h>

enum {
    MAX_GPUS = 8
};

typedef enum planted_fault {
    FAULT_NONE,
    FAULT_MEMORY,
    FAULT_ECC,
    FAULT_COMPILER,
    FAULT_FLUSH_DENORMALS,
    FAULT_PINNING,
} planted_fault;

typedef struct settings {
    struct {
        uint32_t number;       /* among all the GPUs, visible or not */
        uint32_t architecture; /* 80 for sm_80 */
    } gpus[MAX_GPUS];          /* those that $CUDA_VISIBLE_DEVICES leaves */
    uint32_t gpu_count;
    uint64_t memory_bytes; /* of each GPU */
    planted_fault fault;
    uint64_t faulty_turn; /* which launch or compilation, counted from one */
} settings;

/* Reads the environment on the first call. A bad value ends the process with a message: a test
 * that went on without the GPU or the fault that it asked for would pass for the wrong reason. */
const settings *model_settings(void);
