#include "daemon/worker/code_cache.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

#include <stdlib.h>
#include <string.h>

static int compare_names(const void *left, const void *right) {
    return strcmp(((const class_binding *)left)->name, ((const class_binding *)right)->name);
}

void class_bindings_sort(class_bindings *self) {
    qsort(self->items, self->count, sizeof *self->items, compare_names);
}

const class_binding *class_bindings_find(const class_bindings *self, const char *name) {
    const class_binding wanted = {.name = name};
    return bsearch(&wanted, self->items, self->count, sizeof *self->items, compare_names);
}

bool class_bindings_agree(const class_bindings *needed, const class_bindings *given) {
    for (uint32_t index = 0; index < needed->count; index++) {
        const class_binding *then = &needed->items[index];
        const class_binding *now = class_bindings_find(given, then->name);
        if (!now || now->available != then->available ||
            !digest_equals(&now->digest, &then->digest)) {
            return false;
        }
    }
    return true;
}

static void hash_number(crypto_hash_sha256_state *state, uint32_t number) {
    crypto_hash_sha256_update(state, (const uint8_t *)&number, sizeof number);
}

/* With its terminator, so that the boundaries between strings count. */
static void hash_string(crypto_hash_sha256_state *state, const char *string) {
    crypto_hash_sha256_update(state, (const uint8_t *)string, strlen(string) + 1);
}

static void hash_facts(crypto_hash_sha256_state *state, const compile_request *request) {
    hash_number(state, request->fact_count);
    for (uint32_t index = 0; index < request->fact_count; index++) {
        const argument_fact *fact = &request->facts[index];
        hash_number(state, fact->class_id);
        hash_number(state, fact->same_as);
        hash_string(state, fact->class_name ? fact->class_name : "");
    }
    hash_number(state, request->derived_count);
    for (uint32_t index = 0; index < request->derived_count; index++) {
        const argument_origin *origin = &request->derived[index];
        hash_number(state, origin->parent);
        hash_string(state, origin->field.owner);
        hash_string(state, origin->field.name);
        hash_string(state, origin->field.descriptor);
    }
    for (uint32_t index = 0; index < request->instance_count; index++) {
        hash_string(state, request->instances[index]);
    }
}

digest kernel_signature(const char *target_name, const char *class_name,
                        const compile_request *request) {
    crypto_hash_sha256_state state;
    crypto_hash_sha256_init(&state);
    hash_string(&state, target_name);
    hash_string(&state, class_name);
    hash_string(&state, request->method_name);
    hash_string(&state, request->descriptor);
    hash_number(&state, request->dimensions);
    hash_number(&state, request->max_registers);
    hash_number(&state, request->check);
    hash_number(&state, request->stress);
    hash_number(&state, request->want_argument != NULL);
    hash_facts(&state, request);
    digest signature;
    crypto_hash_sha256_final(&state, signature.bytes);
    return signature;
}

void code_cache_init(code_cache *self) {
    self->last_number = 0;
    lru_init(&self->kernels, CODE_CACHE_ENTRIES, CODE_CACHE_BYTES);
}

static bool serves_request(const lru_entry *entry, const void *request_key) {
    const kernel_key *key = &((const cached_kernel *)entry)->key;
    const kernel_key *request = request_key;
    return digest_equals(&key->signature, &request->signature) &&
           class_bindings_agree(&key->classes, &request->classes);
}

cached_kernel *code_cache_find(code_cache *self, const kernel_key *request) {
    return (cached_kernel *)lru_find(&self->kernels, serves_request, request);
}

static bool has_number(const lru_entry *entry, const void *number) {
    return ((const cached_kernel *)entry)->number == *(const uint64_t *)number;
}

cached_kernel *code_cache_find_number(code_cache *self, uint64_t number) {
    return (cached_kernel *)lru_find(&self->kernels, has_number, &number);
}

static void destroy(lru_entry *entry) {
    cached_kernel *kernel = (cached_kernel *)entry;
    kernel->device->driver->unload(kernel->device, kernel->program);
    compiled_kernel_free(kernel->compiled);
    for (uint32_t index = 0; index < kernel->key.classes.count; index++) {
        free((char *)kernel->key.classes.items[index].name);
    }
    free(kernel->key.classes.items);
    free(kernel);
}

cached_kernel *code_cache_add(code_cache *self, const kernel_key *key, compiled_kernel *compiled,
                              uint32_t dimensions, device *host, device_program *program) {
    cached_kernel *kernel = allocate(1, sizeof *kernel);
    *kernel = (cached_kernel){.number = ++self->last_number,
                              .key = *key,
                              .compiled = compiled,
                              .dimensions = dimensions,
                              .device = host,
                              .program = program};

    size_t bytes = compiled->memory.reserved + compiled->code_bytes;
    class_binding *copies = allocate(key->classes.count, sizeof *copies);
    for (uint32_t index = 0; index < key->classes.count; index++) {
        copies[index] = key->classes.items[index];
        copies[index].name = copy_string(copies[index].name);
        bytes += sizeof *copies + strlen(copies[index].name);
    }
    kernel->key.classes.items = copies;
    lru_add(&self->kernels, &kernel->entry, bytes, destroy);
    return kernel;
}
