#include "daemon/device/device.h"

#include <assert.h>
#include <stdio.h>
#include <string.h>

const device_driver *device_driver_of(const device_info *info) {
    const device_driver *const *driver = device_drivers;
    while (*driver && strcmp((*driver)->name, info->driver) != 0) {
        driver++;
    }
    assert(*driver);
    return *driver;
}

void device_list_add_failure(device_list *list, const device_driver *driver, const char *problem) {
    if (list->count < MAX_DEVICES) {
        device_info *info = &list->devices[list->count++];
        *info = (device_info){.target = "unknown", .description = "not listed"};
        snprintf(info->driver, sizeof info->driver, "%s", driver->name);
        snprintf(info->name, sizeof info->name, "%s", driver->name);
        snprintf(info->problem, sizeof info->problem, "%s", problem);
    }
}

/* Such as "hsa:0, cpu (unusable: it lacks AVX2)". */
static void describe_all(const device_list *list, char *text, size_t capacity) {
    size_t used = 0;
    snprintf(text, capacity, "none");
    for (uint32_t index = 0; index < list->count && used < capacity; index++) {
        const device_info *info = &list->devices[index];
        const char *format = *info->problem ? "%s%s (unusable: %s)" : "%s%s";
        used += (size_t)snprintf(text + used, capacity - used, format, index ? ", " : "",
                                 info->name, info->problem);
    }
}

const device_info *device_list_choose(const device_list *list, const char *name, rpc_error *error) {
    for (uint32_t index = 0; index < list->count; index++) {
        const device_info *info = &list->devices[index];
        bool named = !name || strcmp(name, info->name) == 0 || strcmp(name, info->driver) == 0;
        if (named && !*info->problem) {
            return info;
        }
    }
    char present[sizeof error->message];
    describe_all(list, present, sizeof present);
    if (name) {
        rpc_fail(error, RPC_NO_SUCH_DEVICE, "there is no usable device '%.64s'; present: %s", name,
                 present);
    } else {
        rpc_fail(error, RPC_NO_SUCH_DEVICE,
                 "this host has neither a supported GPU nor a processor with AVX2, FMA, BMI1 and "
                 "BMI2; present: %s",
                 present);
    }
    return NULL;
}

device *device_open(const device_info *info, device_host host, rpc_error *error) {
    return device_driver_of(info)->open(info, host, error);
}
