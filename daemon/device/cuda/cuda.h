/* The driver that runs PTX on NVIDIA's GPUs, through the CUDA driver API. */
#pragma once

#include "daemon/device/device.h"

extern const device_driver cuda_driver;
