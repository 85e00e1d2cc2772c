/* The 64 bytes from which the command processor sets up a kernel's waves ("Kernel Descriptor" in
 * LLVM's "User Guide for AMDGPU Backend"). code_object.h lists the state that they ask for. */
#pragma once

#include "compiler/amdgcn/code_object.h"

typedef struct kernel_descriptor {
    uint32_t group_segment_bytes;
    uint32_t private_segment_bytes;
    uint32_t argument_bytes;
    uint32_t reserved_before_entry;
    int64_t entry_offset; /* from the descriptor */
    uint32_t reserved_after_entry[5];
    uint32_t resources3; /* COMPUTE_PGM_RSRC3 */
    uint32_t resources1;
    uint32_t resources2;
    uint16_t code_properties;
    uint16_t reserved_at_end[3];
} kernel_descriptor;

_Static_assert(sizeof(kernel_descriptor) == 64, "the hardware fixes the descriptor's layout");

/* What a wave must be given: the registers that the code names, those that the hardware fills at
 * entry, and the special scalar registers, which lie above the others. */
uint32_t wave_vector_registers(const kernel_image *image);
uint32_t wave_scalar_registers(const kernel_image *image);

kernel_descriptor describe_kernel(const kernel_image *image, int64_t entry_offset);
