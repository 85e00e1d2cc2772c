/* Four clients in trouble at once disturb neither a fifth nor gpuctl. */
#include "tests/unit/harness/calls.h"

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
