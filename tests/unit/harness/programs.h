/* Runs the real gpujitd and gpuctl for a test, in a temporary folder.
 *
 * Criterion gives each test a process of its own, so there is one folder and one daemon, and what
 * is allocated here is left for the end of that process. Anything unexpected fails the test. */
#pragma once

#include "protocol/socket.h"

#include <criterion/criterion.h>
#include <string.h>
#include <sys/types.h>

#define ARGUMENTS(...) ((const char *[]){__VA_ARGS__, NULL})

typedef struct outcome {
    int status;
    const char *output;
    const char *errors;
} outcome;

typedef struct file_contents {
    char *bytes; /* followed by a zero */
    size_t size;
} file_contents;

void assert_contains(const char *text, const char *part);
const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* A suite's .init and .fini. The first clears gpujit's environment variables. */
void make_folder(void);
void remove_folder(void);

/* Such as "/tmp/gpujit-test-a1b2c3/name". */
const char *in_folder(const char *name);
const socket_addresses *daemon_addresses(void);
const char *daemon_socket(void);

file_contents read_file(const char *path);
void write_file(const char *path, const void *bytes, size_t size);

/* Runs a program to its end, with empty input. */
outcome run_program(const char *const *arguments);

/* Gives gpuctl a command for the test's daemon. */
outcome run_gpuctl(const char *command);

/* Writes the file "gpujitd.yaml", which the test's daemon is then started with. */
void configure(const char *yaml);

/* Each returns once the daemon is ready. */
pid_t start_daemon(void);
pid_t start_daemon_as(const char *program, uid_t user);

/* For a program that becomes the test's daemon, and is not a private one. It does not wait. */
pid_t start_in_background(const char *const *arguments);

/* Ends its input, or with a signal sends that instead. Returns its wait status. */
int stop_daemon(int signal_number);

/* Waits for a daemon that has been told to end. */
int await_daemon(void);

/* Waits until the daemon has logged this. */
void await_log(const char *part);

/* What the daemon has written to its standard error. */
const char *daemon_errors(void);

/* Sends SIGSTOP, and waits until it has taken effect. */
void freeze(pid_t process);

/* Waits until there is no such process, or only its zombie. */
void await_end_of(pid_t process);

/* Waits until its zombie is gone too. Only then is a worker's end known to the supervisor. */
void await_reaping_of(pid_t process);
