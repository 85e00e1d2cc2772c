/* What crosses between the client's heap and the GPU's, and what stays where it is. */
#include "daemon/device/records.h"
#include "protocol/limits.h"
#include "tests/unit/gpu/model.h"

TestSuite(data, .init = use_model, .fini = remove_folder);

Test(data, a_kept_array_lives_on_the_device_until_it_is_dropped) {
    peer *client = start_on_gpu();
    place shared = open_segment(client, 4096);
    int_array a = new_ints(&shared, 100, 0, 1);
    int_array b = new_ints(&shared, 100, 7, 0);
    int_array sum = new_ints(&shared, 100, 0, 0);
    transfer_array(client, "array.keep", a);
    transfer_array(client, "array.keep", sum);

    memset(a.elements, 0, 100 * sizeof(int32_t));
    begin_add(client, a, b, sum);
    call(client);
    assert_ints(sum, 0, 0);
    transfer_array(client, "array.fetch", sum);
    assert_ints(sum, 7, 1);

    transfer_array(client, "array.send", a);
    transfer_array(client, "array.drop", sum);
    begin_add(client, a, b, sum);
    call(client);
    assert_ints(sum, 7, 0);
}

Test(data, a_kept_array_has_the_header_that_it_was_kept_with) {
    peer *client = start_on_gpu();
    uint64_t kernel = compile_sample(client, (kernel_name){"lengthOf", "([I[II)V", "50 51", 1});
    place shared = open_segment(client, 4096);
    int_array out = new_ints(&shared, 1, 0, 0);
    int_array kept = new_ints(&shared, 4, 0, 0);
    transfer_array(client, "array.keep", kept);
    kept.header->length = 400;
    transfer_array(client, "array.send", kept);
    begin_run(client, kernel, 1, NULL, VALUES(kept.reference, out.reference), 0);
    call_fails(client, "bad_reference", "class or length has changed");

    kept.header->length = 4;
    begin_run(client, kernel, 1, NULL, VALUES(kept.reference, out.reference), 0);
    call(client);
    cr_assert_eq(out.elements[0], 4);
}

/* Each is longer than the staging buffers, and no multiple of them. */
Test(data, kept_arrays_survive_the_heaps_growth_and_reuse) {
    enum {
        LENGTH = 1100001
    };
    peer *client = start_on_gpu();
    place shared = open_segment(client, 20 * MIB);
    int_array arrays[4];
    for (int32_t index = 0; index < 4; index++) {
        arrays[index] = new_ints(&shared, LENGTH, index, index + 1);
        if (index == 3) {
            transfer_array(client, "array.drop", arrays[1]);
        }
        transfer_array(client, "array.keep", arrays[index]);
    }
    for (int32_t index = 0; index < 4; index++) {
        if (index != 1) {
            memset(arrays[index].elements, 0, LENGTH * sizeof(int32_t));
            transfer_array(client, "array.fetch", arrays[index]);
            assert_ints(arrays[index], index, index + 1);
        }
    }
}

Test(data, a_fill_changes_only_the_elements_of_its_range) {
    peer *client = start_on_gpu();
    uint64_t kernel = compile_sample(client, (kernel_name){"lengthOf", "([I[II)V", "50 51", 1});
    place shared = open_segment(client, MIB);
    int_array unread = new_ints(&shared, 100000, 1, 1);
    int_array out = new_ints(&shared, 100, -1, 0);
    begin_run(client, kernel, 70, NULL, VALUES(unread.reference, out.reference), 0);
    call(client);
    assert_ints(unread, 1, 1);
    cr_assert_eq(out.header->length, 100);
    for (int32_t index = 0; index < 100; index++) {
        cr_assert_eq(out.elements[index], index < 70 ? 100000 : -1);
    }
}

Test(data, two_references_to_one_array_stay_one_array) {
    peer *client = start_on_gpu();
    uint64_t kernel = compile_sample(client, (kernel_name){"add", "([I[I[II)V", "50 50 50", 1});
    place image = new_image();
    int_array only = new_ints(&image, 100, 1, 1);
    begin_run(client, kernel, 100, &image, VALUES(only.reference, only.reference, only.reference),
              0);
    take_image(&image, call(client));
    assert_ints(only, 2, 2);
}

