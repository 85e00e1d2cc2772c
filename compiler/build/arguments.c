/* The kernel's arguments: those that it captures, and those that the client derives from them. */
#include "compiler/build/scope.h"
#include "compiler/classfile/descriptor.h"

enum {
    MAX_PATH_LENGTH = 6 /* of fields, from a captured argument or a class */
};

static bool is_reference(const char *type) {
    return ir_type_of_letter(*type) == TYPE_REF;
}

static bool class_fits(java_world *world, java_class *actual, const char *type) {
    java_class *declared = class_of_type(world, type);
    return declared && may_be(world, actual, declared);
}

static java_class *class_of_fact(java_world *world, argument_fact fact, const char *type) {
    if (fact.class_id != HEAP_REFERENCE) {
        return fact.class_id < HEAP_REFERENCE ? world->numbered.items[fact.class_id] : NULL;
    }
    if (!fact.class_name) {
        return class_of_type(world, type);
    }
    return is_class_name(fact.class_name)
               ? class_named(world, arena_string(world->memory, fact.class_name))
               : NULL;
}

static bool add_argument(kernel_builder *builder, const char *type) {
    java_world *world = &builder->world;
    const compile_request *request = world->request;
    uint32_t index = builder->arguments.count;
    argument_fact fact = {is_reference(type) ? HEAP_REFERENCE : HEAP_NULL, index, NULL};
    fact = request->facts ? request->facts[index] : fact;
    bool fits = fact.same_as <= index;
    if (fact.class_id != HEAP_NULL) {
        java_class *actual = class_of_fact(world, fact, type);
        fits = fits && actual && class_fits(world, actual, type);
        if (fits) {
            instantiate(world, actual);
            fact = (argument_fact){actual->number, fact.same_as, NULL};
            argument_fact first =
                fact.same_as < index ? builder->arguments.items[fact.same_as].fact : fact;
            fits = first.same_as == fact.same_as && first.class_id == fact.class_id;
        }
    }
    vector_push(world->memory, &builder->arguments,
                (kernel_argument){.type = (char)(is_reference(type) ? 'L' : *type), .fact = fact});
    return fits || compile_fail(builder->error, COMPILE_BAD_REQUEST,
                                "argument %u of %s.%s does not fit its type or its alias", index,
                                request->kernel_class->name, request->method_name);
}

static bool add_derived(kernel_builder *builder, argument_origin origin) {
    bool has_parent = origin.parent == NO_PARENT || origin.parent < builder->arguments.count;
    if (!has_parent || !is_field_descriptor(origin.field.descriptor)) {
        return compile_fail(builder->error, COMPILE_BAD_REQUEST,
                            "derived argument %u has a bad descriptor, or precedes its parent",
                            builder->arguments.count);
    }
    vector_push(builder->world.memory, &builder->derived, origin);
    return add_argument(builder, origin.field.descriptor);
}

typedef VECTOR(const char *) type_vector;

static type_vector parameter_types(arena *memory, const verified_method *code) {
    type_vector types = {0};
    vector_reserve(memory, &types, MAX_PARAMETER_WORDS);
    if (!(code->method->flags & ACC_STATIC)) {
        vector_push(memory, &types, arena_format(memory, "L%s;", code->owner->name));
    }
    for (const char *type = code->method->descriptor + 1; *type != ')';
         type = descriptor_next(type)) {
        vector_push(memory, &types, type);
    }
    return types;
}

static bool check_counts(const kernel_builder *builder, const type_vector *types) {
    const compile_request *request = builder->world.request;
    const char *owner = request->kernel_class->name;
    for (uint32_t back = 1; back <= request->dimensions; back++) {
        if (back > types->count || *types->items[types->count - back] != 'I') {
            return compile_fail(builder->error, COMPILE_UNSUPPORTED,
                                "%s.%s%s does not end with an int parameter for the work item",
                                owner, request->method_name,
                                builder->kernel->code->method->descriptor);
        }
    }
    uint32_t count = types->count - request->dimensions;
    if (request->facts && request->fact_count != count + request->derived_count) {
        return compile_fail(builder->error, COMPILE_BAD_REQUEST,
                            "%s.%s captures %u arguments, not %u", owner, request->method_name,
                            count, request->fact_count - request->derived_count);
    }
    return count + request->derived_count <= MAX_KERNEL_ARGUMENTS ||
           compile_fail(builder->error, COMPILE_BAD_REQUEST, "%s.%s has more than %d arguments",
                        owner, request->method_name, MAX_KERNEL_ARGUMENTS);
}

