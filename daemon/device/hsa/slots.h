/* Turns the slots that a dispatch's deoptimized work items filled into the run's records. */
#pragma once

#include "daemon/device/hsa/placement.h"
#include "daemon/device/hsa/slices.h"

uint32_t slot_bytes_of(const compiled_kernel *kernel);

/* `slots` is the host's copy of `count` of them, in any order. They come from a device that may be
 * faulty, so one that makes no sense is an error. */
bool slots_add_records(const uint8_t *slots, uint32_t count, slice dispatched,
                       const placement *objects, rpc_error *error);

/* For a count of slots that cannot be. Returns false. */
bool fail_with_corrupt_records(rpc_error *error);
