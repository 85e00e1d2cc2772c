/* Running kernels: their arguments, their records, and stopping them. */
#include "daemon/device/records.h"
#include "protocol/limits.h"
#include "tests/unit/harness/calls.h"

#include <sys/stat.h>
#include <unistd.h>

static peer *client;

static void start(void) {
    make_folder();
    start_daemon();
    client = connect_and_greet();
}

TestSuite(run, .init = start, .fini = remove_folder);

Test(run, a_segment_is_private_preallocated_and_nameless_once_open) {
    place created = create_segment(client, 1 << 20);
    struct stat status;
    cr_assert_eq(stat(created.path, &status), 0);
    cr_assert_eq(status.st_mode & 0777, 0600);
    cr_assert_geq(status.st_blocks * 512, 1 << 20);
    cr_assert_neq(access(open_segment(client, 1).path, F_OK), 0);

    rpc_put_unsigned(begin(client, "segment.release", 1), "segment", created.segment);
    call(client);
    cr_assert_neq(access(created.path, F_OK), 0);
}

Test(run, runs_exactly_the_range_over_segments_and_the_image_together) {
    enum {
        LENGTH = 10007
    };
    uint64_t kernel = compile_sample(client, add_kernel);
    place image = new_image();
    place first = open_segment(client, 1 << 16);
    place second = open_segment(client, 1 << 16);
    int_array a = new_ints(&image, LENGTH, 1, 1);
    int_array b = new_ints(&first, LENGTH, 0, 2);
    int_array sum = new_ints(&second, LENGTH, 0, 0);
    const int32_t widths[] = {0, 1, 65, LENGTH};
    for (size_t index = 0; index < sizeof widths / sizeof *widths; index++) {
        begin_run(client, kernel, widths[index], &image,
                  VALUES(a.reference, b.reference, sum.reference), 0);
        cr_assert(!rpc_is_given(rpc_field(call(client), "image")), "it was only read");
        int wrong = 0;
        for (int32_t x = 0; x < LENGTH; x++) {
            wrong += sum.elements[x] != (x < widths[index] ? 1 + 3 * x : 0);
        }
        cr_assert_eq(wrong, 0);
    }
}

Test(run, an_array_that_is_read_cannot_be_left_unsent) {
    uint64_t kernel = compile_sample(client, add_kernel);
    place image = new_image();
    int_array a = new_ints(&image, 4, 0, 0);
    int_array b = new_ints(&image, 4, 0, 0);
    int_array sum = new_ints(&image, 4, 0, 0);
    rpc_writer *params =
        begin_run(client, kernel, 4, &image, VALUES(a.reference, b.reference, sum.reference), 1);
    rpc_put_numbers(params, "unsent", (const uint32_t[]){2, 1}, 2);
    call_fails(client, "bad_request", "argument 1 must be sent");
}

Test(run, runs_two_dimensions) {
    uint64_t kernel = compile_sample(client, (kernel_name){"grid", "([IIII)V", "50 01", 2});
    place image = new_image();
    int_array out = new_ints(&image, 131 * 17, 0, 0);
    rpc_put_unsigned(begin_run(client, kernel, 131, &image, VALUES(out.reference, 131), 1),
                     "height", 17);
    take_image(&image, call(client));
    for (int32_t item = 0; item < 131 * 17; item++) {
        cr_assert_eq(out.elements[item], 1000 * (item / 131) + item % 131);
    }
}

Test(run, every_reference_is_checked_before_the_kernel_starts) {
    uint64_t kernel = compile_sample(client, add_kernel);
    place image = new_image();
    place shared = open_segment(client, 4096);
    uint32_t a = new_ints(&image, 8, 0, 0).reference;
    int_array b = new_ints(&image, 8, 0, 0);
    int_array c = new_ints(&shared, 8, 0, 0);
#define REFUSED(code, cause, ...)                                                                  \
    begin_run(client, kernel, 8, &image, VALUES(__VA_ARGS__), 0);                                  \
    call_fails(client, code, cause)

    REFUSED("bad_request", "takes 3 arguments, but was given 2", a, b.reference);
    REFUSED("bad_reference", "argument 2 is null, but", a, b.reference, 0);
    REFUSED("bad_reference", "outside", a, b.reference, 1);
    REFUSED("bad_reference", "outside", a, b.reference, c.reference + 4096 / 16);
    REFUSED("bad_reference", "outside", a, b.reference, UINT32_MAX);
    REFUSED("bad_reference", "argument 2 overlaps argument 0", a, b.reference, a);
    REFUSED("bad_reference", "unknown class 0", a, b.reference, c.reference + 1);
    c.header->length = 1021;
    REFUSED("bad_reference", "past the end of its segment", a, b.reference, c.reference);
    c.header->length = -1;
    REFUSED("bad_reference", "impossible length -1", a, b.reference, c.reference);
    *c.header = (heap_header){.class_id = HEAP_FLOAT_ARRAY};
    REFUSED("bad_reference", "is float[], but the kernel was compiled for int[]", a, b.reference,
            c.reference);
    b.header->length = 9;
    REFUSED("bad_reference", "past the end of the inline image", a, b.reference, c.reference);
    b.header->length = 8;
    rpc_put_unsigned(begin(client, "segment.release", 1), "segment", shared.segment);
    call(client);
    REFUSED("bad_reference", "outside", a, b.reference, c.reference);
    kernel = compile_sample(client, (kernel_name){"add", add_kernel.descriptor, "50 50 50", 1});
    REFUSED("bad_reference", "not the same object as argument 0", a, a, b.reference);
    image.used = MAX_INLINE_BYTES + 1;
    REFUSED("limit_exceeded", "'image' has 65537 bytes", a, a, a);
    assert_served(client);
}

