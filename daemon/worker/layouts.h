/* Describes to the client how a kernel's objects are laid out. */
#pragma once

#include "compiler/compiler.h"
#include "protocol/writer.h"

/* Writes two fields of a compile's result: `argument_classes` and `layout`. */
void put_layout(rpc_writer *writer, const compiled_kernel *kernel);
