/* Entries of the cache on disk, as they are once their checksum has passed. What the reader accepts
 * must be safe to describe to a client, and must come back the same. Its code is never run. */
#include "daemon/worker/kernel_codec.h"
#include "tests/fuzz/rig/bundle.h"
#include "tests/fuzz/rig/description.h"
#include "tests/fuzz/rig/dice.h"
#include "tests/fuzz/targets/target.h"

#include <assert.h>
#include <stdlib.h>

static void check_description(const compiled_kernel *kernel) {
    rpc_writer writer = describe(kernel);
    msgpack_unpacked message = {0};
    size_t used = 0;
    msgpack_unpack_return status =
        msgpack_unpack_next(&message, writer.buffer.data, writer.buffer.size, &used);
    assert(status == MSGPACK_UNPACK_SUCCESS && used == writer.buffer.size);
    msgpack_unpacked_destroy(&message);
    rpc_writer_release(&writer);
}

static void check_round_trip(const compiled_kernel *kernel, class_bindings dependencies) {
    byte_string first = kernel_encode(kernel, dependencies, 0);
    compiled_kernel *copy = kernel_decode(first.bytes, first.size, &dependencies);
    assert(copy);
    byte_string second = kernel_encode(copy, dependencies, 0);
    assert(first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0);
    compiled_kernel_free(copy);
    free(second.bytes);
    free(first.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    class_bindings dependencies;
    compiled_kernel *kernel = kernel_decode(bytes, size, &dependencies);
    count_outcome(kernel ? "accepted" : "refused");
    if (kernel) {
        check_description(kernel);
        check_round_trip(kernel, dependencies);
    }
    compiled_kernel_free(kernel);
    return 0;
}

/* The reader only copies the code, so a few bytes of it leave more mutations for the rest. */
static void add_entry(bundle *sample) {
    compiled_kernel *kernel = bundle_compile(sample, target_name_at(0), &(compile_error){0});
    assert(kernel);
    kernel->code_bytes = 4;
    kernel->exact.entry = 0;
    kernel->optimistic = (kernel_version){0};
    class_binding own = {.name = sample->files[0]->name, .available = true};
    byte_string entry = kernel_encode(kernel, (class_bindings){&own, 1}, 0);
    add_seed(entry.bytes, entry.size);
    free(entry.bytes);
    compiled_kernel_free(kernel);
}

void make_seeds(void) {
    for_each_sample(add_entry);
}

/* Nearly any change of length is refused, so most mutants keep theirs. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
    dice random = {seed};
    if (size == 0 || one_in(&random, 8)) {
        return LLVMFuzzerMutate(bytes, size, room);
    }
    uint8_t *byte = &bytes[roll(&random, size)];
    *byte = one_in(&random, 2) ? *byte + roll(&random, 5) - 2 : *byte ^ 1U << roll(&random, 8);
    return size;
}
