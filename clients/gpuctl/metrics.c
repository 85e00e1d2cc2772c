/* gpuctl metrics: the daemon's reports in version 0.0.4 of Prometheus's text format. */
#include "clients/gpuctl/control.h"
#include "clients/gpuctl/report.h"
#include "daemon/counters.h"

#include <stdlib.h>
#include <string.h>

/* Clients choose the names in labels, so only this many kernels and sites become series. */
#define RANKED_ROWS 20

typedef struct metric {
    const char *table; /* the reports' array whose rows it counts; NULL for the status itself */
    const char *key;   /* of the value. If it ends in _s or _us, the metric is in seconds */
    const char *name;  /* NULL for the key's */
    const char *type;
    const char *help;
    const char *labels[5];
} metric;

static const metric metrics[] = {
    {NULL, "protocol", "info", "gauge", "The protocol's version", {"version", "state"}},
    {NULL, "uptime_s", NULL, "gauge", "Time since the daemon started", {0}},
    {NULL, "clients", NULL, "gauge", "Connected clients", {0}},
    {NULL, "total_clients", "connections", "counter", "Clients admitted", {0}},
    {NULL, "refused_clients", "refusals", "counter", "Clients refused", {0}},
    {NULL, "failed_workers", NULL, "counter", "Workers that crashed or were killed", {0}},
    {NULL, "disk_entries", NULL, "gauge", "Kernels in the cache on disk", {0}},
    {NULL, "disk_bytes", NULL, "gauge", "The size of the cache on disk", {0}},
    {NULL, "disk_removals", NULL, "counter", "Kernels removed from the cache on disk", {0}},
    {NULL, "disk_failures", NULL, "counter", "Failures to use the cache's folder", {0}},
#define X(name, key, meaning) {NULL, key, NULL, "counter", meaning, {0}},
    COUNTERS(X)
#undef X
        {"devices", "up", "device_up", "gauge", "Whether the device is usable", {"name", "target"}},
    {"devices", "clients", "device_clients", "gauge", "The device's clients", {"name"}},
    {"devices", "running", "device_running", "gauge", "Runs in flight on the device", {"name"}},
    {"clients", "memory_bytes", "user_memory_bytes", "gauge", "Shared memory in use", {"user"}},
    {"clients", "running", "user_running", "gauge", "Runs in flight", {"user"}},
    {"kernels",
     "run_us",
     "kernel_run",
     "gauge",
     "Time in the longest-running kernels of recent clients",
     {"class", "method", "line", "device"}},
    {"sites",
     "deopts",
     "site_deopts",
     "gauge",
     "Deopts at the top sites of recent clients",
     {"class", "method", "line", "reason"}},
};

static void ask_for(const command_line *line, const char *method, json_t *tables) {
    json_t *params = json_pack("{si}", "limit", RANKED_ROWS);
    json_object_update_new(tables, ask_daemon(line, method, params, QUICK_ANSWER_SECONDS));
}

static json_t *labels_of(const metric *about, const json_t *row) {
    json_t *labels = json_object();
    for (const char *const *key = about->labels; *key; key++) {
        json_t *value = json_object_get(row, *key);
        json_object_set_new(labels, strcmp(*key, "name") == 0 ? "device" : *key,
                            json_is_string(value)
                                ? json_incref(value)
                                : json_sprintf("%lld", json_integer_value(value)));
    }
    return labels;
}

/* A series may appear only once, so rows with the same labels are added up. */
static void add_sample(json_t *samples, json_t *labels, double amount) {
    for (size_t index = 0; index < json_array_size(samples); index++) {
        const json_t *sample = json_array_get(samples, index);
        if (json_equal(json_object_get(sample, "labels"), labels)) {
            json_t *value = json_object_get(sample, "value");
            json_real_set(value, json_real_value(value) + amount);
            json_decref(labels);
            return;
        }
    }
    json_array_append_new(samples, json_pack("{so sf}", "labels", labels, "value", amount));
}

