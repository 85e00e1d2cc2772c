#include "tests/unit/hsa/model.h"

void use_model(void) {
    make_folder();
    setenv("LD_LIBRARY_PATH", MODEL_FOLDER, true);
    unsetenv("ROCR_VISIBLE_DEVICES");
    unsetenv("GPUJIT_MODEL_GPUS");
    unsetenv("GPUJIT_MODEL_MEMORY");
    unsetenv("GPUJIT_MODEL_FAULT");
}

peer *start_on_gpu(void) {
    start_daemon();
    return connect_to_device("hsa", "hsa:0");
}

void begin_add(peer *client, int_array a, int_array b, int_array sum) {
    uint64_t kernel = compile_sample(client, add_kernel);
    begin_run(client, kernel, (uint32_t)sum.header->length, NULL,
              VALUES(a.reference, b.reference, sum.reference), 0);
}

void assert_ints(int_array array, int32_t first, int32_t step) {
    int32_t index = 0;
    while (index < array.header->length && array.elements[index] == first + index * step) {
        index++;
    }
    cr_assert_eq(index, array.header->length, "element %d is %d", index, array.elements[index]);
}
