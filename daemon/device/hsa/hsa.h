/* The driver that runs amdgcn code on AMD's GPUs, through the HSA runtime. */
#pragma once

#include "daemon/device/device.h"

extern const device_driver hsa_driver;
