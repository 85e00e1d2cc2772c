/* Which method a call runs. */
#include "compiler/build/scope.h"
#include "compiler/classfile/call_site.h"
#include "compiler/classfile/descriptor.h"

typedef struct call {
    const class_constant *callee;
    ir_node **parameters; /* a copy, since the caller's words must stay as they were */
} call;

static uint32_t words_of(const char *descriptor, bool has_receiver) {
    uint32_t words = has_receiver;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        words += descriptor_words(*type);
    }
    return words;
}

uint32_t parameter_words(const class_method *method) {
    return words_of(method->descriptor, !(method->flags & ACC_STATIC));
}

char result_letter(const char *descriptor) {
    const char *type = descriptor + 1;
    while (*type != ')') {
        type = descriptor_next(type);
    }
    return type[1];
}

/* Whether the client has more to tell, so that this function will be thrown away. */
static bool is_dry_run(const translation *shared) {
    const compile_request *request = shared->world->request;
    return (shared->wanted.count > 0 && (request->want_argument || !request->facts)) ||
           (request->will_ask_again && request->will_ask_again(request->context));
}

/* A dry run goes on past the call, to learn in one round trip what later code needs too. */
static ir_node *refuse_call(scope *self, const class_constant *callee, bool may_be_users) {
    ir_function *function = self->shared->at.function;
    const char *detail =
        arena_format(function->memory, "%s.%s is not available to the device",
                     callee->class_name ? callee->class_name : "invokedynamic", callee->name);
    if (may_be_users && is_dry_run(self->shared)) {
        guard(self, ir_constant(function, TYPE_BOOL, false), DEOPT_CALL, detail);
        ir_type type = ir_type_of_letter(result_letter(callee->descriptor));
        return type == TYPE_VOID ? NULL : ir_leaf(function, IR_UNDEFINED, type, 0);
    }
    if (may_be_users && !is_about_to_throw(self)) {
        suspect_nesting(self->shared);
    }
    deoptimize(self, DEOPT_CALL, detail);
    return NULL;
}

static bool is_callable(const java_method *method, bool as_static) {
    return method && as_static == ((method->declared->flags & ACC_STATIC) != 0);
}

static ir_node *call_method(scope *self, call site, java_method *method, bool is_static) {
    const char *name = site.callee->class_name;
    java_class *named = name ? class_named(self->shared->world, name) : NULL;
    if (!is_callable(method, is_static)) {
        return refuse_call(self, site.callee, named && named->origin != FROM_JDK);
    }
    return is_static || require_type(self, site.parameters[0], CLAIM_IS, named, method->owner)
               ? invoke(self, method, site.parameters, NULL)
               : NULL;
}

static ir_node *call_static(scope *self, call site) {
    ir_node *result = NULL;
    if (translate_intrinsic(&self->shared->at, site.callee, site.parameters, &result) ||
        translate_device_method(self, site.callee, site.parameters, &result)) {
        return result;
    }
    return call_method(self, site, resolve_static(self->shared->world, site.callee), true);
}

static ir_node *call_dynamic(scope *self, call site) {
    java_world *world = self->shared->world;
    java_class *spun =
        link_call_site(world, self->plan->code->owner, site.callee, current_source(self));
    const class_method *link =
        spun ? class_file_method(spun->file, CALL_SITE_METHOD, site.callee->descriptor) : NULL;
    return call_method(self, site, link ? method_in(world, spun, spun->file, link) : NULL, true);
}

/* One of a virtual call's methods, and the receivers that select it. */
typedef struct call_target {
    java_method *method;
    java_class *receiver; /* the first */
    id_vector classes;
} call_target;

typedef VECTOR(call_target) call_targets;

static bool asks_for_class(const class_constant *callee) {
    return strcmp(callee->name, "getClass") == 0 &&
           strcmp(callee->descriptor, "()Ljava/lang/Class;") == 0;
}

/* An array's clone is static, and takes the array. */
static java_method *select_for(java_world *world, java_class *receiver,
                               const class_constant *callee) {
    java_method *method = select_virtual(world, receiver, callee);
    bool fits = is_array_clone(receiver, callee) ||
                (is_callable(method, false) && may_be(world, receiver, method->owner));
    return fits ? method : NULL;
}

static call_targets find_targets(translation *shared, call site) {
    java_world *world = shared->world;
    call_targets targets = {0};
    class_vector receivers =
        possible_classes(shared, site.parameters[0], class_named(world, site.callee->class_name));
    for_each_value (receiver, &receivers) {
        java_method *method = select_for(world, receiver, site.callee);
        uint32_t position = asks_for_class(site.callee) ? targets.count : 0;
        while (position < targets.count && targets.items[position].method != method) {
            position++;
        }
        if (position == targets.count) {
            vector_push(world->memory, &targets, (call_target){method, receiver, {0}});
        }
        vector_push(world->memory, &targets.items[position].classes, receiver->number);
    }
    return targets;
}

