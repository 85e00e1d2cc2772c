/* The kernel's own method: finding it, and binding its parameters. */
#include "compiler/build/scope.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/text.h"
#include "compiler/ir/verify.h"

enum {
    MAX_PARAMETER_WORDS = 255 /* JVMS 4.3.3 */
};

static const class_method *find_kernel(const compile_request *request, compile_error *error) {
    const class_file *owner = request->kernel_class;
    const class_method *found = NULL;
    for (const class_method *method = owner->methods; method < owner->methods + owner->method_count;
         method++) {
        if (strcmp(method->name, request->method_name) != 0 ||
            (request->descriptor && strcmp(method->descriptor, request->descriptor) != 0)) {
            continue;
        }
        if (found) {
            compile_fail(error, COMPILE_NO_SUCH_METHOD,
                         "%s.%s is overloaded: add a descriptor, such as %s or %s", owner->name,
                         method->name, found->descriptor, method->descriptor);
            return NULL;
        }
        found = method;
    }
    if (!found) {
        compile_fail(error, COMPILE_NO_SUCH_METHOD, "%s has no method %s%s", owner->name,
                     request->method_name, request->descriptor ? request->descriptor : "");
    }
    return found;
}

typedef VECTOR(const char *) type_vector;

static type_vector parameter_types(arena *memory, const class_method *method) {
    type_vector types = {0};
    if (!(method->flags & ACC_STATIC)) {
        vector_push(memory, &types, "L");
    }
    for (const char *type = method->descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        vector_push(memory, &types, type);
    }
    return types;
}

static const char *obstacle_to_compiling(const compile_request *request, const class_method *method,
                                         const type_vector *types) {
    if (!method->code) {
        return "has no bytecode";
    }
    if (method->flags & ACC_SYNCHRONIZED) {
        return "is synchronized";
    }
    if (types->count > MAX_PARAMETER_WORDS) {
        return "has too many parameters";
    }
    for (uint32_t back = 1; back <= request->dimensions; back++) {
        if (back > types->count || *types->items[types->count - back] != 'I') {
            return "does not end with an int parameter for the work item";
        }
    }
    return NULL;
}

/* The code reads an array's elements at the size that its declared type gives them. */
static bool fact_fits(const kernel_argument *arguments, uint32_t index, const char *type) {
    argument_fact fact = arguments[index].fact;
    heap_class declared = heap_class_of_descriptor(type);
    if (fact.same_as > index || fact.class_id >= HEAP_CLASS_COUNT) {
        return false;
    }
    argument_fact first = arguments[fact.same_as].fact;
    return fact.class_id == HEAP_NULL ||
           (arguments[index].type == 'L' && first.same_as == fact.same_as &&
            first.class_id == fact.class_id &&
            (declared == HEAP_REFERENCE || declared == fact.class_id));
}

static bool describe_arguments(const compile_request *request, const type_vector *types,
                               compiled_kernel *kernel, compile_error *error) {
    uint32_t count = types->count - request->dimensions;
    if (request->facts && request->fact_count != count) {
        return compile_fail(error, COMPILE_BAD_REQUEST, "%s.%s captures %u arguments, not %u",
                            request->kernel_class->name, request->method_name, count,
                            request->fact_count);
    }
    kernel_argument *arguments = arena_array(&kernel->memory, kernel_argument, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *type = types->items[i];
        bool is_reference = ir_type_of_letter(*type) == TYPE_REF;
        argument_fact declared = {is_reference ? heap_class_of_descriptor(type) : HEAP_NULL, i,
                                  NULL};
        arguments[i].type = (char)(is_reference ? 'L' : *type);
        arguments[i].fact = request->facts ? request->facts[i] : declared;
        if (!fact_fits(arguments, i, type)) {
            return compile_fail(error, COMPILE_BAD_REQUEST,
                                "argument %u of %s.%s does not fit its type or its alias", i,
                                request->kernel_class->name, request->method_name);
        }
    }
    kernel->arguments = arguments;
    kernel->argument_count = count;
    return true;
}

static ir_node *bind_argument(ir_function *function, const kernel_argument *argument) {
    ir_type type = ir_type_of_letter(argument->type);
    uint32_t index = function->arguments.count;
    vector_push(function->memory, &function->arguments,
                (ir_argument){type, argument->fact.class_id});
    if (type != TYPE_REF) {
        return ir_leaf(function, IR_ARGUMENT, type, index);
    }
    return argument->fact.class_id == HEAP_NULL
               ? ir_constant(function, type, 0)
               : ir_leaf(function, IR_ARGUMENT, type, argument->fact.same_as);
}

static node_vector bind_parameters(ir_function *function, const compiled_kernel *kernel,
                                   uint32_t dimensions) {
    node_vector words = {0};
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        vector_push(function->memory, &words, bind_argument(function, &kernel->arguments[i]));
        if (type_is_wide(vector_last(&words)->type)) {
            vector_push(function->memory, &words, NULL);
        }
    }
    vector_push(function->memory, &words, ir_leaf(function, IR_ITEM_X, TYPE_I32, 0));
    if (dimensions == 2) {
        vector_push(function->memory, &words, ir_leaf(function, IR_ITEM_Y, TYPE_I32, 0));
    }
    return words;
}

static ir_function *read_function(arena *memory, const char *source, compiled_kernel *kernel,
                                  compile_error *error) {
    ir_function *function = ir_parse(memory, source, error);
    if (!function || !ir_verify(function, error)) {
        return NULL;
    }
    kernel->argument_count = function->arguments.count;
    kernel_argument *arguments =
        arena_array(&kernel->memory, kernel_argument, kernel->argument_count);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        ir_argument argument = function->arguments.items[i];
        arguments[i] = (kernel_argument){
            ir_types[argument.type].letter, {argument.class_id, i, NULL}, ACCESS_NONE};
    }
    kernel->arguments = arguments;
    analyse_control_flow(function);
    return function;
}

ir_function *build_function(arena *memory, const compile_request *request, compiled_kernel *kernel,
                            compile_error *error) {
    if (request->dimensions != 1 && request->dimensions != 2) {
        compile_fail(error, COMPILE_BAD_REQUEST, "a range has one or two dimensions, not %u",
                     request->dimensions);
        return NULL;
    }
    if (request->ir_source) {
        return read_function(memory, request->ir_source, kernel, error);
    }
    const class_method *method = find_kernel(request, error);
    if (!method) {
        return NULL;
    }
    type_vector types = parameter_types(memory, method);
    const char *obstacle = obstacle_to_compiling(request, method, &types);
    if (obstacle) {
        compile_fail(error, COMPILE_UNSUPPORTED, "%s.%s%s %s", request->kernel_class->name,
                     method->name, method->descriptor, obstacle);
        return NULL;
    }
    ir_function *function = ir_function_make(memory);
    translation shared = {{function, ir_block_make(function), NULL}, request, .error = error};
    const prepared_method *prepared = prepare_method(&shared, request->kernel_class, method);
    if (!prepared || !describe_arguments(request, &types, kernel, error)) {
        return NULL;
    }
    node_vector words = bind_parameters(function, kernel, request->dimensions);
    translate_method(&shared, NULL, prepared, words.items, words.count);
    if (shared.failed) {
        return NULL;
    }
    if (shared.at.block) {
        ir_terminate(function, shared.at.block, IR_RETURN, NULL);
    }
    analyse_control_flow(function);
    return function;
}
