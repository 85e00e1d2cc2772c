/* How a host launches the code of the sm_80 target.
 *
 * A kernel's code is PTX text with one entry, PTX_KERNEL; code_bytes counts its terminating zero.
 * The entry has one parameter, passed by value: a gpu_launch, with every argument, hidden ones too.
 * The driver allocates its registers, so of a compiled_kernel's figures only the sites' mean much.
 *
 * A block is N by 1 by 1, for any multiple of PTX_WARP_LANES up to PTX_MOST_BLOCK_SIZE. A thread
 * has x = first_x + ctaid.x * N + tid.x and y = first_y + ctaid.y, and does nothing unless x,
 * reckoned without overflow, is below end_x. first_x must not be above end_x, and a row of the grid
 * must have fewer than 2^32 threads.
 *
 * Some loads go through the read-only cache, so nothing else may write to a kernel's arrays while
 * it runs, except to elements that it does not read. */
#pragma once

#include "compiler/gpu_launch.h"

#define PTX_TARGET "sm_80"
#define PTX_KERNEL "kernel"

enum {
    PTX_WARP_LANES = 32,
    /* A block holds its place until its slowest warp ends, and this size already fills a
     * multiprocessor. The code declares it, so that the driver picks registers for whole blocks. */
    PTX_MOST_BLOCK_SIZE = 256
};
