/* A GPU that is full, or a kernel that never ends: the client is told, and its next call works. */
#include "protocol/limits.h"
#include "tests/unit/gpu/model.h"

TestSuite(failure, .init = use_model, .fini = remove_folder);

Test(failure, device_memory_running_out_spares_the_connection_and_its_kept_arrays) {
    use_little_memory();
    peer *client = start_on_gpu();
    place shared = open_segment(client, 65 * MIB);
    int_array kept = new_ints(&shared, 100, 5, 1);
    int_array sum = new_ints(&shared, 100, 0, 0);
    int_array huge = new_ints(&shared, 16 * MIB, 0, 0);
    transfer_array(client, "array.keep", kept);

    begin_transfer(client, "array.keep", huge.reference);
    call_fails(client, "device_memory", "the GPU is out of memory");
    begin_transfer(client, "array.fetch", huge.reference);
    call_fails(client, "bad_reference", "not to a kept array");
    begin_add(client, huge, kept, sum);
    call_fails(client, "device_memory", "of its 64 MiB");
    begin_add(client, huge, new_ints(&shared, 100, 0, 0), sum);
    call_fails(client, "device_memory", "the GPU is out of memory");

    assert_served(client);
    kept.elements[0] = -1;
    transfer_array(client, "array.fetch", kept);
    assert_ints(kept, 5, 1);
}

Test(failure, an_endless_kernel_times_out) {
    peer *client = start_on_gpu();
    uint64_t kernel = compile_sample(client, endless_kernel);
    place image = new_image();
    int_array out = new_ints(&image, 100, 0, 0);
    rpc_put_unsigned(begin_run(client, kernel, 100, &image, VALUES(out.reference), 1), "timeout_ms",
                     200);
    call_fails(client, "timeout", "200 ms");
    assert_served(client);
}

Test(failure, an_endless_kernel_holds_up_no_other_call_and_can_be_cancelled) {
    peer *client = start_on_gpu();
    uint32_t endless = start_narrow_endless_run(client);
    assert_served(client);
    cancel_run(client, endless);
    assert_served(client);
}

Test(failure, a_run_that_waits_for_the_heap_to_grow_can_time_out) {
    peer *client = start_on_gpu();
    place shared = open_segment(client, 5 * MIB);
    int_array kept = new_ints(&shared, 64, 0, 0);
    int_array large = new_ints(&shared, MIB, 0, 1);
    int_array sum = new_ints(&shared, 64, 0, 0);
    transfer_array(client, "array.keep", kept);
    uint64_t add = compile_sample(client, add_kernel);
    begin_run(client, compile_sample(client, endless_kernel), 64, NULL, VALUES(kept.reference), 0);
    uint32_t endless = send_request(client);
    assert_served(client);

    rpc_put_unsigned(
        begin_run(client, add, 64, NULL, VALUES(large.reference, kept.reference, sum.reference), 1),
        "timeout_ms", 100);
    call_fails(client, "timeout", "100 ms");
    cancel_run(client, endless);
    transfer_array(client, "array.send", kept);
    begin_add(client, large, kept, sum);
    call(client);
    assert_ints(sum, 0, 1);
}
