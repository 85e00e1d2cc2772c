/* The table of drivers. A GPU's goes before the cpu's, so that it is the default. */
#include "daemon/device/cpu/cpu.h"
#include "daemon/device/device.h"

const device_driver *const device_drivers[] = {&cpu_driver, NULL};
