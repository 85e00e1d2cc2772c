/* The units, and what the daemon has from systemd and tells it. */
#include "tests/unit/harness/calls.h"

#include <signal.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#define SOCKET_ACTIVATE "/usr/bin/systemd-socket-activate"
#define SHELL(...) run_program(ARGUMENTS("/bin/sh", "-c", formatted(__VA_ARGS__)))

TestSuite(systemd, .init = make_folder, .fini = remove_folder);

static void need_systemd(void) {
    if (access(SOCKET_ACTIVATE, X_OK) < 0) {
        cr_skip_test("systemd is not installed");
    }
}

/* The units name the programs as installed, and `verify` wants them to exist. */
Test(systemd, the_units_verify) {
    need_systemd();
    outcome verified =
        SHELL("cd %s && cp " UNIT_FOLDER "/* . && "
              "sed -i 's|=gpujitd$|=" GPUJITD "|; s|=gpuctl |=" GPUCTL " |' *.service && "
              "systemd-analyze verify --man=no ./*.service ./*.socket",
              in_folder(""));
    cr_assert_eq(verified.status, 0, "%s", verified.errors);
    cr_assert_null(strstr(verified.errors, "gpujit"), "%s", verified.errors);
}

Test(systemd, the_service_scores_at_most_three) {
    need_systemd();
    outcome scored = SHELL("systemd-analyze security --offline=true --threshold=30 %s",
                           UNIT_FOLDER "/gpujitd.service");
    cr_assert_eq(scored.status, 0, "%s%s", scored.output, scored.errors);
}

/* Stands for systemd's end of $NOTIFY_SOCKET. */
static int listen_for_notices(void) {
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", in_folder("notify"));
    int notices = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    cr_assert_eq(bind(notices, (struct sockaddr *)&address, sizeof address), 0);
    setsockopt(notices, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){60, 0}, sizeof(struct timeval));
    setenv("NOTIFY_SOCKET", address.sun_path, true);
    return notices;
}

static void await_notice(int notices, const char *wanted) {
    char notice[256] = "";
    for (int count = 0; count < 1000 && !strstr(notice, wanted); count++) {
        ssize_t size = recv(notices, notice, sizeof notice - 1, 0);
        cr_assert(size > 0, "no %s came; the daemon said: %s", wanted, daemon_errors());
        notice[size] = '\0';
    }
    assert_contains(notice, wanted);
}

Test(systemd, the_first_client_starts_the_daemon_which_reports_how_it_is) {
    need_systemd();
    int notices = listen_for_notices();
    configure("");
    write_file(in_folder("daemon-errors"), "", 0);
    struct stat log;
    cr_assert_eq(stat(in_folder("daemon-errors"), &log), 0);
    const char *control = daemon_addresses()->control.sun_path;
    pid_t daemon = start_in_background(ARGUMENTS(
        SOCKET_ACTIVATE, "-l", control, "-l", daemon_socket(), "-E", "NOTIFY_SOCKET", "-E",
        "WATCHDOG_USEC=300000", "-E", formatted("JOURNAL_STREAM=%lu:%lu", log.st_dev, log.st_ino),
        GPUJITD, "--config", in_folder("gpujitd.yaml"), "--socket", in_folder("unused.sock")));
    await_log("gpujit.sock as 4");

    peer *client = connect_and_greet();
    assert_served(client);
    await_notice(notices, "READY=1");
    await_notice(notices, "WATCHDOG=1");
    await_notice(notices, "WATCHDOG=1");
    assert_contains(run_gpuctl("status").output, daemon_socket());
    cr_assert_neq(access(in_folder("unused.sock"), F_OK), 0);
    assert_contains(daemon_errors(),
                    formatted("\n<6>client 1 (user %u, group %u, process %d): connected\n",
                              geteuid(), getegid(), getpid()));

    kill(daemon, SIGTERM);
    await_notice(notices, "STOPPING=1");
    assert_turned_away(client, "draining", "ended this connection");
    cr_assert_eq(await_daemon(), 0);
    cr_assert(access(daemon_socket(), F_OK) == 0 && access(control, F_OK) == 0);
}

Test(systemd, a_private_daemon_leaves_alone_what_its_jvm_has_from_systemd) {
    int notices = listen_for_notices();
    setenv("WATCHDOG_USEC", "1000", true);
    start_daemon();
    assert_served(connect_and_greet());
    cr_assert_eq(stop_daemon(SIGTERM), 0);
    cr_assert_lt(recv(notices, (char[256]){0}, 256, MSG_DONTWAIT), 0);
}
