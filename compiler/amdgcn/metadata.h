/* A code object's metadata: what the descriptor says, as a msgpack document for debuggers,
 * profilers and language runtimes ("Code Object V4 Metadata" in LLVM's user guide). */
#pragma once

#include "compiler/amdgcn/code_object.h"

/* The result lives in `memory`. */
const uint8_t *write_metadata(arena *memory, const kernel_image *image, size_t *bytes);