Test(data, references_in_records_are_the_clients) {
    peer *client = start_on_gpu();
    uint64_t kernel =
        compile_sample(client, (kernel_name){"chooseThenIndex", "([I[I[II)V", "50 51 52", 1});
    place shared = open_segment(client, 4096);
    int_array arrays[] = {new_ints(&shared, 2, 7, 0), new_ints(&shared, 2, 7, 0),
                          new_ints(&shared, 0, 0, 0)};
    transfer_array(client, "array.keep", arrays[1]);
    begin_run(client, kernel, 2, NULL,
              VALUES(arrays[0].reference, arrays[1].reference, arrays[2].reference), 0);
    rpc_bytes records = rpc_binary(rpc_field(call(client), "records"), SIZE_MAX);
    size_t record_bytes = records.size / 2;
    for (size_t item = 0; item < 2; item++) {
        uint64_t reference = arrays[item].reference;
        cr_assert(memmem(records.data + item * record_bytes, record_bytes, &reference, 8));
    }
}

/* Item i finds i in `data` and puts -1 there, then deoptimizes if i % 3 is 2. */
static void assert_sliced_run(peer *client, uint32_t width, uint32_t height) {
    uint64_t kernel =
        compile_sample(client, (kernel_name){"gridThenIndex", "([I[IIII)V", "50 51 02", 2});
    uint32_t items = width * height;
    place shared = open_segment(client, 4 * items + 4096);
    int_array data = new_ints(&shared, (int32_t)items, 0, 1);
    int_array small = new_ints(&shared, 2, 0, 0);
    rpc_put_unsigned(
        begin_run(client, kernel, width, NULL, VALUES(data.reference, small.reference, width), 1),
        "height", height);
    rpc_value result = call(client);
    assert_ints(data, -1, 0);
    cr_assert_eq(number_in(result, "deopt_count"), items / 3);
    rpc_bytes records = rpc_binary(rpc_field(result, "records"), SIZE_MAX);
    size_t record_bytes = records.size / (items / 3);
    uint32_t wrong = 0;
    for (uint32_t index = 0; index < items / 3; index++) {
        wire_record record;
        memcpy(&record, records.data + index * record_bytes, sizeof record);
        wrong += record.work_item != 3 * index + 2 || record.count != 1;
    }
    cr_assert_eq(wrong, 0);
}

/* With so little memory, a dispatch has slots for at most 32,768 work items. */
Test(data, records_are_drained_between_the_slices_of_a_range) {
    use_little_memory();
    peer *client = start_on_gpu();
    assert_sliced_run(client, 40001, 2);
    assert_sliced_run(client, 301, 250);
}

/* The GPU's own word of the cancellation would end the next kernel at its first look. */
Test(data, a_cancellation_does_not_outlast_its_run) {
    peer *client = start_on_gpu();
    uint64_t kernel = compile_sample(client, endless_kernel);
    for (int turn = 0; turn < 2; turn++) {
        place image = new_image();
        int_array out = new_ints(&image, 8, 0, 0);
        rpc_put_unsigned(begin_run(client, kernel, 8, &image, VALUES(out.reference), 1),
                         "timeout_ms", 300);
        call_fails(client, "timeout", "300 ms");
    }
}

/* There are more requests than streams, and each new kept array makes the heap grow under runs. */
Test(data, overlapping_runs_and_transfers_keep_to_their_own_arrays) {
    enum {
        RUNS = 12,
        LENGTH = 20000
    };
    peer *client = start_on_gpu();
    uint64_t kernel = compile_sample(client, add_kernel);
    place shared = open_segment(client, 16 * MIB);
    int_array kept = new_ints(&shared, LENGTH, 0, 1);
    transfer_array(client, "array.keep", kept);
    int_array sums[RUNS];
    int_array ballast[RUNS];
    for (int32_t run = 0; run < RUNS; run++) {
        int_array a = run % 3 ? kept : new_ints(&shared, LENGTH, 0, 1);
        int_array b = new_ints(&shared, LENGTH, run, run);
        sums[run] = new_ints(&shared, LENGTH, 0, 0);
        ballast[run] = new_ints(&shared, 10 * LENGTH, run, 2);
        begin_run(client, kernel, LENGTH, NULL,
                  VALUES(a.reference, b.reference, sums[run].reference), 0);
        send_request(client);
        begin_transfer(client, "array.keep", ballast[run].reference);
        send_request(client);
    }
    for (int32_t answer = 0; answer < 2 * RUNS; answer++) {
        receive(client);
    }
    for (int32_t run = 0; run < RUNS; run++) {
        assert_ints(sums[run], run, run + 1);
        ballast[run].elements[LENGTH] = -1;
        transfer_array(client, "array.fetch", ballast[run]);
        assert_ints(ballast[run], run, 2);
    }
}