static ir_node *call_target_method(scope *self, call site, const call_target *target) {
    if (asks_for_class(site.callee) && target->receiver->origin != FROM_CALL_SITE &&
        !strstr(target->receiver->name, "gpujit/library/")) {
        return class_literal(self, target->receiver->name);
    }
    if (!target->method) {
        return refuse_call(self, site.callee, target->receiver->origin != FROM_JDK);
    }
    return invoke(self, target->method, site.parameters, NULL);
}

/* The world is closed, so the last target needs no test. */
static ir_node *call_virtual(scope *self, call site) {
    translation *shared = self->shared;
    ir_builder *at = &shared->at;
    java_method *method = resolve_private(shared->world, site.callee);
    if (method) {
        return call_method(self, site, method, false);
    }
    call_targets targets = find_targets(shared, site);
    if (targets.count == 0) {
        return refuse_call(self, site.callee, true);
    }
    const held_monitor *held = shared->held;
    block_vector returns = {0};
    node_vector results = {0};
    for (uint32_t i = 0; i < targets.count && !shared->is_abandoned; i++) {
        const call_target *target = &targets.items[i];
        ir_block *otherwise =
            i + 1 < targets.count
                ? begin_if(at, emit_class_test(at, site.parameters[0], target->classes))
                : NULL;
        ir_node *result = call_target_method(self, site, target);
        if (at->block) {
            vector_push(at->function->memory, &returns, at->block);
            vector_push(at->function->memory, &results, result);
        }
        at->block = otherwise;
        shared->held = held;
    }
    return join_paths(shared, &returns, &results);
}

void translate_new(scope *self, const bytecode *instruction) {
    java_world *world = self->shared->world;
    const char *name = instruction->constant->class_name;
    java_class *type = class_named(world, name);
    if (can_allocate(world, type)) {
        push(self,
             ir_leaf(self->shared->at.function, IR_UNINITIALISED, TYPE_REF, instruction->index));
    } else if (is_about_to_throw(self)) {
        deoptimize(self, DEOPT_THROW, name);
    } else {
        give_up(self, instruction);
    }
}

static bool is_same_place(const source_position *one, const source_position *other) {
    for (; one && other; one = one->caller, other = other->caller) {
        if (one->bytecode_index != other->bytecode_index || one->class_name != other->class_name ||
            one->method_name != other->method_name || one->descriptor != other->descriptor) {
            return false;
        }
    }
    return one == other;
}

static bool is_refused(scope *self, const java_class *type) {
    bool found = false;
    for_each_value (position, &self->shared->builder->refused) {
        found |= is_same_place(position, resume_position(self));
    }
    return found && class_at(self->shared->world->model, type->number)->is_device_only;
}

/* The object is allocated only now that the constructor's arguments are ready. */
static void construct(scope *self, call site, java_method *constructor) {
    java_world *world = self->shared->world;
    java_class *type = class_named(world, site.callee->class_name);
    self->uninitialised = site.parameters[0];
    self->constructed = self->uninitialised;
    if (!is_callable(constructor, false) || !can_allocate(world, type)) {
        deoptimize(self, DEOPT_CALL, arena_format(world->memory, "%s.<init>", type->name));
    } else if (is_refused(self, type)) {
        deoptimize(
            self, DEOPT_UNSUPPORTED,
            arena_format(
                world->memory,
                "the JVM could not rebuild a %s, whose constructor does more than check and assign",
                type->name));
    } else {
        invoke(self, constructor, site.parameters, type);
    }
    for (uint32_t word = 0; word < self->local_count + self->depth; word++) {
        self->words[word] =
            self->words[word] == self->uninitialised ? self->constructed : self->words[word];
    }
    self->uninitialised = NULL;
    self->constructed = NULL;
}

static ir_node *call_on_receiver(scope *self, bytecode_opcode opcode, call site) {
    if (opcode != BC_INVOKESPECIAL) {
        return check_not_null(self, site.parameters[0]) ? call_virtual(self, site) : NULL;
    }
    java_method *method =
        resolve_special(self->shared->world, self->plan->method->owner, site.callee);
    if (site.parameters[0]->operation == IR_UNINITIALISED) {
        construct(self, site, method);
        return NULL;
    }
    return check_not_null(self, site.parameters[0]) ? call_method(self, site, method, false) : NULL;
}

void translate_call(scope *self, const bytecode *instruction) {
    bytecode_opcode opcode = instruction->opcode;
    const class_constant *callee = instruction->constant;
    uint32_t words =
        words_of(callee->descriptor, opcode != BC_INVOKESTATIC && opcode != BC_INVOKEDYNAMIC);
    self->depth -= words;
    call site = {callee, arena_copy(self->shared->world->memory,
                                    &self->words[self->local_count + self->depth],
                                    words * sizeof(ir_node *))};
    ir_node *result = NULL;
    if (opcode == BC_INVOKESTATIC) {
        result = call_static(self, site);
    } else if (opcode == BC_INVOKEDYNAMIC) {
        result = call_dynamic(self, site);
    } else {
        result = call_on_receiver(self, opcode, site);
    }
    if (self->resumes == RESUME_AROUND && self->has_effects && !self->result_type) {
        self->result_type = result_letter(callee->descriptor);
        self->result = result;
    }
    if (result && self->shared->at.block) {
        push(self, result);
    }
}
