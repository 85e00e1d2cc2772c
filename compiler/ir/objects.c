#include "compiler/ir/objects.h"

#include <stdlib.h>

object_model *object_model_make(arena *memory) {
    object_model *model = arena_new(memory, object_model);
    model->memory = memory;
    while (model->classes.count < HEAP_GLOBALS) {
        add_class(model, NULL, FORM_ARRAY, 0);
    }
    add_class(model, "globals", FORM_GLOBALS, 0);
    while (model->fields.count < FIRST_OWN_FIELD) {
        vector_push(memory, &model->fields, (ir_field){0});
    }
    return model;
}

void forget_placement(object_model *model) {
    for_each (field, &model->fields) {
        field->usage = (heap_usage){0};
    }
    memset(model->elements, 0, sizeof model->elements);
    model->needs_graph = false;
    model->allocates = false;
    model->needs_stack = false;
}

uint32_t add_class(object_model *model, const char *name, layout_form form, uint32_t super) {
    vector_push(model->memory, &model->classes,
                (ir_class){.name = name, .form = form, .super = super});
    return model->classes.count - 1;
}

uint32_t add_field(object_model *model, uint32_t owner, field_name name) {
    ir_field field = {.name = name, .kind = heap_array_class(*name.descriptor), .owner = owner};
    vector_push(model->memory, &class_at(model, owner)->fields, model->fields.count);
    vector_push(model->memory, &model->fields, field);
    return model->fields.count - 1;
}

heap_class element_kind(const object_model *model, uint32_t number) {
    if (number <= HEAP_REFERENCE) {
        return (heap_class)number;
    }
    bool is_array = number > HEAP_GLOBALS && class_at(model, number)->form == FORM_ARRAY;
    return is_array ? HEAP_REFERENCE : HEAP_NULL;
}

bool inherits_fields(const object_model *model, uint32_t number, uint32_t owner) {
    while (number > owner) {
        number = class_at(model, number)->super;
    }
    return number == owner;
}

bool class_has_field(const object_model *model, uint32_t number, uint32_t field) {
    return inherits_fields(model, number, field_at(model, field)->owner);
}

ir_type type_of_kind(heap_class kind) {
    return ir_type_of_letter(heap_element_letter(kind));
}

static int compare_numbers(const void *left, const void *right) {
    return (int)*(const uint32_t *)left - (int)*(const uint32_t *)right;
}

/* One comparison for each run of consecutive numbers. */
ir_node *emit_class_test(ir_builder *at, ir_node *object, id_vector numbers) {
    ir_node *matches = ir_constant(at->function, TYPE_BOOL, false);
    if (numbers.count == 0) {
        return matches;
    }
    qsort(numbers.items, numbers.count, sizeof *numbers.items, compare_numbers);
    ir_node *actual = emit(at, IR_CLASS_OF, TYPE_I32, object, NULL, NULL);
    for (uint32_t start = 0, end = 1; start < numbers.count; start = end++) {
        int64_t first = numbers.items[start];
        while (end < numbers.count && numbers.items[end] == first + end - start) {
            end++;
        }
        ir_node *in_run =
            end - start == 1
                ? emit_with(at, IR_EQ, actual, first)
                : emit_with(at, IR_ULT, emit_with(at, IR_SUB, actual, first), end - start);
        matches = emit_binary(at, IR_OR, matches, in_run);
    }
    return matches;
}

ir_location raw_location(ir_function *function, ir_node *object, uint32_t field, heap_class kind,
                         size_t offset) {
    int64_t past_header = (int64_t)offset - (int64_t)sizeof(heap_header);
    ir_node *index = ir_constant(function, TYPE_I32, past_header / (1 << heap_element_shift(kind)));
    return (ir_location){object, index, kind, field, 0};
}

ir_location field_location(ir_function *function, ir_node *object, uint32_t field) {
    const ir_field *about = field_at(function->objects, field);
    return raw_location(function, object, field, about->kind,
                        about->offset ? about->offset : sizeof(heap_header));
}

ir_location monitor_location(ir_function *function, ir_node *object) {
    ir_location word = raw_location(function, object, FIELD_MONITOR, HEAP_INT_ARRAY,
                                    offsetof(heap_header, monitor));
    word.flags = ACCESS_IS_VOLATILE;
    return word;
}

ir_node *emit_access(ir_builder *at, ir_operation operation, ir_location location, ir_node *value,
                     ir_node *expected) {
    ir_type type = operation == IR_STORE ? TYPE_VOID : type_of_kind(location.kind);
    ir_node *access = emit_fixed(at, operation, type, location.object);
    access->immediate = location.kind;
    access->subject = location.field;
    access->access = location.flags;
    if (location.object->operation == IR_ALLOCATE) {
        /* If the object has been published, that was the side effect. */
        access->access |= ACCESS_IS_PRIVATE | ACCESS_IS_NEW;
    }
    ir_node *rest[] = {location.index, ir_constant(at->function, TYPE_BOOL, true), value, expected};
    for (size_t i = 0; i < COUNT_OF(rest) && rest[i]; i++) {
        ir_add_input(at->function, access, rest[i]);
    }
    return access;
}

void emit_fence(ir_builder *at, fence_kind kind) {
    emit_fixed(at, IR_FENCE, TYPE_VOID, NULL)->immediate = kind;
}

ir_node *hidden_argument_node(ir_function *function, hidden_argument which) {
    uint32_t index = function->arguments.count - HIDDEN_ARGUMENT_COUNT + which;
    return ir_leaf(function, IR_ARGUMENT, function->arguments.items[index].type, index);
}
