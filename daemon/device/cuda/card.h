/* An NVIDIA GPU's memory, copies and launches, as daemon/device/gpu wants them. */
#pragma once

#include "cuda/module.h"
#include "daemon/device/gpu/card.h"

typedef struct nvidia_program {
    device_program base;
    cuda_module module;
} nvidia_program;

/* For the process's context, which is open. */
gpu_card *nvidia_card_create(uint64_t memory_bytes);

/* The threads in each block of a launch: whole warps, and no more than the module's block size. */
uint32_t choose_block_size(const cuda_module *module, slice items);
