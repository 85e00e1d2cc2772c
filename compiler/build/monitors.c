/* Monitors. Lanes run in step, so one that spun for a lock would keep its holder waiting for ever.
 * Instead the whole region goes inside the loop that tries for the lock:
 *
 *     head:  if (try_lock) { region; unlock; exit = n } else { exit = 0 }
 *     tail:  switch (exit) { 0: goto head;  n: what follows the nth monitorexit }
 *
 * Nothing may leave that loop while it holds the lock, so even a certain deoptimization goes on to
 * the tail. The region's values then no longer dominate what follows, which restore_dominance
 * mends. */
#include "compiler/build/scope.h"

typedef struct monitor_region {
    bool *nests; /* where its plan remembers that */
    ir_block *tail;
    ir_node *exit;
    case_vector cases;
} monitor_region;

static void go_to_tail(ir_builder *at, const monitor_region *region, int64_t exit) {
    ir_jump(at->function, at->block, region->tail);
    ir_add_input(at->function, region->exit, ir_constant(at->function, TYPE_I32, exit));
}

static monitor_region *open_region(scope *self, ir_node *object) {
    ir_builder *at = &self->shared->at;
    ir_function *function = at->function;
    monitor_region *region = arena_new(function->memory, monitor_region);
    ir_block *head = ir_block_make(function);
    region->tail = ir_block_make(function);
    region->exit = ir_add_phi(function, region->tail, TYPE_I32);
    ir_terminate(function, region->tail, IR_SWITCH, region->exit)->cases = &region->cases;
    ir_jump(function, at->block, head);
    ir_connect(function, region->tail, head);

    at->block = head;
    ir_node *found = emit_access(at, IR_ATOMIC_COMPARE, monitor_location(function, object),
                                 ir_constant(function, TYPE_I32, MONITOR_HELD),
                                 ir_constant(function, TYPE_I32, MONITOR_FREE));
    guard(self, emit_not(at, emit_with(at, IR_EQ, found, MONITOR_ABANDONED)), DEOPT_MONITOR,
          "another work item deoptimized in it");
    ir_builder busy = {function, begin_if(at, emit_with(at, IR_EQ, found, MONITOR_FREE)), NULL};
    go_to_tail(&busy, region, 0);
    emit_fence(at, FENCE_ACQUIRE);
    function->objects->has_monitors = true;
    return region;
}

void suspect_nesting(translation *shared) {
    if (shared->held) {
        *shared->held->region->nests = true;
        shared->world->is_stale = true;
    }
}

/* A kept array's header outlives the call, and with it an abandoned monitor. */
static bool may_be_kept(const translation *shared, const ir_node *object) {
    const java_class *type = declared_type(shared, object);
    return type && is_array_class(type) && !type->element;
}

void enter_monitor(scope *self, const scope *owner, ir_node *object) {
    translation *shared = self->shared;
    bool *nests = &self->plan->nests[self->position];
    shared->world->model->synchronises = true;
    if (!check_not_null(self, object) || !begin_effect(self, NULL)) {
        return;
    }
    if (shared->held ? shared->held->object != object : *nests) {
        suspect_nesting(shared);
        deoptimize(self, DEOPT_MONITOR, "another may be entered inside it");
        return;
    }
    if (may_be_kept(shared, object)) {
        deoptimize(self, DEOPT_MONITOR, "it is an array's");
        return;
    }
    held_monitor held = {object, owner->nesting, NULL, shared->held};
    held.region = shared->held ? shared->held->region : open_region(self, object);
    held.region->nests = shared->held ? held.region->nests : nests;
    shared->held = arena_copy(shared->world->memory, &held, sizeof held);
}

void exit_monitor(scope *self, const ir_node *object) {
    translation *shared = self->shared;
    ir_builder *at = &shared->at;
    const held_monitor *held = shared->held;
    if (!held || held->nesting != self->nesting || held->object != object) {
        decline(self, "does not leave its monitors in the order that it enters them");
        return;
    }
    shared->held = held->outer;
    if (shared->held) {
        return;
    }
    monitor_region *region = held->region;
    uint32_t exit = region->cases.count + 1;
    emit_fence(at, FENCE_RELEASE);
    emit_access(at, IR_STORE, monitor_location(at->function, held->object),
                ir_constant(at->function, TYPE_I32, MONITOR_FREE), NULL);
    go_to_tail(at, region, exit);
    vector_push(at->function->memory, &region->cases, (ir_case){(int32_t)exit, exit});
    at->block = ir_block_make(at->function);
    ir_connect(at->function, region->tail, at->block);
}

void leave_region(translation *shared) {
    go_to_tail(&shared->at, shared->held->region, 0);
}

ir_node *translate_synchronized(scope *self, scope *callee, ir_node *const *parameters) {
    ir_builder *at = &self->shared->at;
    const verified_method *code = callee->plan->code;
    if (!(code->method->flags & ACC_SYNCHRONIZED)) {
        return translate_method(callee, parameters);
    }
    ir_node *object =
        code->method->flags & ACC_STATIC ? class_literal(self, code->owner->name) : parameters[0];
    enter_monitor(self, callee, object);
    ir_node *result = at->block ? translate_method(callee, parameters) : NULL;
    if (at->block) {
        exit_monitor(callee, object);
    }
    return result;
}
