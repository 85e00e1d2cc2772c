/* The host's devices, and which of them are fit to serve.
 *
 * Each driver is probed, and each device is tested, by a process of its own. So one that crashes or
 * hangs costs nothing but itself. */
#pragma once

#include "config/settings.h"
#include "daemon/device/device.h"

#include <uv.h>

typedef struct inventory inventory;
typedef void inventory_callback(void *context);

/* What one errand is about. */
typedef struct inventory_subject {
    inventory *owner;
    uint32_t index; /* of a driver, or of a device */
} inventory_subject;

struct inventory {
    uv_loop_t *loop;
    const device_names *wanted;
    device_list devices;

    /* Of the survey or the test in progress. */
    uint32_t errands_out;
    inventory_subject subjects[MAX_DEVICES];
    device_list *found; /* by driver */
    inventory_callback *on_done;
    void *context;
};

/* Lists the wanted devices, in that order, and tests those that must pass before they serve. */
void inventory_survey(inventory *self, uv_loop_t *loop, const device_names *wanted,
                      inventory_callback *on_done, void *context);

/* Tests every device that could serve. One that fails goes out of service, and one that passes
 * comes back. Nothing else may be in progress. */
void inventory_test(inventory *self, inventory_callback *on_done, void *context);

/* False if its driver has found it unusable, in which case no test can help it. */
bool device_can_be_tested(const device_info *info);
