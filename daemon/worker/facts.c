#include "daemon/worker/facts.h"

#include "protocol/limits.h"

enum {
    FACT_CLASS,
    FACT_SAME_AS,
    FACT_SIZE,
    ORIGIN_PARENT = FACT_SIZE,
    ORIGIN_OWNER,
    ORIGIN_NAME,
    ORIGIN_DESCRIPTOR,
    DERIVED_SIZE
};

static const char *string_at(rpc_value array, uint32_t index, arena *memory) {
    return arena_string(memory, rpc_string(rpc_element(array, index)));
}

static uint32_t optional_size(rpc_value array, uint32_t most) {
    return rpc_is_given(array) ? rpc_array_size(array, most) : 0;
}

static argument_fact read_fact(rpc_value entry, uint32_t index, arena *memory) {
    argument_fact fact = {.same_as = rpc_unsigned(rpc_element(entry, FACT_SAME_AS), 0, index)};
    rpc_value type = rpc_element(entry, FACT_CLASS);
    if (!rpc_is_string(type)) {
        fact.class_id = rpc_unsigned(type, 0, HEAP_REFERENCE - 1);
        return fact;
    }
    const char *name = string_at(entry, FACT_CLASS, memory);
    fact.class_id = heap_class_of_descriptor(name);
    fact.class_name = fact.class_id == HEAP_REFERENCE ? name : NULL;
    return fact;
}

static argument_origin read_origin(rpc_value entry, uint32_t index, arena *memory) {
    rpc_value parent = rpc_element(entry, ORIGIN_PARENT);
    argument_origin origin = {.parent = rpc_unsigned_or(parent, 0, NO_PARENT - 1, NO_PARENT)};
    if (origin.parent != NO_PARENT && origin.parent >= index) {
        rpc_fail(entry.error, RPC_BAD_REQUEST,
                 "the parent of argument %u must be an earlier one, but is %u", index,
                 origin.parent);
    }
    origin.field.owner = string_at(entry, ORIGIN_OWNER, memory);
    origin.field.name = string_at(entry, ORIGIN_NAME, memory);
    origin.field.descriptor = string_at(entry, ORIGIN_DESCRIPTOR, memory);
    return origin;
}

static void read_arguments(compile_request *request, rpc_value params, arena *memory) {
    rpc_value captured = rpc_field(params, "arguments");
    rpc_value derived = rpc_field(params, "derived");
    uint32_t captured_count = rpc_array_size(captured, MAX_KERNEL_ARGUMENTS);
    request->derived_count = optional_size(derived, MAX_KERNEL_ARGUMENTS - captured_count);
    request->fact_count = captured_count + request->derived_count;
    argument_fact *facts = arena_array(memory, argument_fact, request->fact_count);
    argument_origin *origins = arena_array(memory, argument_origin, request->derived_count);
    for (uint32_t index = 0; index < request->fact_count; index++) {
        bool is_derived = index >= captured_count;
        rpc_value entry = is_derived ? rpc_element(derived, index - captured_count)
                                     : rpc_element(captured, index);
        if (rpc_array_size(entry, UINT32_MAX) != (is_derived ? DERIVED_SIZE : FACT_SIZE)) {
            rpc_fail(params.error, RPC_BAD_REQUEST, "argument %u must be [class, same_as%s]", index,
                     is_derived ? ", parent, owner, name, descriptor" : "");
        }
        facts[index] = read_fact(entry, index, memory);
        if (is_derived) {
            origins[index - captured_count] = read_origin(entry, index, memory);
        }
    }
    request->facts = facts;
    request->derived = origins;
}

static int compare_strings(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void read_instances(compile_request *request, rpc_value given, arena *memory) {
    uint32_t count = optional_size(given, MAX_COMPILE_CLASSES);
    const char **names = arena_array(memory, const char *, count);
    for (uint32_t index = 0; index < count; index++) {
        names[index] = string_at(given, index, memory);
    }
    if (count > 1) {
        qsort((void *)names, count, sizeof *names, compare_strings);
    }
    uint32_t distinct = 0;
    for (uint32_t index = 0; index < count; index++) {
        if (distinct == 0 || strcmp(names[index], names[distinct - 1]) != 0) {
            names[distinct++] = names[index];
        }
    }
    request->instances = names;
    request->instance_count = distinct;
}

void read_facts(compile_request *request, rpc_value params, arena *memory) {
    read_arguments(request, params, memory);
    read_instances(request, rpc_field(params, "instances"), memory);
}

static bool is_among(const argument_origin *origin, const argument_origin *others, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        const argument_origin *other = &others[index];
        if (other->parent == origin->parent && strcmp(other->field.name, origin->field.name) == 0 &&
            strcmp(other->field.owner, origin->field.owner) == 0 &&
            strcmp(other->field.descriptor, origin->field.descriptor) == 0) {
            return true;
        }
    }
    return false;
}

void want_origin(origin_vector *wanted, const argument_origin *origin,
                 const compile_request *request, arena *memory) {
    if (request->fact_count + wanted->count < MAX_KERNEL_ARGUMENTS &&
        !is_among(origin, wanted->items, wanted->count) &&
        !is_among(origin, request->derived, request->derived_count)) {
        field_name field = {arena_string(memory, origin->field.owner),
                            arena_string(memory, origin->field.name),
                            arena_string(memory, origin->field.descriptor)};
        vector_push(memory, wanted, (argument_origin){origin->parent, field});
    }
}

void put_wanted(rpc_writer *writer, const origin_vector *wanted) {
    rpc_put_array(writer, "wanted", wanted->count);
    for_each (origin, wanted) {
        rpc_write_array(writer, DERIVED_SIZE - FACT_SIZE);
        if (origin->parent == NO_PARENT) {
            rpc_write_nil(writer);
        } else {
            rpc_write_unsigned(writer, origin->parent);
        }
        rpc_write_string(writer, origin->field.owner);
        rpc_write_string(writer, origin->field.name);
        rpc_write_string(writer, origin->field.descriptor);
    }
}
