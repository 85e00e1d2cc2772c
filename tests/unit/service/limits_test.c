/* Input past each limit gets a refusal that names the limit and its setting. */
#include "protocol/limits.h"
#include "tests/unit/harness/calls.h"

#include <sys/socket.h>
#include <unistd.h>

TestSuite(limits, .init = make_folder, .fini = remove_folder);

static peer *start_with(const char *settings) {
    configure(settings);
    start_daemon();
    return connect_and_greet();
}

Test(limits, clients) {
    peer *first = start_with("limits.clients: 2");
    peer *second = connect_and_greet();
    assert_turned_away(connect_only(), "limit_exceeded", "limit of 2 (limits.clients)");
    assert_served(second);
    shutdown(first->client.descriptor, SHUT_WR);
    receive_end(first);
    assert_served(connect_and_greet());
}

Test(limits, clients_per_user) {
    start_with("limits.clients_per_user: 1");
    assert_turned_away(connect_only(), "limit_exceeded", "limit of 1 (limits.clients_per_user)");
}

Test(limits, memory_in_segments) {
    peer *client = start_with("limits.memory_per_client: 3 MiB");
    place first = open_segment(client, 2 * MIB);
    open_segment(client, MIB);
    const uint64_t sizes[] = {1, UINT64_MAX};
    for (size_t index = 0; index < 2; index++) {
        rpc_put_unsigned(begin(client, "segment.create", 1), "bytes", sizes[index]);
        call_fails(client, "limit_exceeded", "limit of 3 MiB (limits.memory_per_client)");
    }
    open_segment(connect_and_greet(), 3 * MIB);
    rpc_put_unsigned(begin(client, "segment.release", 1), "segment", first.segment);
    call(client);
    open_segment(client, 2 * MIB);
}

Test(limits, a_message_is_refused_at_its_header) {
    peer *client = start_with("limits.message_size: 16 KiB");
    assert_served(client);
    static const char start[] = "\x94\x00\x01\xA1x\x91\xC5\x40\x00";
    cr_assert_eq(write(client->client.descriptor, start, sizeof start - 1), sizeof start - 1);
    assert_turned_away(client, "limit_exceeded", "limit of 16 KiB (limits.message_size)");
}

static void assert_compile_is_refused(peer *client, const char *cause) {
    given_class kernels = sample_class(KERNELS);
    put_class(client, kernels);
    begin_compile(client, add_kernel, &kernels, 1);
    call_fails(client, "limit_exceeded", cause);
}

Test(limits, compile_time) {
    peer *client = start_with("limits.compile_time: 1 us");
    assert_compile_is_refused(client, "limit of 1 us (limits.compile_time)");
    assert_compile_is_refused(client, "limit of 1 us (limits.compile_time)");
}

Test(limits, a_compilation_that_never_ends_is_refused_and_then_ends_its_worker) {
    configure("limits.compile_time: 50 ms");
    start_daemon_as(SLUGGISH_GPUJITD, geteuid());
    peer *client = connect_and_greet();
    assert_compile_is_refused(client, "limit of 50 ms (limits.compile_time)");
    receive_end(client);
    assert_contains(exit_reason_of(client), "long past 50 ms (limits.compile_time)");
}

Test(limits, kernel_time_cuts_a_longer_timeout_short_and_leaves_a_shorter_one) {
    peer *client = start_with("limits.kernel_time: 300 ms");
    start_endless_run(client);
    receive_error(client, "limit_exceeded", "limit of 300 ms (limits.kernel_time)");

    uint64_t kernel = compile_sample(client, endless_kernel);
    place image = new_image();
    uint32_t out = new_ints(&image, 8, 0, 0).reference;
    rpc_put_unsigned(begin_run(client, kernel, 8, &image, VALUES(out), 1), "timeout_ms", 3600000);
    call_fails(client, "limit_exceeded", "limits.kernel_time");
    rpc_put_unsigned(begin_run(client, kernel, 8, &image, VALUES(out), 1), "timeout_ms", 10);
    call_fails(client, "timeout", "10 ms");
}
