/* Arrays: their elements, and making them. */
#include "compiler/build/scope.h"

static java_class *object_array_class(const translation *shared) {
    return class_named(shared->world, "[Ljava/lang/Object;");
}

void translate_array_length(scope *self) {
    ir_node *array = pop(self);
    if (check_not_null(self, array)) {
        push(self, emit_length(&self->shared->at, array));
    }
}

static ir_node *has_class(ir_builder *at, ir_node *object, java_class *exact) {
    return emit_class_test(at, object, (id_vector){&exact->number, 1, 1});
}

static void check_store(scope *self, ir_node *array, ir_node *value) {
    ir_builder *at = &self->shared->at;
    class_vector arrays = possible_classes(self->shared, array, object_array_class(self->shared));
    ir_node *fits = emit_with(at, IR_EQ, value, 0);
    for_each_value (candidate, &arrays) {
        ir_node *is_element = test_instance(self, value, candidate->element);
        if (arrays.count > 1) {
            is_element = emit_binary(at, IR_AND, has_class(at, array, candidate), is_element);
        }
        fits = emit_binary(at, IR_OR, fits, is_element);
    }
    guard(self, fits, DEOPT_STORE_CHECK, "");
}

static void store_element(scope *self, ir_location element, ir_node *value) {
    ir_builder *at = &self->shared->at;
    if (element.kind == HEAP_REFERENCE) {
        check_store(self, element.object, value);
    } else if (element.kind == HEAP_BOOLEAN_ARRAY) {
        value = emit_narrowing(at, 'Z', value);
    }
    if (begin_effect(self, element.object)) {
        prepare_escape(self, value);
        emit_access(at, IR_STORE, element, value, NULL);
    }
}

void translate_element_access(scope *self, const bytecode *instruction) {
    translation *shared = self->shared;
    bytecode_opcode opcode = instruction->opcode;
    ir_node *value = opcode >= BC_IASTORE ? pop(self) : NULL;
    ir_location element = {.index = pop(self)};
    element.object = pop(self);
    element.kind =
        opcode == BC_AALOAD || opcode == BC_AASTORE ? HEAP_REFERENCE : instruction->array;
    if (!check_not_null(self, element.object)) {
        return;
    }
    ir_node *length = emit_length(&shared->at, element.object);
    guard(self, emit_binary(&shared->at, IR_ULT, element.index, length), DEOPT_BOUNDS_CHECK, "");
    if (value) {
        store_element(self, element, value);
        return;
    }
    value = emit_access(&shared->at, IR_LOAD, element, NULL, NULL);
    if (element.kind == HEAP_REFERENCE) {
        const java_class *array = declared_type(shared, element.object);
        shared->world->loads_elements = true;
        require_element(self, element.object, value);
        declare_type(shared, value, array ? array->element : NULL);
    }
    push(self, value);
}

static void check_length(scope *self, ir_node *length) {
    ir_builder *at = &self->shared->at;
    guard(self, emit_not(at, emit_with(at, IR_LT, length, 0)), DEOPT_NEGATIVE_SIZE, "");
}

static ir_node *allocate_levels(scope *self, java_class *type, ir_node *const *lengths,
                                uint32_t levels) {
    ir_builder *at = &self->shared->at;
    ir_node *array = allocate_object(self, type, lengths[0]);
    if (levels > 1) {
        ir_counting rows = begin_counting(at, lengths[0]);
        ir_node *row = allocate_levels(self, type->element, lengths + 1, levels - 1);
        emit_access(at, IR_STORE, (ir_location){array, rows.counter, HEAP_REFERENCE, 0, 0}, row,
                    NULL);
        end_counting(at, rows);
    }
    return array;
}

/* The JVM would have to load the class of the elements, which may fail. */
static bool can_make_arrays_of(java_world *world, java_class *type) {
    while (type->element) {
        type = type->element;
    }
    return is_array_class(type) || type->origin == FROM_JDK || load_class(world, type);
}

void translate_new_array(scope *self, const bytecode *instruction) {
    java_world *world = self->shared->world;
    java_class *type = instruction->opcode == BC_NEWARRAY
                           ? world->numbered.items[instruction->array]
                           : class_named(world, instruction->constant->class_name);
    type = instruction->opcode == BC_ANEWARRAY ? array_class_of(world, type) : type;
    if (!can_make_arrays_of(world, type)) {
        give_up(self, instruction);
        return;
    }
    uint32_t levels = instruction->opcode == BC_MULTIANEWARRAY ? instruction->dimensions : 1;
    self->depth -= levels;
    ir_node *const *lengths = &self->words[self->local_count + self->depth];
    for (uint32_t level = 0; level < levels; level++) {
        check_length(self, lengths[level]);
    }
    push(self, allocate_levels(self, type, lengths, levels));
}

ir_node *new_array_like(scope *self, ir_node *model, ir_node *length) {
    translation *shared = self->shared;
    ir_builder *at = &shared->at;
    class_vector candidates = possible_classes(shared, model, object_array_class(shared));
    block_vector blocks = {0};
    node_vector arrays = {0};
    check_length(self, length);
    if (!check_not_null(self, model)) {
        return NULL;
    }
    if (candidates.count == 0) {
        deoptimize(self, DEOPT_CALL, "");
        return NULL;
    }
    for_each_value (candidate, &candidates) {
        bool is_last = candidate == vector_last(&candidates);
        ir_block *otherwise = is_last ? NULL : begin_if(at, has_class(at, model, candidate));
        vector_push(at->function->memory, &arrays, allocate_object(self, candidate, length));
        vector_push(at->function->memory, &blocks, at->block);
        at->block = otherwise;
    }
    return join_paths(shared, &blocks, &arrays);
}
