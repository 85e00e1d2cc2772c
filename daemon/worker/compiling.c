#include "daemon/worker/compiling.h"

#include "daemon/worker/compile_watch.h"
#include "daemon/worker/disk_entries.h"
#include "daemon/worker/dump.h"
#include "daemon/worker/facts.h"
#include "daemon/worker/kernels.h"
#include "daemon/worker/recipe.h"
#include "protocol/memory.h"

#include <assert.h>

/* What a compilation knows of one class that the request names. */
typedef struct class_use {
    stored_class *stored; /* held; NULL if it was given as nil or is not in the store */
    bool asked_for;
} class_use;

/* One `compile` request. Its arena has copies of all its strings, since it outlives the message. */
typedef struct compilation {
    job job;
    session *session;
    rpc_ticket ticket;
    compile_watch *watch;

    arena memory;
    const char *class_name;
    compile_request request;
    kernel_key key;
    class_use *uses; /* one for each of the key's classes */
    VECTOR(const char *) missing;
    origin_vector wanted;

    disk_entry on_disk;
    bool is_from_disk;
    compiled_kernel *result;
    class_bindings dependencies; /* of the result */
    compile_error error;
    device_program *program; /* of the result */
    rpc_error load_error;
    uint64_t microseconds;
} compilation;

static bool fail_as_compiler(rpc_error *error, const compile_error *cause) {
    rpc_code code = cause->status == COMPILE_TOO_LARGE
                        ? RPC_LIMIT_EXCEEDED
                        : rpc_code_named(compile_status_name(cause->status));
    /* A class file of a later Java, which a client treats as any other that we cannot read. */
    code = cause->status == COMPILE_UNSUPPORTED ? RPC_BAD_CLASS : code;
    return rpc_fail(error, code, "%s", cause->message);
}

void handle_class_put(session *self, rpc_request *request) {
    rpc_bytes bytes = rpc_binary(rpc_field(request->params, "bytes"), MAX_CLASS_BYTES);
    if (request->error.code) {
        return;
    }
    compile_error error;
    stored_class *stored = class_store_put(&self->classes, bytes.data, bytes.size, &error);
    if (!stored) {
        fail_as_compiler(&request->error, &error);
        return;
    }
    if (stored->copy.bytes == 0) {
        stored->copy = ledger_store(self->ledger, bytes.data, bytes.size);
    }
    rpc_writer *result = rpc_begin_result(&self->connection, request->ticket);
    rpc_write_map(result, 1);
    rpc_put_binary(result, "digest", stored->digest.bytes, sizeof stored->digest.bytes);
    rpc_send_result(&self->connection, request->ticket);
}

static void note_missing(compilation *self, const char *name) {
    for_each_value (known, &self->missing) {
        if (strcmp(known, name) == 0) {
            return;
        }
    }
    if (self->missing.count < MAX_COMPILE_CLASSES) {
        vector_push(&self->memory, &self->missing, arena_string(&self->memory, name));
    }
}

static const class_file *find_class(void *context, const char *name) {
    compilation *self = context;
    const class_binding *binding = class_bindings_find(&self->key.classes, name);
    class_use *use = binding ? &self->uses[binding - self->key.classes.items] : NULL;
    if (!binding || (binding->available && !use->stored)) {
        note_missing(self, name);
        return NULL;
    }
    use->asked_for = true;
    return use->stored ? use->stored->file : NULL;
}

static void want_argument(void *context, const argument_origin *origin) {
    compilation *self = context;
    want_origin(&self->wanted, origin, &self->request, &self->memory);
}

static bool will_ask_again(void *context) {
    const compilation *self = context;
    return self->missing.count > 0 || self->wanted.count > 0;
}

static const char *keep_string(compilation *self, rpc_value value) {
    return arena_string(&self->memory, rpc_string(value));
}

static void read_classes(compilation *self, rpc_value map) {
    class_bindings *classes = &self->key.classes;
    classes->count = rpc_map_size(map, MAX_COMPILE_CLASSES);
    classes->items = arena_array(&self->memory, class_binding, classes->count);
    self->uses = arena_array(&self->memory, class_use, classes->count);
    for (uint32_t index = 0; index < classes->count; index++) {
        class_binding *binding = &classes->items[index];
        binding->name = keep_string(self, rpc_map_key(map, index));
        binding->available = rpc_is_given(rpc_map_value(map, index));
        if (binding->available) {
            rpc_bytes given = rpc_binary(rpc_map_value(map, index), SIZE_MAX);
            if (given.size == sizeof binding->digest.bytes) {
                memcpy(binding->digest.bytes, given.data, given.size);
            } else {
                rpc_fail(map.error, RPC_BAD_REQUEST, "the digest of %s has %zu bytes, not %zu",
                         binding->name, given.size, sizeof binding->digest.bytes);
            }
        }
    }
    class_bindings_sort(classes);
    for (uint32_t index = 1; index < classes->count; index++) {
        if (strcmp(classes->items[index - 1].name, classes->items[index].name) == 0) {
            rpc_fail(map.error, RPC_BAD_REQUEST, "'classes' names %s twice",
                     classes->items[index].name);
        }
    }
}

