/* A table of drivers whose first stands for a worker that a client has taken over. On a thread of
 * its own, as a GPU's runtime would start, it makes every attempt and logs how that went. */
#include "daemon/device/cpu/cpu.h"
#include "tests/unit/service/prying/attempts.h"

#include <stdio.h>
#include <string.h>

static void list_prying(device_list *list, device_loss_handler *on_loss) {
    cpu_driver.probe(list, on_loss);
    strcpy(list->devices[0].driver, "prying");
    strcpy(list->devices[0].name, "prying");
}

static void *pry(void *nothing) {
    for (const attempt *each = attempts; each->name; each++) {
        fprintf(stderr, "%s: %s\n", each->name, is_refused(each) ? "refused" : "allowed");
    }
    return nothing;
}

static device *open_prying(const device_info *info, device_host host, rpc_error *error) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, pry, NULL) == 0) {
        pthread_join(thread, NULL);
    }
    return cpu_driver.open(info, host, error);
}

static const device_driver prying = {
    .name = "prying", .patience_seconds = 30, .probe = list_prying, .open = open_prying};

const device_driver *const device_drivers[] = {&cpu_driver, &prying, NULL};
