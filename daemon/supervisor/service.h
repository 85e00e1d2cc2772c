/* What the supervisor holds while it runs, and the settings in force. */
#pragma once

#include "config/load.h"
#include "daemon/supervisor/inventory.h"
#include "daemon/supervisor/pool.h"

typedef struct service {
    settings_source source;
    bool is_private; /* it belongs to one JVM, and logs only what goes wrong */
    bool is_ending;
    settings settings;
    socket_addresses addresses;
    uint64_t started_at;
    inventory inventory;
    worker_pool pool;
} service;

typedef struct setting_change {
    setting which;
    setting_text from;
    setting_text to;
} setting_change;

typedef struct reload_report {
    uint32_t change_count;
    setting_change changes[SETTING_COUNT];
    uint32_t warning_count;
    setting_text warnings[MAX_SETTINGS_WARNINGS];
} reload_report;

/* Reads the settings for the first time. */
bool service_configure(service *self, rpc_error *error);

/* Reads them again, and logs the outcome. On failure the old ones stay in force, as those that need
 * a restart always do. */
bool service_reload(service *self, reload_report *report, rpc_error *error);
