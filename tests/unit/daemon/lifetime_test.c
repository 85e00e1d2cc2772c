/* How gpujitd starts and ends. */
#include "tests/unit/harness/calls.h"

#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(lifetime, .init = make_folder, .fini = remove_folder);

static void assert_start_fails(const char *socket_path, const char *cause) {
    outcome result = run_program(ARGUMENTS(GPUJITD, "--socket", socket_path, "--exit-with-stdin"));
    cr_assert_eq(result.status, 1);
    cr_assert_str_empty(result.output);
    assert_contains(result.errors, cause);
}

static void assert_ends_cleanly_on(int signal_number) {
    start_daemon();
    peer *client = connect_and_greet();
    place unopened = create_segment(client, 4096);
    cr_assert_eq(stop_daemon(signal_number), 0);
    cr_assert_neq(kill(client->worker, 0), 0);
    cr_assert_neq(access(daemon_socket(), F_OK), 0);
    cr_assert_neq(access(daemon_addresses()->control.sun_path, F_OK), 0);
    cr_assert_neq(access(unopened.path, F_OK), 0);
    cr_assert_str_empty(daemon_errors());
}

Test(lifetime, ends_with_its_input_and_leaves_nothing) {
    assert_ends_cleanly_on(0);
}

Test(lifetime, ends_on_a_signal_and_leaves_nothing) {
    assert_ends_cleanly_on(SIGTERM);
    assert_ends_cleanly_on(SIGINT);
}

static bool has_ended(pid_t child) {
    siginfo_t end = {0};
    cr_assert_eq(waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT), 0);
    return end.si_pid == child;
}

Test(lifetime, ends_cleanly_though_signals_keep_coming) {
    for (int round = 0; round < 20; round++) {
        for (pid_t daemon = start_daemon(); !has_ended(daemon); usleep(10)) {
            kill(daemon, SIGTERM);
        }
        cr_assert_eq(await_daemon(), 0);
    }
}

Test(lifetime, workers_die_with_a_killed_supervisor_whose_sockets_are_then_replaced) {
    start_daemon();
    peer *client = connect_and_greet();
    stop_daemon(SIGKILL);
    await_end_of(client->worker);
    cr_assert_eq(access(daemon_socket(), F_OK), 0);
    start_daemon();
    cr_assert_eq(connect_and_greet()->number, 1);
}

Test(lifetime, removes_a_killed_daemons_shared_files_and_not_a_live_ones) {
    start_daemon();
    place unopened = create_segment(connect_and_greet(), 4096);
    outcome other =
        run_program(ARGUMENTS(GPUJITD, "--socket", in_folder("other.sock"), "--exit-with-stdin"));
    cr_assert_eq(other.status, 0);
    cr_assert_eq(access(unopened.path, F_OK), 0);
    stop_daemon(SIGKILL);
    start_daemon();
    cr_assert_neq(access(unopened.path, F_OK), 0);
}

Test(lifetime, leaves_a_live_daemons_sockets_alone) {
    start_daemon();
    assert_start_fails(daemon_socket(), "another daemon is listening");
    connect_and_greet();
    cr_assert_eq(run_program(ARGUMENTS(GPUCTL, "--socket", daemon_socket(), "status")).status, 0);
}

Test(lifetime, leaves_a_file_that_is_no_socket_alone) {
    const char *paths[] = {daemon_socket(), daemon_addresses()->control.sun_path};
    for (size_t index = 0; index < 2; index++) {
        write_file(paths[index], "mine", 4);
        assert_start_fails(daemon_socket(), "not a socket");
        cr_assert_str_eq(read_file(paths[index]).bytes, "mine");
        cr_assert_neq(access(paths[1 - index], F_OK), 0);
        unlink(paths[index]);
    }
}

Test(lifetime, explains_a_bad_socket_path) {
    char name[100] = "";
    memset(name, 'x', sizeof name - 1);
    assert_start_fails(in_folder(name), "too long");
    assert_start_fails(in_folder("absent/gpujit.sock"), "does not exist");
    assert_start_fails("", "empty");
}

Test(lifetime, explains_a_bad_environment) {
    setenv("GPUJIT_MAX_REGISTERS", "few", true);
    assert_start_fails(daemon_socket(), "GPUJIT_MAX_REGISTERS must be a whole number");
}

Test(lifetime, explains_a_host_with_no_device) {
    setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2", true);
    assert_start_fails(daemon_socket(), "neither a supported GPU nor a processor with AVX2");
    setenv("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-BMI2", true);
    assert_start_fails(daemon_socket(), "it lacks BMI2");
}

Test(lifetime, takes_its_socket_from_the_environment) {
    write_file(daemon_socket(), "", 0);
    setenv("GPUJIT_SOCKET", daemon_socket(), true);
    assert_contains(run_program(ARGUMENTS(GPUJITD, "--exit-with-stdin")).errors, daemon_socket());
}

Test(lifetime, has_help_a_version_and_a_status_for_wrong_usage) {
    assert_contains(run_program(ARGUMENTS(GPUJITD, "--help")).output, "--socket PATH");
    cr_assert_str_eq(run_program(ARGUMENTS(GPUJITD, "--version")).output,
                     "gpujitd " GPUJIT_VERSION "\n");
    cr_assert_eq(run_program(ARGUMENTS(GPUJITD, "--sokcet")).status, 2);
    cr_assert_eq(run_program(ARGUMENTS(GPUJITD, "extra")).status, 2);
}
