/* How a method is called. Inlining is what lets objects become scalars and fields become arguments,
 * so only recursion and sheer size make a real call. A method that gets those is built once, as a
 * subroutine: a region of the same function, which lower_calls connects to its callers. */
#include "compiler/build/scope.h"

enum {
    MAX_NESTING = 48,
    SPARE_NESTING = 16, /* for the methods that can only be inlined */
    MAX_UNROLLED_RECURSION = 10,
    CALL_COST = 30,              /* a real call takes as much code as this many bytecodes */
    MAX_INLINING_BUDGET = 240000 /* bytecodes */
};

static bool is_known_and_differs(const ir_node *value, const ir_node *earlier) {
    return value && value != earlier && value->operation == earlier->operation &&
           (is_constant(value) || value->operation == IR_ALLOCATE);
}

/* Recursion may fold away if it counts from a constant, or walks objects that were just made. */
static bool recurses_without_end(const scope *caller, const method_plan *plan,
                                 ir_node *const *parameters) {
    const scope *latest = NULL;
    uint32_t depth = 0;
    for (; caller; caller = caller->caller) {
        depth += caller->plan == plan;
        latest = !latest && caller->plan == plan ? caller : latest;
    }
    bool progresses = !latest || (plan->method->owner->origin != FROM_USER && depth < 2);
    for (uint32_t word = 0; !progresses && word < parameter_words(plan->code->method); word++) {
        progresses = is_known_and_differs(parameters[word], latest->parameters[word]);
    }
    return !progresses || depth >= MAX_UNROLLED_RECURSION;
}

/* Its frame must be one that the JVM can take over from the first instruction on. */
static bool can_be_subroutine(const method_plan *plan) {
    const class_method *method = plan->code->method;
    return plan->method->owner->origin == FROM_USER && !(method->flags & ACC_SYNCHRONIZED) &&
           !(plan->method->owner->is_record && strcmp(method->name, "<init>") == 0);
}

static void note_parameters(translation *shared, method_plan *plan, ir_node **parameters) {
    uint32_t words = parameter_words(plan->code->method);
    if (!plan->subroutine) {
        vector_push(shared->world->memory, &shared->subroutines, plan);
        plan->subroutine = shared->subroutines.count;
        plan->references = add_variable(shared->at.function, TYPE_REF);
        for (uint32_t word = 0; word < words; word++) {
            add_variable(shared->at.function, TYPE_REF);
        }
        plan->parameters = arena_copy(shared->world->memory, parameters, words * sizeof(ir_node *));
    }
    for (uint32_t word = 0; word < words; word++) {
        ir_node *value = parameters[word];
        if (value && !plan->varies[word] &&
            (value != plan->parameters[word] || !node_has(value, IS_LEAF))) {
            shared->world->is_stale |= node_has(plan->parameters[word], IS_LEAF);
            plan->varies[word] = true;
        }
    }
}

/* Numbers share variables with other subroutines. References do not, since what one holds decides
 * where objects may be. */
static uint32_t parameter_variable(translation *shared, const method_plan *plan, uint32_t word,
                                   ir_type type) {
    return type == TYPE_REF ? plan->references + 1 + word
                            : pool_take(shared->at.function, &shared->passed, type);
}

static uint32_t result_variable(translation *shared, const method_plan *plan, ir_type type) {
    pool_rewind(&shared->passed);
    return type == TYPE_REF ? plan->references
                            : pool_take(shared->at.function, &shared->passed, type);
}

static java_class *result_class(java_world *world, const class_method *method) {
    const char *type = method->descriptor + 1;
    while (*type != ')') {
        type = descriptor_next(type);
    }
    return class_of_type(world, type + 1);
}

static ir_node *call_subroutine(scope *self, method_plan *plan, ir_node **parameters) {
    translation *shared = self->shared;
    ir_builder *at = &shared->at;
    const class_method *method = plan->code->method;
    note_parameters(shared, plan, parameters);
    pool_rewind(&shared->passed);
    for (uint32_t word = 0; word < parameter_words(method); word++) {
        if (plan->varies[word]) {
            prepare_escape(self, parameters[word]);
            emit_set(at, parameter_variable(shared, plan, word, parameters[word]->type),
                     parameters[word]);
        }
    }
    emit_real_call(self, plan->subroutine);
    ir_type type = ir_type_of_letter(result_letter(method->descriptor));
    return type == TYPE_VOID
               ? NULL
               : declare_type(shared, emit_get(at, result_variable(shared, plan, type)),
                              result_class(shared->world, method));
}

void return_from_subroutine(scope *self, ir_node *result) {
    ir_builder *at = &self->shared->at;
    if (result) {
        prepare_escape(self, result);
        emit_set(at, result_variable(self->shared, self->plan, result->type), result);
    }
    ir_terminate(at->function, at->block, IR_LEAVE, NULL);
}

