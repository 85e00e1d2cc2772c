/* A table of drivers whose cpu never passes a cancellation on to the kernel. */
#include "daemon/device/cpu/cpu.h"

static void ignore_cancellation(device *self, device_run *run) {
    (void)self;
    (void)run;
}

static void probe(device_list *list) {
    cpu_driver.probe(list);
}

static device *open_stubbornly(const device_info *info, uint8_t *heap, rpc_error *error) {
    static device_driver altered;
    altered = cpu_driver;
    altered.cancel = ignore_cancellation;
    device *opened = cpu_driver.open(info, heap, error);
    opened->driver = &altered;
    return opened;
}

static const device_driver stubborn = {.name = "cpu", .probe = probe, .open = open_stubbornly};

const device_driver *const device_drivers[] = {&stubborn, NULL};
