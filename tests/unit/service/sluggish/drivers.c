/* A table of drivers whose cpu never finishes loading a kernel, as if the compiler were stuck. */
#include "daemon/device/cpu/cpu.h"

#include <unistd.h>

static device_program *hang(device *self, compiled_kernel *kernel, rpc_error *error) {
    (void)self;
    (void)kernel;
    (void)error;
    pause();
    return NULL;
}

static void probe(device_list *list, device_loss_handler *on_loss) {
    cpu_driver.probe(list, on_loss);
}

static device *open_sluggishly(const device_info *info, device_host host, rpc_error *error) {
    static device_driver altered;
    altered = cpu_driver;
    altered.load = hang;
    device *opened = cpu_driver.open(info, host, error);
    opened->driver = &altered;
    return opened;
}

static const device_driver sluggish = {
    .name = "cpu", .patience_seconds = 30, .probe = probe, .open = open_sluggishly};

const device_driver *const device_drivers[] = {&sluggish, NULL};