bool describe_arguments(kernel_builder *builder) {
    java_world *world = &builder->world;
    const compile_request *request = world->request;
    type_vector types = parameter_types(world->memory, builder->kernel->code);
    bool ok = check_counts(builder, &types);
    builder->captured_count = types.count - request->dimensions;
    for (uint32_t i = 0; ok && i < builder->captured_count; i++) {
        ok = add_argument(builder, types.items[i]);
    }
    for (uint32_t i = 0; ok && i < request->derived_count; i++) {
        ok = add_derived(builder, request->derived[i]);
    }
    for (uint32_t i = 0; ok && i < request->instance_count; i++) {
        const char *name = request->instances[i];
        ok = is_class_name(name) || compile_fail(builder->error, COMPILE_BAD_REQUEST,
                                                 "instance %u is not the name of a class", i);
        if (ok) {
            instantiate(world, class_named(world, name));
        }
    }
    return ok;
}

void declare_arguments(const kernel_builder *builder, ir_function *function) {
    for_each (argument, &builder->arguments) {
        vector_push(function->memory, &function->arguments,
                    (ir_argument){ir_type_of_letter(argument->type), argument->fact.class_id});
    }
    for (hidden_argument which = 0; which < HIDDEN_ARGUMENT_COUNT; which++) {
        ir_argument hidden = {TYPE_I32, HEAP_NULL};
        vector_push(function->memory, &function->arguments,
                    which == HIDDEN_GLOBALS ? (ir_argument){TYPE_REF, HEAP_GLOBALS} : hidden);
    }
}

ir_node *argument_node(const translation *shared, uint32_t index) {
    ir_function *function = shared->at.function;
    const kernel_argument *argument = &shared->builder->arguments.items[index];
    ir_type type = ir_type_of_letter(argument->type);
    if (type != TYPE_REF) {
        return ir_leaf(function, IR_ARGUMENT, type, index);
    }
    return argument->fact.class_id == HEAP_NULL
               ? ir_constant(function, type, 0)
               : ir_leaf(function, IR_ARGUMENT, type, argument->fact.same_as);
}

static bool names_field(field_name name, field_name other) {
    return strcmp(name.name, other.name) == 0 && strcmp(name.owner, other.owner) == 0 &&
           strcmp(name.descriptor, other.descriptor) == 0;
}

static uint32_t origin_position(const origin_vector *origins, argument_origin wanted) {
    uint32_t position = 0;
    while (position < origins->count &&
           (origins->items[position].parent != wanted.parent ||
            !names_field(origins->items[position].field, wanted.field))) {
        position++;
    }
    return position;
}

static uint32_t path_length(const kernel_builder *builder, uint32_t argument) {
    uint32_t length = 0;
    for (; argument != NO_PARENT && argument >= builder->captured_count; length++) {
        argument = builder->derived.items[argument - builder->captured_count].parent;
    }
    return length;
}

static void want(translation *shared, argument_origin origin) {
    const kernel_builder *builder = shared->builder;
    if (builder->arguments.count + shared->wanted.count < MAX_KERNEL_ARGUMENTS &&
        path_length(builder, origin.parent) < MAX_PATH_LENGTH &&
        origin_position(&shared->wanted, origin) == shared->wanted.count) {
        vector_push(shared->world->memory, &shared->wanted, origin);
    }
}

ir_node *derived_argument(translation *shared, const ir_node *object, java_field *field) {
    const kernel_builder *builder = shared->builder;
    const object_model *model = shared->world->model;
    if (field->is_written ||
        (object &&
         (object->operation != IR_ARGUMENT ||
          !class_has_field(model, known_class(shared->at.function, object), field->number)))) {
        return NULL;
    }
    field->is_promoted = true;
    argument_origin origin = {object ? (uint32_t)object->immediate : NO_PARENT,
                              field_at(model, field->number)->name};
    uint32_t position = origin_position(&builder->derived, origin);
    if (position < builder->derived.count) {
        return argument_node(shared, builder->captured_count + position);
    }
    want(shared, origin);
    return NULL;
}

bool offer_arguments(translation *shared) {
    const compile_request *request = shared->world->request;
    for_each (origin, &shared->wanted) {
        if (!request->facts) {
            add_derived(shared->builder, *origin);
        } else if (request->want_argument) {
            request->want_argument(request->context, origin);
        }
    }
    return request->facts || shared->wanted.count == 0;
}
