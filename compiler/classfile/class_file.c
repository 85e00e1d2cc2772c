/* Reads the ClassFile structure (JVMS 4.1) from first byte to last.
 * Of the attributes it keeps Code, LineNumberTable, BootstrapMethods and Record, and steps over
 * the rest. */
#include "compiler/classfile/class_file.h"

#include "compiler/classfile/class_parser.h"
#include "compiler/classfile/member_index.h"
#include "compiler/support/vector.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OLDEST_VERSION = 45,
    VERSION_ABOVE_RELEASE = 44, /* Java 25 writes version 69 */
    FIRST_RELEASE_WITH_RECORDS = 16,
    NEWEST_RELEASE = 25,
    MAX_CODE_BYTES = UINT16_MAX,
    MAX_LINE_ENTRIES = UINT16_MAX,
    MAX_PARSED_BYTES = 4 * CLASS_FILE_MAX_BYTES
};

typedef VECTOR(line_entry) line_vector;

void parser_fail(class_parser *parser, compile_status status, const char *format, ...) {
    if (parser->failed) {
        return;
    }
    parser->failed = true;
    char cause[200] = "truncated";
    if (parser->input.truncated) {
        status = COMPILE_BAD_CLASS;
    } else {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(cause, sizeof cause, format, arguments);
        va_end(arguments);
    }
    const char *class_name = parser->file->name ? parser->file->name : "file";
    const char *method_name = parser->method ? parser->method->name : "";
    compile_fail(parser->error, status, "class %.100s, %s%.100s, byte %zu: %s", class_name,
                 parser->method ? "method " : parser->part, method_name, parser->input.offset,
                 cause);
}

bool parser_ok(class_parser *parser) {
    if (parser->input.truncated) {
        parser_fail(parser, COMPILE_BAD_CLASS, "truncated");
    }
    return !parser->failed;
}

static const char *read_text(class_parser *parser, text_role role) {
    return pool_text(parser, read_u2(&parser->input), role);
}

static const char *class_name_at(class_parser *parser, uint32_t index) {
    const char *name = pool_constant(parser, index, CONSTANT_CLASS)->class_name;
    if (name[0] == '[') {
        parser_fail(parser, COMPILE_BAD_CLASS, "expected a class, found the array %.100s", name);
    }
    return name;
}

/* While an attribute is open, the input ends where the attribute does. */
typedef struct attribute {
    const char *name;
    size_t outer_size;
} attribute;

static attribute open_attribute(class_parser *parser) {
    byte_reader *input = &parser->input;
    attribute opened = {.name = read_text(parser, TEXT_ANY), .outer_size = input->size};
    uint32_t length = read_u4(input);
    if (length > bytes_left(input)) {
        input->truncated = true;
    } else {
        input->size = input->offset + length;
    }
    return opened;
}

static void close_attribute(class_parser *parser, attribute opened) {
    if (bytes_left(&parser->input) > 0) {
        parser_fail(parser, COMPILE_BAD_CLASS, "%.100s is longer than its contents", opened.name);
    }
    parser->input.size = opened.outer_size;
}

static void skip_rest(class_parser *parser) {
    read_bytes(&parser->input, bytes_left(&parser->input));
}

static void skip_attributes(class_parser *parser) {
    for (uint32_t left = read_u2(&parser->input); left > 0 && parser_ok(parser); left--) {
        attribute opened = open_attribute(parser);
        skip_rest(parser);
        close_attribute(parser, opened);
    }
}

static void read_handlers(class_parser *parser, class_method *method) {
    VECTOR(exception_handler) handlers = {0};
    for (uint32_t left = read_u2(&parser->input); left > 0 && parser_ok(parser); left--) {
        exception_handler entry;
        entry.start = read_u2(&parser->input);
        entry.end = read_u2(&parser->input);
        entry.handler = read_u2(&parser->input);
        uint16_t caught_class = read_u2(&parser->input);
        if (caught_class != 0) {
            class_name_at(parser, caught_class);
        }
        if (entry.start >= entry.end || entry.end > method->code_length ||
            entry.handler >= method->code_length) {
            parser_fail(parser, COMPILE_BAD_CLASS,
                        "the exception handler at %u for %u to %u does not fit the code",
                        entry.handler, entry.start, entry.end);
        }
        vector_push(parser->memory, &handlers, entry);
    }
    method->handlers = handlers.items;
    method->handler_count = handlers.count;
}

static void read_lines(class_parser *parser, const class_method *method, line_vector *lines) {
    for (uint32_t left = read_u2(&parser->input); left > 0 && parser_ok(parser); left--) {
        line_entry entry;
        entry.start = read_u2(&parser->input);
        entry.line = read_u2(&parser->input);
        if (entry.start >= method->code_length) {
            parser_fail(parser, COMPILE_BAD_CLASS, "line %u starts outside the code", entry.line);
        }
        if (lines->count == MAX_LINE_ENTRIES) {
            parser_fail(parser, COMPILE_TOO_LARGE, "more than %d line numbers", MAX_LINE_ENTRIES);
        }
        vector_push(parser->memory, lines, entry);
    }
}