Test(run, only_kept_arrays_can_be_sent_fetched_and_dropped) {
    place shared = open_segment(client, 4096);
    uint32_t array = new_ints(&shared, 8, 0, 0).reference;
    const char *methods[] = {"array.keep", "array.send", "array.fetch", "array.drop"};
    for (size_t index = 0; index < 4; index++) {
        begin_transfer(client, methods[index], array);
        call(client);
    }
    for (size_t index = 1; index < 4; index++) {
        begin_transfer(client, methods[index], array);
        call_fails(client, "bad_reference", "not to a kept array");
    }
    begin_transfer(client, "array.keep", 4);
    call_fails(client, "bad_reference", "outside");

    begin_transfer(client, "array.keep", array);
    call(client);
    rpc_put_unsigned(begin(client, "segment.release", 1), "segment", shared.segment);
    call(client);
    begin_transfer(client, "array.fetch", array);
    call_fails(client, "bad_reference", "not to a kept array");
}

/* The result's one site, which must be a failed bounds check after a store. */
static rpc_value only_site(rpc_value result, const char *method) {
    rpc_value sites = rpc_field(result, "sites");
    cr_assert_eq(rpc_map_size(sites, UINT32_MAX), 1);
    rpc_value site = rpc_map_value(sites, 0);
    cr_assert_str_eq(rpc_string(rpc_field(site, "reason")), "bounds_check");
    rpc_value position = rpc_element(rpc_field(site, "trace"), 0);
    cr_assert_str_eq(rpc_string(rpc_element(position, 0)), KERNELS);
    cr_assert_str_eq(rpc_string(rpc_element(position, 1)), method);
    cr_assert_gt(rpc_bits(rpc_element(position, 4)), 0);
    return site;
}

/* Which of a record's values is the topmost word of this type in the site's one frame. */
static uint64_t value_of_type(rpc_value site, const char *type) {
    rpc_value frame = rpc_element(rpc_field(site, "frames"), 0);
    rpc_value parts[] = {rpc_field(frame, "stack"), rpc_field(frame, "locals")};
    for (size_t part = 0; part < 2; part++) {
        for (uint32_t word = rpc_array_size(parts[part], UINT32_MAX); word-- > 0;) {
            rpc_value slot = rpc_element(parts[part], word);
            if (rpc_is_given(slot) && strcmp(rpc_string(rpc_element(slot, 0)), type) == 0 &&
                strcmp(rpc_string(rpc_element(slot, 1)), "record") == 0) {
                return rpc_bits(rpc_element(slot, 2));
            }
        }
    }
    cr_assert_fail("the records hold no value of type %s", type);
    return 0;
}

