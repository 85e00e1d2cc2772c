/* A worker's compiled kernels, loaded on its device.
 *
 * Which classes a compilation reads is known only afterwards, so the key has two parts. The
 * signature covers the method, the facts, the target and the options. The dependencies are the
 * classes that the compiler asked for, each with the answer that it got. A request hits if it has
 * the same signature and would give the same answers, whatever other classes it names.
 *
 * The cache owns its kernels. A pointer to one is good until the next is added, unless its entry
 * is held. */
#pragma once

#include "daemon/device/device.h"
#include "daemon/worker/class_store.h"

/* What a request says of one class. */
typedef struct class_binding {
    const char *name;
    bool available; /* false if it was given as nil */
    digest digest;  /* all zeros in that case */
} class_binding;

/* Sorted by name. */
typedef struct class_bindings {
    class_binding *items;
    uint32_t count;
} class_bindings;

typedef struct kernel_key {
    digest signature;
    class_bindings classes;
} kernel_key;

typedef struct cached_kernel {
    lru_entry entry;
    uint64_t number; /* never reused */
    kernel_key key;
    compiled_kernel *compiled;
    uint32_t dimensions;
    device *device;
    device_program *program;
} cached_kernel;

typedef struct code_cache {
    lru kernels;
    uint64_t last_number;
} code_cache;

void class_bindings_sort(class_bindings *self);
/* NULL if the class is not named. */
const class_binding *class_bindings_find(const class_bindings *self, const char *name);

/* Whether a request that names the `given` classes says the same of each that is `needed`. */
bool class_bindings_agree(const class_bindings *needed, const class_bindings *given);

/* The request's kernel_class is not looked at, since it is among the dependencies. */
digest kernel_signature(const char *target_name, const char *class_name,
                        const compile_request *request);

void code_cache_init(code_cache *self);

/* `request` has all the classes that the request names. */
cached_kernel *code_cache_find(code_cache *self, const kernel_key *request);
cached_kernel *code_cache_find_number(code_cache *self, uint64_t number);

/* `key` has only the dependencies, and is copied. Takes `compiled`, and its program on `host`. */
cached_kernel *code_cache_add(code_cache *self, const kernel_key *key, compiled_kernel *compiled,
                              uint32_t dimensions, device *host, device_program *program);
