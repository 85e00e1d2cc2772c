/* The part of a device_driver that is the same for every GPU: runs, and kept arrays. A vendor's
 * driver adds `probe`, `open`, `load` and `unload`, and supplies a gpu_card. */
#pragma once

#include "daemon/device/gpu/stream.h"

typedef struct gpu_device {
    device base;
    gpu_card *card;
    uint8_t *host_heap;
    gpu_heap kept_heap;
    stream_pool streams;
} gpu_device;

device *gpu_device_create(const device_driver *driver, gpu_card *card, device_host host);

bool gpu_device_run(device *base, device_run *run, rpc_error *error);
void gpu_device_cancel(device *base, device_run *run);
device_array *gpu_device_keep(device *base, device_array wanted, rpc_error *error);
bool gpu_device_transfer(device *base, device_array *array, device_transfer direction,
                         rpc_error *error);
void gpu_device_drop(device *base, device_array *array);

/* For a device_driver's initialiser. */
#define GPU_DRIVER_MEMBERS                                                                         \
    .is_tested_at_start = true, .run = gpu_device_run, .cancel = gpu_device_cancel,                \
    .keep = gpu_device_keep, .transfer = gpu_device_transfer, .drop = gpu_device_drop