static compilation *compilation_read(session *owner, rpc_request *request) {
    rpc_value params = request->params;
    const char *target_name = owner->device_info->target;
    compilation *self = allocate(1, sizeof *self);
    self->session = owner;
    self->ticket = request->ticket;
    self->memory = arena_make(SIZE_MAX);
    self->memory.last_resort = exit_out_of_memory;
    self->class_name = keep_string(self, rpc_field(params, "class"));
    self->request.method_name = keep_string(self, rpc_field(params, "method"));
    self->request.descriptor = keep_string(self, rpc_field(params, "descriptor"));
    self->request.dimensions = rpc_unsigned(rpc_field(params, "dimensions"), 1, 2);
    self->request.max_registers = owner->options.max_registers;
    self->request.check = owner->options.check;
    self->request.stress = owner->options.stress;
    self->request.listing = dump_listing();
    self->request.target = target_find(target_name);
    assert(self->request.target);
    self->request.find_class = find_class;
    self->request.want_argument = rpc_is_given(rpc_field(params, "derived")) ? want_argument : NULL;
    self->request.will_ask_again = will_ask_again;
    self->request.context = self;
    read_facts(&self->request, params, &self->memory);
    read_classes(self, rpc_field(params, "classes"));
    self->key.signature = kernel_signature(target_name, self->class_name, &self->request);
    return self;
}

static void compilation_free(compilation *self) {
    for (uint32_t index = 0; index < self->key.classes.count; index++) {
        if (self->uses[index].stored) {
            lru_let_go(&self->uses[index].stored->entry);
        }
    }
    if (self->program) {
        self->session->device->driver->unload(self->session->device, self->program);
    }
    if (self->result) {
        compiled_kernel_free(self->result);
    }
    arena_release(&self->memory);
    free(self);
}

/* The job cannot look in the store, which belongs to the loop, so it holds what it may need. */
static bool hold_classes(compilation *self, rpc_error *error) {
    for (uint32_t index = 0; index < self->key.classes.count; index++) {
        const class_binding *binding = &self->key.classes.items[index];
        stored_class *stored =
            binding->available ? class_store_find(&self->session->classes, &binding->digest) : NULL;
        if (!stored) {
            continue;
        }
        if (strcmp(stored->file->name, binding->name) != 0) {
            return rpc_fail(error, RPC_BAD_CLASS, "the class file given as %s is that of %s",
                            binding->name, stored->file->name);
        }
        lru_hold(&stored->entry);
        self->uses[index].stored = stored;
    }
    return true;
}

/* An entry has no listing, so it is no use to a dump. */
static void look_on_disk(compilation *self) {
    if (self->request.kernel_class && self->request.listing == LISTING_NONE) {
        const class_binding *own = class_bindings_find(&self->key.classes, self->class_name);
        disk_entry_look_up(&self->on_disk, self->session->device, &self->key.signature,
                           &own->digest);
    }
}

/* The client must still send the kernel's classes, from which `gpuctl show` makes its listings. */
static compiled_kernel *recall(compilation *self) {
    class_bindings needed;
    compiled_kernel *kernel = disk_entry_read(&self->on_disk, &needed);
    if (!kernel || !class_bindings_agree(&needed, &self->key.classes)) {
        compiled_kernel_free(kernel);
        return NULL;
    }
    for (uint32_t index = 0; index < needed.count; index++) {
        find_class(self, needed.items[index].name);
    }
    return kernel;
}

static compiled_kernel *compile_afresh(compilation *self) {
    if (!self->request.kernel_class) {
        compile_fail(&self->error, COMPILE_UNSUPPORTED, "the class file of %s is not to be had",
                     self->class_name);
        return NULL;
    }
    return compile_kernel(&self->request, &self->error);
}

static class_bindings list_dependencies(compilation *self) {
    const class_bindings *named = &self->key.classes;
    class_bindings needed = {arena_array(&self->memory, class_binding, named->count), 0};
    for (uint32_t index = 0; index < named->count; index++) {
        if (self->uses[index].asked_for) {
            needed.items[needed.count++] = named->items[index];
        }
    }
    return needed;
}

static void compile(job *work) {
    compilation *self = CONTAINER_OF(work, compilation, job);
    uint64_t start = uv_hrtime();
    self->result = recall(self);
    self->is_from_disk = self->result != NULL;
    self->result = self->result ? self->result : compile_afresh(self);
    self->microseconds = (uv_hrtime() - start) / 1000;
    if (!self->result || will_ask_again(self)) {
        return;
    }
    self->dependencies = list_dependencies(self);
    if (!self->is_from_disk) {
        dump_kernel(&self->key, self->class_name, self->request.method_name, self->result);
    }
    device *host = self->session->device;
    self->program = host->driver->load(host, self->result, &self->load_error);
    if (self->program && !self->is_from_disk) {
        if (self->result->binary) { /* The driver's compiler has had its turn too. */
            self->microseconds = (uv_hrtime() - start) / 1000;
        }
        disk_entry_prepare(&self->on_disk, self->result, self->dependencies);
    }
}

