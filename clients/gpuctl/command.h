/* What gpuctl's commands have in common. A new command is a `command`, and a row in main.c. Its
 * parser and its help both come from what it declares here. */
#pragma once

#include <getopt.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    EXIT_USAGE = 2
};

typedef struct command_option {
    const char *name;
    const char *argument; /* NULL if it takes none */
    const char *meaning;
    char key;            /* what next_option returns for it */
    bool has_short_form; /* which is the key */
} command_option;

/* The options that may come before or after the command's name. */
typedef struct common_options {
    const char *socket_path; /* NULL for the default */
    bool json;
} common_options;

typedef struct command_line {
    int count;
    char **arguments;
    const struct command *command; /* NULL before it is known */
    common_options common;
} command_line;

typedef struct command {
    const char *name;
    const char *operand; /* the one that it takes, or NULL */
    const char *summary;
    const char *description;       /* whole lines, as are the examples */
    const command_option *options; /* ends with an empty row; may be NULL */
    const char *examples;
    /* Reads the rest of the line with the functions below, and returns the exit status. */
    int (*run)(command_line *line);
} command;

extern const command cache_command;
extern const command cancel_command;
extern const command clients_command;
extern const command compile_command;
extern const command deopts_command;
extern const command devices_command;
extern const command drain_command;
extern const command kernels_command;
extern const command metrics_command;
extern const command reload_command;
extern const command resume_command;
extern const command selftest_command;
extern const command show_command;
extern const command status_command;
extern const command top_command;

/* The key of the next of the command's own options, with its argument in `optarg`, or -1. It deals
 * with the common options and with mistakes, and so may exit. */
int next_option(command_line *line);

/* Reads what is left of the line. Returns the operand, if the command takes one. */
const char *finish_line(command_line *line);

/* A whole number, from one up. `what` names it, for the message. */
uint64_t read_number(const command_line *line, const char *what, const char *text);

/* Says what is wrong and where to find help, and exits with EXIT_USAGE. */
_Noreturn void wrong_usage(const command_line *line, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
