/* Runs the known-answer kernels on a device, through the compiler and the device interface as a
 * client's kernels go. */
#pragma once

#include "daemon/device/device.h"

/* Opens the device, so a process calls it once and does nothing else. The error names the first
 * kernel that failed, and how. */
bool device_self_test(const device_info *info, device_loss_handler *on_loss, rpc_error *error);
