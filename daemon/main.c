/* gpujitd's command line. One program is both the supervisor and each of its workers. */
#include "compiler/stress.h"
#include "daemon/log.h"
#include "daemon/supervisor/supervisor.h"
#include "daemon/worker/worker.h"

#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2
};

static const char help[] =
    "Usage: gpujitd [--config FILE] [--socket PATH] [--cache-dir DIR] [--exit-with-stdin]\n"
    "       gpujitd --check-config [FILE]\n"
    "\n"
    "Compiles Java kernels and runs them for its clients, in the foreground. SIGHUP reloads the\n"
    "settings. SIGTERM ends it once running calls have finished, and SIGINT at once.\n"
    "\n"
    "  --config FILE      Read the settings from FILE. A daemon that is given no socket reads\n"
    "                     " SYSTEM_CONFIG " by default, if that exists\n"
    "  --socket PATH      Listen at PATH, and for gpuctl at PATH.control. The default is\n"
    "                     $GPUJIT_SOCKET, the file's, or else " SYSTEM_SOCKET "\n"
    "  --cache-dir DIR    Keep compiled kernels in DIR\n"
    "  --exit-with-stdin  Print 'ready' once listening, and end when standard input does\n"
    "  --check-config     Check the file, print the settings that it would give, and exit\n"
    "  --help             Print this text\n"
    "  --version          Print the version\n"
    "\n"
    "Environment:\n"
    "  GPUJIT_MAX_REGISTERS=N  Cap each register file, unless a client sets its own cap\n"
    "  GPUJIT_CHECK=1          Verify the compiler's work after every pass\n"
    "  GPUJIT_DUMP_DIR=DIR     Leave each kernel's listing and code in DIR\n"
    "  GPUJIT_STRESS=MODE,...  Test the compiler in these stress modes\n"
    "\n"
    "Examples:\n"
    "  gpujitd --socket /tmp/gpujit.sock --cache-dir ~/.cache/gpujit\n"
    "  gpujitd --check-config edited.yaml\n";

static void print_help(void) {
    printf("%s\nModes:\n", help);
#define X(name, word, meaning) printf("  %-24s %s\n", word, meaning);
    STRESS_MODES(X)
#undef X
#define X(pass) printf("  %-24s Skips that pass\n", stress_word(STRESS_WITHOUT_##pass));
    OPTIONAL_PASSES(X)
#undef X
}

static int wrong_usage(void) {
    fputs("Try 'gpujitd --help'.\n", stderr);
    return EXIT_USAGE;
}

static void on_warning(void *context, const char *message) {
    (void)context;
    log_say(LEVEL_WARNING, "%s", message);
}

static int check_config(settings_source source) {
    source.file = source.file ? source.file : SYSTEM_CONFIG;
    source.on_warning = on_warning;
    settings loaded;
    rpc_error error = {0};
    if (!settings_load(&loaded, &source, &error)) {
        log_say(LEVEL_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    for (setting which = 0; which < SETTING_COUNT; which++) {
        printf("%s: %s\n", setting_name(which), setting_print(&loaded, which).text);
    }
    return EXIT_SUCCESS;
}

static const char *const *driver_names(void) {
    static const char *names[MAX_DEVICES + 1];
    for (size_t index = 0; device_drivers[index]; index++) {
        names[index] = device_drivers[index]->name;
    }
    return names;
}

int main(int count, char **arguments) {
    static const struct option options[] = {
        {"config", required_argument, NULL, 'c'},
        {"socket", required_argument, NULL, 's'},
        {"cache-dir", required_argument, NULL, 'd'},
        {"exit-with-stdin", no_argument, NULL, 'e'},
        {"check-config", no_argument, NULL, 'k'},
        {"help", no_argument, NULL, 'h'},
        {"version", no_argument, NULL, 'v'},
        {WORKER_OPTION, no_argument, NULL, 'w'},
        {0},
    };
    signal(SIGPIPE, SIG_IGN);

    settings_source source = {.drivers = driver_names()};
    bool is_private = false;
    bool only_checks = false;
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        switch (option) {
        case 'c':
            source.file = optarg;
            break;
        case 's':
            source.socket = optarg;
            break;
        case 'd':
            source.cache_folder = optarg;
            break;
        case 'e':
            is_private = true;
            break;
        case 'k':
            only_checks = true;
            break;
        case 'h':
            print_help();
            return EXIT_SUCCESS;
        case 'v':
            puts("gpujitd " GPUJIT_VERSION);
            return EXIT_SUCCESS;
        case 'w':
            return worker_main();
        default:
            return wrong_usage();
        }
    }
    if (only_checks && !source.file && optind < count) {
        source.file = arguments[optind++];
    }
    if (optind < count) {
        log_say(LEVEL_ERROR, "unexpected argument '%s'", arguments[optind]);
        return wrong_usage();
    }
    if (only_checks) {
        return check_config(source);
    }
    /* The system's file is for the system's daemon, and names places that no other should use. */
    bool is_the_systems = !is_private && !source.socket && !socket_from_environment();
    if (!source.file && is_the_systems && access(SYSTEM_CONFIG, F_OK) == 0) {
        source.file = SYSTEM_CONFIG;
    }
    supervisor_main(&source, is_private);
}
