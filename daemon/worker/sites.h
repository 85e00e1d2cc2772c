/* Deopt sites as they go on the wire. */
#pragma once

#include "compiler/compiler.h"
#include "protocol/writer.h"

void write_site(rpc_writer *writer, const deopt_site *site);

/* Writes the field `sites`, with each of the kernel's sites whose count is not zero. */
void put_sites(rpc_writer *writer, const compiled_kernel *kernel, const uint64_t *counts);
