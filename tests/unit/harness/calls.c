#include "tests/unit/harness/calls.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <fcntl.h>
#include <sodium/crypto_hash_sha256.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    PATIENCE_SECONDS = 60
};

const kernel_name add_kernel = {"add", "([I[I[II)V", "50 51 52", 1};
const kernel_name endless_kernel = {"endless", "([II)V", "50", 1};

peer *connect_only(void) {
    peer *self = allocate(1, sizeof *self);
    cr_assert(rpc_client_connect(&self->client, &daemon_addresses()->clients, PATIENCE_SECONDS));
    return self;
}

static peer *begin_greeting(const char *device) {
    peer *self = connect_only();
    rpc_writer *params = begin(self, "hello", device ? 2 : 1);
    rpc_put_unsigned(params, "version", 1);
    if (device) {
        rpc_put_string(params, "device", device);
    }
    return self;
}

static const char *finish_greeting(peer *self) {
    rpc_value greeting = call(self);
    self->number = number_in(greeting, "client");
    self->worker = (pid_t)number_in(greeting, "worker_pid");
    return rpc_string(rpc_field(greeting, "device"));
}

peer *connect_and_greet(void) {
    peer *self = begin_greeting(NULL);
    finish_greeting(self);
    return self;
}

peer *connect_to_device(const char *wanted, const char *expected) {
    peer *self = begin_greeting(wanted);
    const char *given = finish_greeting(self);
    cr_assert_str_eq(given, expected, "expected %s, not %s; the daemon said: %s", expected, given,
                     daemon_errors());
    return self;
}

void assert_refused(const char *device, const char *cause) {
    call_fails(begin_greeting(device), "no_such_device", cause);
}

rpc_writer *begin(peer *self, const char *method, size_t field_count) {
    return rpc_client_begin(&self->client, method, field_count);
}

uint32_t send_request(peer *self) {
    rpc_error error = {0};
    cr_assert(rpc_client_send(&self->client, &error), "%s", error.message);
    return self->client.last_id;
}

static rpc_value receive_any(peer *self) {
    cr_assert(self->error.code == RPC_OK, "the last result was misread: %s", self->error.message);
    rpc_response response = {0};
    rpc_client_receive(&self->client, &response, &self->error);
    self->answered_id = response.id;
    return response.result;
}

rpc_value receive(peer *self) {
    rpc_value result = receive_any(self);
    cr_assert(self->error.code == RPC_OK, "%s; the daemon said: %s", self->error.message,
              daemon_errors());
    return result;
}

void receive_error(peer *self, const char *code, const char *cause) {
    receive_any(self);
    cr_assert_str_eq(rpc_code_name(self->error.code), code, "expected %s (%s), but got %s: %s",
                     code, cause, rpc_code_name(self->error.code), self->error.message);
    assert_contains(self->error.message, cause);
    self->error = (rpc_error){0};
}

void receive_end(peer *self) {
    receive_error(self, "system", "closed the connection");
}

void assert_turned_away(peer *self, const char *code, const char *cause) {
    receive_error(self, code, cause);
    cr_assert_eq(self->answered_id, UINT32_MAX);
    receive_end(self);
}

rpc_value call(peer *self) {
    uint32_t id = send_request(self);
    rpc_value result = receive(self);
    cr_assert_eq(self->answered_id, id);
    return result;
}

void call_fails(peer *self, const char *code, const char *cause) {
    uint32_t id = send_request(self);
    receive_error(self, code, cause);
    cr_assert_eq(self->answered_id, id);
}

uint64_t number_in(rpc_value map, const char *key) {
    uint64_t number = rpc_unsigned(rpc_field(map, key), 0, UINT64_MAX);
    cr_assert(map.error->code == RPC_OK, "%s", map.error->message);
    return number;
}

const char *exit_reason_of(const peer *ended) {
    peer *witness = connect_and_greet();
    rpc_put_unsigned(begin(witness, "exit_reason", 1), "client", ended->number);
    return rpc_string(rpc_field(call(witness), "reason"));
}

given_class sample_class(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.class", SAMPLE_CLASSES, name);
    return (given_class){name, read_file(path)};
}

void patch(given_class *target, const char *from, const char *to) {
    size_t size = strlen(from);
    char *end = target->file.bytes + target->file.size;
    char *found = memmem(target->file.bytes, target->file.size, from, size);
    cr_assert(found && !memmem(found + 1, (size_t)(end - found - 1), from, size));
    memmove(found, to, size);
}

void put_class(peer *self, given_class sent) {
    rpc_put_binary(begin(self, "class.put", 1), "bytes", sent.file.bytes, sent.file.size);
    rpc_bytes answer = rpc_binary(rpc_field(call(self), "digest"), SIZE_MAX);
    uint8_t digest[crypto_hash_sha256_BYTES];
    crypto_hash_sha256(digest, (const uint8_t *)sent.file.bytes, sent.file.size);
    cr_assert(answer.size == sizeof digest && memcmp(answer.data, digest, sizeof digest) == 0);
}

void put_given_classes(rpc_writer *params, const given_class *classes, size_t count) {
    rpc_put_map(params, "classes", count);
    for (const given_class *each = classes; each < classes + count; each++) {
        rpc_write_string(params, each->name);
        if (each->file.bytes) {
            uint8_t digest[crypto_hash_sha256_BYTES];
            crypto_hash_sha256(digest, (const uint8_t *)each->file.bytes, each->file.size);
            rpc_write_binary(params, digest, sizeof digest);
        } else {
            rpc_write_nil(params);
        }
    }
}

