/* gpujitd's command line. One program is both the supervisor and each of its workers. */
#include "daemon/supervisor/supervisor.h"
#include "daemon/worker/worker.h"

#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    EXIT_USAGE = 2
};

static const char help[] =
    "Usage: gpujitd [--socket PATH] [--exit-with-stdin]\n"
    "\n"
    "Compiles Java kernels and runs them for its clients, in the foreground, until it gets\n"
    "SIGTERM or SIGINT.\n"
    "\n"
    "  --socket PATH      Listen at PATH, and for gpuctl at PATH.control. The default is\n"
    "                     $GPUJIT_SOCKET, or else " SYSTEM_SOCKET "\n"
    "  --exit-with-stdin  Print 'ready' once listening, and end when standard input does\n"
    "  --help             Print this text\n"
    "  --version          Print the version\n"
    "\n"
    "Environment:\n"
    "  GPUJIT_MAX_REGISTERS=N  Cap each register file, unless a client sets its own cap\n"
    "  GPUJIT_CHECK=1          Verify the compiler's work after every pass\n"
    "  GPUJIT_DUMP_DIR=DIR     Leave each kernel's listing and code in DIR\n";

static int wrong_usage(void) {
    fputs("Try 'gpujitd --help'.\n", stderr);
    return EXIT_USAGE;
}

int main(int count, char **arguments) {
    static const struct option options[] = {
        {"socket", required_argument, NULL, 's'}, {"exit-with-stdin", no_argument, NULL, 'e'},
        {"help", no_argument, NULL, 'h'},         {"version", no_argument, NULL, 'v'},
        {WORKER_OPTION, no_argument, NULL, 'w'},  {0},
    };
    signal(SIGPIPE, SIG_IGN);

    supervisor_options chosen = {0};
    for (int option; (option = getopt_long(count, arguments, "", options, NULL)) != -1;) {
        switch (option) {
        case 's':
            chosen.socket_path = optarg;
            break;
        case 'e':
            chosen.exit_with_stdin = true;
            break;
        case 'h':
            fputs(help, stdout);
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
    if (optind < count) {
        fprintf(stderr, "gpujitd: unexpected argument '%s'\n", arguments[optind]);
        return wrong_usage();
    }
    return supervisor_main(&chosen);
}
