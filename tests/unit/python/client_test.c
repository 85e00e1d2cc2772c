/* The Python client, which shares no code with the daemon and knows only docs/protocol.md. */
#include "tests/unit/harness/programs.h"

static void start(void) {
    make_folder();
    start_daemon();
}

TestSuite(python, .init = start, .fini = remove_folder);

#define RUN_KERNEL(...)                                                                            \
    run_program(ARGUMENTS(PYTHON, CLIENT, daemon_socket(), SAMPLE_CLASSES, __VA_ARGS__))

Test(python, runs_a_kernel_that_calls_into_another_class) {
    outcome result = RUN_KERNEL("sample.Kernels.viaHelper", "3", "[7,7,7,7]");
    cr_assert_str_eq(result.output, "{\"arrays\": [[0, 1111, 2222, 7]], \"deopts\": []}\n", "%s%s",
                     result.output, result.errors);
}

/* Item 2 has cleared its element, whose old value is now only in its frame. */
Test(python, reads_a_deopt_record) {
    outcome result = RUN_KERNEL("sample.Kernels.storeThenIndex", "3", "[10,20,-30]", "[0,0]");
    cr_assert_eq(result.status, 0, "%s", result.errors);
    assert_contains(
        result.output,
        "{\"arrays\": [[-1, -1, -1], [10, 20]], \"deopts\": [{\"item\": 2, "
        "\"reason\": \"bounds_check\", \"at\": [\"sample/Kernels\", \"storeThenIndex\"");
    assert_contains(result.output, "\"stack\": [\"array 1\", 2, -30]}]}]}");
}

Test(python, reports_the_daemons_error) {
    outcome result = RUN_KERNEL("sample.Kernels.subtract", "1");
    cr_assert_eq(result.status, 1);
    assert_contains(result.errors, "no_such_method: ");
}
