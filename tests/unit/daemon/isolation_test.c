/* One client's troubles, and one user's business, reach no other. */
#include "tests/unit/harness/calls.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(isolation, .init = make_folder, .fini = remove_folder);

Test(isolation, a_killed_worker_leaves_a_reason_no_file_and_the_others_served) {
    start_daemon();
    peer *bystander = connect_and_greet();
    peer *victim = connect_and_greet();
    place unopened = create_segment(victim, 4096);
    kill(victim->worker, SIGKILL);
    receive_end(victim);
    cr_assert_neq(access(unopened.path, F_OK), 0);
    const char *reason = exit_reason_of(victim);
    assert_contains(reason, "signal 9 (SIGKILL)");
    assert_contains(daemon_errors(), reason);
    assert_served(bystander);
    assert_served(connect_and_greet());
}

Test(isolation, a_truncated_segment_ends_only_its_own_worker) {
    start_daemon();
    peer *client = connect_and_greet();
    uint64_t kernel = compile_sample(client, endless_kernel);
    place shared = create_segment(client, 4096);
    cr_assert_eq(truncate(shared.path, 0), 0);
    begin_run(client, kernel, 1, NULL, VALUES(shared.offset / HEAP_ALIGNMENT), 0);
    send_request(client);
    receive_end(client);
    assert_contains(exit_reason_of(client), "truncated");
    assert_served(connect_and_greet());
}

Test(isolation, a_client_that_vanishes_has_its_kernel_cancelled) {
    start_daemon();
    peer *client = connect_and_greet();
    start_endless_run(client);
    assert_served(client);
    rpc_client_close(&client->client);
    await_reaping_of(client->worker);
    assert_contains(exit_reason_of(client), "hung up");
}

Test(isolation, a_worker_whose_kernel_ignores_cancellation_is_killed) {
    start_daemon_as(STUBBORN_GPUJITD, geteuid());
    peer *client = connect_and_greet();
    uint32_t id = start_endless_run(client);
    rpc_put_unsigned(begin(client, "cancel", 1), "request", id);
    call(client);
    receive_end(client);
    assert_contains(exit_reason_of(client), "ignored its cancellation");
    assert_served(connect_and_greet());
}

/* Numbers that need be no real users'. */
enum {
    DAEMON_USER = 61001,
    CLIENT_USER = 61002,
    OTHER_USER = 61003
};

static void start_shared_daemon(uid_t user) {
    umask(022);
    configure("access.everyone: yes");
    if (geteuid() != 0 || chown(in_folder(""), user, (gid_t)-1) < 0) {
        cr_skip_test("only root can act as other users");
    }
    cr_assert_eq(chmod(in_folder(""), 0755), 0);
    start_daemon_as(GPUJITD, user);
}

static peer *connect_as(uid_t user) {
    cr_assert_eq(seteuid(user), 0);
    peer *client = connect_and_greet();
    cr_assert_eq(seteuid(0), 0);
    return client;
}

static bool can_open(uid_t user, const char *path, int flags) {
    cr_assert_eq(seteuid(user), 0);
    int file = open(path, flags | O_CLOEXEC);
    cr_assert_eq(seteuid(0), 0);
    return file >= 0 && close(file) == 0;
}

Test(isolation, only_the_clients_user_can_open_a_segment) {
    const uid_t daemon_users[] = {0, DAEMON_USER};
    for (size_t index = 0; index < 2; index++) {
        start_shared_daemon(daemon_users[index]);
        const char *path = create_segment(connect_as(CLIENT_USER), 4096).path;
        cr_assert(can_open(CLIENT_USER, path, O_RDWR));
        cr_assert_not(can_open(OTHER_USER, path, O_RDONLY));
        cr_assert_not(can_open(DAEMON_USER, path, O_RDONLY));
        stop_daemon(0);
    }
}

Test(isolation, an_exit_reason_is_told_only_to_the_same_user) {
    start_shared_daemon(DAEMON_USER);
    peer *victim = connect_as(CLIENT_USER);
    kill(victim->worker, SIGKILL);
    receive_end(victim);

    peer *stranger = connect_as(OTHER_USER);
    rpc_put_unsigned(begin(stranger, "exit_reason", 1), "client", victim->number);
    call_fails(stranger, "unknown_client", "no client of yours");
    peer *owner = connect_as(CLIENT_USER);
    rpc_put_unsigned(begin(owner, "exit_reason", 1), "client", victim->number);
    const char *reason = rpc_string(rpc_field(call(owner), "reason"));
    assert_contains(reason, "SIGKILL");
}

/* The kernel gives the /proc entries of a non-dumpable process to root. */
Test(isolation, a_worker_is_not_dumpable) {
    start_shared_daemon(DAEMON_USER);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/status", connect_as(CLIENT_USER)->worker);
    struct stat status;
    cr_assert(stat(path, &status) == 0 && status.st_uid == 0);
}

static bool connect_to_control_as(uid_t user, peer *client) {
    *client = (peer){0};
    cr_assert_eq(seteuid(user), 0);
    bool connected = rpc_client_connect(&client->client, &daemon_addresses()->control, 60);
    cr_assert_eq(seteuid(0), 0);
    return connected;
}

Test(isolation, the_control_socket_is_for_root_and_the_daemons_user) {
    start_shared_daemon(DAEMON_USER);
    peer client;
    const uid_t allowed[] = {0, DAEMON_USER};
    for (size_t index = 0; index < 2; index++) {
        cr_assert(connect_to_control_as(allowed[index], &client));
        begin(&client, "status", 0);
        cr_assert_eq(number_in(call(&client), "clients"), 0);
    }
    cr_assert_not(connect_to_control_as(CLIENT_USER, &client));

    cr_assert_eq(chmod(daemon_addresses()->control.sun_path, 0666), 0);
    cr_assert(connect_to_control_as(CLIENT_USER, &client));
    receive_error(&client, "forbidden", "only to root and the daemon's user");
    receive_end(&client);
}
