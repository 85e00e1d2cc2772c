/* Once a run's deopt records are as large as its client wants, a device starts no more items. */
#include "daemon/device/records.h"
#include "tests/unit/gpu/model.h"

TestSuite(full_records, .init = use_model, .fini = remove_folder);

enum {
    ITEMS = 120000
};

static rpc_value find_site(rpc_value sites, uint32_t number) {
    uint32_t index = 0;
    while (rpc_unsigned(rpc_map_key(sites, index), 0, UINT32_MAX) != number) {
        cr_assert_lt(++index, rpc_map_size(sites, UINT32_MAX));
    }
    return rpc_map_value(sites, index);
}

/* Item i finds i in `data` and puts -1 there, then deoptimizes if i % 3 is 2. */
static void assert_rest_is_skipped(const char *device, uint32_t width, uint32_t height) {
    peer *client = connect_only();
    rpc_writer *greeting = begin(client, "hello", device ? 3 : 2);
    rpc_put_unsigned(greeting, "version", 1);
    rpc_put_unsigned(greeting, "record_bytes", 1000);
    if (device) {
        rpc_put_string(greeting, "device", device);
    }
    call(client);
    uint64_t kernel =
        compile_sample(client, (kernel_name){"gridThenIndex", "([I[IIII)V", "50 51 02", 2});
    place shared = open_segment(client, 4 * ITEMS + 4096);
    int_array data = new_ints(&shared, ITEMS, 0, 1);
    int_array small = new_ints(&shared, 2, 0, 0);
    rpc_put_unsigned(
        begin_run(client, kernel, width, NULL, VALUES(data.reference, small.reference, width), 1),
        "height", height);
    rpc_value result = call(client);

    static bool is_skipped[ITEMS];
    memset(is_skipped, 0, sizeof is_skipped);
    rpc_bytes records = rpc_binary(rpc_field(result, "records"), SIZE_MAX);
    for (size_t offset = 0; offset < records.size; offset += sizeof(wire_record)) {
        wire_record record;
        memcpy(&record, records.data + offset, sizeof record);
        rpc_value site = find_site(rpc_field(result, "sites"), record.site);
        if (strcmp(rpc_string(rpc_field(site, "reason")), "records_full") == 0) {
            memset(is_skipped + record.work_item, true, record.count);
        }
        offset += number_in(site, "values") * sizeof(uint64_t);
    }
    uint64_t deopts = 0;
    int32_t item = 0;
    for (; item < ITEMS && data.elements[item] == (is_skipped[item] ? item : -1); item++) {
        deopts += is_skipped[item] || item % 3 == 2;
    }
    cr_assert_eq(item, ITEMS, "item %d both ran and was skipped, or neither", item);

    cr_assert_gt(deopts, ITEMS / 3, "no item was skipped");
    cr_assert_eq(number_in(result, "deopt_count"), deopts);
}

Test(full_records, leave_the_other_items_untouched_on_a_gpu_and_on_the_cpu) {
    use_little_memory();
    start_daemon();
    const char *devices[] = {NULL, "cpu"};
    for (size_t index = 0; index < 2; index++) {
        assert_rest_is_skipped(devices[index], ITEMS / 2, 2);
        assert_rest_is_skipped(devices[index], 300, ITEMS / 300);
    }
}
