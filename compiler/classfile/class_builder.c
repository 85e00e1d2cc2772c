#include "compiler/classfile/class_builder.h"

#include "compiler/classfile/descriptor.h"
#include "compiler/classfile/member_index.h"
#include "compiler/classfile/verifier.h"

#include <string.h>

method_type split_descriptor(arena *memory, const char *descriptor) {
    method_type split = {0};
    const char *type = descriptor + 1;
    for (; *type != ')'; type = descriptor_next(type)) {
        int length = (int)(descriptor_next(type) - type);
        vector_push(memory, &split.parameters, arena_format(memory, "%.*s", length, type));
    }
    split.result = type + 1;
    return split;
}

const char *descriptor_of_class(arena *memory, const char *class_name) {
    return *class_name == '[' ? class_name : arena_format(memory, "L%s;", class_name);
}

const char *class_of_descriptor(arena *memory, const char *descriptor) {
    int length = (int)strlen(descriptor) - 2;
    return *descriptor == '[' ? descriptor : arena_format(memory, "%.*s", length, descriptor + 1);
}

class_builder start_class(arena *memory, const char *name) {
    class_builder self = {.memory = memory, .name = name};
    vector_push(memory, &self.constants, {.tag = CONSTANT_UNUSABLE});
    return self;
}

static uint32_t parameter_words(const char *descriptor) {
    uint32_t words = 0;
    for (const char *type = descriptor + 1; *type != ')'; type = descriptor_next(type)) {
        words += descriptor_words(*type);
    }
    return words;
}

/* No spun method holds more than a new object, twice, and each field and parameter as a long; or
 * two longs to compare. None has any local but its parameters. */
void finish_method(class_builder *self, uint16_t flags, const char *name, const char *descriptor) {
    uint32_t locals = parameter_words(descriptor) + !(flags & ACC_STATIC);
    class_method method = {.name = name,
                           .descriptor = descriptor,
                           .flags = flags,
                           .max_stack = 2 + 2 * (self->fields.count + locals),
                           .max_locals = locals,
                           .code = arena_copy(self->memory, self->code.items, self->code.count),
                           .code_length = self->code.count};
    vector_push(self->memory, &self->methods, method);
    self->overflowed |= self->code.count > UINT16_MAX;
    self->code.count = 0;
}

const class_file *finish_class(class_builder *self) {
    class_file *file = arena_new(self->memory, class_file);
    *file = (class_file){.name = self->name,
                         .super_name = "java/lang/Object",
                         .flags = ACC_FINAL,
                         .interfaces = self->interfaces.items,
                         .interface_count = self->interfaces.count,
                         .fields = self->fields.items,
                         .field_count = self->fields.count,
                         .constants = self->constants.items,
                         .constant_count = self->constants.count,
                         .methods = self->methods.items,
                         .method_count = self->methods.count};
    if (self->overflowed || index_members(self->memory, file)) {
        return NULL;
    }
    for_each (method, &self->methods) {
        compile_error error;
        if (!verify_method(self->memory, file, method, &error)) {
            return NULL;
        }
    }
    return file;
}

static void emit_byte(class_builder *self, uint32_t value) {
    vector_push(self->memory, &self->code, (uint8_t)value);
}

static void emit_with_short(class_builder *self, bytecode_opcode opcode, uint32_t operand) {
    self->overflowed |= operand > UINT16_MAX;
    emit_byte(self, opcode);
    emit_byte(self, operand >> 8);
    emit_byte(self, operand);
}

static void emit_with_constant(class_builder *self, bytecode_opcode opcode,
                               class_constant constant) {
    emit_with_short(self, opcode, self->constants.count);
    vector_push(self->memory, &self->constants, constant);
}

/* Loads and returns each come in a run of five: int, long, float, double and reference. */
static bytecode_opcode opcode_for_type(bytecode_opcode for_int, const char *type) {
    static const char run[] = "IJFDL";
    const char *found = strchr(run, *type == '[' ? 'L' : *type);
    return found ? for_int + (found - run) : for_int;
}

void emit_plain(class_builder *self, bytecode_opcode opcode) {
    emit_byte(self, opcode);
}

void emit_load(class_builder *self, const char *type, uint32_t local) {
    emit_byte(self, opcode_for_type(BC_ILOAD, type));
    emit_byte(self, local);
}

void emit_return(class_builder *self, const char *type) {
    emit_byte(self, *type == 'V' ? BC_RETURN : opcode_for_type(BC_IRETURN, type));
}

void emit_constant(class_builder *self, class_constant constant) {
    emit_with_constant(self, BC_LDC_W, constant);
}

void emit_int(class_builder *self, int32_t value) {
    emit_constant(self, (class_constant){.tag = CONSTANT_INTEGER, .bits = (uint32_t)value});
}

void emit_with_class(class_builder *self, bytecode_opcode opcode, const char *class_name) {
    class_constant constant = {.tag = CONSTANT_CLASS, .class_name = class_name};
    emit_with_constant(self, opcode, constant);
}

void emit_with_member(class_builder *self, bytecode_opcode opcode, const char *class_name,
                      const char *name, const char *descriptor) {
    bytecode_format format = bytecode_info(opcode)->format;
    class_constant member = {.tag = format == FORMAT_FIELD            ? CONSTANT_FIELD
                                    : format == FORMAT_INTERFACE_CALL ? CONSTANT_INTERFACE_METHOD
                                                                      : CONSTANT_METHOD,
                             .class_name = class_name,
                             .name = name,
                             .descriptor = descriptor};
    emit_with_constant(self, opcode, member);
    if (format == FORMAT_INTERFACE_CALL) {
        emit_byte(self, 1 + parameter_words(descriptor));
        emit_byte(self, 0);
    }
}

void emit_branch(class_builder *self, bytecode_opcode opcode, code_label *target) {
    vector_push(self->memory, target, self->code.count);
    emit_with_short(self, opcode, 0);
}

void bind_code_label(class_builder *self, const code_label *label) {
    for_each_value (branch, label) {
        uint32_t offset = self->code.count - branch;
        self->overflowed |= offset > INT16_MAX;
        self->code.items[branch + 1] = (uint8_t)(offset >> 8);
        self->code.items[branch + 2] = (uint8_t)offset;
    }
}
