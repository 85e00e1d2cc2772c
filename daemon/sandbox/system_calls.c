/* The system calls that a worker may make, enforced by seccomp. The others fail with EPERM rather
 * than end it, since a GPU's runtime tries things that it can do without.
 *
 * Those that a warm call makes are allowed whatever their arguments, and for such calls Linux looks
 * at a bitmap and runs no filter.
 *
 * This is a program of its own, which the build runs to print what filters.h declares. So no worker
 * calls libseccomp, which carries on when it is refused memory, sometimes for ever. */
#include "daemon/sandbox/filters.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/sockios.h>
#include <sched.h>
#include <seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* clang-format off */
static const char *const always_allowed[] = {
    /* Descriptors that it has. */
    "read", "readv", "pread64", "write", "writev", "pwrite64", "lseek", "close", "dup", "dup2",
    "dup3", "fstat", "fstatfs", "fallocate", "ftruncate", "getdents64", "sendmsg", "sendto",
    "recvmsg", "recvfrom", "getsockopt", "getsockname", "shutdown",
    /* Paths. Landlock decides which. */
    "open", "openat", "rename", "unlink", "access", "faccessat", "faccessat2", "stat", "lstat",
    "newfstatat", "statx", "statfs", "readlink", "readlinkat", "getcwd",
    /* Waiting. */
    "futex", "epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait", "poll", "ppoll", "select",
    "pselect6", "eventfd2", "pipe", "pipe2", "pause", "nanosleep", "clock_nanosleep", "sched_yield",
    "restart_syscall",
    /* Its own memory. */
    "brk", "munmap", "mremap", "madvise", "mincore", "msync", "mlock", "munlock", "mbind",
    "get_mempolicy", "set_mempolicy", "membarrier",
    /* Its own threads and signals. */
    "set_robust_list", "rseq", "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack",
    "exit", "exit_group",
    /* Questions. */
    "getpid", "getppid", "gettid", "getuid", "geteuid", "getgid", "getegid", "getcpu", "getrandom",
    "getrusage", "uname", "sysinfo", "clock_gettime", "clock_getres", "gettimeofday", "time",
    "sched_getaffinity", "sched_getparam", "sched_getscheduler", "sched_get_priority_min",
    "sched_get_priority_max",
    /* Allowed but for the exceptions. */
    "mmap", "mprotect", "ioctl", "fcntl",
    NULL,
};
/* clang-format on */

#define INT_IS(index, value)                                                                       \
    { index, SCMP_CMP_MASKED_EQ, UINT32_MAX, (scmp_datum_t)(value) }
#define HAS_BITS(index, bits)                                                                      \
    { index, SCMP_CMP_MASKED_EQ, bits, bits }

typedef struct rule {
    const char *name;
    uint32_t action;
    struct scmp_arg_cmp conditions[2]; /* may be left out */
} rule;

/* libseccomp cannot say "all but these" of one argument. So they are a second filter, and Linux
 * takes the stricter answer. */
static const rule exceptions[] = {
    {"mmap", SCMP_ACT_ERRNO(EPERM), {HAS_BITS(2, PROT_WRITE | PROT_EXEC)}},
    {"mprotect", SCMP_ACT_ERRNO(EPERM), {HAS_BITS(2, PROT_WRITE | PROT_EXEC)}},
    /* These would type at the daemon's terminal. */
    {"ioctl", SCMP_ACT_ERRNO(EPERM), {INT_IS(1, TIOCSTI)}},
    {"ioctl", SCMP_ACT_ERRNO(EPERM), {INT_IS(1, TIOCLINUX)}},
    /* These would have a descriptor signal another process. */
    {"ioctl", SCMP_ACT_ERRNO(EPERM), {INT_IS(1, FIOSETOWN)}},
    {"ioctl", SCMP_ACT_ERRNO(EPERM), {INT_IS(1, SIOCSPGRP)}},
    {"fcntl", SCMP_ACT_ERRNO(EPERM), {INT_IS(1, F_SETOWN)}},
    {"fcntl", SCMP_ACT_ERRNO(EPERM), {INT_IS(1, F_SETOWN_EX)}},
    {0},
};

