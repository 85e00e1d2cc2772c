/* What a client tells the compiler about a bundle: mostly what could be true. */
#include "compiler/classfile/class_builder.h"
#include "compiler/library/library.h"
#include "tests/fuzz/rig/bundle.h"
#include "tests/fuzz/rig/dice.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 4 /* of supertypes that it looks at */
};

typedef struct client {
    bundle *bundle;
    arena *memory;
    dice dice;
    compile_request request;
    VECTOR(const char *) instances;
    VECTOR(argument_fact) facts;
    VECTOR(argument_origin) derived;
    VECTOR(argument_origin) wanted;
} client;

static bool has_option(const client *self, unsigned option) {
    return self->bundle->header.options & option;
}

static const class_file *find_class(void *context, const char *name) {
    client *self = context;
    const class_file *file = bundle_class(self->bundle, name);
    if (file || !has_option(self, BUNDLE_HAS_JDK) || strncmp(name, "java/", 5) != 0 ||
        library_find(name)) {
        return file;
    }
    class_builder empty = start_class(self->memory, arena_string(self->memory, name));
    class_file *made = (class_file *)finish_class(&empty);
    made->flags = ACC_PUBLIC | ACC_INTERFACE | ACC_ABSTRACT;
    return made;
}

static void want_argument(void *context, const argument_origin *origin) {
    client *self = context;
    field_name field = {arena_string(self->memory, origin->field.owner),
                        arena_string(self->memory, origin->field.name),
                        arena_string(self->memory, origin->field.descriptor)};
    vector_push(self->memory, &self->wanted, (argument_origin){origin->parent, field});
}

static bool will_ask_again(void *context) {
    return ((const client *)context)->wanted.count > 0;
}

static bool descends(const client *self, const char *name, const char *type, unsigned depth) {
    const class_file *file = depth < MAX_DEPTH ? bundle_class(self->bundle, name) : NULL;
    bool found = strcmp(name, type) == 0 || strcmp(type, "java/lang/Object") == 0 ||
                 (file && file->super_name && descends(self, file->super_name, type, depth + 1));
    for (uint32_t i = 0; file && i < file->interface_count && i < MAX_DEPTH; i++) {
        found |= descends(self, file->interfaces[i], type, depth + 1);
    }
    return found;
}

static const char *choose_class(client *self, const char *type) {
    bool lies = has_option(self, BUNDLE_LIES) && one_in(&self->dice, 4);
    const char *chosen = strcmp(type, "java/util/List") == 0 ? "java/util/ArrayList" : type;
    uint32_t seen = 0;
    for_each_value (name, &self->instances) {
        if ((lies || descends(self, name, type, 0)) && one_in(&self->dice, ++seen)) {
            chosen = name;
        }
    }
    return chosen;
}

static void add_fact(client *self, const char *type) {
    argument_fact fact = {HEAP_NULL, self->facts.count, NULL};
    if (is_reference_type(type) && !one_in(&self->dice, 64)) {
        const char *name = choose_class(self, class_of_descriptor(self->memory, type));
        fact.class_id = heap_class_of_descriptor(name);
        fact.class_name = fact.class_id == HEAP_REFERENCE ? name : NULL;
        for_each (earlier, &self->facts) {
            bool is_alike = earlier->class_id == fact.class_id &&
                            (!fact.class_name || strcmp(earlier->class_name, name) == 0);
            fact.same_as = is_alike && one_in(&self->dice, 8) ? earlier->same_as : fact.same_as;
        }
    }
    vector_push(self->memory, &self->facts, fact);
}

/* The graph may hold whatever a field is declared to. */
static void list_instances(client *self, const class_file *file) {
    if (!(file->flags & ACC_ABSTRACT)) {
        vector_push(self->memory, &self->instances, file->name);
    }
    for (uint32_t i = 0; i < file->field_count; i++) {
        const char *type = file->fields[i].descriptor;
        const char *name = is_reference_type(type) ? class_of_descriptor(self->memory, type) : "";
        if (*name == '[' || library_find(name)) {
            vector_push(self->memory, &self->instances, name);
        }
    }
}

static void describe_arguments(client *self, const class_method *method) {
    for (uint32_t index = 0; index < self->bundle->count; index++) {
        if (self->bundle->files[index]) {
            list_instances(self, self->bundle->files[index]);
        }
    }
    if (!(method->flags & ACC_STATIC)) {
        assert(self->request.kernel_class);
        add_fact(self, descriptor_of_class(self->memory, self->request.kernel_class->name));
    }
    method_type type = split_descriptor(self->memory, method->descriptor);
    for (uint32_t i = 0; i + self->request.dimensions < type.parameters.count; i++) {
        add_fact(self, type.parameters.items[i]);
    }
}

static void answer_questions(client *self) {
    for_each (origin, &self->wanted) {
        vector_push(self->memory, &self->derived, *origin);
        add_fact(self, origin->field.descriptor);
    }
    self->wanted.count = 0;
    vector_reserve(self->memory, &self->facts, 1);
    compile_request *request = &self->request;
    request->facts = has_option(self, BUNDLE_NO_FACTS) ? NULL : self->facts.items;
    request->fact_count = self->facts.count;
    request->derived = self->derived.items;
    request->derived_count = self->derived.count;
    request->instances = self->instances.items;
    request->instance_count = self->instances.count;
}

compiled_kernel *bundle_compile(bundle *self, const char *target_name, compile_error *error) {
    const class_method *method = bundle_kernel(self);
    if (!method) {
        compile_fail(error, COMPILE_NO_SUCH_METHOD, "the bundle has no kernel");
        return NULL;
    }
    client asking = {self, &self->memory, .dice = {self->header.seed}};
    asking.request = (compile_request){
        .target = target_find(target_name),
        .kernel_class = self->files[0],
        .method_name = method->name,
        .descriptor = method->descriptor,
        .dimensions = has_option(&asking, BUNDLE_TWO_DIMENSIONS) ? 2 : 1,
        .find_class = find_class,
        .want_argument = has_option(&asking, BUNDLE_DERIVES) ? want_argument : NULL,
        .will_ask_again = will_ask_again,
        .context = &asking,
        .max_registers = has_option(&asking, BUNDLE_FEW_REGISTERS),
        .check = true};
    describe_arguments(&asking, method);
    compiled_kernel *kernel = NULL;
    do {
        answer_questions(&asking);
        kernel = compile_kernel(&asking.request, error);
    } while (error->status == COMPILE_INCOMPLETE);
    if (error->status == COMPILE_INTERNAL) {
        fprintf(stderr, "%s\n", error->message);
        abort();
    }
    return kernel;
}
