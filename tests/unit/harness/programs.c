#include "tests/unit/harness/programs.h"

#include "protocol/memory.h"

#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 60 * 1000
};

static char folder[] = "/tmp/gpujit-test-XXXXXX";
static socket_addresses addresses;
static pid_t daemon_process;
static int daemon_input = -1;
static bool is_configured;

void assert_contains(const char *text, const char *part) {
    cr_assert(strstr(text, part), "\"%s\" should contain \"%s\"", text, part);
}

const char *formatted(const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    cr_assert(length >= 0);
    return text;
}

void make_folder(void) {
    unsetenv("GPUJIT_SOCKET");
    unsetenv("GPUJIT_MAX_REGISTERS");
    unsetenv("GPUJIT_CHECK");
    unsetenv("GPUJIT_STRESS");
    cr_assert(mkdtemp(folder));
    cr_assert(socket_addresses_find(in_folder("gpujit.sock"), &addresses, &(rpc_error){0}));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status;
    (void)type;
    (void)walk;
    return remove(path);
}

void remove_folder(void) {
    if (daemon_process) {
        stop_daemon(daemon_input < 0 ? SIGINT : 0);
    }
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

const char *in_folder(const char *name) {
    return formatted("%s/%s", folder, name);
}

const socket_addresses *daemon_addresses(void) {
    return &addresses;
}

const char *daemon_socket(void) {
    return addresses.clients.sun_path;
}

file_contents read_file(const char *path) {
    FILE *stream = fopen(path, "rb");
    struct stat status = {0};
    cr_assert(stream && fstat(fileno(stream), &status) == 0, "cannot read %s", path);
    file_contents contents = {.bytes = allocate((size_t)status.st_size + 1, 1)};
    contents.size = fread(contents.bytes, 1, (size_t)status.st_size, stream);
    fclose(stream);
    return contents;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    cr_assert(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
}

static int create(const char *name) {
    return open(in_folder(name), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
}

/* The program is opened first, since the other user may be unable to reach the build folder. */
static pid_t spawn(const char *const *arguments, uid_t user, int input, int output, int errors) {
    int program = open(arguments[0], O_RDONLY | O_CLOEXEC);
    cr_assert(program >= 0 && input >= 0 && output >= 0 && errors >= 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(input, STDIN_FILENO);
        dup2(output, STDOUT_FILENO);
        dup2(errors, STDERR_FILENO);
        if (user == geteuid() || setuid(user) == 0) {
            fexecve(program, (char *const *)arguments, environ);
        }
        _exit(127);
    }
    cr_assert(child > 0);
    close(program);
    close(input);
    close(output);
    close(errors);
    return child;
}

void await_end_of(pid_t process) {
    struct pollfd ended = {.fd = (int)syscall(SYS_pidfd_open, process, 0), .events = POLLIN};
    if (ended.fd >= 0) {
        cr_assert(poll(&ended, 1, PATIENCE_MS) == 1, "process %d is still running", process);
        close(ended.fd);
    }
}

void await_reaping_of(pid_t process) {
    for (int waited = 0; kill(process, 0) == 0; waited++) {
        cr_assert(waited < PATIENCE_MS, "process %d has not been reaped", process);
        poll(NULL, 0, 1);
    }
}

void freeze(pid_t process) {
    cr_assert_eq(kill(process, SIGSTOP), 0);
    const char *path = formatted("/proc/%d/stat", process);
    for (char state = 0; state != 'T'; poll(NULL, 0, 1)) {
        FILE *stream = fopen(path, "re");
        cr_assert(stream && fscanf(stream, "%*s %*s %c", &state) == 1 && fclose(stream) == 0);
    }
}

static int reap(pid_t child) {
    await_end_of(child);
    int status = 0;
    cr_assert(waitpid(child, &status, 0) == child);
    return status;
}

outcome run_program(const char *const *arguments) {
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC);
    int status = reap(spawn(arguments, geteuid(), input, create("output"), create("errors")));
    outcome result = {WEXITSTATUS(status), read_file(in_folder("output")).bytes,
                      read_file(in_folder("errors")).bytes};
    cr_assert(WIFEXITED(status), "%s was killed: %s", arguments[0], result.errors);
    return result;
}

outcome run_gpuctl(const char *command) {
    return run_program(ARGUMENTS(GPUCTL, "--socket", daemon_socket(), command));
}

void configure(const char *yaml) {
    write_file(in_folder("gpujitd.yaml"), yaml, strlen(yaml));
    is_configured = true;
}

pid_t start_daemon_as(const char *program, uid_t user) {
    int input[2] = {-1, -1};
    int output[2] = {-1, -1};
    cr_assert(pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0);
    daemon_input = input[1];
    daemon_process = spawn(ARGUMENTS(program, "--socket", daemon_socket(), "--exit-with-stdin",
                                     is_configured ? "--config" : NULL, in_folder("gpujitd.yaml")),
                           user, input[0], output[1], create("daemon-errors"));
    char line[16] = "";
    cr_assert(read(output[0], line, sizeof line - 1) > 0, "gpujitd failed: %s", daemon_errors());
    cr_assert_str_eq(line, "ready\n");
    close(output[0]);
    return daemon_process;
}

pid_t start_daemon(void) {
    return start_daemon_as(GPUJITD, geteuid());
}

pid_t start_in_background(const char *const *arguments) {
    daemon_input = -1;
    daemon_process = spawn(arguments, geteuid(), open("/dev/null", O_RDONLY | O_CLOEXEC),
                           create("daemon-output"), create("daemon-errors"));
    return daemon_process;
}

int stop_daemon(int signal_number) {
    pid_t stopping = daemon_process;
    daemon_process = 0;
    if (signal_number) {
        kill(stopping, signal_number);
        await_end_of(stopping);
    }
    close(daemon_input);
    return reap(stopping);
}

int await_daemon(void) {
    await_end_of(daemon_process);
    return stop_daemon(0);
}

void await_log(const char *part) {
    for (int waited = 0; waited < PATIENCE_MS && !strstr(daemon_errors(), part); waited += 10) {
        poll(NULL, 0, 10);
    }
    assert_contains(daemon_errors(), part);
}

const char *daemon_errors(void) {
    return read_file(in_folder("daemon-errors")).bytes;
}
