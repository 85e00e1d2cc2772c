/* The kernel's own method: finding it, and building it until an attempt is not stale. */
#include "compiler/build/scope.h"
#include "compiler/classfile/descriptor.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/text.h"
#include "compiler/ir/verify.h"
#include "compiler/optimise/passes.h"

enum {
    FIRST_INLINING_BUDGET = 15000, /* bytecodes */
    MAX_ATTEMPTS = 200,
    MAX_INSTRUCTIONS = 1500000 /* over all attempts */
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

kernel_builder *kernel_builder_make(arena *memory, const compile_request *request,
                                    compile_error *error) {
    const class_method *method = find_kernel(request, error);
    if (!method) {
        return NULL;
    }
    if (!method->code || parameter_words(method) > MAX_PARAMETER_WORDS) {
        compile_fail(error, COMPILE_UNSUPPORTED, "%s.%s%s %s", request->kernel_class->name,
                     method->name, method->descriptor,
                     method->code ? "has too many parameters" : "has no bytecode");
        return NULL;
    }
    kernel_builder *builder = arena_new(memory, kernel_builder);
    java_world *world = &builder->world;
    world_init(world, memory, request);
    builder->error = error;
    builder->attempt_memory = arena_within(memory);
    builder->inlining_budget = FIRST_INLINING_BUDGET;
    java_class *owner = class_named(world, request->kernel_class->name);
    builder->kernel = plan_of(builder, method_in(world, owner, request->kernel_class, method));
    return builder->kernel && describe_arguments(builder) ? builder : NULL;
}

static ir_node **bind_parameters(const translation *shared) {
    ir_function *function = shared->at.function;
    node_vector words = {0};
    for (uint32_t i = 0; i < shared->builder->captured_count; i++) {
        vector_push(function->memory, &words, argument_node(shared, i));
        if (type_is_wide(vector_last(&words)->type)) {
            vector_push(function->memory, &words, NULL);
        }
    }
    vector_push(function->memory, &words, ir_leaf(function, IR_ITEM_X, TYPE_I32, 0));
    vector_push(function->memory, &words, ir_leaf(function, IR_ITEM_Y, TYPE_I32, 0));
    return words.items;
}

static translation attempt(kernel_builder *builder) {
    java_world *world = &builder->world;
    world_begin_attempt(world);
    for_each_value (plan, &builder->plans) {
        plan->copies = 0;
        plan->instructions = 0;
        plan->subroutine = 0;
    }
    arena_release(&builder->attempt_memory);
    ir_function *function = ir_function_make(&builder->attempt_memory);
    function->objects = world->model;
    declare_arguments(builder, function);
    ir_block *root = ir_block_make(function);
    translation shared = {{function, ir_block_make(function), NULL},
                          builder,
                          world,
                          .final_values = {function->memory, .key_size = 2 * sizeof(uint32_t)}};
    ir_jump(function, root, shared.at.block);

    scope *body = open_scope(&shared, NULL, builder->kernel);
    translate_synchronized(body, body, bind_parameters(&shared));
    if (shared.at.block) {
        ir_terminate(function, shared.at.block, IR_RETURN, NULL);
    }
    translate_subroutines(&shared, root);
    root->terminator->operation = shared.subroutines.count ? IR_ENTER : IR_JUMP;
    review_claims(world);
    find_misfits(world);
    return shared;
}

/* Valid code may compare or lock an object before its constructor has run, but it has no memory. */
static bool uses_uninitialised(const ir_function *function) {
    bool found = false;
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            uint32_t operands = node_has(node, HAS_STATE) ? 1 : node->inputs.count;
            for (uint32_t i = 0; i < operands; i++) {
                found |= input(node, i)->operation == IR_UNINITIALISED;
            }
        }
    }
    return found;
}

static ir_function *finish(const kernel_builder *builder, ir_function *function) {
    const compile_request *request = builder->world.request;
    if (request->will_ask_again && request->will_ask_again(request->context)) {
        compile_fail(builder->error, COMPILE_INCOMPLETE, "the request lacks classes or arguments");
        return NULL;
    }
    analyse_control_flow(function);
    if (uses_uninitialised(function)) {
        compile_fail(builder->error, COMPILE_UNSUPPORTED,
                     "%s.%s uses an object before its constructor has run",
                     request->kernel_class->name, request->method_name);
        return NULL;
    }
    if (function->objects->has_monitors) {
        restore_dominance(function);
        remove_dead_code(function);
    }
    return function;
}

ir_function *build_function(kernel_builder *builder, compiled_kernel *kernel) {
    while (builder->attempts++ < MAX_ATTEMPTS && builder->instructions < MAX_INSTRUCTIONS) {
        translation built = attempt(builder);
        builder->instructions += built.instructions;
        if (builder->error->status != COMPILE_OK) {
            return NULL;
        }
        if (built.is_abandoned) {
            shrink_next_attempt(builder);
        } else if (!builder->world.is_stale && offer_arguments(&built)) {
            kernel->argument_count = builder->arguments.count;
            kernel->arguments = arena_copy(&kernel->memory, builder->arguments.items,
                                           kernel->argument_count * sizeof(kernel_argument));
            return finish(builder, built.at.function);
        }
    }
    compile_fail(builder->error, COMPILE_TOO_LARGE,
                 "the kernel's classes and calls are not all known within %d passes over %d "
                 "bytecodes in all",
                 MAX_ATTEMPTS, MAX_INSTRUCTIONS);
    return NULL;
}

void refuse_allocation(kernel_builder *builder, const source_position *position) {
    vector_push(builder->world.memory, &builder->refused, position);
}

ir_function *read_function(arena *memory, const compile_request *request, compiled_kernel *kernel,
                           compile_error *error) {
    ir_function *function = ir_parse(memory, request->ir_source, error);
    if (!function || !ir_verify(function, error)) {
        return NULL;
    }
    if (!is_reducible(function)) {
        compile_fail(error, COMPILE_UNSUPPORTED, "the IR has a loop with several entries");
        return NULL;
    }
    kernel->argument_count = function->arguments.count;
    kernel_argument *arguments =
        arena_array(&kernel->memory, kernel_argument, kernel->argument_count);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        ir_argument argument = function->arguments.items[i];
        arguments[i] = (kernel_argument){.type = ir_types[argument.type].letter,
                                         .fact = {argument.class_id, i, NULL}};
    }
    kernel->arguments = arguments;
    analyse_control_flow(function);
    return function;
}
