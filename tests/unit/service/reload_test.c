/* How the daemon takes its settings: at the start, on SIGHUP, and from gpuctl. */
#include "tests/unit/harness/calls.h"

#include <signal.h>
#include <unistd.h>

TestSuite(reload, .init = make_folder, .fini = remove_folder);

Test(reload, check_config_prints_the_settings_or_the_mistake) {
    const char *file = in_folder("gpujitd.yaml");
    configure("limits.kernel_time: 120s");
    outcome good = run_program(ARGUMENTS(GPUJITD, "--check-config", file, "--cache-dir", "/flag"));
    cr_assert_eq(good.status, 0);
    assert_contains(good.output, "\nlimits.kernel_time: 2 min\n");
    assert_contains(good.output, "\ncache.folder: /flag\n");

    configure("\nlimits.kernel_tim: 120s");
    const char *modes[] = {"--check-config", "--exit-with-stdin"};
    for (size_t index = 0; index < 2; index++) {
        outcome bad = run_program(
            ARGUMENTS(GPUJITD, "--config", file, "--socket", daemon_socket(), modes[index]));
        cr_assert_eq(bad.status, 1);
        cr_assert_str_empty(bad.output);
        assert_contains(bad.errors, formatted("%s:2: there is no setting", file));
    }
    assert_contains(run_program(ARGUMENTS(GPUJITD, "--check-config", in_folder("absent"))).errors,
                    "absent: No such file");
}

Test(reload, says_when_each_change_applies) {
    configure("");
    start_daemon();
    peer *earlier = connect_and_greet();
    configure("limits.memory_per_client: 1M\ndevices: hsa\nlimits.drain_time: 1s");
    outcome reloaded = run_gpuctl("reload");
    cr_assert_eq(reloaded.status, 0);
    cr_assert_str_eq(reloaded.output,
                     "SETTING                   FROM       TO     APPLIES\n"
                     "devices                   all        hsa    after a restart\n"
                     "limits.memory_per_client  unlimited  1 MiB  for new clients\n"
                     "limits.drain_time         30 s       1 s    at once\n");
    create_segment(earlier, 2 << 20);
    peer *later = connect_to_device(NULL, "cpu");
    rpc_put_unsigned(begin(later, "segment.create", 1), "bytes", 2 << 20);
    call_fails(later, "limit_exceeded", "limits.memory_per_client");
    cr_assert_str_eq(run_gpuctl("reload").output, "SETTING  FROM  TO   APPLIES\n"
                                                  "devices  all   hsa  after a restart\n");
}

Test(reload, a_bad_file_leaves_the_old_settings_in_force) {
    configure("limits.clients: 1");
    pid_t daemon = start_daemon();
    connect_and_greet();
    configure("limits.clients: 2\nlog.level: loud");
    kill(daemon, SIGHUP);
    await_log("the old settings stay in force");
    outcome refused = run_gpuctl("reload");
    cr_assert_eq(refused.status, 1);
    assert_contains(refused.errors, "gpujitd.yaml:2: log.level: 'loud'");
    assert_turned_away(connect_only(), "limit_exceeded", "limit of 1");

    configure("limits.clients: 2\ndevices: cpu");
    kill(daemon, SIGHUP);
    await_log("devices goes from all to cpu after a restart");
    assert_served(connect_and_greet());
}

Test(reload, needs_a_file) {
    start_daemon();
    assert_contains(run_gpuctl("reload").errors, "started without a configuration file");
}
