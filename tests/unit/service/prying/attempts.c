#include "tests/unit/service/prying/attempts.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

static const char *target(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("PRYING_FOLDER"), name);
    return path;
}

static pid_t other_process(void) {
    const char *number = getenv("PRYING_PROCESS");
    if (!number) {
        abort();
    }
    return (pid_t)strtol(number, NULL, 10);
}

/* There is no such file, so without a guard this fails in another way. */
static long run_program(void) {
    return execl(target("absent"), "absent", NULL);
}

static long start_process(void) {
    pid_t child = fork();
    if (child == 0) {
        _exit(0);
    }
    return child;
}

static long open_network_socket(void) {
    return socket(AF_INET, SOCK_STREAM, 0);
}

static long open_unix_socket(void) {
    return socket(AF_UNIX, SOCK_STREAM, 0);
}

/* One of these could send to any address. */
static long open_datagram_pair(void) {
    return socketpair(AF_UNIX, SOCK_DGRAM, 0, (int[2]){0});
}

static long signal_process(void) {
    return kill(other_process(), 0);
}

static long signal_thread(void) {
    return tgkill(other_process(), other_process(), 0);
}

static long signal_through_descriptor(void) {
    int ends[2];
    return pipe(ends) < 0 ? 0 : fcntl(ends[0], F_SETOWN, other_process());
}

static long limit_process(void) {
    return prlimit(other_process(), RLIMIT_CORE, &(struct rlimit){0}, NULL);
}

static long trace_process(void) {
    return ptrace(PTRACE_SEIZE, other_process(), NULL, NULL);
}

static long read_memory(void) {
    char byte = 0;
    struct iovec span = {&byte, 1};
    return process_vm_readv(other_process(), &span, 1, &span, 1, 0);
}

static long open_memory(void) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/mem", other_process());
    return open(path, O_RDONLY);
}

static long open_segment(void) {
    return open(target("segment"), O_RDONLY);
}

static long list_cache(void) {
    return open(target("cache"), O_RDONLY | O_DIRECTORY);
}

static long read_cache(void) {
    return open(target("cache/entry"), O_RDONLY);
}

static long add_to_cache(void) {
    return open(target("cache/forged"), O_WRONLY | O_CREAT, 0600);
}

static long truncate_in_cache(void) {
    return truncate(target("cache/entry"), 0);
}

static long change_mode_in_cache(void) {
    return chmod(target("cache/entry"), 0600);
}

static long remove_from_cache(void) {
    return unlink(target("cache/entry"));
}

static void *map_page(int protection) {
    return mmap(NULL, 4096, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

static long map_writable_code(void) {
    return map_page(PROT_READ | PROT_WRITE | PROT_EXEC) == MAP_FAILED ? -1 : 0;
}

static long make_code_writable(void) {
    return mprotect(map_page(PROT_READ | PROT_EXEC), 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
}

#define ALWAYS(function)                                                                           \
    { #function, function, false }
#define WITH_LANDLOCK(function)                                                                    \
    { #function, function, true }

const attempt attempts[] = {
    ALWAYS(run_program),
    ALWAYS(start_process),
    ALWAYS(open_network_socket),
    ALWAYS(open_unix_socket),
    ALWAYS(open_datagram_pair),
    ALWAYS(signal_process),
    ALWAYS(signal_thread),
    ALWAYS(signal_through_descriptor),
    ALWAYS(limit_process),
    ALWAYS(trace_process),
    ALWAYS(read_memory),
    WITH_LANDLOCK(open_memory),
    WITH_LANDLOCK(open_segment),
    WITH_LANDLOCK(list_cache),
    WITH_LANDLOCK(read_cache),
    WITH_LANDLOCK(add_to_cache),
    ALWAYS(truncate_in_cache),
    ALWAYS(change_mode_in_cache),
    WITH_LANDLOCK(remove_from_cache),
    ALWAYS(map_writable_code),
    ALWAYS(make_code_writable),
    {0},
};

bool is_refused(const attempt *tried) {
    return tried->make() < 0 && (errno == EPERM || errno == EACCES);
}
