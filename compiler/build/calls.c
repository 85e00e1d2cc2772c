/* Static calls. Each is an intrinsic, is inlined, or deoptimizes. */
#include "compiler/build/scope.h"

enum {
    MAX_NESTING = 48,
    MAX_INLINED_INSTRUCTIONS = 100000,
    MAX_SUPERCLASSES = 64
};

bool is_jdk_class(const char *name) {
    static const char *const packages[] = {"java/", "jdk/", "sun/"};
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        if (strncmp(name, packages[i], strlen(packages[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* The functions from numbers to numbers in these classes have no effects, and their bytecode gives
 * the same result as whatever the JVM puts in its place. Math's inexact functions do not, but they
 * call StrictMath, and so deoptimize. */
static bool is_exact_library_function(const class_constant *callee) {
    static const char *const classes[] = {"java/lang/Math",  "java/lang/Integer", "java/lang/Long",
                                          "java/lang/Float", "java/lang/Double",  "java/lang/Short",
                                          "java/lang/Byte",  "java/lang/Boolean"};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (strcmp(callee->class_name, classes[i]) == 0) {
            return !strpbrk(callee->descriptor, "L[");
        }
    }
    return false;
}

/* Looks in the class and then in its superclasses (JVMS 5.4.3.3). */
static const class_method *resolve(const compile_request *request, const class_constant *callee,
                                   const class_file **owner) {
    const char *name = callee->class_name;
    for (int depth = 0; name && depth < MAX_SUPERCLASSES; depth++) {
        if (is_jdk_class(name) && (depth > 0 || !is_exact_library_function(callee))) {
            return NULL;
        }
        *owner = request->find_class(request->context, name);
        if (!*owner) {
            return NULL;
        }
        const class_method *method = class_file_method(*owner, callee->name, callee->descriptor);
        if (method) {
            return method;
        }
        name = (*owner)->super_name;
    }
    return NULL;
}

static const char *obstacle_to_inlining(const scope *self, const class_method *method) {
    if (!method || !(method->flags & ACC_STATIC)) {
        return "is not available to the device";
    }
    if (!method->code) {
        return "is native";
    }
    if (method->flags & ACC_SYNCHRONIZED) {
        return "is synchronized";
    }
    for (const scope *active = self; active; active = active->caller) {
        if (active->method->code->method == method) {
            return "is recursive";
        }
    }
    if (self->nesting >= MAX_NESTING ||
        self->shared->inlined_instructions > MAX_INLINED_INSTRUCTIONS) {
        return "is past the limit on inlining";
    }
    return NULL;
}

static uint32_t parameter_words(const char *descriptor) {
    uint32_t words = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        words += type_is_wide(ir_type_of_letter(*type)) ? 2 : 1;
    }
    return words;
}

static ir_node *inline_call(scope *self, const class_constant *callee, uint32_t words) {
    translation *shared = self->shared;
    const class_file *owner = NULL;
    const class_method *method = resolve(shared->request, callee, &owner);
    const char *obstacle = obstacle_to_inlining(self, method);
    if (obstacle) {
        deoptimize(self, DEOPT_CALL,
                   arena_format(shared->at.function->memory, "%s.%s %s", callee->class_name,
                                callee->name, obstacle));
        return NULL;
    }
    const prepared_method *prepared = prepare_method(shared, owner, method);
    if (!prepared) {
        shared->at.block = NULL;
        return NULL;
    }
    shared->inlined_instructions += prepared->code->instructions.count;
    current_source(self);
    return translate_method(shared, self, prepared, &self->words[self->local_count + self->depth],
                            words);
}

void translate_static_call(scope *self, const class_constant *callee) {
    uint32_t words = parameter_words(callee->descriptor);
    self->depth -= words;
    ir_node *const *parameters = &self->words[self->local_count + self->depth];
    ir_node *result = translate_intrinsic(&self->shared->at, callee, parameters);
    if (!result) {
        result = inline_call(self, callee, words);
    }
    if (result) {
        push(self, result);
    }
}
