/* What classes an object may have, and tests of which it has. */
#include "compiler/build/scope.h"

ir_node *declare_type(translation *shared, ir_node *value, java_class *type) {
    if (!type || node_has(value, IS_LEAF)) {
        return value;
    }
    java_world *world = shared->world;
    if (!world->request->facts && (is_array_class(type) || can_allocate(world, type))) {
        instantiate(world, type); /* there is no client to say what the graph holds */
    }
    while (shared->declared.count <= value->id) {
        vector_push(world->memory, &shared->declared, NULL);
    }
    shared->declared.items[value->id] = type;
    return value;
}

void forget_type(translation *shared, const ir_node *value) {
    if (value->id < shared->declared.count) {
        shared->declared.items[value->id] = NULL;
    }
}

java_class *exact_class(const translation *shared, const ir_node *object) {
    uint32_t number = known_class(shared->at.function, object);
    return number ? shared->world->numbered.items[number] : NULL;
}

java_class *declared_type(const translation *shared, const ir_node *value) {
    java_class *exact = exact_class(shared, value);
    return exact || value->id >= shared->declared.count ? exact : shared->declared.items[value->id];
}

class_vector possible_classes(translation *shared, const ir_node *object, java_class *type) {
    java_world *world = shared->world;
    class_vector found = {0};
    java_class *declared = declared_type(shared, object);
    if (exact_class(shared, object)) {
        vector_push(world->memory, &found, declared);
    } else if (!node_has(object, IS_LEAF)) {
        declared = declared ? declared : type;
        found = instances_of(world, declared ? declared : class_named(world, "java/lang/Object"));
    }
    uint32_t kept = 0;
    for_each_value (candidate, &found) {
        if (!type || may_be(world, candidate, type)) {
            found.items[kept++] = candidate;
        }
    }
    found.count = kept;
    return found;
}

ir_node *test_instance(scope *self, ir_node *object, java_class *type) {
    java_world *world = self->shared->world;
    ir_builder *at = &self->shared->at;
    id_vector by_verdict[VERDICT_UNKNOWN + 1] = {0};
    class_vector candidates = possible_classes(self->shared, object, NULL);
    for_each_value (candidate, &candidates) {
        verdict answer = is_subtype(world, candidate, type);
        vector_push(world->memory, &by_verdict[answer], candidate->number);
    }
    guard(self, emit_not(at, emit_class_test(at, object, by_verdict[VERDICT_UNKNOWN])),
          DEOPT_UNSUPPORTED, "a type test of an object whose class files are missing");
    return by_verdict[VERDICT_NO].count == 0 ? emit_not(at, emit_with(at, IR_EQ, object, 0))
                                             : emit_class_test(at, object, by_verdict[VERDICT_YES]);
}

void translate_type_test(scope *self, const bytecode *instruction) {
    ir_builder *at = &self->shared->at;
    java_class *type = class_named(self->shared->world, instruction->constant->class_name);
    ir_node *object = pop(self);
    ir_node *matches = test_instance(self, object, type);
    if (instruction->opcode == BC_INSTANCEOF) {
        push(self, emit_select(at, matches, ir_constant(at->function, TYPE_I32, 1),
                               ir_constant(at->function, TYPE_I32, 0)));
        return;
    }
    ir_node *passes = emit_binary(at, IR_OR, matches, emit_with(at, IR_EQ, object, 0));
    if (is_constant_of(passes, false)) {
        deoptimize(self, DEOPT_CAST_CHECK, "");
        return;
    }
    guard(self, passes, DEOPT_CAST_CHECK, "");
    push(self, object);
}
