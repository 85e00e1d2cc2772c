/* One run on a GPU: copy in, dispatch each slice and drain its records, copy out. */
#pragma once

#include "daemon/device/gpu/placement.h"
#include "daemon/device/gpu/stream.h"

/* Does the stream's run, whose range is not empty and whose kept arrays are all in `heap`. If it is
 * cancelled it ends early, with no error. */
void dispatch_run(gpu_stream *stream, gpu_heap *heap, uint8_t *host_heap, rpc_error *error);
