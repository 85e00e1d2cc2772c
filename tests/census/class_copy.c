#include "tests/census/class_copy.h"

#include "compiler/classfile/member_index.h"

#define COPY_OF(memory, array, length)                                                             \
    { arena_copy(memory, array, (length) * sizeof *(array)), length, length }

class_builder open_copy(arena *memory, const class_file *original) {
    return (class_builder){
        .memory = memory,
        .name = original->name,
        .fields = COPY_OF(memory, original->fields, original->field_count),
        .constants = COPY_OF(memory, original->constants, original->constant_count),
        .methods = COPY_OF(memory, original->methods, original->method_count),
    };
}

class_file *close_copy(const class_builder *copy, const class_file *original) {
    class_file *file = arena_copy(copy->memory, original, sizeof *original);
    file->constants = copy->constants.items;
    file->constant_count = copy->constants.count;
    file->fields = copy->fields.items;
    file->field_count = copy->fields.count;
    file->methods = copy->methods.items;
    file->method_count = copy->methods.count;
    index_members(copy->memory, file);
    return file;
}

static void replace_by_stub(class_builder *copy, uint32_t index) {
    class_method method = copy->methods.items[index];
    const char *result = strrchr(method.descriptor, ')') + 1;
    class_field field = {arena_format(copy->memory, "census$%u", index),
                         *result == 'V' ? "I" : result, ACC_STATIC};
    vector_push(copy->memory, &copy->fields, field);
    emit_with_member(copy, BC_GETSTATIC, copy->name, field.name, field.descriptor);
    if (*result != 'V') {
        emit_plain(copy, *result == 'J' || *result == 'D' ? BC_DUP2 : BC_DUP);
    }
    emit_with_member(copy, BC_PUTSTATIC, copy->name, field.name, field.descriptor);
    emit_return(copy, result);
    finish_method(copy, method.flags & ~(ACC_NATIVE | ACC_ABSTRACT), method.name,
                  method.descriptor);
    copy->methods.items[index] = vector_pop(&copy->methods);
    copy->methods.items[index].max_stack = 4;
}

void add_stubs(class_builder *copy, const class_method *spared, uint32_t max_bytes) {
    for (uint32_t index = 0; index < copy->methods.count; index++) {
        const class_method *method = &copy->methods.items[index];
        bool is_spared = *method->name == '<' || (spared && method->code == spared->code);
        if (!is_spared && (!method->code || method->code_length > max_bytes)) {
            replace_by_stub(copy, index);
        }
    }
}
