/* Reads class files up to Java 25 (JVMS chapter 4).
 *
 * A class_file owns a copy of all that it points to and never changes, so threads may share it.
 * Parsing checks the structure, every reference between constants and every descriptor. A method's
 * code is checked later, by the verifier, if the method is compiled. Strings end in a zero byte and
 * stay in modified UTF-8, which contains no other. */
#pragma once

#include "compiler/error.h"
#include "compiler/support/arena.h"

#include <stddef.h>
#include <stdint.h>

enum {
    ACC_PUBLIC = 0x0001,
    ACC_PRIVATE = 0x0002,
    ACC_PROTECTED = 0x0004,
    ACC_STATIC = 0x0008,
    ACC_FINAL = 0x0010,
    ACC_SYNCHRONIZED = 0x0020,
    ACC_VOLATILE = 0x0040,
    ACC_NATIVE = 0x0100,
    ACC_INTERFACE = 0x0200,
    ACC_ABSTRACT = 0x0400,
    ACC_MODULE = 0x8000
};

/* A longer file is COMPILE_TOO_LARGE. */
enum {
    CLASS_FILE_MAX_BYTES = 16 << 20
};

typedef enum constant_tag {
    CONSTANT_UNUSABLE = 0,
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 4,
    CONSTANT_LONG = 5,
    CONSTANT_DOUBLE = 6,
    CONSTANT_CLASS = 7,
    CONSTANT_STRING = 8,
    CONSTANT_FIELD = 9,
    CONSTANT_METHOD = 10,
    CONSTANT_INTERFACE_METHOD = 11,
    CONSTANT_NAME_AND_TYPE = 12,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE = 16,
    CONSTANT_DYNAMIC = 17,
    CONSTANT_INVOKE_DYNAMIC = 18,
    CONSTANT_MODULE = 19,
    CONSTANT_PACKAGE = 20,
} constant_tag;

/* What a method handle does with its member (JVMS 5.4.3.5). */
typedef enum handle_kind {
    HANDLE_GET_FIELD = 1,
    HANDLE_GET_STATIC,
    HANDLE_PUT_FIELD,
    HANDLE_PUT_STATIC,
    HANDLE_INVOKE_VIRTUAL,
    HANDLE_INVOKE_STATIC,
    HANDLE_INVOKE_SPECIAL,
    HANDLE_NEW,
    HANDLE_INVOKE_INTERFACE
} handle_kind;

/* A constant with its references followed. What does not apply is NULL or zero. */
typedef struct class_constant {
    constant_tag tag;
    handle_kind kind;       /* of a method handle, which otherwise looks like its member */
    uint64_t bits;          /* of a number, zero-extended */
    const char *class_name; /* of a class, or of a member's class */
    const char *name;       /* of a member or a call site; the text of a UTF8 or a string */
    const char *descriptor;
    const struct class_bootstrap *bootstrap; /* of a call site or a dynamic constant */
} class_constant;

/* Dynamic constants may be arguments of one another in a cycle. */
typedef struct class_bootstrap {
    const class_constant *method; /* a method handle */
    const class_constant *const *arguments;
    uint32_t argument_count;
} class_bootstrap;

typedef struct exception_handler {
    uint16_t start;
    uint16_t end;
    uint16_t handler;
} exception_handler;

typedef struct line_entry {
    uint16_t start;
    uint16_t line;
} line_entry;

typedef struct class_method {
    const char *name;
    const char *descriptor;
    uint16_t flags;
    uint16_t max_stack;
    uint16_t max_locals;
    const uint8_t *code; /* NULL if native or abstract */
    uint32_t code_length;
    const exception_handler *handlers;
    uint32_t handler_count;
    const line_entry *lines;
    uint32_t line_count;
} class_method;

typedef struct class_field {
    const char *name;
    const char *descriptor;
    uint16_t flags;
} class_field;

typedef struct class_file {
    const char *name;       /* such as "java/lang/Math" */
    const char *super_name; /* NULL for Object */
    uint16_t flags;
    const char *const *interfaces;
    uint32_t interface_count;
    const class_field *fields;
    uint32_t field_count;
    const class_constant *constants;
    uint32_t constant_count;
    const class_method *methods;
    uint32_t method_count;
    bool is_record;
    const class_field *components; /* of a record, in order and without flags */
    uint32_t component_count;
    const struct member_entry *members; /* the fields and methods, sorted for look-up */
    arena memory;
} class_file;

/* Returns NULL, with the reason in `error`, on failure. */
class_file *class_file_parse(const uint8_t *bytes, size_t size, compile_error *error);
void class_file_free(class_file *file);

/* The same, for a class that lives in `memory` and must not be freed. */
class_file *class_file_parse_in(arena *memory, const uint8_t *bytes, size_t size,
                                compile_error *error);

/* NULL if the class itself declares no such member. These take logarithmic time. */
const class_method *class_file_method(const class_file *file, const char *name,
                                      const char *descriptor);
const class_field *class_file_field(const class_file *file, const char *name,
                                    const char *descriptor);

/* Zero if the class has no line numbers. */
uint32_t class_method_line(const class_method *method, uint32_t bytecode_index);

/* Steps over one type in a valid descriptor. To walk a method's parameters, start after the
 * opening parenthesis and stop at the closing one. */
const char *descriptor_next(const char *type);