static void send_kernel(const compilation *self, const cached_kernel *kernel, bool cache_hit) {
    counters_add(self->session->counters, cache_hit ? COUNTER_CACHE_HITS : COUNTER_COMPILES, 1);
    rpc_writer *result = rpc_begin_result(&self->session->connection, self->ticket);
    rpc_write_map(result, 3 + KERNEL_FIELDS);
    rpc_put_unsigned(result, "kernel", kernel->number);
    rpc_put_boolean(result, "cache_hit", cache_hit);
    rpc_put_unsigned(result, "compile_us", self->microseconds);
    put_kernel(result, kernel->compiled);
    rpc_send_result(&self->session->connection, self->ticket);
}

static void send_missing(const compilation *self) {
    rpc_writer *result = rpc_begin_result(&self->session->connection, self->ticket);
    rpc_write_map(result, 2);
    rpc_put_array(result, "missing", self->missing.count);
    for_each_value (name, &self->missing) {
        rpc_write_string(result, name);
    }
    put_wanted(result, &self->wanted);
    rpc_send_result(&self->session->connection, self->ticket);
}

static void send_declined(const compilation *self) {
    counters_add(self->session->counters, COUNTER_DECLINED, 1);
    rpc_writer *result = rpc_begin_result(&self->session->connection, self->ticket);
    rpc_write_map(result, 1);
    rpc_put_string(result, "declined", self->error.message);
    rpc_send_result(&self->session->connection, self->ticket);
}

static void enter_in_ledger(compilation *self, const cached_kernel *kernel) {
    ledger_span *files = arena_array(&self->memory, ledger_span, self->key.classes.count);
    uint32_t count = 0;
    for (uint32_t index = 0; index < self->key.classes.count; index++) {
        if (self->uses[index].stored) {
            files[count++] = self->uses[index].stored->copy;
        }
    }
    const session *owner = self->session;
    ledger_kernel *entry =
        ledger_add_kernel(owner->ledger, kernel->number, &self->request, kernel->compiled);
    entry->compile_us = self->microseconds;
    entry->recipe =
        recipe_write(owner->ledger, owner->device_info->target, &self->request, files, count);
}

static cached_kernel *cache_result(compilation *self) {
    session *owner = self->session;
    cached_kernel *kernel = code_cache_find(&owner->kernels, &self->key);
    if (kernel) {
        return kernel; /* An overlapping request for the same kernel finished first. */
    }
    kernel_key key = {self->key.signature, self->dependencies};
    kernel = code_cache_add(&owner->kernels, &key, self->result, self->request.dimensions,
                            owner->device, self->program);
    self->program = NULL;
    self->result = NULL;
    enter_in_ledger(self, kernel);
    return kernel;
}

static void finish_compile(job *work) {
    compilation *self = CONTAINER_OF(work, compilation, job);
    session *owner = self->session;
    counters_add(owner->counters, COUNTER_COMPILE_US, self->microseconds);
    disk_entry_store(&self->on_disk);
    rpc_error error = {0};
    if (!compile_watch_stop(self->watch)) {
        /* It has had its answer. */
    } else if (will_ask_again(self)) {
        send_missing(self);
    } else if (self->program) {
        send_kernel(self, cache_result(self), self->is_from_disk);
    } else if (self->result) {
        error = self->load_error;
    } else if (self->error.status == COMPILE_UNSUPPORTED ||
               self->error.status == COMPILE_TOO_LARGE) {
        send_declined(self);
    } else {
        fail_as_compiler(&error, &self->error);
    }
    if (error.code) {
        rpc_send_error(&owner->connection, self->ticket, &error);
    }
    session_end_call(owner);
    compilation_free(self);
}

void handle_compile(session *self, rpc_request *request) {
    rpc_error *error = &request->error;
    compilation *wanted = compilation_read(self, request);
    const cached_kernel *cached =
        error->code ? NULL : code_cache_find(&self->kernels, &wanted->key);
    if (cached) {
        send_kernel(wanted, cached, true);
    } else if (!error->code && hold_classes(wanted, error) && session_begin_call(self, error)) {
        wanted->request.kernel_class = find_class(wanted, wanted->class_name);
        look_on_disk(wanted);
        wanted->job = (job){.work = compile, .finish = finish_compile};
        wanted->watch = compile_watch_start(self, request->ticket);
        executor_submit(self->executor, &wanted->job);
        return;
    }
    compilation_free(wanted);
}
