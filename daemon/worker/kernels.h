/* Compiled kernels as they go on the wire. */
#pragma once

#include "compiler/compiler.h"
#include "protocol/writer.h"

enum {
    KERNEL_FIELDS = 10
};

/* Writes that many fields of a map, with what a client must know of the kernel. */
void put_kernel(rpc_writer *result, const compiled_kernel *compiled);
