/* gpuctl kernels, show and deopts */
#include "clients/gpuctl/control.h"
#include "clients/gpuctl/report.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_ROWS 20

static const command_option ranking_options[] = {
    {.name = "client", .key = 'c', .argument = "CLIENT", .meaning = "Only that client's"},
    {.name = "limit",
     .key = 'l',
     .argument = "N",
     .meaning = "At most N rows, up to 4096. The default is 20, or with --json the most"},
    {0},
};

/* Such as "demo.Kernels.add:12". */
static void add_source(json_t *row) {
    json_int_t line = number_of(row, "line");
    json_object_set_new(row, "source",
                        json_sprintf(line ? "%s.%s:%lld" : "%s.%s", text_of(row, "class"),
                                     text_of(row, "method"), line));
}

static json_t *ask_ranking(command_line *line, const char *key) {
    json_t *params = json_object();
    for (int option; (option = next_option(line)) != -1;) {
        const char *name = option == 'c' ? "--client" : "--limit";
        json_object_set_new(params, name + 2,
                            json_integer((json_int_t)read_number(line, name, optarg)));
    }
    finish_line(line);
    if (!line->common.json && !json_object_get(params, "limit")) {
        json_object_set_new(params, "limit", json_integer(USUAL_ROWS));
    }
    json_t *report = ask_daemon(line, line->command->name, params, QUICK_ANSWER_SECONDS);
    const json_t *rows = json_object_get(report, key);
    for (size_t index = 0; index < json_array_size(rows); index++) {
        add_source(json_array_get(rows, index));
    }
    return report;
}

static int run_kernels(command_line *line) {
    static const column columns[] = {{"KERNEL", "kernel"},    {"USER", "user"},
                                     {"DEVICE", "device"},    {"CALLS", "calls"},
                                     {"ITEMS", "work_items"}, {"DEOPTS", "deopts"},
                                     {"RUN TIME", "run_us"},  {"SPILLS", "spills"},
                                     {"METHOD", "source"},    {0}};
    json_t *report = ask_ranking(line, "kernels");
    print_listed(report, line->common.json, "kernels", columns, "There are no kernels.");
    return EXIT_SUCCESS;
}

const command kernels_command = {
    .name = "kernels",
    .summary = "List compiled kernels, by the time that they have run",
    .description = "Lists the kernels of the connected clients and of the last 64 to have left.\n"
                   "Kernel 7.2 is client 7's second.\n",
    .options = ranking_options,
    .examples = "  gpuctl kernels --client 7\n"
                "  gpuctl --json kernels | jq '.kernels[] | select(.spills > 0).kernel'\n",
    .run = run_kernels,
};

static int run_deopts(command_line *line) {
    static const column columns[] = {{"DEOPTS", "deopts"}, {"REASON", "reason"},
                                     {"KERNEL", "kernel"}, {"SITE", "source"},
                                     {"DETAIL", "detail"}, {0}};
    json_t *report = ask_ranking(line, "sites");
    print_listed(report, line->common.json, "sites", columns, "No work item has deoptimized.");
    return EXIT_SUCCESS;
}

const command deopts_command = {
    .name = "deopts",
    .summary = "List the source lines at which most work items left the device",
    .description =
        "Counts deopts by source line and reason, over the connected clients and the last 64 to\n"
        "have left. One inside the JDK counts at the line that called it. KERNEL is the latest\n"
        "to have had one there.\n",
    .options = ranking_options,
    .examples = "  gpuctl deopts --limit 5\n"
                "  gpuctl --json deopts | jq '.sites[] | select(.reason == \"call\").detail'\n",
    .run = run_deopts,
};

static void print_kernel(json_t *kernel) {
    static const char *const shown_otherwise[] = {"class", "method",   "line",   "uid",
                                                  "ir",    "assembly", "problem"};
    json_t *summary = json_pack("{sO sO}", "kernel", json_object_get(kernel, "kernel"), "source",
                                json_object_get(kernel, "source"));
    json_object_update(summary, kernel);
    for (size_t index = 0; index < sizeof shown_otherwise / sizeof *shown_otherwise; index++) {
        json_object_del(summary, shown_otherwise[index]);
    }
    print_report(summary, false);
    if (json_object_get(kernel, "ir")) {
        printf("\nIR\n\n%s\nAssembly\n\n%s", text_of(kernel, "ir"), text_of(kernel, "assembly"));
    }
}

static int run_show(command_line *line) {
    const char *listing = NULL;
    while (next_option(line) != -1) {
        if (strcmp(optarg, "ir") != 0 && strcmp(optarg, "asm") != 0) {
            wrong_usage(line, "--emit must be ir or asm, not '%s'", optarg);
        }
        listing = *optarg == 'i' ? "ir" : "assembly";
    }
    json_t *params = json_pack("{so}", "kernel", report_string(finish_line(line)));
    json_t *kernel = ask_daemon(line, "show", params, SLOW_ANSWER_SECONDS);
    add_source(kernel);
    if (line->common.json) {
        print_report(json_incref(kernel), true);
    } else if (listing) {
        fputs(text_of(kernel, listing), stdout);
    } else {
        print_kernel(kernel);
    }
    bool has_failed = *text_of(kernel, "problem");
    if (has_failed) {
        warnx("there are no listings: %s", text_of(kernel, "problem"));
    }
    json_decref(kernel);
    return has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

const command show_command = {
    .name = "show",
    .operand = "KERNEL",
    .summary = "Show a kernel's method, registers, spills, IR and assembly",
    .description = "Shows one of the kernels that 'gpuctl kernels' lists. The daemon compiles it\n"
                   "again for the listings, without disturbing its client.\n",
    .options = (const command_option[]){{.name = "emit",
                                         .key = 'e',
                                         .argument = "ir|asm",
                                         .meaning = "Print only that listing"},
                                        {0}},
    .examples = "  gpuctl show 7.2\n"
                "  gpuctl show --emit asm 7.2 > kernel.s\n",
    .run = run_show,
};
