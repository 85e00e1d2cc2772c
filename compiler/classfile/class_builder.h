/* Puts a class_file together in memory, a method at a time, for the classes that call sites spin.
 * Strings are not copied, and constants are not shared between the instructions that use them. */
#pragma once

#include "compiler/classfile/class_file.h"
#include "compiler/classfile/opcodes.h"
#include "compiler/support/vector.h"

typedef struct class_builder {
    arena *memory;
    const char *name;
    VECTOR(const char *) interfaces;
    VECTOR(class_field) fields;
    VECTOR(class_constant) constants;
    VECTOR(class_method) methods;
    VECTOR(uint8_t) code; /* of the method to come */
    bool overflowed;      /* something did not fit the class file's 16 bits */
} class_builder;

/* A method descriptor, cut into one string for each type. */
typedef struct method_type {
    VECTOR(const char *) parameters;
    const char *result;
} method_type;

method_type split_descriptor(arena *memory, const char *descriptor);
const char *descriptor_of_class(arena *memory, const char *class_name);
const char *class_of_descriptor(arena *memory, const char *descriptor);

static inline bool is_reference_type(const char *type) {
    return *type == 'L' || *type == '[';
}

class_builder start_class(arena *memory, const char *name);

/* Adds a method whose code is all that was emitted since the last. */
void finish_method(class_builder *self, uint16_t flags, const char *name, const char *descriptor);

/* A final class that extends Object. NULL unless all of it fits, and verifies. */
const class_file *finish_class(class_builder *self);

void emit_plain(class_builder *self, bytecode_opcode opcode);
void emit_load(class_builder *self, const char *type, uint32_t local);
void emit_return(class_builder *self, const char *type);
void emit_constant(class_builder *self, class_constant constant);
void emit_int(class_builder *self, int32_t value);
void emit_with_class(class_builder *self, bytecode_opcode opcode, const char *class_name);

/* An access to a field, or a call. */
void emit_with_member(class_builder *self, bytecode_opcode opcode, const char *class_name,
                      const char *name, const char *descriptor);

/* Branches go forwards. A label collects them until it is bound; a zeroed one has none. */
typedef id_vector code_label;
void emit_branch(class_builder *self, bytecode_opcode opcode, code_label *target);
void bind_code_label(class_builder *self, const code_label *label);
