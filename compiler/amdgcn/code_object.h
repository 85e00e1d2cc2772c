/* Wraps a kernel's instructions in an ELF code object, with its descriptor and its metadata
 * (LLVM's "User Guide for AMDGPU Backend", code object version 4).
 *
 * The descriptor asks for denormals and IEEE mode, and for this state at the kernel's entry:
 *
 *   v0       the work item's id within its workgroup
 *   s[0:1]   the address of the kernel arguments
 *   s2, s3   the workgroup's x and y
 *
 * or, if the kernel has scratch and the processor does not set up flat scratch by itself:
 *
 *   s[0:1]   the address of the kernel arguments
 *   s[2:3]   flat scratch init
 *   s4, s5   the workgroup's x and y
 *   s6       the wave's offset in scratch */
#pragma once

#include "compiler/amdgcn/processor.h"
#include "compiler/support/arena.h"

typedef struct kernel_image {
    const amdgcn_processor *processor;
    const uint8_t *instructions; /* the entry first */
    uint32_t instruction_bytes;
    uint32_t launch_bytes;
    uint32_t vector_registers; /* one more than the highest that is used */
    uint32_t scalar_registers; /* likewise; vcc, flat scratch and the xnack mask are not counted */
    uint32_t scratch_bytes;    /* for each work item */
    uint32_t vector_spills;
    uint32_t scalar_spills;
} kernel_image;

/* The result lives in `memory`. */
uint8_t *write_code_object(arena *memory, const kernel_image *image, size_t *bytes);
