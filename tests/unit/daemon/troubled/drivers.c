/* A table of drivers that go wrong in each way that a GPU's can before it has served anyone. */
#include "daemon/device/cpu/cpu.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void crash(device_list *list, device_loss_handler *on_loss) {
    (void)list;
    (void)on_loss;
    raise(SIGKILL);
}

static void hang(device_list *list, device_loss_handler *on_loss) {
    (void)list;
    (void)on_loss;
    pause();
}

static void list_fickle(device_list *list, device_loss_handler *on_loss) {
    cpu_driver.probe(list, on_loss);
    strcpy(list->devices[0].driver, "fickle");
    strcpy(list->devices[0].name, "fickle:0");
}

/* It is a cpu, except while the file that $TROUBLE names exists. */
static device *open_fickle(const device_info *info, device_host host, rpc_error *error) {
    const char *trouble = getenv("TROUBLE");
    if (trouble && access(trouble, F_OK) == 0) {
        host.on_loss("it caught fire");
    }
    return cpu_driver.open(info, host, error);
}

static const device_driver crashing = {.name = "crashing", .patience_seconds = 30, .probe = crash};
static const device_driver hanging = {.name = "hanging", .patience_seconds = 1, .probe = hang};
static const device_driver fickle = {.name = "fickle",
                                     .patience_seconds = 30,
                                     .is_tested_at_start = true,
                                     .probe = list_fickle,
                                     .open = open_fickle};

const device_driver *const device_drivers[] = {&crashing, &hanging, &fickle, &cpu_driver, NULL};
