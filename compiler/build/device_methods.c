/* The native methods of the library's class Device, which says what each does. */
#include "compiler/build/scope.h"

typedef struct ordered_access {
    const char *name;
    ir_operation operation;
} ordered_access;

static const ordered_access accesses[] = {
    {"getVolatile", IR_LOAD},
    {"setVolatile", IR_STORE},
    {"getAndAdd", IR_ATOMIC_ADD},
    {"getAndSet", IR_ATOMIC_SWAP},
    {"compareAndExchange", IR_ATOMIC_COMPARE},
};

static ir_node *access_place(scope *self, ir_operation operation, ir_node *const *words) {
    size_t width = type_is_wide(words[0]->type) ? 2 : 1;
    ir_node *expected = operation == IR_ATOMIC_COMPARE ? words[width] : NULL;
    ir_node *value = operation == IR_LOAD ? NULL : words[expected ? 2 * width : width];
    ir_location place = location_of_load(self->shared, words[0]);
    if (value && !begin_effect(self, place.object)) {
        return NULL;
    }
    prepare_escape(self, value);
    ir_node *access = access_in_order(&self->shared->at, operation, place, value, expected);
    return operation == IR_STORE ? NULL : access;
}

static ir_node *is_same_class(ir_builder *at, ir_node *one, ir_node *other) {
    ir_node *first = emit(at, IR_CLASS_OF, TYPE_I32, one, NULL, NULL);
    ir_node *same =
        emit_binary(at, IR_EQ, first, emit(at, IR_CLASS_OF, TYPE_I32, other, NULL, NULL));
    return emit_select(at, same, ir_constant(at->function, TYPE_I32, 1),
                       ir_constant(at->function, TYPE_I32, 0));
}

bool translate_device_method(scope *self, const class_constant *callee, ir_node *const *words,
                             ir_node **result) {
    const java_method *caller = self->plan->method;
    if (strcmp(callee->class_name, "gpujit/library/Device") != 0 ||
        caller->file != caller->owner->overlay) {
        return false;
    }
    for (const ordered_access *row = accesses; row < accesses + COUNT_OF(accesses); row++) {
        if (strcmp(row->name, callee->name) == 0) {
            *result = access_place(self, row->operation, words);
            return true;
        }
    }
    if (strcmp(callee->name, "newArrayLike") == 0) {
        *result = new_array_like(self, words[0], words[1]);
    } else if (strcmp(callee->name, "isSameClass") == 0) {
        *result = is_same_class(&self->shared->at, words[0], words[1]);
    } else {
        deoptimize(self, DEOPT_CALL, "");
    }
    return true;
}
