/* gpuctl status, devices, clients and selftest */
#include "clients/gpuctl/control.h"
#include "clients/gpuctl/report.h"

#include <stdlib.h>

static const column device_columns[] = {{"DEVICE", "name"},
                                        {"TARGET", "target"},
                                        {"CLIENTS", "clients"},
                                        {"RUNNING", "running"},
                                        {"DESCRIPTION", "description"},
                                        {"PROBLEM", "problem"},
                                        {0}};

static int run_status(command_line *line) {
    finish_line(line);
    json_t *status = ask_daemon(line, "status", NULL, QUICK_ANSWER_SECONDS);
    print_report(json_incref(status), line->common.json);
    if (!line->common.json) {
        putchar('\n');
        print_table(json_object_get(status, "devices"), device_columns);
    }
    json_decref(status);
    return EXIT_SUCCESS;
}

const command status_command = {
    .name = "status",
    .summary = "Show the daemon's state, counters and devices",
    .description = "Shows the daemon's version, state and devices, and what it has done since it\n"
                   "started.\n",
    .examples = "  gpuctl status\n"
                "  gpuctl --json status | jq .deopts\n",
    .run = run_status,
};

static int run_devices(command_line *line) {
    finish_line(line);
    print_listed(ask_daemon(line, "devices", NULL, QUICK_ANSWER_SECONDS), line->common.json,
                 "devices", device_columns, "There are no devices.");
    return EXIT_SUCCESS;
}

const command devices_command = {
    .name = "devices",
    .summary = "List the devices, and why any is unusable",
    .description = "Lists the devices, each with its clients and their running kernels. The first\n"
                   "that has no problem goes to clients that name none.\n",
    .examples = "  gpuctl devices\n"
                "  gpuctl --json devices | jq '.devices[] | select(.problem)'\n",
    .run = run_devices,
};

static int run_clients(command_line *line) {
    static const column columns[] = {{"CLIENT", "client"},
                                     {"USER", "user"},
                                     {"PID", "pid"},
                                     {"DEVICE", "device"},
                                     {"AGE", "connected_s"},
                                     {"MEMORY", "memory_bytes"},
                                     {"KERNELS", "kernels"},
                                     {"CALLS", "calls"},
                                     {"DEOPTS", "deopts"},
                                     {"RUN TIME", "run_us"},
                                     {"RUNNING", "running"},
                                     {"FOR", "running_us"},
                                     {0}};
    finish_line(line);
    print_listed(ask_daemon(line, "clients", NULL, QUICK_ANSWER_SECONDS), line->common.json,
                 "clients", columns, "No client is connected.");
    return EXIT_SUCCESS;
}

const command clients_command = {
    .name = "clients",
    .summary = "List the connected clients",
    .description = "Lists the connected clients, with their shared memory, what they have run,\n"
                   "and how long the oldest of their running kernels has taken so far.\n",
    .examples = "  gpuctl clients\n"
                "  gpuctl --json clients | jq '.clients[] | select(.running_us > 60e6).client'\n",
    .run = run_clients,
};

static int run_selftest(command_line *line) {
    static const column columns[] = {
        {"DEVICE", "name"}, {"RESULT", "result"}, {"PROBLEM", "problem"}, {0}};
    finish_line(line);
    json_t *report = ask_daemon(line, "selftest", NULL, SLOW_ANSWER_SECONDS);
    bool has_passed = json_is_true(json_object_get(report, "passed"));
    print_listed(report, line->common.json, "devices", columns, "There are no devices.");
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command selftest_command = {
    .name = "selftest",
    .summary = "Run known-answer kernels on each device",
    .description =
        "Has the daemon run kernels with known answers on each supported device: denormals,\n"
        "division, square roots, divergence, spills and a deopt. A device that fails gets no\n"
        "new clients until it passes again. Exits with 1 if any fails.\n",
    .examples = "  gpuctl selftest\n"
                "  gpuctl --json selftest | jq '.devices[] | select(.result == \"failed\")'\n",
    .run = run_selftest,
};