static json_t *family_of(const metric *about, const json_t *rows) {
    const char *suffix = strrchr(about->key, '_');
    bool is_in_microseconds = suffix && strcmp(suffix, "_us") == 0;
    bool is_time = is_in_microseconds || (suffix && strcmp(suffix, "_s") == 0);
    const char *stem = about->name ? about->name : about->key;
    int length = is_time && !about->name ? (int)(suffix - stem) : (int)strlen(stem);
    json_t *name = json_sprintf("gpujit_%.*s%s%s", length, stem, is_time ? "_seconds" : "",
                                strcmp(about->type, "counter") == 0 ? "_total" : "");
    json_t *samples = json_array();
    for (size_t index = 0; index < json_array_size(rows); index++) {
        const json_t *row = json_array_get(rows, index);
        add_sample(samples, labels_of(about, row),
                   (double)number_of(row, about->key) / (is_in_microseconds ? 1e6 : 1));
    }
    return json_pack("{so ss ss so}", "name", name, "type", about->type, "help", about->help,
                     "samples", samples);
}

static json_t *gather(const command_line *line) {
    json_t *status = json_pack("[o]", ask_daemon(line, "status", NULL, QUICK_ANSWER_SECONDS));
    json_t *tables = json_object();
    static const char *const methods[] = {"devices", "clients", "kernels", "deopts"};
    for (size_t index = 0; index < sizeof methods / sizeof *methods; index++) {
        ask_for(line, methods[index], tables);
    }
    const json_t *devices = json_object_get(tables, "devices");
    for (size_t index = 0; index < json_array_size(devices); index++) {
        json_t *device = json_array_get(devices, index);
        json_object_set_new(device, "up", json_integer(!*text_of(device, "problem")));
    }
    json_t *families = json_array();
    for (const metric *each = metrics; each < metrics + sizeof metrics / sizeof *metrics; each++) {
        json_array_append_new(
            families, family_of(each, each->table ? json_object_get(tables, each->table) : status));
    }
    json_decref(tables);
    json_decref(status);
    return families;
}

static void print_label_value(const char *text) {
    for (; *text; text++) {
        if (*text == '\\' || *text == '"' || *text == '\n') {
            putchar('\\');
        }
        putchar(*text == '\n' ? 'n' : *text);
    }
}

static void print_sample(const char *name, const json_t *sample) {
    json_t *labels = json_object_get(sample, "labels");
    fputs(name, stdout);
    for (void *at = json_object_iter(labels); at; at = json_object_iter_next(labels, at)) {
        printf("%c%s=\"", at == json_object_iter(labels) ? '{' : ',', json_object_iter_key(at));
        print_label_value(json_string_value(json_object_iter_value(at)));
        putchar('"');
    }
    printf("%s %.15g\n", json_object_size(labels) ? "}" : "",
           json_real_value(json_object_get(sample, "value")));
}

static void print_family(const json_t *family) {
    const char *name = text_of(family, "name");
    printf("# HELP %s %s.\n# TYPE %s %s\n", name, text_of(family, "help"), name,
           text_of(family, "type"));
    const json_t *samples = json_object_get(family, "samples");
    for (size_t index = 0; index < json_array_size(samples); index++) {
        print_sample(name, json_array_get(samples, index));
    }
}

static int run(command_line *line) {
    finish_line(line);
    json_t *families = gather(line);
    if (line->common.json) {
        print_report(json_pack("{sO}", "metrics", families), true);
    } else {
        for (size_t index = 0; index < json_array_size(families); index++) {
            print_family(json_array_get(families, index));
        }
    }
    json_decref(families);
    return EXIT_SUCCESS;
}

const command metrics_command = {
    .name = "metrics",
    .summary = "Print metrics in Prometheus's text format",
    .description =
        "Prints the daemon's counters, and gauges for each device, for each user, and for\n"
        "the top 20 kernels and deopt sites. The daemon has no network socket, so give\n"
        "them to an exporter as a file.\n",
    .examples = "  gpuctl metrics > gpujit.tmp && mv gpujit.tmp gpujit.prom\n",
    .run = run,
};
