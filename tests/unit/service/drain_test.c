/* SIGTERM and `gpuctl drain` let calls finish, with all the requests that they still need. */
#include "tests/unit/harness/calls.h"

#include <signal.h>
#include <unistd.h>

TestSuite(drain, .init = make_folder, .fini = remove_folder);

static const kernel_name waiting_kernel = {"awaitSecond", "([II)V", "50", 1};

/* Workers get their orders in turn, the latest first. So an idle client that connected before the
 * others is told to go when they all have theirs. */
static void terminate(pid_t daemon, peer *idle) {
    kill(daemon, SIGTERM);
    assert_turned_away(idle, "draining", "ended this connection");
}

Test(drain, sigterm_lets_a_running_call_finish_and_starts_no_other) {
    pid_t daemon = start_daemon();
    peer *idle = connect_and_greet();
    peer *busy = connect_and_greet();
    uint64_t kernel = compile_sample(busy, waiting_kernel);
    place shared = open_segment(busy, 4096);
    int_array latch = new_ints(&shared, 2, 0, 0);
    begin_run(busy, kernel, 1, NULL, VALUES(latch.reference), 0);
    uint32_t id = send_request(busy);
    assert_served(busy);

    terminate(daemon, idle);
    cr_assert_neq(access(daemon_socket(), F_OK), 0);
    assert_contains(run_gpuctl("status").output, " stopping\n");
    begin_run(busy, kernel, 1, NULL, VALUES(latch.reference), 0);
    call_fails(busy, "draining", "no new calls");

    latch.elements[1] = 1;
    cr_assert_eq(number_in(receive(busy), "deopt_count"), 0);
    cr_assert_eq(busy->answered_id, id);
    assert_turned_away(busy, "draining", "ended this connection");
    cr_assert_eq(await_daemon(), 0);
    cr_assert_str_empty(daemon_errors());
}

Test(drain, sigterm_waits_for_records_to_be_read) {
    pid_t daemon = start_daemon();
    peer *idle = connect_and_greet();
    peer *client = connect_and_greet();
    begin_deoptimizing_run(client, 400000, 0);
    rpc_value page = call(client);
    uint64_t run = number_in(page, "run");
    cr_assert(rpc_boolean(rpc_field(page, "more")));
    terminate(daemon, idle);
    do {
        rpc_put_unsigned(begin(client, "records.read", 1), "run", run);
    } while (rpc_boolean(rpc_field(call(client), "more")));
    assert_turned_away(client, "draining", "ended this connection");
    cr_assert_eq(await_daemon(), 0);
}

Test(drain, a_client_with_kept_arrays_goes_on_until_it_drops_them) {
    pid_t daemon = start_daemon();
    peer *idle = connect_and_greet();
    peer *client = connect_and_greet();
    place shared = open_segment(client, 4096);
    int_array kept = new_ints(&shared, 8, 0, 1);
    transfer_array(client, "array.keep", kept);
    terminate(daemon, idle);
    assert_served(client);
    transfer_array(client, "array.fetch", kept);
    transfer_array(client, "array.drop", kept);
    assert_turned_away(client, "draining", "ended this connection");
    cr_assert_eq(await_daemon(), 0);
}

Test(drain, what_outlasts_the_drain_time_is_cancelled_and_a_stuck_worker_is_killed) {
    configure("limits.drain_time: 100 ms");
    pid_t daemon = start_daemon();
    peer *stuck = connect_and_greet();
    peer *endless = connect_and_greet();
    start_endless_run(endless);
    assert_served(endless);
    freeze(stuck->worker);
    kill(daemon, SIGTERM);
    receive_error(endless, "cancelled", "limits.drain_time");
    assert_turned_away(endless, "draining", "ended this connection");
    receive_end(stuck);
    cr_assert_eq(await_daemon(), 0);
}

Test(drain, a_drained_daemon_refuses_clients_until_it_is_resumed) {
    start_daemon();
    peer *client = connect_and_greet();
    cr_assert_str_eq(run_gpuctl("drain").output, "state  drained\n");
    assert_turned_away(client, "draining", "ended this connection");
    assert_turned_away(connect_only(), "draining", "no new clients");
    cr_assert_str_eq(run_gpuctl("drain").output, "state  drained\n");
    cr_assert_str_eq(run_gpuctl("resume").output, "state  serving\n");
    assert_served(connect_and_greet());
    assert_contains(exit_reason_of(client), "drained");
}

Test(drain, resuming_admits_new_clients_while_the_old_ones_still_leave) {
    configure("limits.drain_time: 1 s");
    start_daemon();
    peer *old = connect_and_greet();
    start_endless_run(old);
    assert_served(old);
    peer operator= {0};
    cr_assert(rpc_client_connect(&operator.client, &daemon_addresses()->control, 60));
    begin(&operator, "drain", 0);
    send_request(&operator);
    begin(&operator, "resume", 0);
    send_request(&operator);
    receive(&operator);
    receive(&operator);
    peer *fresh = connect_and_greet();
    receive_error(old, "cancelled", "limits.drain_time");
    assert_turned_away(old, "draining", "ended this connection");
    assert_served(fresh);
}
