/* A table of drivers whose cpu never passes a cancellation on to the kernel. */
#include "daemon/device/cpu/cpu.h"

static void ignore_cancellation(device *self, device_run *run) {
    (void)self;
    (void)run;
}

static void probe(device_list *list, device_loss_handler *on_loss) {
    cpu_driver.probe(list, on_loss);
}

static device *open_stubbornly(const device_info *info, device_host host, rpc_error *error) {
    static device_driver altered;
    altered = cpu_driver;
    altered.cancel = ignore_cancellation;
    device *opened = cpu_driver.open(info, host, error);
    opened->driver = &altered;
    return opened;
}

static const device_driver stubborn = {
    .name = "cpu", .patience_seconds = 30, .probe = probe, .open = open_stubbornly};

const device_driver *const device_drivers[] = {&stubborn, NULL};
