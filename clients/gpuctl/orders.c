/* gpuctl cancel, cache, reload, drain and resume */
#include "clients/gpuctl/control.h"
#include "clients/gpuctl/report.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

static int run_cancel(command_line *line) {
    bool kills = false;
    while (next_option(line) != -1) {
        kills = true;
    }
    json_int_t client = (json_int_t)read_number(line, "CLIENT", finish_line(line));
    json_t *params = json_pack("{sI sb}", "client", client, "kill", kills);
    print_report(ask_daemon(line, "cancel", params, QUICK_ANSWER_SECONDS), line->common.json);
    return EXIT_SUCCESS;
}

const command cancel_command = {
    .name = "cancel",
    .operand = "CLIENT",
    .summary = "Cancel a client's running kernels",
    .description = "Makes the client's running calls fail, and says how many there were. It stays\n"
                   "connected, unless its worker has not obeyed after three seconds.\n",
    .options =
        (const command_option[]){{.name = "kill",
                                  .key = 'k',
                                  .meaning = "Kill its worker, which frees all that it holds"},
                                 {0}},
    .examples = "  gpuctl cancel 7\n"
                "  gpuctl cancel --kill 7\n",
    .run = run_cancel,
};

static int run_cache(command_line *line) {
    const char *action = finish_line(line);
    if (strcmp(action, "clear") != 0) {
        wrong_usage(line, "expected 'clear', not '%s'", action);
    }
    print_report(ask_daemon(line, "cache.clear", NULL, SLOW_ANSWER_SECONDS), line->common.json);
    return EXIT_SUCCESS;
}

const command cache_command = {
    .name = "cache",
    .operand = "clear",
    .summary = "Empty the code cache on disk",
    .description =
        "Removes every user's compiled kernels from the disk, and says how many there were.\n"
        "Clients that are connected keep those that they have loaded.\n",
    .examples = "  gpuctl cache clear\n",
    .run = run_cache,
};

static int run_reload(command_line *line) {
    static const column columns[] = {
        {"SETTING", "setting"}, {"FROM", "from"}, {"TO", "to"}, {"APPLIES", "applies"}, {0}};
    finish_line(line);
    json_t *report = ask_daemon(line, "reload", NULL, SLOW_ANSWER_SECONDS);
    const json_t *warnings = json_object_get(report, "warnings");
    for (size_t index = 0; index < json_array_size(warnings); index++) {
        warnx("%s", json_string_value(json_array_get(warnings, index)));
    }
    print_listed(report, line->common.json, "changes", columns, "No setting has changed.");
    return EXIT_SUCCESS;
}

const command reload_command = {
    .name = "reload",
    .summary = "Read the configuration file again",
    .description = "Lists what has changed, and when each change applies. If the file is bad, it\n"
                   "says why and exits with 1, and the old settings stay in force.\n",
    .examples = "  gpujitd --check-config && gpuctl reload\n",
    .run = run_reload,
};

static int run_drain(command_line *line) {
    finish_line(line);
    json_t *report = ask_daemon(line, "drain", NULL, AS_LONG_AS_IT_TAKES);
    bool was_called_off = strcmp(text_of(report, "state"), "serving") == 0;
    print_report(report, line->common.json);
    if (was_called_off) {
        warnx("the daemon was resumed before it had drained");
    }
    return was_called_off ? EXIT_FAILURE : EXIT_SUCCESS;
}

const command drain_command = {
    .name = "drain",
    .summary = "Refuse new clients, and wait for running calls to finish",
    .description =
        "Ends each connection once its calls have finished and its kept arrays are closed, or\n"
        "after limits.drain_time. It returns when none is left, and the devices are then free.\n"
        "The daemon refuses clients until 'gpuctl resume'.\n",
    .examples = "  gpuctl drain && gpuctl selftest && gpuctl resume\n",
    .run = run_drain,
};

static int run_resume(command_line *line) {
    finish_line(line);
    print_report(ask_daemon(line, "resume", NULL, QUICK_ANSWER_SECONDS), line->common.json);
    return EXIT_SUCCESS;
}

const command resume_command = {
    .name = "resume",
    .summary = "Take clients again after 'drain'",
    .description = "Takes clients again after 'gpuctl drain'.\n",
    .examples = "  gpuctl resume\n",
    .run = run_resume,
};
