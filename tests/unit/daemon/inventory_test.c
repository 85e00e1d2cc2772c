/* A device that cannot be listed, or fails its self-test, costs only itself. */
#include "tests/unit/harness/calls.h"

#include <stdlib.h>
#include <unistd.h>

TestSuite(inventory, .init = make_folder, .fini = remove_folder);

Test(inventory, a_probe_that_crashes_or_hangs_leaves_the_other_drivers_devices) {
    start_daemon_as(TROUBLED_GPUJITD, geteuid());
    assert_contains(daemon_errors(), "cannot list the crashing devices: the worker was killed");
    assert_contains(daemon_errors(), "cannot list the hanging devices: no answer came in 1 s");
    assert_refused("hanging", "hanging (unusable: cannot list");
    assert_served(connect_to_device(NULL, "fickle:0"));
}

Test(inventory, a_device_is_out_of_service_from_a_failed_self_test_until_it_passes_one) {
    setenv("TROUBLE", in_folder("trouble"), true);
    write_file(in_folder("trouble"), "", 0);
    start_daemon_as(TROUBLED_GPUJITD, geteuid());
    assert_contains(daemon_errors(), "fickle:0 is out of service");
    assert_refused("fickle", "it caught fire");
    assert_served(connect_to_device(NULL, "cpu"));

    unlink(in_folder("trouble"));
    outcome passed = run_gpuctl("selftest");
    cr_assert_eq(passed.status, 0);
    assert_contains(passed.output, "crashing  skipped");
    assert_contains(passed.output, "fickle:0  passed");
    assert_contains(daemon_errors(), "back in service");
    peer *earlier = connect_to_device(NULL, "fickle:0");

    write_file(in_folder("trouble"), "", 0);
    outcome failed = run_gpuctl("selftest");
    cr_assert_eq(failed.status, 1);
    assert_contains(failed.output, "fickle:0  failed");
    assert_contains(failed.output, "cpu       passed");
    assert_refused("fickle:0", "it caught fire");
    assert_served(earlier);
}

Test(inventory, a_self_test_outlives_one_who_asks_and_hangs_up) {
    start_daemon();
    peer hasty = {0};
    cr_assert(rpc_client_connect(&hasty.client, &daemon_addresses()->control, 60));
    begin(&hasty, "selftest", 0);
    send_request(&hasty);
    rpc_client_close(&hasty.client);
    cr_assert_eq(run_gpuctl("selftest").status, 0);
}

Test(inventory, only_the_named_devices_serve_and_the_first_is_the_default) {
    configure("devices: [cpu, fickle:0, fickle:1]");
    start_daemon_as(TROUBLED_GPUJITD, geteuid());
    cr_assert_str_eq(daemon_errors(), "gpujitd: the setting 'devices' names fickle:1, which this "
                                      "host does not have\n");
    assert_served(connect_to_device(NULL, "cpu"));
    assert_refused("crashing", "present: cpu, fickle:0");
}
