/* The table of drivers. A GPU's goes before the cpu's, so that it is the default. */
#include "daemon/device/cpu/cpu.h"
#include "daemon/device/cuda/cuda.h"
#include "daemon/device/device.h"
#include "daemon/device/hsa/hsa.h"

const device_driver *const device_drivers[] = {&hsa_driver, &cuda_driver, &cpu_driver, NULL};
