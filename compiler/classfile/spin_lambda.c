/* LambdaMetafactory: a class that keeps the captured values, and forwards its interface's method,
 * and each bridge to it, to the implementation. */
#include "compiler/classfile/bootstraps.h"
#include "compiler/classfile/conversion.h"
#include "compiler/classfile/descriptor.h"

/* The bootstrap method's arguments. Only altMetafactory has flags, and the lists that they flag. */
enum {
    ARGUMENT_ERASED_TYPE,
    ARGUMENT_IMPLEMENTATION,
    ARGUMENT_PROMISED_TYPE,
    ARGUMENT_FLAGS
};

enum {
    FLAG_SERIALIZABLE = 1,
    FLAG_MARKERS = 2,
    FLAG_BRIDGES = 4
};

typedef VECTOR(const class_constant *) constant_vector;

typedef struct lambda {
    class_builder *out;
    const class_constant *site;
    const class_constant *implementation;
    method_type target;   /* the implementation's, as if it were static */
    method_type promised; /* the interface method's, with its type variables filled in */
} lambda;

static const bytecode_opcode calls[] = {
    [HANDLE_INVOKE_VIRTUAL] = BC_INVOKEVIRTUAL,     [HANDLE_INVOKE_STATIC] = BC_INVOKESTATIC,
    [HANDLE_INVOKE_SPECIAL] = BC_INVOKESPECIAL,     [HANDLE_NEW] = BC_INVOKESPECIAL,
    [HANDLE_INVOKE_INTERFACE] = BC_INVOKEINTERFACE,
};

static method_type type_of_handle(arena *memory, const class_constant *handle) {
    const char *owner = descriptor_of_class(memory, handle->class_name);
    bool has_receiver = handle->kind != HANDLE_INVOKE_STATIC && handle->kind != HANDLE_NEW;
    method_type type = split_descriptor(
        memory, arena_format(memory, "(%s%s", has_receiver ? owner : "", handle->descriptor + 1));
    if (handle->kind == HANDLE_NEW) {
        type.result = owner;
    }
    return type;
}

static void add_interface(class_builder *out, const char *name) {
    vector_push(out->memory, &out->interfaces, name);
}

static void add_constructor(class_builder *out, const char *descriptor) {
    emit_plain(out, BC_ALOAD_0);
    emit_with_member(out, BC_INVOKESPECIAL, "java/lang/Object", "<init>", "()V");
    uint32_t local = 1;
    for_each (field, &out->fields) {
        emit_plain(out, BC_ALOAD_0);
        emit_load(out, field->descriptor, local);
        emit_with_member(out, BC_PUTFIELD, out->name, field->name, field->descriptor);
        local += descriptor_words(*field->descriptor);
    }
    emit_plain(out, BC_RETURN);
    finish_method(out, ACC_PRIVATE, "<init>", descriptor);
}

static void add_factory(class_builder *out, const char *descriptor, const char *constructor) {
    emit_with_class(out, BC_NEW, out->name);
    emit_plain(out, BC_DUP);
    uint32_t local = 0;
    for_each (field, &out->fields) {
        emit_load(out, field->descriptor, local);
        local += descriptor_words(*field->descriptor);
    }
    emit_with_member(out, BC_INVOKESPECIAL, out->name, "<init>", constructor);
    emit_plain(out, BC_ARETURN);
    finish_method(out, ACC_STATIC, CALL_SITE_METHOD, descriptor);
}

/* Adds all that the site's own descriptor decides. */
static bool add_captures(class_builder *out, const char *descriptor) {
    arena *memory = out->memory;
    method_type factory = split_descriptor(memory, descriptor);
    if (*factory.result != 'L') {
        return false;
    }
    add_interface(out, class_of_descriptor(memory, factory.result));
    for_each_value (type, &factory.parameters) {
        const char *name = arena_format(memory, "arg$%u", out->fields.count + 1);
        vector_push(memory, &out->fields, {name, type, ACC_PRIVATE | ACC_FINAL});
    }
    const char *constructor =
        arena_format(memory, "%.*sV", (int)(factory.result - descriptor), descriptor);
    add_constructor(out, constructor);
    add_factory(out, descriptor, constructor);
    return true;
}

