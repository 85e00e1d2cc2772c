#include "daemon/supervisor/inventory.h"

#include "daemon/log.h"
#include "daemon/supervisor/errand.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>

static uint32_t driver_count(void) {
    uint32_t count = 0;
    while (device_drivers[count]) {
        count++;
    }
    return count;
}

static bool is_of_driver(const char *name, const char *driver) {
    size_t stem = strcspn(name, ":");
    return strncmp(name, driver, stem) == 0 && driver[stem] == '\0';
}

static bool is_driver_wanted(const device_names *wanted, const device_driver *driver) {
    bool is_wanted = wanted->count == 0;
    for (uint32_t index = 0; index < wanted->count; index++) {
        is_wanted |= is_of_driver(wanted->names[index], driver->name);
    }
    return is_wanted;
}

static void send_errand(inventory *self, uint32_t index, const channel_message *orders,
                        const device_driver *driver, errand_callback *on_answer) {
    self->subjects[index] = (inventory_subject){self, index};
    self->errands_out++;
    errand_start(self->loop, orders, -1, driver->patience_seconds, on_answer,
                 &self->subjects[index]);
}

bool device_can_be_tested(const device_info *info) {
    return !*info->problem || info->failed_self_test;
}

static void on_tested(void *context, const channel_message *answer, const ledger *pages) {
    (void)pages;
    const inventory_subject *subject = context;
    inventory *self = subject->owner;
    device_info *info = &self->devices.devices[subject->index];
    if (answer->error.code) {
        snprintf(info->problem, sizeof info->problem, "it failed its self-test: %.220s",
                 answer->error.message);
        log_say(LEVEL_ERROR, "%s is out of service, because %s", info->name, info->problem);
    } else if (info->failed_self_test) {
        *info->problem = '\0';
        log_say(LEVEL_WARNING, "%s has passed its self-test, and is back in service", info->name);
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

/* A device that is named twice keeps its first place. A driver that could not list its devices
 * stands for any of them. */
static void keep_wanted(inventory *self) {
    device_list found = self->devices;
    bool is_taken[MAX_DEVICES] = {false};
    self->devices.count = 0;
    for (uint32_t place = 0; place < self->wanted->count; place++) {
        const char *name = self->wanted->names[place];
        bool is_present = false;
        for (uint32_t index = 0; index < found.count; index++) {
            const device_info *info = &found.devices[index];
            bool is_named = strcmp(name, info->name) == 0 || strcmp(name, info->driver) == 0 ||
                            (*info->problem && is_of_driver(name, info->name));
            if (is_named && !is_taken[index]) {
                self->devices.devices[self->devices.count++] = *info;
            }
            is_taken[index] |= is_named;
            is_present |= is_named;
        }
        if (!is_present) {
            log_say(LEVEL_WARNING, "the setting '%s' names %s, which this host does not have",
                    setting_name(SETTING_devices), name);
        }
    }
}

static void on_probed(void *context, const channel_message *answer, const ledger *pages) {
    (void)pages;
    const inventory_subject *subject = context;
    inventory *self = subject->owner;
    const device_driver *driver = device_drivers[subject->index];
    if (answer->error.code) {
        rpc_error failure = {0};
        rpc_fail(&failure, RPC_SYSTEM, "cannot list the %s devices: %s", driver->name,
                 answer->error.message);
        log_say(LEVEL_ERROR, "%s", failure.message);
        device_list_add_failure(&self->found[subject->index], driver, failure.message);
    } else {
        self->found[subject->index] = answer->devices;
    }
    if (--self->errands_out == 0) {
        merge_findings(self);
        if (self->wanted->count > 0) {
            keep_wanted(self);
        }
        start_tests(self, true);
    }
}

void inventory_survey(inventory *self, uv_loop_t *loop, const device_names *wanted,
                      inventory_callback *on_done, void *context) {
    *self = (inventory){.loop = loop,
                        .wanted = wanted,
                        .found = allocate(driver_count(), sizeof *self->found),
                        .on_done = on_done,
                        .context = context};
    for (uint32_t index = 0; device_drivers[index]; index++) {
        if (is_driver_wanted(wanted, device_drivers[index])) {
            send_errand(self, index, &(channel_message){.kind = CHANNEL_PROBE, .number = index},
                        device_drivers[index], on_probed);
        }
    }
}

void inventory_test(inventory *self, inventory_callback *on_done, void *context) {
    self->on_done = on_done;
    self->context = context;
    start_tests(self, false);
}