static void read_code(class_parser *parser, class_method *method) {
    if (method->code) {
        parser_fail(parser, COMPILE_BAD_CLASS, "more than one Code attribute");
    }
    method->max_stack = read_u2(&parser->input);
    method->max_locals = read_u2(&parser->input);
    method->code_length = read_u4(&parser->input);
    if (method->code_length == 0 || method->code_length > MAX_CODE_BYTES) {
        parser_fail(parser, COMPILE_BAD_CLASS, "the code's length is %u, not 1 to %d",
                    method->code_length, MAX_CODE_BYTES);
    }
    const uint8_t *code = read_bytes(&parser->input, method->code_length);
    if (!parser_ok(parser)) {
        return;
    }
    method->code = arena_copy(parser->memory, code, method->code_length);
    read_handlers(parser, method);

    line_vector lines = {0};
    for (uint32_t left = read_u2(&parser->input); left > 0 && parser_ok(parser); left--) {
        attribute opened = open_attribute(parser);
        if (strcmp(opened.name, "LineNumberTable") == 0) {
            read_lines(parser, method, &lines);
        } else {
            skip_rest(parser);
        }
        close_attribute(parser, opened);
    }
    method->lines = lines.items;
    method->line_count = lines.count;
}

static void read_method(class_parser *parser, class_method *method) {
    method->flags = read_u2(&parser->input);
    method->name = read_text(parser, TEXT_METHOD_NAME);
    parser->method = method;
    method->descriptor = read_text(parser, TEXT_METHOD_DESCRIPTOR);
    for (uint32_t left = read_u2(&parser->input); left > 0 && parser_ok(parser); left--) {
        attribute opened = open_attribute(parser);
        if (strcmp(opened.name, "Code") == 0) {
            read_code(parser, method);
        } else {
            skip_rest(parser);
        }
        close_attribute(parser, opened);
    }
    bool needs_code = !(method->flags & (ACC_NATIVE | ACC_ABSTRACT));
    if (needs_code != (method->code != NULL)) {
        parser_fail(parser, COMPILE_BAD_CLASS, "%s",
                    needs_code ? "no Code attribute" : "native or abstract, but has code");
    }
    parser->method = NULL;
}

static void read_methods(class_parser *parser) {
    class_file *file = parser->file;
    file->method_count = read_u2(&parser->input);
    class_method *methods = arena_array(parser->memory, class_method, file->method_count);
    for (uint32_t i = 0; i < file->method_count && parser_ok(parser); i++) {
        read_method(parser, &methods[i]);
    }
    file->methods = methods;
}

/* A record's component is a field that has no flags. */
static void read_field_after_flags(class_parser *parser, class_field *field) {
    field->name = read_text(parser, TEXT_FIELD_NAME);
    field->descriptor = read_text(parser, TEXT_FIELD_DESCRIPTOR);
    skip_attributes(parser);
}

static void read_fields(class_parser *parser) {
    class_file *file = parser->file;
    file->field_count = read_u2(&parser->input);
    class_field *fields = arena_array(parser->memory, class_field, file->field_count);
    for (uint32_t i = 0; i < file->field_count && parser_ok(parser); i++) {
        fields[i].flags = read_u2(&parser->input);
        read_field_after_flags(parser, &fields[i]);
    }
    file->fields = fields;
}

static void check_members(class_parser *parser) {
    const member_entry *twin = index_members(parser->memory, parser->file);
    if (twin) {
        parser_fail(parser, COMPILE_BAD_CLASS, "%.80s %.80s is declared twice", twin->name,
                    twin->descriptor);
    }
}

static void read_record(class_parser *parser) {
    class_file *file = parser->file;
    if (file->is_record) {
        parser_fail(parser, COMPILE_BAD_CLASS, "more than one Record attribute");
    }
    file->is_record = true;
    file->component_count = read_u2(&parser->input);
    class_field *components = arena_array(parser->memory, class_field, file->component_count);
    for (uint32_t i = 0; i < file->component_count && parser_ok(parser); i++) {
        read_field_after_flags(parser, &components[i]);
    }
    file->components = components;
}

static void read_class_attributes(class_parser *parser) {
    const char *super_name = parser->file->super_name;
    bool may_be_record = parser->release >= FIRST_RELEASE_WITH_RECORDS && super_name &&
                         strcmp(super_name, "java/lang/Record") == 0;
    for (uint32_t left = read_u2(&parser->input); left > 0 && parser_ok(parser); left--) {
        attribute opened = open_attribute(parser);
        if (strcmp(opened.name, "BootstrapMethods") == 0) {
            read_bootstraps(parser);
        } else if (may_be_record && strcmp(opened.name, "Record") == 0) {
            read_record(parser);
        } else {
            skip_rest(parser);
        }
        close_attribute(parser, opened);
    }
}

