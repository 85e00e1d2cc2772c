#include "daemon/worker/recipe.h"

#include "protocol/limits.h"
#include "protocol/memory.h"
#include "protocol/reader.h"
#include "protocol/writer.h"

typedef struct class_shelf {
    class_file **files;
    uint32_t count;
} class_shelf;

static void write_facts(rpc_writer *writer, const compile_request *request) {
    rpc_put_array(writer, "facts", request->fact_count);
    for (uint32_t index = 0; index < request->fact_count; index++) {
        const argument_fact *fact = &request->facts[index];
        rpc_write_array(writer, 3);
        rpc_write_unsigned(writer, fact->class_id);
        rpc_write_unsigned(writer, fact->same_as);
        rpc_write_string(writer, fact->class_name ? fact->class_name : "");
    }
    rpc_put_array(writer, "derived", request->derived_count);
    for (uint32_t index = 0; index < request->derived_count; index++) {
        const argument_origin *origin = &request->derived[index];
        rpc_write_array(writer, 4);
        rpc_write_unsigned(writer, origin->parent);
        rpc_write_string(writer, origin->field.owner);
        rpc_write_string(writer, origin->field.name);
        rpc_write_string(writer, origin->field.descriptor);
    }
    rpc_put_array(writer, "instances", request->instance_count);
    for (uint32_t index = 0; index < request->instance_count; index++) {
        rpc_write_string(writer, request->instances[index]);
    }
}

ledger_span recipe_write(ledger *pages, const char *target_name, const compile_request *request,
                         const ledger_span *classes, uint32_t class_count) {
    rpc_writer writer = {0};
    rpc_write_map(&writer, 11);
    rpc_put_string(&writer, "target", target_name);
    rpc_put_string(&writer, "class", request->kernel_class->name);
    rpc_put_string(&writer, "method", request->method_name);
    rpc_put_string(&writer, "descriptor", request->descriptor);
    rpc_put_unsigned(&writer, "dimensions", request->dimensions);
    rpc_put_unsigned(&writer, "max_registers", request->max_registers);
    rpc_put_unsigned(&writer, "stress", request->stress);
    write_facts(&writer, request);
    rpc_put_array(&writer, "classes", class_count);
    for (uint32_t index = 0; index < class_count; index++) {
        rpc_write_array(&writer, 2);
        rpc_write_unsigned(&writer, classes[index].offset);
        rpc_write_unsigned(&writer, classes[index].bytes);
    }
    ledger_span stored = ledger_store(pages, writer.buffer.data, writer.buffer.size);
    rpc_writer_release(&writer);
    return stored;
}

static uint32_t number_at(rpc_value array, uint32_t index) {
    return rpc_unsigned(rpc_element(array, index), 0, UINT32_MAX);
}

static const char *string_at(rpc_value array, uint32_t index) {
    return rpc_string(rpc_element(array, index));
}

static void read_facts(rpc_value recipe, compile_request *request) {
    static argument_fact facts[MAX_KERNEL_ARGUMENTS];
    static argument_origin derived[MAX_KERNEL_ARGUMENTS];
    rpc_value list = rpc_field(recipe, "facts");
    request->facts = facts;
    request->fact_count = rpc_array_size(list, MAX_KERNEL_ARGUMENTS);
    for (uint32_t index = 0; index < request->fact_count; index++) {
        rpc_value fact = rpc_element(list, index);
        const char *name = string_at(fact, 2);
        facts[index] = (argument_fact){number_at(fact, 0), number_at(fact, 1), *name ? name : NULL};
    }
    list = rpc_field(recipe, "derived");
    request->derived = derived;
    request->derived_count = rpc_array_size(list, MAX_KERNEL_ARGUMENTS);
    for (uint32_t index = 0; index < request->derived_count; index++) {
        rpc_value origin = rpc_element(list, index);
        derived[index] =
            (argument_origin){number_at(origin, 0),
                              {string_at(origin, 1), string_at(origin, 2), string_at(origin, 3)}};
    }
    list = rpc_field(recipe, "instances");
    request->instance_count = rpc_array_size(list, UINT32_MAX);
    const char **instances = allocate(request->instance_count, sizeof *instances);
    request->instances = instances;
    for (uint32_t index = 0; index < request->instance_count; index++) {
        instances[index] = string_at(list, index);
    }
}