static bool add_forwarder(const lambda *self, const char *descriptor) {
    class_builder *out = self->out;
    const class_constant *implementation = self->implementation;
    method_type own = split_descriptor(out->memory, descriptor);
    if (own.parameters.count != self->promised.parameters.count ||
        out->fields.count + own.parameters.count != self->target.parameters.count) {
        return false;
    }
    if (implementation->kind == HANDLE_NEW) {
        emit_with_class(out, BC_NEW, implementation->class_name);
        emit_plain(out, BC_DUP);
    }
    for_each (field, &out->fields) {
        emit_plain(out, BC_ALOAD_0);
        emit_with_member(out, BC_GETFIELD, out->name, field->name, field->descriptor);
    }
    bool converts = true;
    for (uint32_t i = 0, local = 1; i < own.parameters.count; i++) {
        const char *type = own.parameters.items[i];
        emit_load(out, type, local);
        converts &= emit_conversion(out, type, self->promised.parameters.items[i],
                                    self->target.parameters.items[out->fields.count + i]);
        local += descriptor_words(*type);
    }
    emit_with_member(out, calls[implementation->kind], implementation->class_name,
                     implementation->name, implementation->descriptor);
    converts &= emit_conversion(out, self->target.result, own.result, own.result);
    emit_return(out, own.result);
    finish_method(out, ACC_PUBLIC, self->site->name, descriptor);
    return converts && !out->overflowed;
}

static bool add_members(class_builder *out, const class_constant *site, constant_vector bridges) {
    const class_constant *erased =
        bootstrap_argument(site, ARGUMENT_ERASED_TYPE, CONSTANT_METHOD_TYPE);
    const class_constant *handle =
        bootstrap_argument(site, ARGUMENT_IMPLEMENTATION, CONSTANT_METHOD_HANDLE);
    const class_constant *promised =
        bootstrap_argument(site, ARGUMENT_PROMISED_TYPE, CONSTANT_METHOD_TYPE);
    if (!erased || !handle || !promised || handle->kind < HANDLE_INVOKE_VIRTUAL) {
        return false;
    }
    lambda self = {.out = out,
                   .site = site,
                   .implementation = handle,
                   .target = type_of_handle(out->memory, handle),
                   .promised = split_descriptor(out->memory, promised->descriptor)};
    bool added = add_captures(out, site->descriptor) && add_forwarder(&self, erased->descriptor);
    for_each_value (bridge, &bridges) {
        added = added && add_forwarder(&self, bridge->descriptor);
    }
    return added;
}

bool spin_lambda(class_builder *out, const class_constant *site) {
    return site->bootstrap->argument_count == ARGUMENT_FLAGS &&
           add_members(out, site, (constant_vector){0});
}

/* Reads a count and that many arguments, from `position` on. */
static bool read_list(arena *memory, const class_constant *site, uint32_t *position,
                      constant_tag tag, constant_vector *list) {
    const class_constant *count = bootstrap_argument(site, (*position)++, CONSTANT_INTEGER);
    while (count && list->count < count->bits) {
        const class_constant *item = bootstrap_argument(site, (*position)++, tag);
        if (!item) {
            return false;
        }
        vector_push(memory, list, item);
    }
    return count;
}

bool spin_lambda_with_flags(class_builder *out, const class_constant *site) {
    const class_constant *flags = bootstrap_argument(site, ARGUMENT_FLAGS, CONSTANT_INTEGER);
    uint32_t position = ARGUMENT_FLAGS + 1;
    constant_vector markers = {0};
    constant_vector bridges = {0};
    if (!flags ||
        (flags->bits & FLAG_MARKERS &&
         !read_list(out->memory, site, &position, CONSTANT_CLASS, &markers)) ||
        (flags->bits & FLAG_BRIDGES &&
         !read_list(out->memory, site, &position, CONSTANT_METHOD_TYPE, &bridges)) ||
        position != site->bootstrap->argument_count || !add_members(out, site, bridges)) {
        return false;
    }
    for_each_value (marker, &markers) {
        if (*marker->class_name == '[') {
            return false;
        }
        add_interface(out, marker->class_name);
    }
    if (flags->bits & FLAG_SERIALIZABLE) {
        add_interface(out, "java/io/Serializable");
    }
    return true;
}
