/* Clients in trouble disturb neither the others nor gpuctl, and leave nothing behind. */
#include "daemon/supervisor/roster.h"
#include "tests/unit/harness/calls.h"

#include <glob.h>
#include <signal.h>
#include <unistd.h>

TestSuite(crowd, .init = make_folder, .fini = remove_folder);

Test(crowd, the_fifth_client_gets_right_answers_and_gpuctl_gets_its_own) {
    start_daemon();
    peer *fifth = connect_and_greet();

    peer *looping = connect_and_greet();
    start_endless_run(looping);
    assert_served(looping);

    peer *killed = connect_and_greet();
    start_endless_run(killed);
    assert_served(killed);

    peer *stalled = connect_and_greet();
    static const char half[] = "\x94\x00\x07\xA9"
                               "class.put\x91\x81\xA5"
                               "bytes\xC5\x10\x00some";
    cr_assert_eq(write(stalled->client.descriptor, half, sizeof half - 1), sizeof half - 1);

    peer *truncating = connect_and_greet();
    uint64_t kernel = compile_sample(truncating, endless_kernel);
    place shared = create_segment(truncating, 4096);
    cr_assert_eq(truncate(shared.path, 0), 0);
    begin_run(truncating, kernel, 1, NULL, VALUES(shared.offset / HEAP_ALIGNMENT), 0);

    send_request(truncating);
    kill(killed->worker, SIGKILL);
    assert_served(fifth);
    cr_assert_eq(run_gpuctl("status").status, 0);

    receive_end(killed);
    receive_end(truncating);
    assert_served(fifth);
    const char *status = run_gpuctl("status").output;
    assert_contains(status, "\nclients          3\n");
    assert_contains(status, "\nfailed workers   2\n");
    assert_contains(status, "\ncpu     x86-avx2        3        1  ");
    assert_contains(exit_reason_of(killed), "SIGKILL");
    assert_contains(exit_reason_of(truncating), "truncated");
}

static size_t count_descriptors(pid_t process) {
    glob_t found = {0};
    if (glob(formatted("/proc/%d/fd/*", process), 0, NULL, &found) != 0) {
        cr_skip_test("only root can look into the daemon");
    }
    return found.gl_pathc;
}

/* The supervisor has closed all that it will by the time that it answers a second request. */
static size_t settled_descriptors(pid_t daemon, peer *control) {
    for (int round = 0; round < 2; round++) {
        begin(control, "status", 0);
        cr_assert_eq(number_in(call(control), "clients"), 0);
    }
    return count_descriptors(daemon);
}

Test(crowd, clients_that_vanish_in_a_run_leave_only_the_latest_ledgers) {
    pid_t daemon = start_daemon();
    peer control = {0};
    cr_assert(rpc_client_connect(&control.client, &daemon_addresses()->control, 60));
    size_t before = settled_descriptors(daemon, &control);
    for (int count = 0; count < REMEMBERED_LEDGERS + 3; count++) {
        peer *client = connect_and_greet();
        place unopened = create_segment(client, 4096);
        start_endless_run(client);
        shutdown(client->client.descriptor, SHUT_WR);
        receive_end(client);
        cr_assert(access(unopened.path, F_OK) < 0 && kill(client->worker, 0) < 0);
    }
    cr_assert_leq(settled_descriptors(daemon, &control), before + REMEMBERED_LEDGERS);
    begin(&control, "kernels", 0);
    cr_assert_eq(number_in(call(&control), "total"), REMEMBERED_LEDGERS);
}
