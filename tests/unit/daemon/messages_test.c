/* What a worker makes of bad messages and bad requests. */
#include "protocol/limits.h"
#include "tests/unit/harness/calls.h"

#include <sys/socket.h>

static void start(void) {
    make_folder();
    start_daemon();
}

TestSuite(messages, .init = start, .fini = remove_folder);

#define BYTES(literal) literal, sizeof(literal) - 1

static void send_bytes(peer *client, const char *bytes, size_t size) {
    cr_assert_eq(send(client->client.descriptor, bytes, size, MSG_NOSIGNAL), (ssize_t)size);
}

Test(messages, what_is_not_msgpack_rpc_ends_only_that_connection) {
    static const struct {
        const char *bytes;
        size_t size;
        const char *code;
        const char *cause;
    } cases[] = {
        {BYTES("GET / HTTP/1.1\r\n\r\n"), "bad_message", "must be a msgpack array"},
        {BYTES("\x94\x00\xC1"), "bad_message", "0xc1"},
        {BYTES("\x90"), "bad_message", "'type' is missing"},
        {BYTES("\x93\x00\x01\xA1x"), "bad_message", "expected [0, id, method, params]"},
        {BYTES("\x94\x01\x01\xC0\xC0"), "bad_message", "expected [0, id, method, params]"},
        {BYTES("\x94\x00\xFF\xA1x\x90"), "bad_message", "'id' must be from 0"},
        {BYTES("\x94\x00\x01\x07\x90"), "bad_message", "'method' must be a string"},
        {BYTES("\x94\x00\x01\xA1x\x80"), "bad_message", "'params' must be an array"},
        {BYTES("\xDD\xFF\xFF\xFF\xFF"), "limit_exceeded", "262144 values"},
        {BYTES("\x94\x00\x01\xA1x\x91\xDF\x7F\xFF\xFF\xFF"), "limit_exceeded", "262144 values"},
        {BYTES("\x94\x00\x01\xA1x\x91\xC6\x02\x00\x00\x00"), "limit_exceeded", "32 MiB"},
    };
    peer *bystander = connect_and_greet();
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        peer *client = connect_and_greet();
        send_bytes(client, cases[index].bytes, cases[index].size);
        receive_error(client, cases[index].code, cases[index].cause);
        cr_assert_eq(client->answered_id, 0xFFFFFFFF);
        receive_end(client);
        assert_contains(exit_reason_of(client), "bad message");
    }
    assert_served(bystander);
}

Test(messages, a_bad_request_names_its_cause_and_the_connection_stays) {
    peer *client = connect_and_greet();
    begin(client, "launch", 0);
    call_fails(client, "unknown_method", "'launch'");
    begin(client, "\xFF\n", 0);
    call_fails(client, "unknown_method", "'?\?'");
    begin(client, "class.put", 0);
    call_fails(client, "bad_request", "'bytes' is missing");
    rpc_put_string(begin(client, "class.put", 1), "bytes", "text");
    call_fails(client, "bad_request", "'bytes' must be binary, but is a string");
    rpc_put_unsigned(begin(client, "hello", 1), "version", 1);
    call_fails(client, "bad_request", "already");
    rpc_put_unsigned(begin(client, "records.read", 1), "run", 9);
    call_fails(client, "unknown_run", "run 9");
    rpc_put_unsigned(begin(client, "segment.release", 1), "segment", 9);
    call_fails(client, "unknown_segment", "segment 9");
    rpc_put_unsigned(begin(client, "segment.create", 1), "bytes", UINT64_MAX);
    call_fails(client, "limit_exceeded", "52 GiB");
    rpc_put_unsigned(begin(client, "exit_reason", 1), "client", 99);
    call_fails(client, "unknown_client", "99");
    begin_run(client, 9, 1, NULL, NULL, 0, 0);
    call_fails(client, "unknown_kernel", "kernel 9");
    begin_run(client, 9, 1U << 31, NULL, NULL, 0, 0);
    call_fails(client, "bad_request", "'width' must be from 0 to 2147483647");
    send_bytes(client, BYTES("\x94\x00\x01\xA3run\x92\x80\x80"));
    receive_error(client, "bad_request", "one map");
    assert_served(client);
}

Test(messages, hello_comes_first_and_may_be_tried_again) {
    peer *client = connect_only();
    begin(client, "compile", 0);
    call_fails(client, "bad_request", "'hello' must come before 'compile'");
    rpc_put_unsigned(begin(client, "hello", 1), "version", 2);
    call_fails(client, "bad_version", "version 1 of the protocol, not 2");

    rpc_writer *params = begin(client, "hello", 2);
    rpc_put_unsigned(params, "version", 1);
    rpc_put_string(params, "device", "hsa:7");
    call_fails(client, "no_such_device", "'hsa:7'; present: cpu");

    params = begin(client, "hello", 3);
    rpc_put_unsigned(params, "version", 1);
    rpc_put_string(params, "device", "cpu");
    rpc_put_string(params, "from_the_future", "is ignored");
    rpc_value greeting = call(client);
    cr_assert_str_eq(rpc_string(rpc_field(greeting, "device")), "cpu");
    cr_assert_eq(number_in(greeting, "inline_bytes"), MAX_INLINE_BYTES);
}

Test(messages, a_notification_gets_no_answer) {
    peer *client = connect_and_greet();
    send_bytes(client, BYTES("\x93\x02\xA1x\x90"));
    send_bytes(client, BYTES("\x93\x02\xA6\x63\x61ncel\x91\x81\xA7request\x05"));
    begin(client, "next", 0);
    call_fails(client, "unknown_method", "'next'");
}

Test(messages, half_a_message_holds_up_no_one_else) {
    peer *stalled = connect_and_greet();
    send_bytes(stalled, BYTES("\x94\x00\x07\xA4sl"));
    assert_served(connect_and_greet());
    send_bytes(stalled, BYTES("ow\x90"));
    receive_error(stalled, "unknown_method", "'slow'");
}

Test(messages, answers_wait_for_a_client_that_reads_late) {
    enum {
        REQUESTS = 20000
    };
    peer *client = connect_and_greet();
    for (int sent = 0; sent < REQUESTS; sent++) {
        begin(client, "unheard of", 0);
        send_request(client);
    }
    for (uint32_t id = 2; id < 2 + REQUESTS; id++) {
        rpc_response response = {0};
        rpc_error error = {0};
        rpc_client_receive(&client->client, &response, &error);
        if (response.id != id || error.code != RPC_UNKNOWN_METHOD) {
            cr_assert_fail("answer %u came as %u: %s", id, response.id, error.message);
        }
    }
}
