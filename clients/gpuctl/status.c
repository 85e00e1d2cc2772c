/* gpuctl status */
#include "clients/gpuctl/command.h"
#include "clients/gpuctl/control.h"
#include "clients/gpuctl/report.h"

#include <stdlib.h>

static int run(command_line *line) {
    static const struct option options[] = {COMMON_OPTIONS, {0}};
    next_option(line, "h", options);
    if (optind < line->count) {
        wrong_usage(line, "unexpected argument '%s'", line->arguments[optind]);
    }
    print_report(ask_daemon(line->common.socket_path, "status", QUICK_ANSWER_SECONDS),
                 line->common.json);
    return EXIT_SUCCESS;
}

const command status_command = {
    .name = "status",
    .summary = "Show a running daemon's devices, clients and counters",
    .help = "Usage: gpuctl [--socket PATH] [--json] status\n"
            "\n"
            "Shows a running daemon's version, uptime, devices and clients, and what it has done\n"
            "since it started. Only root and the daemon's user may ask.\n"
            "\n"
            "Examples:\n"
            "  gpuctl status\n"
            "  gpuctl --json status | jq .deopts\n",
    .run = run,
};