Test(run, a_million_records_come_in_order_and_in_pages) {
    enum {
        ITEMS = 1000000,
        IN_BOUNDS = 5
    };
    uint64_t kernel =
        compile_sample(client, (kernel_name){"storeThenIndex", "([I[II)V", "50 51", 1});
    place shared = open_segment(client, 4 * ITEMS + 4096);
    int_array data = new_ints(&shared, ITEMS, 0, 3);
    int_array small = new_ints(&shared, IN_BOUNDS, 0, 0);
    begin_run(client, kernel, ITEMS, NULL, VALUES(data.reference, small.reference), 0);
    rpc_value page = call(client);
    cr_assert_eq(number_in(page, "deopt_count"), ITEMS - IN_BOUNDS);
    cr_assert(rpc_boolean(rpc_field(page, "more")));
    uint64_t run = number_in(page, "run");
    rpc_value site = only_site(page, "storeThenIndex");
    size_t record_bytes = sizeof(wire_record) + 8 * number_in(site, "values");
    uint64_t before = value_of_type(site, "I");

    uint64_t next = IN_BOUNDS;
    uint64_t wrong = 0;
    for (bool more = true; more;) {
        rpc_bytes records = rpc_binary(rpc_field(page, "records"), SIZE_MAX);
        for (size_t offset = 0; offset < records.size; offset += record_bytes, next++) {
            wire_record record;
            uint32_t value = 0;
            memcpy(&record, records.data + offset, sizeof record);
            memcpy(&value, records.data + offset + sizeof record + 8 * before, sizeof value);
            wrong += record.work_item != next || record.count != 1 || value != 3 * next ||
                     data.elements[next] != -1;
        }
        more = rpc_boolean(rpc_field(page, "more"));
        rpc_put_unsigned(begin(client, "records.read", 1), "run", run);
        if (more) {
            page = call(client);
        }
    }
    cr_assert_eq(next, ITEMS);
    cr_assert_eq(wrong, 0);
    call_fails(client, "unknown_run", "no records left");
}

Test(run, a_second_image_in_flight_keeps_its_own_references) {
    uint32_t endless = start_endless_run(client);
    uint64_t kernel =
        compile_sample(client, (kernel_name){"chooseThenIndex", "([I[I[II)V", "50 51 52", 1});
    place image = new_image();
    int_array arrays[] = {new_ints(&image, 2, 7, 0), new_ints(&image, 2, 7, 0),
                          new_ints(&image, 0, 0, 0)};
    begin_run(client, kernel, 2, &image,
              VALUES(arrays[0].reference, arrays[1].reference, arrays[2].reference), 0);
    rpc_value result = call(client);
    take_image(&image, result);
    uint64_t chosen = value_of_type(only_site(result, "chooseThenIndex"), "L");
    rpc_bytes records = rpc_binary(rpc_field(result, "records"), SIZE_MAX);
    for (int32_t item = 0; item < 2; item++) {
        const uint8_t *record = records.data + item * records.size / 2;
        uint32_t reference = 0;
        memcpy(&reference, record + sizeof(wire_record) + 8 * chosen, sizeof reference);
        cr_assert_eq(reference, arrays[item].reference);
        cr_assert_eq(arrays[item].elements[item], item);
    }
    cancel_run(client, endless);
}

Test(run, an_endless_kernel_times_out) {
    uint64_t kernel = compile_sample(client, endless_kernel);
    place image = new_image();
    int_array out = new_ints(&image, 1000, 0, 0);
    rpc_put_unsigned(begin_run(client, kernel, 1000, &image, VALUES(out.reference), 1),
                     "timeout_ms", 30);
    call_fails(client, "timeout", "30 ms");
    assert_served(client);
}

Test(run, endless_kernels_hold_up_no_other_call_and_are_cancelled_one_by_one) {
    uint32_t ids[3];
    for (size_t index = 0; index < 3; index++) {
        ids[index] = start_endless_run(client);
    }
    for (size_t index = 0; index < 3; index++) {
        assert_served(client);
        cancel_run(client, ids[index]);
    }
}

Test(run, a_segment_that_is_released_lasts_until_its_run_ends) {
    uint64_t kernel = compile_sample(client, endless_kernel);
    place shared = open_segment(client, 4096);
    begin_run(client, kernel, 100, NULL, VALUES(new_ints(&shared, 100, 0, 0).reference), 0);
    uint32_t id = send_request(client);
    rpc_put_unsigned(begin(client, "segment.release", 1), "segment", shared.segment);
    call(client);
    cr_assert_neq(open_segment(client, 4096).offset, shared.offset);
    cancel_run(client, id);
    cr_assert_eq(open_segment(client, 4096).offset, shared.offset);
}

Test(run, overlapping_calls_each_get_their_own_answer) {
    enum {
        CALLS = 200
    };
    uint64_t kernel = compile_sample(client, add_kernel);
    place image = new_image();
    int_array a = new_ints(&image, 3, 0, 0);
    int_array b = new_ints(&image, 3, 1000, 0);
    int_array sum = new_ints(&image, 3, 0, 0);
    for (int sent = 0; sent < CALLS; sent++) {
        a.elements[2] = (int32_t)client->client.last_id + 1;
        begin_run(client, kernel, 3, &image, VALUES(a.reference, b.reference, sum.reference), 0);
        send_request(client);
    }
    for (int received = 0; received < CALLS; received++) {
        take_image(&image, receive(client));
        cr_assert_eq(sum.elements[2], 1000 + (int32_t)client->answered_id);
    }
}
