/* Which GPUs the daemon offers. */
#include "tests/unit/gpu/model.h"

TestSuite(devices, .init = use_model, .fini = remove_folder);

Test(devices, each_gpu_has_a_number_and_an_unsupported_one_has_a_reason) {
    setenv("GPUJIT_MODEL_GPUS", "gfx906,gfx90a,gfx942", true);
    start_daemon();
    const char *status = run_gpuctl("status").output;
    assert_contains(status, "hsa:0   gfx906");
    assert_contains(status, "hsa:1   gfx90a");
    assert_contains(status, "hsa:2   gfx942");
    assert_refused("hsa:0", "hsa:0 (unusable: the compiler has no target for gfx906)");
    assert_refused("hsa:3", "hsa:1, hsa:2, cpu");
    assert_served(connect_to_device(NULL, "hsa:1"));
    assert_served(connect_to_device("hsa:2", "hsa:2"));
    assert_served(connect_to_device("cpu", "cpu"));

    outcome tested = run_gpuctl("selftest");
    cr_assert_eq(tested.status, 0, "%s", tested.output);
    assert_contains(tested.output, "hsa:0   skipped");
    assert_contains(tested.output, "hsa:1   passed");
    assert_contains(tested.output, "hsa:2   passed");
    cr_assert_str_empty(daemon_errors());
}

Test(devices, only_the_gpus_that_the_runtime_is_told_to_show_are_numbered) {
    setenv("GPUJIT_MODEL_GPUS", "gfx90a,gfx942", true);
    setenv("ROCR_VISIBLE_DEVICES", "1", true);
    assert_served(start_on_gpu());
    assert_contains(run_gpuctl("status").output, "hsa:0   gfx942");
    assert_refused("hsa:1", "present: hsa:0, cpu");
}

Test(devices, a_gpu_that_flushes_denormals_is_taken_out_of_service) {
    setenv("GPUJIT_MODEL_FAULT", "flush_denormals", true);
    start_daemon();
    assert_contains(daemon_errors(),
                    "hsa:0 is out of service, because it failed its self-test: float denormals: ");
    assert_refused("hsa", "float denormals");
    assert_served(connect_to_device(NULL, "cpu"));
    outcome tested = run_gpuctl("selftest");
    cr_assert_eq(tested.status, 1);
    assert_contains(tested.output, "hsa:0   failed");
}

Test(devices, so_is_one_that_faults_in_its_self_test) {
    setenv("GPUJIT_MODEL_FAULT", "memory:2", true);
    start_daemon();
    assert_refused("hsa", "memory fault");
    assert_served(connect_to_device(NULL, "cpu"));
}

Test(devices, a_host_without_a_gpu_hears_nothing_of_it) {
    unsetenv("LD_LIBRARY_PATH");
    start_daemon();
    assert_served(connect_and_greet());
    cr_assert_str_empty(daemon_errors());
}