static void read_hierarchy(class_parser *parser) {
    class_file *file = parser->file;
    file->flags = read_u2(&parser->input);
    const char *name = class_name_at(parser, read_u2(&parser->input));
    if (!parser_ok(parser)) {
        return;
    }
    file->name = name;
    uint16_t super_class = read_u2(&parser->input);
    if (super_class != 0) {
        file->super_name = class_name_at(parser, super_class);
    } else if (!(file->flags & ACC_MODULE) && strcmp(name, "java/lang/Object") != 0) {
        parser_fail(parser, COMPILE_BAD_CLASS, "no superclass");
    }
    file->interface_count = read_u2(&parser->input);
    const char **interfaces = arena_array(parser->memory, const char *, file->interface_count);
    for (uint32_t i = 0; i < file->interface_count && parser_ok(parser); i++) {
        interfaces[i] = class_name_at(parser, read_u2(&parser->input));
    }
    file->interfaces = interfaces;
}

static void read_header(class_parser *parser) {
    if (parser->input.size > CLASS_FILE_MAX_BYTES) {
        parser_fail(parser, COMPILE_TOO_LARGE, "longer than %d bytes", CLASS_FILE_MAX_BYTES);
    }
    if (read_u4(&parser->input) != 0xcafebabe) {
        parser_fail(parser, COMPILE_BAD_CLASS, "wrong magic number");
    }
    read_u2(&parser->input); /* the minor version */
    int version = read_u2(&parser->input);
    if (version < OLDEST_VERSION) {
        parser_fail(parser, COMPILE_BAD_CLASS, "version %d is older than any Java", version);
    }
    parser->release = version - VERSION_ABOVE_RELEASE;
    if (parser->release > NEWEST_RELEASE) {
        parser_fail(parser, COMPILE_UNSUPPORTED,
                    "version %d is for Java %d, and the newest supported is Java %d", version,
                    parser->release, NEWEST_RELEASE);
    }
}

static void read_class(void *context) {
    static const struct {
        const char *name;
        void (*read)(class_parser *parser);
    } parts[] = {
        {"header", read_header},
        {"constant pool", read_constant_pool},
        {"hierarchy", read_hierarchy},
        {"fields", read_fields},
        {"methods", read_methods},
        {"members", check_members},
        {"attributes", read_class_attributes},
        {"bootstrap methods", link_bootstraps},
    };
    class_parser *parser = context;
    for (size_t i = 0; i < COUNT_OF(parts) && parser_ok(parser); i++) {
        parser->part = parts[i].name;
        parts[i].read(parser);
    }
    if (parser_ok(parser) && bytes_left(&parser->input) > 0) {
        parser_fail(parser, COMPILE_BAD_CLASS, "extra bytes after the end");
    }
}

static class_parser make_parser(arena *memory, class_file *file, const uint8_t *bytes, size_t size,
                                compile_error *error) {
    return (class_parser){
        .input = {.bytes = bytes, .size = size}, .memory = memory, .file = file, .error = error};
}

class_file *class_file_parse_in(arena *memory, const uint8_t *bytes, size_t size,
                                compile_error *error) {
    class_parser parser = make_parser(memory, arena_new(memory, class_file), bytes, size, error);
    read_class(&parser);
    return parser.failed ? NULL : parser.file;
}

class_file *class_file_parse(const uint8_t *bytes, size_t size, compile_error *error) {
    class_file *file = calloc(1, sizeof *file);
    if (!file) {
        compile_fail(error, COMPILE_TOO_LARGE, "class file: out of memory");
        return NULL;
    }
    file->memory = arena_make(MAX_PARSED_BYTES);
    class_parser parser = make_parser(&file->memory, file, bytes, size, error);
    if (!arena_try(&file->memory, read_class, &parser)) {
        parser_fail(&parser, COMPILE_TOO_LARGE, "out of memory");
    }
    if (parser.failed) {
        class_file_free(file);
        return NULL;
    }
    return file;
}

void class_file_free(class_file *file) {
    if (file) {
        arena_release(&file->memory);
        free(file);
    }
}

/* Entries come in any order, and several may share a start. Ties go as they do in HotSpot's stack
 * traces: to the first entry that starts at the index, or else to the last of the nearest. */
uint32_t class_method_line(const class_method *method, uint32_t bytecode_index) {
    line_entry nearest = {0};
    for (uint32_t i = 0; i < method->line_count; i++) {
        line_entry entry = method->lines[i];
        if (entry.start == bytecode_index) {
            return entry.line;
        }
        if (entry.start < bytecode_index && entry.start >= nearest.start) {
            nearest = entry;
        }
    }
    return nearest.line;
}
