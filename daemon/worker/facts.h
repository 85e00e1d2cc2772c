/* What a `compile` request tells of a kernel's arguments and objects, and which further arguments
 * the compiler would like. Both are kept in an arena, since they outlive the message. */
#pragma once

#include "compiler/compiler.h"
#include "compiler/support/vector.h"
#include "protocol/reader.h"
#include "protocol/writer.h"

/* Fills in the request's facts, derived arguments and instances, or sets the params' error. The
 * instances come out sorted, each once, so that their order is no part of a cache key. */
void read_facts(compile_request *request, rpc_value params, arena *memory);

typedef VECTOR(argument_origin) origin_vector;

/* Adds a copy, unless the request or `wanted` has it already, or there is no room for more. */
void want_origin(origin_vector *wanted, const argument_origin *origin,
                 const compile_request *request, arena *memory);

/* Writes the field `wanted` of the answer. */
void put_wanted(rpc_writer *writer, const origin_vector *wanted);
