/* gpuctl's command line, and its table of commands. */
#include "clients/gpuctl/command.h"
#include "protocol/quantity.h"
#include "protocol/socket.h"
#include "protocol/text.h"

#include <err.h>
#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 16
};

static const command *const commands[] = {
    &status_command, &devices_command,  &clients_command, &kernels_command,
    &show_command,   &deopts_command,   &top_command,     &metrics_command,
    &cancel_command, &cache_command,    &reload_command,  &drain_command,
    &resume_command, &selftest_command, &compile_command, NULL};

static const command_option common[] = {
    {.name = "socket",
     .key = 'S',
     .argument = "PATH",
     .meaning = "The daemon's. The default is $GPUJIT_SOCKET, or " SYSTEM_SOCKET},
    {.name = "json", .key = 'J', .meaning = "Print JSON, for scripts"},
    {.name = "help", .key = 'h', .meaning = "Print this text", .has_short_form = true},
    {.name = "version", .key = 'V', .meaning = "Print the version"},
    {0},
};

static void print_options(const command_option *options) {
    for (const command_option *each = options; each && each->name; each++) {
        char usage[64];
        char short_form[] = {'-', each->key, ',', ' ', '\0'};
        snprintf(usage, sizeof usage, "%s--%s %s", each->has_short_form ? short_form : "",
                 each->name, each->argument ? each->argument : "");
        printf("  %-19s %s\n", usage, each->meaning);
    }
}

static void print_general_help(void) {
    puts("Usage: gpuctl [--socket PATH] [--json] COMMAND\n\nCommands:");
    for (const command *const *each = commands; *each; each++) {
        char usage[64];
        snprintf(usage, sizeof usage, "%s %s", (*each)->name,
                 (*each)->operand ? (*each)->operand : "");
        printf("  %-21s %s\n", usage, (*each)->summary);
    }
    puts("\nOptions:");
    print_options(common);
    puts("\n"
         "Each command has a --help of its own. All but 'compile' ask a running daemon, which\n"
         "answers only root and its own user. Exits with 0 on success, 1 on failure and 2 on\n"
         "wrong usage.\n"
         "\n"
         "Examples:\n"
         "  gpuctl status\n"
         "  gpuctl --json --socket /tmp/gpujit.sock clients\n"
         "  gpuctl compile --class-path classes --target x86-avx2 --emit asm demo.Kernels.add");
}

static void print_help(const command *about) {
    if (!about) {
        print_general_help();
        return;
    }
    printf("Usage: gpuctl %s [OPTIONS]%s%s\n\n%s\nOptions:\n", about->name,
           about->operand ? " " : "", about->operand ? about->operand : "", about->description);
    print_options(about->options);
    print_options(common);
    printf("\nExamples:\n%s", about->examples);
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

/* As getopt_long wants them. */
typedef struct option_tables {
    size_t count;
    struct option names[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 2];
} option_tables;

static void add_options(option_tables *tables, const command_option *options) {
    for (const command_option *each = options; each && each->name; each++) {
        tables->names[tables->count++] = (struct option){
            each->name, each->argument ? required_argument : no_argument, NULL, each->key};
        if (each->has_short_form) {
            char *end = strchr(tables->letters, '\0');
            end[0] = each->key;
            end[1] = each->argument ? ':' : '\0';
        }
    }
}

int next_option(command_line *line) {
    /* The plus sign makes it stop at the command's name. */
    option_tables tables = {.letters = {line->command ? '\0' : '+'}};
    add_options(&tables, common);
    add_options(&tables, line->command ? line->command->options : NULL);
    for (;;) {
        int option = getopt_long(line->count, line->arguments, tables.letters, tables.names, NULL);
        switch (option) {
        case 'S':
            line->common.socket_path = optarg;
            break;
        case 'J':
            line->common.json = true;
            break;
        case 'h':
            print_help(line->command);
            exit(EXIT_SUCCESS);
        case 'V':
            puts("gpuctl " GPUJIT_VERSION);
            exit(EXIT_SUCCESS);
        case '?':
            exit_pointing_to_help(line);
        default:
            return option;
        }
    }
}

const char *finish_line(command_line *line) {
    const char *operand = line->command->operand;
    if (!line->command->options) {
        next_option(line);
    }
    if (operand && optind != line->count - 1) {
        wrong_usage(line, "expected one %s", operand);
    }
    if (!operand && optind < line->count) {
        wrong_usage(line, "unexpected argument '%s'", line->arguments[optind]);
    }
    return line->arguments[optind];
}

uint64_t read_number(const command_line *line, const char *what, const char *text) {
    uint64_t number = 0;
    if (!quantity_parse(QUANTITY_COUNT, text, &number, &(rpc_error){0}) || number == 0) {
        wrong_usage(line, "%s must be a whole number from 1 up, not '%s'", what, text);
    }
    return number;
}

/* Leaves on the line only what follows the command's name. */
static void find_command(command_line *line) {
    if (optind == line->count) {
        wrong_usage(line, "no command was given");
    }
    nearest_word nearest = {.wanted = line->arguments[optind]};
    const command *const *each = commands;
    for (; *each && strcmp((*each)->name, nearest.wanted) != 0; each++) {
        nearest_offer(&nearest, (*each)->name, (*each)->name);
    }
    if (!*each) {
        wrong_usage(line, "there is no command '%s'; the nearest is '%s'", nearest.wanted,
                    nearest.choice);
    }
    line->command = *each;
    line->count -= optind;
    line->arguments += optind;
    line->arguments[0] = "gpuctl"; /* getopt starts its messages with this */
    optind = 0;                    /* and this makes it begin again */
}

int main(int count, char **arguments) {
    setlocale(LC_CTYPE, "C.UTF-8"); /* for the widths of characters */
    arguments[0] = "gpuctl";
    command_line line = {.count = count, .arguments = arguments};
    next_option(&line);
    find_command(&line);
    int status = line.command->run(&line);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        err(EXIT_FAILURE, "cannot write the output");
    }
    return status;
}