void begin_compile(peer *self, kernel_name kernel, const given_class *classes, size_t count) {
    rpc_writer *params = begin(self, "compile", 6);
    rpc_put_string(params, "class", KERNELS);
    rpc_put_string(params, "method", kernel.method);
    rpc_put_string(params, "descriptor", kernel.descriptor);
    rpc_put_unsigned(params, "dimensions", kernel.dimensions);
    size_t fact_count = (strlen(kernel.facts) + 1) / 3;
    rpc_put_array(params, "arguments", fact_count);
    for (size_t index = 0; index < fact_count; index++) {
        rpc_write_array(params, 2);
        rpc_write_unsigned(params, (uint64_t)(kernel.facts[3 * index] - '0'));
        rpc_write_unsigned(params, (uint64_t)(kernel.facts[3 * index + 1] - '0'));
    }
    put_given_classes(params, classes, count);
}

uint64_t compile_sample(peer *self, kernel_name kernel) {
    given_class kernels = sample_class(KERNELS);
    put_class(self, kernels);
    begin_compile(self, kernel, &kernels, 1);
    rpc_value result = call(self);
    rpc_value declined = rpc_field(result, "declined");
    cr_assert(!rpc_is_given(declined), "declined: %s", rpc_string(declined));
    return number_in(result, "kernel");
}

place new_image(void) {
    return (place){.bytes = allocate(2 * MAX_INLINE_BYTES, 1), .offset = 64};
}

place create_segment(peer *self, size_t bytes) {
    rpc_put_unsigned(begin(self, "segment.create", 1), "bytes", bytes);
    rpc_value result = call(self);
    cr_assert_geq(number_in(result, "bytes"), bytes);
    return (place){.offset = number_in(result, "offset"),
                   .segment = number_in(result, "segment"),
                   .path = copy_string(rpc_string(rpc_field(result, "path")))};
}

place open_segment(peer *self, size_t bytes) {
    place created = create_segment(self, bytes);
    int file = open(created.path, O_RDWR | O_CLOEXEC);
    created.bytes = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    cr_assert(created.bytes != MAP_FAILED);
    close(file);
    rpc_put_unsigned(begin(self, "segment.opened", 1), "segment", created.segment);
    call(self);
    return created;
}

int_array new_ints(place *home, int32_t length, int32_t first, int32_t step) {
    heap_header *header = (heap_header *)(home->bytes + home->used);
    int_array array = {(home->offset + home->used) / HEAP_ALIGNMENT, header,
                       (int32_t *)(header + 1)};
    *header = (heap_header){.class_id = HEAP_INT_ARRAY, .length = length};
    for (int32_t index = 0; index < length; index++) {
        array.elements[index] = first + index * step;
    }
    home->used += roundup(sizeof *header + length * sizeof(int32_t), HEAP_ALIGNMENT);
    return array;
}

rpc_writer *begin_run(peer *self, uint64_t kernel, uint32_t width, const place *image,
                      const uint32_t *arguments, size_t count, size_t extra_fields) {
    rpc_writer *params = begin(self, "run", 3 + (image ? 1 : 0) + extra_fields);
    rpc_put_unsigned(params, "kernel", kernel);
    rpc_put_unsigned(params, "width", width);
    rpc_put_array(params, "arguments", count);
    for (size_t index = 0; index < count; index++) {
        rpc_write_unsigned(params, arguments[index]);
    }
    if (image) {
        rpc_put_binary(params, "image", image->bytes, image->used);
    }
    return params;
}

void take_image(place *image, rpc_value result) {
    rpc_bytes returned = rpc_binary(rpc_field(result, "image"), SIZE_MAX);
    cr_assert_eq(returned.size, image->used);
    memcpy(image->bytes, returned.data, returned.size);
}

void begin_transfer(peer *self, const char *method, uint32_t reference) {
    rpc_writer *params = begin(self, method, 1);
    rpc_put_array(params, "references", 1);
    rpc_write_unsigned(params, reference);
}

void transfer_array(peer *self, const char *method, int_array array) {
    begin_transfer(self, method, array.reference);
    call(self);
}

void begin_deoptimizing_run(peer *self, int32_t width, int32_t finishing) {
    uint64_t kernel = compile_sample(self, (kernel_name){"storeThenIndex", "([I[II)V", "50 51", 1});
    place shared = open_segment(self, 64 + sizeof(int32_t) * (size_t)(width + finishing));
    uint32_t data = new_ints(&shared, width, 0, 1).reference;
    uint32_t small = new_ints(&shared, finishing, 0, 0).reference;
    begin_run(self, kernel, (uint32_t)width, NULL, VALUES(data, small), 0);
}

uint32_t start_endless_run(peer *self) {
    uint64_t kernel = compile_sample(self, endless_kernel);
    place image = new_image();
    int_array out = new_ints(&image, 1000, 0, 0);
    begin_run(self, kernel, 1000, &image, VALUES(out.reference), 0);
    return send_request(self);
}

void cancel_run(peer *self, uint32_t id) {
    rpc_put_unsigned(begin(self, "cancel", 1), "request", id);
    call(self);
    receive_error(self, "cancelled", "cancelled");
    cr_assert_eq(self->answered_id, id);
}

void assert_served(peer *self) {
    uint64_t kernel = compile_sample(self, add_kernel);
    place image = new_image();
    int_array a = new_ints(&image, 67, 0, 1);
    int_array b = new_ints(&image, 67, 100, 2);
    int_array sum = new_ints(&image, 67, 0, 0);
    begin_run(self, kernel, 67, &image, VALUES(a.reference, b.reference, sum.reference), 0);
    rpc_value result = call(self);
    cr_assert_eq(number_in(result, "deopt_count"), 0);
    take_image(&image, result);
    for (int32_t index = 0; index < 67; index++) {
        cr_assert_eq(sum.elements[index], 100 + 3 * index);
    }
}
