/* The driver that runs x86-avx2 code on the host's own cores, directly on the client's heap. */
#pragma once

#include "daemon/device/device.h"

extern const device_driver cpu_driver;
