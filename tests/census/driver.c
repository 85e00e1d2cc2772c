#include "tests/census/driver.h"

#include "compiler/support/text.h"
#include "tests/census/class_copy.h"

#define STARTED "census$started"
#define RETURNED "census$returned"

/* The loads of elements come in one run, and so do the stores. */
static bytecode_opcode opcode_for_element(bytecode_opcode for_int, const char *type) {
    static const char run[] = "IJFDLBCS";
    return for_int + (strchr(run, *type == '[' ? 'L' : *type == 'Z' ? 'B' : *type) - run);
}

static void set_flag(class_builder *copy, const char *name) {
    emit_int(copy, 1);
    emit_with_member(copy, BC_PUTSTATIC, copy->name, name, "Z");
}

/* No code may call a static initialiser, nor store to a constant outside one. */
static void make_callable(class_builder *copy, class_method *initialiser) {
    initialiser->name = "census$initialiser";
    for_each (field, &copy->fields) {
        field->flags &= ~ACC_FINAL;
    }
}

static void emit_driver(class_builder *copy, class_method callee, bool stores_first) {
    bool constructs = strcmp(callee.name, "<init>") == 0;
    bool has_receiver = !(callee.flags & ACC_STATIC) && !constructs;
    const char *own_type = descriptor_of_class(copy->memory, copy->name);
    method_type type = split_descriptor(copy->memory, callee.descriptor);
    const char *result = constructs ? own_type : type.result;
    uint32_t inputs = has_receiver + type.parameters.count;
    uint32_t item = inputs + (*result != 'V');
    if (stores_first) {
        set_flag(copy, STARTED);
    }
    if (*result != 'V') {
        emit_load(copy, "[", inputs);
        emit_load(copy, "I", item);
    }
    if (constructs) {
        emit_with_class(copy, BC_NEW, copy->name);
        emit_plain(copy, BC_DUP);
    }
    text descriptor = {.memory = copy->memory};
    text_append(&descriptor, "(");
    for (uint32_t i = 0; i < inputs; i++) {
        const char *input = i < has_receiver ? own_type : type.parameters.items[i - has_receiver];
        text_append(&descriptor, "[%s", input);
        emit_load(copy, "[", i);
        emit_load(copy, "I", item);
        emit_plain(copy, opcode_for_element(BC_IALOAD, input));
    }
    emit_with_member(copy, callee.flags & ACC_STATIC ? BC_INVOKESTATIC : BC_INVOKESPECIAL,
                     copy->name, callee.name, callee.descriptor);
    if (*result != 'V') {
        text_append(&descriptor, "[%s", result);
        emit_plain(copy, opcode_for_element(BC_IASTORE, result));
    }
    text_append(&descriptor, "I)V");
    set_flag(copy, RETURNED);
    emit_return(copy, "V");
    finish_method(copy, ACC_STATIC, DRIVER_METHOD, text_string(&descriptor));
}

const class_file *add_driver(arena *memory, const class_file *owner, const class_method *method,
                             bool stores_first, uint32_t max_callee_bytes) {
    class_builder copy = open_copy(memory, owner);
    add_stubs(&copy, method, max_callee_bytes);
    class_method *callee = &copy.methods.items[method - owner->methods];
    if (strcmp(callee->name, "<clinit>") == 0) {
        make_callable(&copy, callee);
    }
    vector_push(memory, &copy.fields, (class_field){STARTED, "Z", ACC_STATIC});
    vector_push(memory, &copy.fields, (class_field){RETURNED, "Z", ACC_STATIC});
    emit_driver(&copy, *callee, stores_first);
    class_file *file = close_copy(&copy, owner);
    file->flags &= ~ACC_ABSTRACT;
    return file;
}

/* A layout holds only the fields that the code reaches. */
bool driver_may_return(const compiled_kernel *kernel) {
    const heap_layout *layout = &kernel->layout;
    for (const layout_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        if (field->offset && strcmp(field->name.name, RETURNED) == 0) {
            return true;
        }
    }
    return false;
}
