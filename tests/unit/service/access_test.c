/* Who may connect. The users and groups are numbers that need be no real ones'. */
#include "tests/unit/harness/calls.h"

#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(access, .init = make_folder, .fini = remove_folder);

static void start_as_61001(const char *settings) {
    umask(022);
    if (geteuid() != 0 || chown(in_folder(""), 61001, (gid_t)-1) < 0) {
        cr_skip_test("only root can act as other users");
    }
    cr_assert_eq(chmod(in_folder(""), 0755), 0);
    configure(settings);
    start_daemon_as(GPUJITD, 61001);
}

static peer *connect_as(uid_t user, gid_t group, gid_t further_group) {
    cr_assert(setgroups(1, &further_group) == 0 && setegid(group) == 0 && seteuid(user) == 0);
    peer *client = connect_only();
    cr_assert(seteuid(0) == 0 && setegid(0) == 0);
    return client;
}

static peer *assert_admitted(peer *client) {
    rpc_put_unsigned(begin(client, "hello", 1), "version", 1);
    call(client);
    assert_served(client);
    return client;
}

Test(access, by_default_only_root_and_the_daemons_user_are_admitted) {
    start_as_61001("");
    assert_admitted(connect_as(0, 5, 5));
    assert_admitted(connect_as(61001, 5, 5));
    assert_turned_away(connect_as(61002, 0, 0), "forbidden", "access.users");
    assert_contains(daemon_errors(),
                    formatted("refused user 61002, group 0, process %d", getpid()));
}

Test(access, a_user_is_admitted_by_number_or_by_any_group) {
    start_as_61001("access: {users: [61002], groups: [62000]}");
    assert_admitted(connect_as(61002, 5, 5));
    assert_admitted(connect_as(61003, 62000, 5));
    assert_admitted(connect_as(61003, 5, 62000));
    assert_turned_away(connect_as(61003, 5, 5), "forbidden", "user 61003 may not");
    assert_turned_away(connect_as(62000, 61002, 61002), "forbidden", "user 62000 may not");
}

Test(access, a_reload_shuts_out_new_connections_only) {
    start_as_61001("access.users: [61002]");
    peer *earlier = assert_admitted(connect_as(61002, 5, 5));
    configure("access.users: [61003]");
    cr_assert_eq(run_gpuctl("reload").status, 0);
    assert_turned_away(connect_as(61002, 5, 5), "forbidden", "may not");
    assert_admitted(connect_as(61003, 5, 5));
    assert_served(earlier);
}

Test(access, one_users_clients_leave_room_for_anothers) {
    start_as_61001("access.everyone: yes\nlimits.clients_per_user: 1");
    assert_admitted(connect_as(61002, 5, 5));
    assert_turned_away(connect_as(61002, 5, 5), "limit_exceeded", "limits.clients_per_user");
    assert_admitted(connect_as(61003, 5, 5));
}
