#include "tests/unit/gpu/model.h"

peer *start_on_gpu(void) {
    start_daemon();
    return connect_to_gpu();
}

void begin_add(peer *client, int_array a, int_array b, int_array sum) {
    uint64_t kernel = compile_sample(client, add_kernel);
    begin_run(client, kernel, (uint32_t)sum.header->length, NULL,
              VALUES(a.reference, b.reference, sum.reference), 0);
}

uint32_t start_narrow_endless_run(peer *client) {
    uint64_t kernel = compile_sample(client, endless_kernel);
    place image = new_image();
    int_array out = new_ints(&image, 8, 0, 0);
    begin_run(client, kernel, 8, &image, VALUES(out.reference), 0);
    return send_request(client);
}

void assert_ints(int_array array, int32_t first, int32_t step) {
    int32_t index = 0;
    while (index < array.header->length && array.elements[index] == first + index * step) {
        index++;
    }
    cr_assert_eq(index, array.header->length, "element %d is %d", index, array.elements[index]);
}

void assert_fault_is_explained(const char *explanation) {
    peer *victim = start_on_gpu();
    peer *bystander = connect_to_gpu();
    assert_served(bystander);
    for (long launch = 1; launch < strtol(FAULTY_LAUNCH, NULL, 10); launch++) {
        assert_served(victim);
    }
    place shared = open_segment(victim, 4096);
    begin_add(victim, new_ints(&shared, 8, 0, 1), new_ints(&shared, 8, 0, 1),
              new_ints(&shared, 8, 0, 0));
    send_request(victim);
    receive_end(victim);
    const char *reason = exit_reason_of(victim);
    assert_contains(reason, explanation);
    assert_contains(daemon_errors(), reason);
    assert_served(bystander);
    assert_served(connect_to_gpu());
}
