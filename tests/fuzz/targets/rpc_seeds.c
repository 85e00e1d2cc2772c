/* Conversations that succeed, and between them use all but the rarest methods. */
#include "protocol/reader.h"
#include "tests/fuzz/rig/bundle.h"
#include "tests/fuzz/rig/image.h"
#include "tests/fuzz/targets/rpc.h"
#include "tests/fuzz/targets/target.h"

#include <err.h>
#include <sodium/crypto_hash_sha256.h>

static rpc_writer seed;
static uint32_t next_id;

static rpc_writer *begin(const char *method, size_t field_count) {
    rpc_write_array(&seed, 4);
    rpc_write_unsigned(&seed, RPC_REQUEST);
    rpc_write_unsigned(&seed, next_id += 2);
    rpc_write_string(&seed, method);
    rpc_write_array(&seed, 1);
    rpc_write_map(&seed, field_count);
    return &seed;
}

static void greet(void) {
    rpc_writer_clear(&seed);
    next_id = 0;
    rpc_put_unsigned(begin("hello", 3), "version", PROTOCOL_VERSION);
    rpc_put_string(&seed, "device", rig_device_info()->driver);
    rpc_put_unsigned(&seed, "max_registers", 16);
}

/* A seed that the protocol has left behind would reach nothing, and nobody would know. */
static void finish(void) {
    const msgpack_sbuffer *all = &converse((uint8_t *)seed.buffer.data, seed.buffer.size)->buffer;
    msgpack_unpacked message = {0};
    for (size_t used = 0; msgpack_unpack_next(&message, all->data, all->size, &used) > 0;) {
        rpc_value error = rpc_element(rpc_read_message(&message, &(rpc_error){0}), 2);
        if (rpc_is_given(error)) {
            errx(1, "a seed fails: %s", rpc_string(rpc_field(error, "message")));
        }
    }
    msgpack_unpacked_destroy(&message);
    add_seed(seed.buffer.data, seed.buffer.size);
}

/* Each argument has the class `type`. The caller adds `more` fields. */
static void compile(const char *method, const char *type, size_t more) {
    bundle *sample = bundle_of_sample("Small", method);
    byte_vector file = sample->bytes[0];
    uint8_t digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, file.items, file.count);
    rpc_put_binary(begin("class.put", 1), "bytes", file.items, file.count);
    rpc_put_string(begin("compile", 6 + more), "class", sample->files[0]->name);
    rpc_put_string(&seed, "method", method);
    rpc_put_string(&seed, "descriptor", bundle_kernel(sample)->descriptor);
    rpc_put_unsigned(&seed, "dimensions", 1);
    rpc_put_map(&seed, "classes", 2);
    rpc_put_binary(&seed, sample->files[0]->name, digest, sizeof digest);
    rpc_write_string(&seed, "java/lang/Runnable");
    rpc_write_nil(&seed);
    rpc_put_array(&seed, "arguments", 1);
    rpc_write_array(&seed, 2);
    rpc_write_string(&seed, type);
    rpc_write_unsigned(&seed, 0);
    bundle_free(sample);
}

static void run(const uint32_t *arguments, size_t count, size_t more) {
    rpc_put_unsigned(begin("run", 5 + more), "kernel", 1);
    rpc_put_unsigned(&seed, "width", SHARED_INTS + 4);
    rpc_put_unsigned(&seed, "timeout_ms", 60000);
    rpc_put_unsigned(&seed, "stack_bytes", 4096);
    rpc_put_numbers(&seed, "arguments", arguments, count);
}

/* Returns the reference of its first unit, which is where the rig's first segment is. */
static uint32_t create_segment(void) {
    rpc_put_unsigned(begin("segment.create", 1), "bytes", SHARED_BYTES);
    rpc_put_unsigned(begin("segment.opened", 1), "segment", 1);
    return units_of_bytes(TAILQ_FIRST(&rig_heap()->segments)->offset);
}

static void run_inline(const char *method) {
    greet();
    compile(method, "[I", 0);
    heap_header image[4] = {{.class_id = HEAP_INT_ARRAY, .length = SHARED_INTS}};
    for (int turn = 0; turn < 2; turn++) {
        next_id -= turn; /* so that the two overlap */
        run(&(uint32_t){INLINE_IMAGE_OFFSET / HEAP_ALIGNMENT}, 1, 1);
        rpc_put_binary(&seed, "image", image, sizeof image);
    }
    finish();
}

static void keep_array(bool runs) {
    greet();
    uint32_t array = create_segment() + SHARED_ARRAY;
    rpc_put_numbers(begin("array.keep", 1), "references", &array, 1);
    rpc_put_numbers(begin("array.send", 1), "references", &array, 1);
    if (runs) {
        compile("store", "[I", 0);
        run(&array, 1, 0);
    }
    rpc_put_unsigned(begin("cancel", 1), "request", next_id - 2);
    rpc_put_numbers(begin("array.fetch", 1), "references", &array, 1);
    rpc_put_numbers(begin("array.drop", 1), "references", &array, 1);
    rpc_put_unsigned(begin("segment.release", 1), "segment", 1);
    rpc_put_unsigned(begin("exit_reason", 1), "client", 1);
    finish();
}

static void run_with_graph(void) {
    greet();
    uint32_t start = create_segment();
    compile("publish", "[I", 1);
    rpc_put_array(&seed, "instances", 2);
    rpc_write_string(&seed, "sample/Small");
    rpc_write_string(&seed, "[[I");
    uint32_t array = start + SHARED_ARRAY;
    run(&array, 1, 2);
    rpc_put_unsigned(&seed, "graph", start + SHARED_GRAPH);
    rpc_put_numbers(&seed, "outside", &array, 1);
    finish();
}

static void derive_argument(void) {
    greet();
    compile("field", "sample/Small", 1);
    rpc_put_array(&seed, "derived", 1);
    rpc_write_array(&seed, 6);
    rpc_write_unsigned(&seed, HEAP_INT_ARRAY);
    rpc_write_unsigned(&seed, 1);
    rpc_write_unsigned(&seed, 0);
    rpc_write_string(&seed, "sample/Small");
    rpc_write_string(&seed, "data");
    rpc_write_string(&seed, "[I");
    finish();
}

void make_seeds(void) {
    run_inline("store");
    run_inline("recurse");
    keep_array(false);
    keep_array(true);
    run_with_graph();
    derive_argument();
}
