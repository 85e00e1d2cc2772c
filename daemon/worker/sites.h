/* Deopt sites as they go on the wire. */
#pragma once

#include "compiler/compiler.h"
#include "protocol/writer.h"

/* Writes the field `sites`, with each of the kernel's sites for which `occurs` is true. */
void put_sites(rpc_writer *writer, const compiled_kernel *kernel, const bool *occurs);
