/* Checks a client's graph of objects against the layout that the kernel's code assumes.
 *
 * The code trusts every header, and the class of every object that it finds in a field or an array.
 * A client that changes those afterwards harms only its own worker: see docs/trust.md. */
#pragma once

#include "daemon/device/device.h"
#include "daemon/worker/heap.h"

/* Reads the globals at `reference`, and checks that the graph's whole room lies in one segment,
 * which it returns. NULL on failure. It does not set `is_written`. */
segment *graph_find(const client_heap *heap, const heap_layout *layout, uint32_t reference,
                    device_graph *graph, rpc_error *error);

/* Checks every header and reference of the run's graph, if it has one, in one pass and with two
 * bits of memory for each 16 bytes. Any thread may call it. It ends early if the run is cancelled,
 * and returns false then too. */
bool graph_check(const device_run *run, const uint8_t *heap, rpc_error *error);
