/* gpuctl's command line, and its table of commands. */
#include "clients/gpuctl/command.h"
#include "protocol/socket.h"

#include <err.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&status_command, &selftest_command, &compile_command,
                                          NULL};

static void print_help(void) {
    puts("Usage: gpuctl [--socket PATH] [--json] COMMAND\n"
         "\n"
         "Commands:");
    for (const command *const *each = commands; *each; each++) {
        printf("  %-14s %s\n", (*each)->name, (*each)->summary);
    }
    puts("\n"
         "Options:\n"
         "  --socket PATH  The daemon's socket. The default is $GPUJIT_SOCKET, or else\n"
         "                 " SYSTEM_SOCKET "\n"
         "  --json         Print JSON, for scripts\n"
         "  --help         Print this text, or after a command, that command's\n"
         "  --version      Print the version\n"
         "\n"
         "Exits with 0 on success, 1 on failure and 2 on wrong usage.\n"
         "\n"
         "Examples:\n"
         "  gpuctl status\n"
         "  gpuctl --json --socket /tmp/gpujit.sock status\n"
         "  gpuctl compile --class-path classes --target x86-avx2 --emit asm demo.Kernels.add");
}

static _Noreturn void exit_pointing_to_help(const command_line *line) {
    const char *name = line->command ? line->command->name : "";
    fprintf(stderr, "Try 'gpuctl %s%s--help'.\n", name, *name ? " " : "");
    exit(EXIT_USAGE);
}

void wrong_usage(const command_line *line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    exit_pointing_to_help(line);
}

int next_option(command_line *line, const char *letters, const struct option *options) {
    for (;;) {
        int option = getopt_long(line->count, line->arguments, letters, options, NULL);
        switch (option) {
        case 'S':
            line->common.socket_path = optarg;
            break;
        case 'J':
            line->common.json = true;
            break;
        case 'h':
            if (line->command) {
                fputs(line->command->help, stdout);
            } else {
                print_help();
            }
            exit(EXIT_SUCCESS);
        case '?':
            exit_pointing_to_help(line);
        default:
            return option;
        }
    }
}

/* Leaves on the line only what follows the command's name. */
static void find_command(command_line *line) {
    if (optind == line->count) {
        wrong_usage(line, "no command was given");
    }
    const command *const *each = commands;
    while (*each && strcmp((*each)->name, line->arguments[optind]) != 0) {
        each++;
    }
    if (!*each) {
        wrong_usage(line, "there is no command '%s'", line->arguments[optind]);
    }
    line->command = *each;
    line->count -= optind;
    line->arguments += optind;
    line->arguments[0] = "gpuctl"; /* getopt starts its messages with this */
    optind = 0;                    /* and this makes it begin again */
}

int main(int count, char **arguments) {
    static const struct option options[] = {
        COMMON_OPTIONS, {"version", no_argument, NULL, 'V'}, {0}};
    arguments[0] = "gpuctl";
    command_line line = {.count = count, .arguments = arguments};
    if (next_option(&line, "+h", options) == 'V') {
        puts("gpuctl " GPUJIT_VERSION);
        return EXIT_SUCCESS;
    }
    find_command(&line);
    int status = line.command->run(&line);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        err(EXIT_FAILURE, "cannot write the output");
    }
    return status;
}
