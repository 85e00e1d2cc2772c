/* An AMD GPU's memory, copies and dispatches, as daemon/device/gpu wants them. */
#pragma once

#include "daemon/device/gpu/card.h"
#include "hsa/executable.h"

typedef struct amd_card {
    gpu_card base;
    gpu_agent gpu;
} amd_card;

typedef struct amd_program {
    device_program base;
    gpu_executable executable;
} amd_program;

gpu_card *amd_card_create(const gpu_agent *gpu);