static bool fail_for_want_of_room(rpc_error *error) {
    return rpc_fail(error, RPC_LIMIT_EXCEEDED,
                    "only the first %d MiB of a client's class files are kept for listings",
                    LEDGER_STORE_BYTES >> 20);
}

static bool read_classes(const ledger *pages, rpc_value list, class_shelf *shelf) {
    uint32_t count = rpc_array_size(list, MAX_COMPILE_CLASSES);
    shelf->files = allocate(count, sizeof *shelf->files);
    for (; shelf->count < count; shelf->count++) {
        rpc_value pair = rpc_element(list, shelf->count);
        ledger_span span = {number_at(pair, 0), number_at(pair, 1)};
        const uint8_t *bytes = ledger_stored(pages, span);
        compile_error cause;
        if (!bytes) {
            return fail_for_want_of_room(list.error);
        }
        shelf->files[shelf->count] = class_file_parse(bytes, span.bytes, &cause);
        if (!shelf->files[shelf->count]) {
            return rpc_fail(list.error, RPC_BAD_CLASS, "%s", cause.message);
        }
    }
    return true;
}

static const class_file *find_class(void *context, const char *name) {
    const class_shelf *shelf = context;
    for (uint32_t index = 0; index < shelf->count; index++) {
        if (strcmp(shelf->files[index]->name, name) == 0) {
            return shelf->files[index];
        }
    }
    return NULL;
}

static ledger_span list(compile_request request, compile_listing listing, ledger *own,
                        rpc_error *error) {
    request.listing = listing;
    compile_error cause;
    const compiled_kernel *kernel = compile_kernel(&request, &cause);
    if (!kernel) {
        rpc_fail(error, RPC_INTERNAL, "%s", cause.message);
        return (ledger_span){0};
    }
    return ledger_store(own, kernel->listing, strnlen(kernel->listing, LEDGER_STORE_BYTES / 2));
}

bool recipe_follow(const ledger *theirs, ledger_span recipe, ledger *own, kernel_listings *listings,
                   rpc_error *error) {
    static msgpack_unpacked unpacked;
    static class_shelf shelf;
    static compile_request request = {.find_class = find_class, .context = &shelf};
    const char *bytes = (const char *)ledger_stored(theirs, recipe);
    if (!bytes || msgpack_unpack_next(&unpacked, bytes, recipe.bytes, NULL) <= 0) {
        return fail_for_want_of_room(error);
    }
    rpc_value fields = rpc_read_message(&unpacked, error);
    request.target = target_find(rpc_string(rpc_field(fields, "target")));
    request.method_name = rpc_string(rpc_field(fields, "method"));
    request.descriptor = rpc_string(rpc_field(fields, "descriptor"));
    request.dimensions = rpc_unsigned(rpc_field(fields, "dimensions"), 1, 2);
    request.max_registers = rpc_unsigned(rpc_field(fields, "max_registers"), 0, UINT32_MAX);
    request.stress = rpc_unsigned(rpc_field(fields, "stress"), 0, UINT32_MAX);
    read_facts(fields, &request);
    read_classes(theirs, rpc_field(fields, "classes"), &shelf);
    request.kernel_class = find_class(&shelf, rpc_string(rpc_field(fields, "class")));
    if (error->code || !request.target || !request.kernel_class) {
        return rpc_fail(error, RPC_INTERNAL, "the kernel's recipe is damaged");
    }
    listings->ir = list(request, LISTING_IR, own, error);
    listings->assembly = list(request, LISTING_ASM, own, error);
    return error->code == RPC_OK;
}
