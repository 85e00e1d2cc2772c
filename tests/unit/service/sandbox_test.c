/* What a worker cannot do, even if a client has taken it over. */
#include "daemon/sandbox/sandbox.h"
#include "tests/unit/harness/calls.h"
#include "tests/unit/service/prying/attempts.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(sandbox, .init = make_folder, .fini = remove_folder);

static void make_targets(void) {
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        pause();
        _exit(0);
    }
    cr_assert(child > 0);
    setenv("PRYING_PROCESS", formatted("%d", child), true);
    setenv("PRYING_FOLDER", in_folder(""), true);
    cr_assert_eq(mkdir(in_folder("cache"), 0700), 0);
    write_file(in_folder("cache/entry"), "code", 4);
}

Test(sandbox, a_worker_is_refused_what_its_user_may_do) {
    make_targets();
    start_daemon_as(PRYING_GPUJITD, geteuid());
    cr_assert_eq(symlink(create_segment(connect_and_greet(), 4096).path, in_folder("segment")), 0);
    assert_served(connect_to_device("prying", "prying"));

    for (const attempt *each = attempts; each->name; each++) {
        if (sandbox_landlock_version() > 0 || !each->needs_landlock) {
            assert_contains(daemon_errors(), formatted("%s: refused\n", each->name));
            cr_expect_not(is_refused(each), "%s is refused even outside a worker", each->name);
        }
    }
}

/* Returns the number of the first step that goes wrong, or zero. */
static int use_socket_as_for_cuda(const struct sockaddr_un *other) {
    const struct sockaddr *address = (const struct sockaddr *)other;
    if (!sandbox_filter_system_calls(true, &(rpc_error){0})) {
        return 1;
    }
    int inert = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (connect(inert, address, sizeof *other) == 0 || errno != ENOENT ||
        sendto(inert, "", 1, MSG_NOSIGNAL, address, sizeof *other) >= 0) {
        return 2;
    }
    /* So short an address asks for an abstract name that is free. */
    if (bind(inert, address, sizeof(sa_family_t)) < 0 || listen(inert, 1) < 0) {
        return 3;
    }
    if (accept(inert, NULL, NULL) >= 0 || errno != EPERM) {
        return 4;
    }
    return socket(AF_UNIX, SOCK_DGRAM, 0) < 0 && socket(AF_INET, SOCK_STREAM, 0) < 0 ? 0 : 5;
}

Test(sandbox, the_socket_that_cuda_needs_can_listen_but_reaches_nothing) {
    const struct sockaddr_un *address = &daemon_addresses()->clients;
    int listener = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    cr_assert(bind(listener, (const struct sockaddr *)address, sizeof *address) == 0 &&
              listen(listener, 1) == 0);
    pid_t child = fork();
    if (child == 0) {
        _exit(use_socket_as_for_cuda(address));
    }
    int status = -1;
    waitpid(child, &status, 0);
    cr_assert_eq(status, 0, "step %d", WEXITSTATUS(status));
}

/* Files in /proc have no size. */
static const char *read_process_file(const char *path) {
    static char text[1 << 20];
    FILE *stream = fopen(path, "re");
    if (!stream) {
        cr_skip_test("only root can look into a worker");
    }
    text[fread(text, 1, sizeof text - 1, stream)] = '\0';
    fclose(stream);
    return text;
}

Test(sandbox, every_thread_is_filtered_and_has_no_privilege) {
    start_daemon();
    peer *client = connect_and_greet();
    start_endless_run(client);
    assert_served(client);
    const char *folder = formatted("/proc/%d/task", client->worker);
    DIR *threads = opendir(folder);
    cr_assert(threads);
    int count = 0;
    for (struct dirent *each; threads && (each = readdir(threads));) {
        if (*each->d_name != '.') {
            const char *status = read_process_file(formatted("%s/%s/status", folder, each->d_name));
            assert_contains(status, "\nSeccomp:\t2\n");
            assert_contains(status, "\nNoNewPrivs:\t1\n");
            assert_contains(status, "\nCapPrm:\t0000000000000000\n");
            count++;
        }
    }
    cr_assert_geq(count, 3);
}

Test(sandbox, generated_code_is_executable_and_nothing_executable_is_writable) {
    start_daemon();
    peer *client = connect_and_greet();
    const char *path = formatted("/proc/%d/maps", client->worker);
    const char *anonymous_code = " r-xp 00000000 00:00 0 \n";
    cr_assert_null(strstr(read_process_file(path), anonymous_code));
    assert_served(client);
    assert_contains(read_process_file(path), anonymous_code);
    cr_assert_null(strstr(read_process_file(path), "wxp "));
    cr_assert_null(strstr(read_process_file(path), "wxs "));
}

Test(sandbox, a_worker_has_resource_limits) {
    configure("limits.memory_per_client: 1 GiB");
    start_daemon();
    pid_t worker = connect_and_greet()->worker;
    struct rlimit limit;
    cr_assert(prlimit(worker, RLIMIT_CORE, NULL, &limit) == 0 && limit.rlim_max == 0);
    cr_assert(prlimit(worker, RLIMIT_NOFILE, NULL, &limit) == 0 && limit.rlim_max <= 2048);
    cr_assert(prlimit(worker, RLIMIT_DATA, NULL, &limit) == 0 && limit.rlim_max != RLIM_INFINITY);
}
