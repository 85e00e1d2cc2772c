/* Fields. One that no work item writes, of an argument or of a class, becomes an argument itself.
 * Other static fields are those of one object, the globals. */
#include "compiler/build/scope.h"

static void mark_written(java_world *world, java_field *field) {
    field->is_written = true;
    world->is_stale |= field->is_promoted;
}

/* `object` is NULL for a static field. */
static ir_location locate(const translation *shared, ir_node *object, const java_field *field) {
    ir_function *function = shared->at.function;
    return field_location(
        function, object ? object : hidden_argument_node(function, HIDDEN_GLOBALS), field->number);
}

ir_node *access_in_order(ir_builder *at, ir_operation operation, ir_location location,
                         ir_node *value, ir_node *expected) {
    at->function->objects->synchronises = true;
    location.flags |= ACCESS_IS_VOLATILE;
    if (operation != IR_LOAD) {
        emit_fence(at, FENCE_RELEASE);
    }
    ir_node *access = emit_access(at, operation, location, value, expected);
    emit_fence(at, operation == IR_STORE ? FENCE_FULL : FENCE_ACQUIRE);
    return access;
}

static ir_node *access_field(translation *shared, ir_node *object, const java_field *field,
                             ir_node *value) {
    ir_operation operation = value ? IR_STORE : IR_LOAD;
    return (field->flags & ACC_VOLATILE ? access_in_order : emit_access)(
        &shared->at, operation, locate(shared, object, field), value, NULL);
}

/* Scalar replacement would find these values too, but they are wanted now: what a lambda captures
 * decides which methods it calls, and which fields are arguments. NULL if it has no such entry. */
static void **final_value(translation *shared, const ir_node *object, const java_field *field) {
    if (!object || object->operation != IR_ALLOCATE || !(field->flags & ACC_FINAL)) {
        return NULL;
    }
    return table_entry(&shared->final_values, (uint32_t[]){object->id, field->number});
}

static ir_node *load_field(translation *shared, ir_node *object, java_field *field) {
    void **known = final_value(shared, object, field);
    ir_node *value = known && *known ? *known : derived_argument(shared, object, field);
    if (value) {
        return value;
    }
    field->is_loaded = true;
    const char *descriptor = field_at(shared->world->model, field->number)->name.descriptor;
    return declare_type(shared, access_field(shared, object, field, NULL),
                        class_of_type(shared->world, descriptor));
}

static void store_field(scope *self, ir_node *object, java_field *field, ir_node *value) {
    translation *shared = self->shared;
    if (!begin_effect(self, object)) {
        return;
    }
    heap_class kind = field_at(shared->world->model, field->number)->kind;
    value = kind == HEAP_BOOLEAN_ARRAY ? emit_narrowing(&shared->at, 'Z', value) : value;
    if (!object || object->operation != IR_ALLOCATE) {
        mark_written(shared->world, field);
    }
    void **known = final_value(shared, object, field);
    if (known) {
        bool is_certain = shared->at.block == object->block && heap_element_shift(kind) >= 2;
        *known = is_certain ? value : NULL;
    }
    prepare_escape(self, value);
    access_field(shared, object, field, value);
}

/* Only a class's own initialisers may store to its final fields, and the static one is over. */
static bool may_store(const scope *self, const java_field *field) {
    return !(field->flags & ACC_FINAL) ||
           (!(field->flags & ACC_STATIC) && field->owner == self->plan->method->owner &&
            strcmp(self->plan->code->method->name, "<init>") == 0);
}

static bool check_holder(scope *self, ir_node *object, const java_field *field) {
    const char *named = current_instruction(self)->constant->class_name;
    return check_not_null(self, object) &&
           require_type(self, object, CLAIM_HAS_FIELDS, class_named(self->shared->world, named),
                        field->owner);
}

void translate_field_access(scope *self, const bytecode *instruction) {
    bytecode_opcode opcode = instruction->opcode;
    bool is_static = opcode == BC_GETSTATIC || opcode == BC_PUTSTATIC;
    ir_node *value = opcode == BC_PUTSTATIC || opcode == BC_PUTFIELD ? pop(self) : NULL;
    ir_node *object = is_static ? NULL : pop(self);
    java_field *field =
        resolve_field(self->shared->world, self->plan->code->owner, instruction->constant);
    /* Noted here, because a field that becomes an argument is never accessed. */
    self->shared->world->model->synchronises |= field && (field->flags & ACC_VOLATILE);
    if (!field || is_static != ((field->flags & ACC_STATIC) != 0) ||
        (value && !may_store(self, field))) {
        give_up(self, instruction);
    } else if (object && !check_holder(self, object, field)) {
        return;
    } else if (value) {
        store_field(self, object, field, value);
    } else {
        push(self, load_field(self->shared, object, field));
    }
}

ir_node *load_literal(scope *self, const char *text, const char *descriptor) {
    return load_field(self->shared, NULL, literal_field(self->shared->world, text, descriptor));
}

ir_node *class_literal(scope *self, const char *name) {
    return load_literal(self, name, "Ljava/lang/Class;");
}

ir_location location_of_load(const translation *shared, const ir_node *load) {
    if (load->subject) {
        mark_written(shared->world, shared->world->fields.items[load->subject - FIRST_OWN_FIELD]);
    }
    return (ir_location){input(load, ELEMENT_ARRAY), input(load, ELEMENT_INDEX),
                         (heap_class)load->immediate, load->subject, 0};
}
