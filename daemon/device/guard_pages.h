/* The stress modes page_before and page_after. For the length of a run, each array that is neither
 * kept nor in the graph moves to pages of its own, between two that are inaccessible. It touches
 * one of them, or at its end is less than HEAP_ALIGNMENT bytes away. So a stray access on the CPU
 * ends the worker. A GPU copies the arrays again, and there the modes show nothing. */
#pragma once

#include "daemon/device/device.h"

/* As device_open. The arrays take half of the host's own part of the heap, and runs take turns. A
 * process may call this once. */
device *device_open_with_guard_pages(const device_info *info, device_host host, stress_set modes,
                                     rpc_error *error);