static ir_node **receive_parameters(translation *shared, const method_plan *plan) {
    const class_method *method = plan->code->method;
    uint32_t words = parameter_words(method);
    ir_node **parameters =
        arena_copy(shared->world->memory, plan->parameters, words * sizeof(ir_node *));
    const char *type = method->descriptor + 1;
    pool_rewind(&shared->passed);
    for (uint32_t word = 0; word < words; word += type_is_wide(parameters[word]->type) ? 2 : 1) {
        bool is_receiver = word == 0 && !(method->flags & ACC_STATIC);
        java_class *declared =
            is_receiver ? plan->method->owner : class_of_type(shared->world, type);
        type = is_receiver ? type : descriptor_next(type);
        if (plan->varies[word]) {
            uint32_t variable = parameter_variable(shared, plan, word, parameters[word]->type);
            parameters[word] = declare_type(shared, emit_get(&shared->at, variable), declared);
        }
    }
    return parameters;
}

void translate_subroutines(translation *shared, ir_block *root) {
    for_each_value (plan, &shared->subroutines) {
        if (shared->is_abandoned) {
            return;
        }
        shared->at.block = ir_block_make(shared->at.function);
        shared->held = NULL;
        ir_connect(shared->at.function, root, shared->at.block);
        scope *body = open_scope(shared, NULL, plan);
        body->is_subroutine = true;
        translate_method(body, receive_parameters(shared, plan));
    }
}

static ir_node *inline_method(scope *self, scope *callee, ir_node **parameters) {
    translation *shared = self->shared;
    method_plan *plan = callee->plan;
    uint64_t before = shared->instructions;
    ir_node *result = translate_synchronized(self, callee, parameters);
    plan->copies++;
    plan->instructions += shared->instructions - before;
    return result;
}

/* NULL if the method is to be inlined, and an empty string for a real call. */
static const char *obstacle_to_inlining(scope *self, const scope *callee, ir_node **parameters) {
    translation *shared = self->shared;
    method_plan *plan = callee->plan;
    bool can_call = can_be_subroutine(plan) && callee->resumes == RESUME_HERE;
    bool recurses = recurses_without_end(self, plan, parameters);
    if (can_call && !plan->is_subroutine && (recurses || self->nesting >= MAX_NESTING)) {
        plan->is_subroutine = true;
        shared->world->is_stale = true;
    }
    if (can_call && plan->is_subroutine && !shared->held) {
        return "";
    }
    if (recurses) {
        return "is recursive, where a real call is not possible";
    }
    bool too_much =
        self->nesting >= MAX_NESTING + SPARE_NESTING || shared->instructions > MAX_INLINING_BUDGET;
    return too_much ? "is past the limit on inlining" : NULL;
}

ir_node *invoke(scope *self, java_method *method, ir_node **parameters, java_class *object) {
    translation *shared = self->shared;
    kernel_builder *builder = shared->builder;
    method_plan *plan = method->declared->code ? plan_of(builder, method) : NULL;
    shared->is_abandoned |=
        builder->error->status != COMPILE_OK || (shared->instructions > builder->inlining_budget &&
                                                 builder->inlining_budget < MAX_INLINING_BUDGET);
    if (shared->is_abandoned) {
        shared->at.block = NULL;
        return NULL;
    }
    scope *callee = plan ? open_scope(shared, self, plan) : NULL;
    const char *obstacle =
        plan ? obstacle_to_inlining(self, callee, parameters) : "has no bytecode";
    if (obstacle && *obstacle) {
        suspect_nesting(shared);
        deoptimize(self, DEOPT_CALL,
                   arena_format(shared->world->memory, "%s.%s %s", method->owner->name,
                                method->declared->name, obstacle));
        return NULL;
    }
    if (object) {
        self->constructed =
            allocate_object(self, object, ir_constant(shared->at.function, TYPE_I32, 0));
        parameters[0] = self->constructed;
    }
    if (!obstacle) {
        return inline_method(self, callee, parameters);
    }
    return begin_effect(self, NULL) ? call_subroutine(self, plan, parameters) : NULL;
}

void shrink_next_attempt(kernel_builder *builder) {
    method_plan *best = NULL;
    uint64_t most_saved = builder->inlining_budget / 8;
    for_each_value (plan, &builder->plans) {
        uint64_t size = plan->copies ? plan->instructions / plan->copies : 0;
        uint64_t saved = size > CALL_COST ? (plan->copies - 1) * (size - CALL_COST) : 0;
        if (saved > most_saved && !plan->is_subroutine && can_be_subroutine(plan)) {
            best = plan;
            most_saved = saved;
        }
    }
    if (best) {
        best->is_subroutine = true;
    } else {
        builder->inlining_budget *= 2;
    }
}
