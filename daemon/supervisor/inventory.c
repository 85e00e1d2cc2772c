#include "daemon/supervisor/inventory.h"

#include "daemon/supervisor/errand.h"
#include "protocol/memory.h"

#include <err.h>
#include <stdlib.h>

static uint32_t driver_count(void) {
    uint32_t count = 0;
    while (device_drivers[count]) {
        count++;
    }
    return count;
}

static void send_errand(inventory *self, uint32_t index, const channel_message *orders,
                        const device_driver *driver, errand_callback *on_answer) {
    self->subjects[index] = (inventory_subject){self, index};
    self->errands_out++;
    errand_start(self->loop, orders, driver->patience_seconds, on_answer, &self->subjects[index]);
}

bool device_can_be_tested(const device_info *info) {
    return !*info->problem || info->failed_self_test;
}

static void on_tested(void *context, const channel_message *answer) {
    const inventory_subject *subject = context;
    inventory *self = subject->owner;
    device_info *info = &self->devices.devices[subject->index];
    if (answer->error.code) {
        snprintf(info->problem, sizeof info->problem, "it failed its self-test: %.220s",
                 answer->error.message);
        warnx("%s is out of service, because %s", info->name, info->problem);
    } else if (info->failed_self_test) {
        *info->problem = '\0';
        warnx("%s has passed its self-test, and is back in service", info->name);
    }
    info->failed_self_test = answer->error.code != RPC_OK;
    if (--self->errands_out == 0) {
        self->on_done(self->context);
    }
}

static void start_tests(inventory *self, bool is_starting) {
    for (uint32_t index = 0; index < self->devices.count; index++) {
        const device_info *info = &self->devices.devices[index];
        const device_driver *driver = device_driver_of(info);
        if (device_can_be_tested(info) && (driver->is_tested_at_start || !is_starting)) {
            send_errand(self, index, &(channel_message){.kind = CHANNEL_SELF_TEST, .device = *info},
                        driver, on_tested);
        }
    }
    if (self->errands_out == 0) {
        self->on_done(self->context);
    }
}

/* In the drivers' order. However many devices one has, it leaves a place for each later driver. */
static void merge_findings(inventory *self) {
    uint32_t drivers = driver_count();
    for (uint32_t driver = 0; driver < drivers; driver++) {
        const device_list *found = &self->found[driver];
        uint32_t limit = MAX_DEVICES - (drivers - 1 - driver);
        for (uint32_t index = 0; index < found->count && self->devices.count < limit; index++) {
            self->devices.devices[self->devices.count++] = found->devices[index];
        }
    }
    free(self->found);
    self->found = NULL;
}

static void on_probed(void *context, const channel_message *answer) {
    const inventory_subject *subject = context;
    inventory *self = subject->owner;
    const device_driver *driver = device_drivers[subject->index];
    if (answer->error.code) {
        rpc_error failure = {0};
        rpc_fail(&failure, RPC_SYSTEM, "cannot list the %s devices: %s", driver->name,
                 answer->error.message);
        warnx("%s", failure.message);
        device_list_add_failure(&self->found[subject->index], driver, failure.message);
    } else {
        self->found[subject->index] = answer->devices;
    }
    if (--self->errands_out == 0) {
        merge_findings(self);
        start_tests(self, true);
    }
}

void inventory_survey(inventory *self, uv_loop_t *loop, inventory_callback *on_done,
                      void *context) {
    *self = (inventory){.loop = loop,
                        .found = allocate(driver_count(), sizeof *self->found),
                        .on_done = on_done,
                        .context = context};
    for (uint32_t index = 0; device_drivers[index]; index++) {
        send_errand(self, index, &(channel_message){.kind = CHANNEL_PROBE, .number = index},
                    device_drivers[index], on_probed);
    }
}

void inventory_test(inventory *self, inventory_callback *on_done, void *context) {
    self->on_done = on_done;
    self->context = context;
    start_tests(self, false);
}
