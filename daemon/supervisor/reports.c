#include "daemon/supervisor/reports.h"

#include "daemon/sandbox/sandbox.h"

#include <sys/param.h>
#include <unistd.h>

static const char *const counter_names[] = {
#define X(name, text, meaning) text,
    COUNTERS(X)
#undef X
};

static uint64_t microseconds_since(uint64_t then) {
    uint64_t now = uv_hrtime();
    return (now - MIN(now, then)) / 1000;
}

static const char *state_of(const service *about) {
    const worker_pool *pool = &about->pool;
    if (about->is_ending) {
        return "stopping";
    }
    return !pool->is_draining ? "serving" : pool->roster.connected_count ? "draining" : "drained";
}

static void write_device(rpc_writer *result, const device_info *info, const roster *clients) {
    uint64_t users = 0;
    uint64_t running = 0;
    for (const client *each = TAILQ_FIRST(&clients->clients); each; each = TAILQ_NEXT(each, link)) {
        const ledger *pages = each->ledger.pages;
        if (each->worker && strncmp(pages->device, info->name, sizeof pages->device) == 0) {
            users++;
            running += pages->running;
        }
    }
    rpc_write_map(result, *info->problem ? 6 : 5);
    rpc_put_string(result, "name", info->name);
    rpc_put_string(result, "target", info->target);
    rpc_put_unsigned(result, "clients", users);
    rpc_put_unsigned(result, "running", running);
    rpc_put_string(result, "description", info->description);
    if (*info->problem) {
        rpc_put_string(result, "problem", info->problem);
    }
}

static void put_devices(rpc_writer *result, const service *about) {
    const device_list *list = &about->inventory.devices;
    rpc_put_array(result, "devices", list->count);
    for (uint32_t index = 0; index < list->count; index++) {
        write_device(result, &list->devices[index], &about->pool.roster);
    }
}

void report_devices(rpc_writer *result, const service *about) {
    rpc_write_map(result, 1);
    put_devices(result, about);
}

void report_status(rpc_writer *result, const service *about) {
    const worker_pool *pool = &about->pool;
    rpc_write_map(result, 17 + COUNTER_COUNT);
    rpc_put_string(result, "version", GPUJIT_VERSION);
    rpc_put_unsigned(result, "protocol", PROTOCOL_VERSION);
    rpc_put_unsigned(result, "pid", (uint64_t)getpid());
    rpc_put_unsigned(result, "uptime_s", microseconds_since(about->started_at) / 1000000);
    rpc_put_string(result, "state", state_of(about));
    rpc_put_string(result, "socket", about->addresses.clients.sun_path);
    rpc_put_string(result, "config", about->source.file ? about->source.file : "none");
    rpc_put_boolean(result, "landlock", sandbox_landlock_version() > 0);
    rpc_put_unsigned(result, "clients", pool->roster.connected_count);
    rpc_put_unsigned(result, "total_clients", pool->roster.last_number);
    rpc_put_unsigned(result, "refused_clients", pool->refused_clients);
    rpc_put_unsigned(result, "failed_workers", pool->failed_workers);
    for (counter which = 0; which < COUNTER_COUNT; which++) {
        rpc_put_unsigned(result, counter_names[which], roster_total(&pool->roster, which));
    }
    const disk_cache_statistics *cache = &pool->cache.statistics;
    rpc_put_unsigned(result, "disk_entries", cache->usage.entries);
    rpc_put_unsigned(result, "disk_bytes", cache->usage.bytes);
    rpc_put_unsigned(result, "disk_removals", cache->usage.removed);
    rpc_put_unsigned(result, "disk_failures", cache->failures);
    put_devices(result, about);
}

static void write_client(rpc_writer *result, const client *connected) {
    const ledger *pages = connected->ledger.pages;
    uint64_t running = pages->running;
    rpc_write_map(result, 10 + COUNTER_COUNT);
    rpc_put_unsigned(result, "client", connected->number);
    rpc_put_unsigned(result, "uid", connected->peer.uid);
    rpc_put_unsigned(result, "pid", (uint64_t)connected->peer.pid);
    rpc_put_unsigned(result, "worker_pid", (uint64_t)connected->worker_process);
    rpc_put_printable(result, "device", pages->device, sizeof pages->device);
    rpc_put_unsigned(result, "connected_s", microseconds_since(connected->connected_at) / 1000000);
    rpc_put_unsigned(result, "memory_bytes", pages->memory_bytes);
    rpc_put_unsigned(result, "kernels", pages->last_kernel);
    rpc_put_unsigned(result, "running", running);
    rpc_put_unsigned(result, "running_us", running ? microseconds_since(pages->running_since) : 0);
    for (counter which = 0; which < COUNTER_COUNT; which++) {
        rpc_put_unsigned(result, counter_names[which], counters_get(&pages->counters, which));
    }
}

void report_clients(rpc_writer *result, const service *about) {
    const roster *clients = &about->pool.roster;
    rpc_write_map(result, 1);
    rpc_put_array(result, "clients", clients->connected_count);
    for (const client *each = TAILQ_FIRST(&clients->clients); each; each = TAILQ_NEXT(each, link)) {
        if (each->worker) {
            write_client(result, each);
        }
    }
}

void report_self_test(rpc_writer *result, const service *about) {
    const device_list *list = &about->inventory.devices;
    bool all_passed = true;
    rpc_write_map(result, 2);
    rpc_put_array(result, "devices", list->count);
    for (uint32_t index = 0; index < list->count; index++) {
        const device_info *info = &list->devices[index];
        const char *verdict = info->failed_self_test ? "failed" : "passed";
        all_passed &= !info->failed_self_test;
        rpc_write_map(result, *info->problem ? 3 : 2);
        rpc_put_string(result, "name", info->name);
        rpc_put_string(result, "result", device_can_be_tested(info) ? verdict : "skipped");
        if (*info->problem) {
            rpc_put_string(result, "problem", info->problem);
        }
    }
    rpc_put_boolean(result, "passed", all_passed);
}

void report_drain(rpc_writer *result, const service *about) {
    rpc_write_map(result, 1);
    rpc_put_string(result, "state", state_of(about));
}

void report_reload(rpc_writer *result, const reload_report *report) {
    rpc_write_map(result, 2);
    rpc_put_array(result, "changes", report->change_count);
    for (uint32_t index = 0; index < report->change_count; index++) {
        const setting_change *change = &report->changes[index];
        rpc_write_map(result, 4);
        rpc_put_string(result, "setting", setting_name(change->which));
        rpc_put_string(result, "from", change->from.text);
        rpc_put_string(result, "to", change->to.text);
        rpc_put_string(result, "applies", setting_effect_name(setting_effect_of(change->which)));
    }
    rpc_put_array(result, "warnings", report->warning_count);
    for (uint32_t index = 0; index < report->warning_count; index++) {
        rpc_write_string(result, report->warnings[index].text);
    }
}
