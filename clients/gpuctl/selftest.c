/* gpuctl selftest */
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
    json_t *report = ask_daemon(line->common.socket_path, "selftest", SLOW_ANSWER_SECONDS);
    bool has_passed = json_is_true(json_object_get(report, "passed"));
    print_report(report, line->common.json);
    return has_passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

const command selftest_command = {
    .name = "selftest",
    .summary = "Run known-answer kernels on each of a running daemon's devices",
    .help = "Usage: gpuctl [--socket PATH] [--json] selftest\n"
            "\n"
            "Has the daemon run kernels with known answers on each supported device: denormals,\n"
            "division, square roots, divergence, spills and a deopt. A device that fails gets no\n"
            "new clients until it passes again. Exits with 1 if any fails. Only root and the\n"
            "daemon's user may ask.\n"
            "\n"
            "Examples:\n"
            "  gpuctl selftest\n"
            "  gpuctl --json selftest | jq '.devices[] | select(.result == \"failed\")'\n",
    .run = run,
};
