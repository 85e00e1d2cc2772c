/* What gpuctl's commands have in common. A new command is a file, and a row in main.c. */
#pragma once

#include <getopt.h>
#include <stdbool.h>

enum {
    EXIT_USAGE = 2
};

/* The options that may come before or after the command's name. */
typedef struct common_options {
    const char *socket_path; /* NULL for the default */
    bool json;
} common_options;

/* For each command's table of options. */
#define COMMON_OPTIONS                                                                             \
    {"socket", required_argument, NULL, 'S'}, {"json", no_argument, NULL, 'J'}, {                  \
        "help", no_argument, NULL, 'h'                                                             \
    }

typedef struct command_line {
    int count;
    char **arguments;
    const struct command *command; /* NULL before it is known */
    common_options common;
} command_line;

typedef struct command {
    const char *name;
    const char *summary;
    const char *help;
    /* Reads the rest of the line with next_option, and returns the exit status. */
    int (*run)(command_line *line);
} command;

extern const command compile_command;
extern const command selftest_command;
extern const command status_command;

/* As getopt_long, except that it deals with the common options and with mistakes, and so may
 * exit. */
int next_option(command_line *line, const char *letters, const struct option *options);

/* Says what is wrong and where to find help, and exits with EXIT_USAGE. */
_Noreturn void wrong_usage(const command_line *line, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