static const rule conditional[] = {
    {"clone", SCMP_ACT_ALLOW, {HAS_BITS(0, CLONE_THREAD)}},
    /* Its flags are out of a filter's sight. This answer makes glibc use `clone`. */
    {"clone3", SCMP_ACT_ERRNO(ENOSYS), {{0}}},
    {"kill", SCMP_ACT_ALLOW, {INT_IS(0, FILTER_OWN_PROCESS)}},
    {"tgkill", SCMP_ACT_ALLOW, {INT_IS(0, FILTER_OWN_PROCESS)}},
    {"prlimit64", SCMP_ACT_ALLOW, {INT_IS(0, 0)}},
    {"prctl", SCMP_ACT_ALLOW, {INT_IS(0, PR_SET_NAME)}},
    {"prctl", SCMP_ACT_ALLOW, {INT_IS(0, PR_GET_NAME)}},
    /* A filter cannot tell this worker's threads from another's, and an error would fail the
     * pthread_create that asked. So these succeed, and do nothing. */
    {"sched_setaffinity", SCMP_ACT_ERRNO(0), {{0}}},
    {"sched_setscheduler", SCMP_ACT_ERRNO(0), {{0}}},
    {0},
};

/* NVIDIA's driver does not start unless it can make a memory file, look for its multi-process
 * service, and listen on a socket. One of this type that can neither connect nor accept is inert.
 */
static const rule for_cuda[] = {
    {"memfd_create", SCMP_ACT_ALLOW, {{0}}},
    {"socket", SCMP_ACT_ALLOW, {INT_IS(0, AF_UNIX), {1, SCMP_CMP_MASKED_EQ, 0xF, SOCK_SEQPACKET}}},
    {"connect", SCMP_ACT_ERRNO(ENOENT), {{0}}},
    {"setsockopt", SCMP_ACT_ALLOW, {{0}}},
    {"bind", SCMP_ACT_ALLOW, {{0}}},
    {"listen", SCMP_ACT_ALLOW, {{0}}},
    {0},
};

static void require(int result) {
    if (result < 0) {
        errx(EXIT_FAILURE, "libseccomp: %s", strerror(-result));
    }
}

static void add_rules(scmp_filter_ctx filter, const rule *rules) {
    for (; rules && rules->name; rules++) {
        const struct scmp_arg_cmp *conditions = rules->conditions;
        require(
            seccomp_rule_add_array(filter, rules->action, seccomp_syscall_resolve_name(rules->name),
                                   (conditions[0].op != 0) + (conditions[1].op != 0), conditions));
    }
}

static void print_filter(const char *name, uint32_t otherwise, const char *const *allowed,
                         const rule *rules, const rule *more) {
    scmp_filter_ctx filter = seccomp_init(otherwise);
    FILE *exported = tmpfile();
    if (!filter || !exported) {
        err(EXIT_FAILURE, "cannot begin a filter");
    }
    for (; allowed && *allowed; allowed++) {
        require(
            seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(*allowed), 0));
    }
    add_rules(filter, rules);
    add_rules(filter, more);
    require(seccomp_export_bpf(filter, fileno(exported)));
    seccomp_release(filter);

    rewind(exported);
    printf("const system_call_filter %s = {(const struct sock_filter[]){\n", name);
    unsigned count = 0;
    for (struct sock_filter step; fread(&step, sizeof step, 1, exported) == 1; count++) {
        printf("    {%u, %u, %u, %uU},\n", step.code, step.jt, step.jf, step.k);
    }
    printf("}, %u};\n", count);
    fclose(exported);
}

int main(void) {
    puts("#include \"daemon/sandbox/filters.h\"");
    print_filter("filter_of_exceptions", SCMP_ACT_ALLOW, NULL, exceptions, NULL);
    print_filter("filter_without_cuda", SCMP_ACT_ERRNO(EPERM), always_allowed, conditional, NULL);
    print_filter("filter_with_cuda", SCMP_ACT_ERRNO(EPERM), always_allowed, conditional, for_cuda);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
