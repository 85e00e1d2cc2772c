/* Which of NVIDIA's GPUs the daemon offers. */
#include "tests/unit/gpu/model.h"

TestSuite(devices, .init = use_model, .fini = remove_folder);

Test(devices, each_gpu_has_a_number_and_an_old_one_has_a_reason) {
    setenv("GPUJIT_CUDA_MODEL_GPUS", "sm_75,sm_80,sm_90", true);
    start_daemon();
    assert_refused("cuda:0",
                   "cuda:0 (unusable: it is sm_75, and the compiler needs sm_80 or newer)");
    assert_refused("cuda:3", "cuda:1, cuda:2, cpu");
    assert_served(connect_to_device("cuda", "cuda:1"));
    assert_served(connect_to_device("cuda:2", "cuda:2"));

    outcome tested = run_gpuctl("selftest");
    cr_assert_eq(tested.status, 0, "%s", tested.output);
    assert_contains(tested.output, "cuda:0  skipped");
    assert_contains(tested.output, "cuda:1  passed");
    assert_contains(tested.output, "cuda:2  passed");
    cr_assert_str_empty(daemon_errors());
}

/* A worker that picked the wrong entry would find another UUID, and refuse its client. */
Test(devices, only_the_gpus_that_the_driver_is_told_to_show_are_numbered) {
    setenv("GPUJIT_CUDA_MODEL_GPUS", "sm_80,sm_86,sm_90", true);
    setenv("CUDA_VISIBLE_DEVICES", "2,0", true);
    assert_served(start_on_gpu());
    assert_served(connect_to_device("cuda:1", "cuda:1"));
    const char *listed = run_gpuctl("devices").output;
    cr_assert(strstr(listed, "sm_90") && strstr(listed, "sm_90") < strstr(listed, "cuda:1"));
    assert_refused("cuda:2", "present: cuda:0, cuda:1, cpu");
}

Test(devices, a_gpu_that_flushes_denormals_is_taken_out_of_service) {
    setenv("GPUJIT_CUDA_MODEL_FAULT", "flush_denormals", true);
    start_daemon();
    assert_contains(daemon_errors(),
                    "cuda:0 is out of service, because it failed its self-test: float denormals: ");
    assert_refused("cuda", "float denormals");
    assert_served(connect_to_device(NULL, "cpu"));
}

Test(devices, a_driver_without_a_gpu_is_not_mentioned) {
    setenv("GPUJIT_CUDA_MODEL_GPUS", "none", true);
    start_daemon();
    assert_refused("cuda", "present: cpu");
    cr_assert_str_empty(daemon_errors());
}
