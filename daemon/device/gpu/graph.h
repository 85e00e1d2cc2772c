/* Takes a run's graph to its place on the device and back, with its references relocated.
 *
 * Both do nothing if the run has no graph, and end early, with no error, if it is cancelled. */
#pragma once

#include "daemon/device/gpu/placement.h"

/* Leaves the client's graph as it is, so runs that only read one may share it. */
bool graph_upload(gpu_copier *copier, const placement *objects, rpc_error *error);

/* Brings back only what may have been written or allocated. */
bool graph_download(gpu_copier *copier, const placement *objects, rpc_error *error);
