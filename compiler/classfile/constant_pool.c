/* Reads the constant pool (JVMS 4.4) and follows the references within it.
 *
 * References may point forwards, but only ever down a fixed ladder: method handles to members,
 * members to classes and names, and those to strings. One pass for each rung resolves them all. */
#include "compiler/classfile/class_parser.h"
#include "compiler/classfile/descriptor.h"
#include "compiler/support/vector.h"

#include <string.h>

typedef struct pool_entry {
    uint16_t first; /* indices of other constants, mostly */
    uint16_t second;
    /* A bit for each text_role that a string has passed, so that a long one with many users is
     * still scanned only once. */
    uint8_t proven_roles;
} pool_entry;

enum {
    TOP_RUNG = 3
};

/* Each tag's name, the widths of its fields in the file, and its rung. */
static const struct {
    const char *name;
    uint8_t number_bytes;
    uint8_t first_bytes;
    uint8_t second_bytes;
    uint8_t rung;
} layouts[] = {
    [CONSTANT_UTF8] = {"Utf8", 0, 2, 0, 0},
    [CONSTANT_INTEGER] = {"Integer", 4, 0, 0, 0},
    [CONSTANT_FLOAT] = {"Float", 4, 0, 0, 0},
    [CONSTANT_LONG] = {"Long", 8, 0, 0, 0},
    [CONSTANT_DOUBLE] = {"Double", 8, 0, 0, 0},
    [CONSTANT_CLASS] = {"Class", 0, 2, 0, 1},
    [CONSTANT_STRING] = {"String", 0, 2, 0, 1},
    [CONSTANT_FIELD] = {"Fieldref", 0, 2, 2, 2},
    [CONSTANT_METHOD] = {"Methodref", 0, 2, 2, 2},
    [CONSTANT_INTERFACE_METHOD] = {"InterfaceMethodref", 0, 2, 2, 2},
    [CONSTANT_NAME_AND_TYPE] = {"NameAndType", 0, 2, 2, 1},
    [CONSTANT_METHOD_HANDLE] = {"MethodHandle", 0, 1, 2, TOP_RUNG},
    [CONSTANT_METHOD_TYPE] = {"MethodType", 0, 2, 0, 1},
    [CONSTANT_DYNAMIC] = {"Dynamic", 0, 2, 2, 2},
    [CONSTANT_INVOKE_DYNAMIC] = {"InvokeDynamic", 0, 2, 2, 2},
    [CONSTANT_MODULE] = {"Module", 0, 2, 0, 1},
    [CONSTANT_PACKAGE] = {"Package", 0, 2, 0, 1},
};

static const struct {
    const char *name;
    bool (*accepts)(const char *text);
} roles[TEXT_ROLE_COUNT] = {
    [TEXT_CLASS_NAME] = {"class name", is_class_name},
    [TEXT_FIELD_NAME] = {"field name", is_field_name},
    [TEXT_METHOD_NAME] = {"method name", is_method_name},
    [TEXT_FIELD_DESCRIPTOR] = {"field descriptor", is_field_descriptor},
    [TEXT_METHOD_DESCRIPTOR] = {"method descriptor", is_method_descriptor},
};

static constant_tag tag_at(const class_parser *parser, uint32_t index) {
    const class_file *file = parser->file;
    return index < file->constant_count ? file->constants[index].tag : CONSTANT_UNUSABLE;
}

const class_constant *pool_constant(class_parser *parser, uint32_t index, constant_tag tag) {
    static const class_constant blank = {.class_name = "", .name = "", .descriptor = ""};
    if (tag_at(parser, index) != tag) {
        parser_fail(parser, COMPILE_BAD_CLASS, "constant %u is no %s", index, layouts[tag].name);
    }
    return parser->failed ? &blank : &parser->file->constants[index];
}

const char *pool_text(class_parser *parser, uint32_t index, text_role role) {
    const char *text = pool_constant(parser, index, CONSTANT_UTF8)->name;
    if (parser->failed || role == TEXT_ANY || parser->entries[index].proven_roles & 1U << role) {
        return text;
    }
    if (!roles[role].accepts(text)) {
        parser_fail(parser, COMPILE_BAD_CLASS, "\"%.100s\" is no %s", text, roles[role].name);
    }
    parser->entries[index].proven_roles |= 1U << role;
    return text;
}

static bool is_modified_utf8(const uint8_t *bytes, size_t length) {
    unsigned continuations = 0;
    for (size_t i = 0; i < length; i++) {
        bool continues = (bytes[i] & 0xc0) == 0x80;
        if (bytes[i] == 0 || bytes[i] >= 0xf0 || continues != (continuations > 0)) {
            return false;
        }
        if (continues) {
            continuations--;
        } else if (bytes[i] >= 0xc0) {
            continuations = bytes[i] >= 0xe0 ? 2 : 1;
        }
    }
    return continuations == 0;
}

static const char *read_text(class_parser *parser, uint32_t index, size_t length) {
    const uint8_t *bytes = read_bytes(&parser->input, length);
    if (!bytes || !is_modified_utf8(bytes, length)) {
        parser_fail(parser, COMPILE_BAD_CLASS, "constant %u is not modified UTF-8", index);
        return "";
    }
    return memcpy(arena_allocate(parser->memory, length + 1, 1), bytes, length);
}

static class_constant read_constant(class_parser *parser, uint32_t index) {
    uint8_t tag = read_u1(&parser->input);
    if (tag >= COUNT_OF(layouts) || !layouts[tag].name) {
        parser_fail(parser, COMPILE_BAD_CLASS, "constant %u has the unknown tag %u", index, tag);
        return (class_constant){0};
    }
    class_constant constant = {.tag = tag};
    pool_entry *entry = &parser->entries[index];
    constant.bits = read_unsigned(&parser->input, layouts[tag].number_bytes);
    entry->first = (uint16_t)read_unsigned(&parser->input, layouts[tag].first_bytes);
    entry->second = (uint16_t)read_unsigned(&parser->input, layouts[tag].second_bytes);
    if (tag == CONSTANT_UTF8) {
        constant.name = read_text(parser, index, entry->first);
    }
    return constant;
}

static void resolve_name_and_type(class_parser *parser, class_constant *user, uint32_t index) {
    pool_constant(parser, index, CONSTANT_NAME_AND_TYPE);
    if (parser->failed) {
        return;
    }
    bool is_field = user->tag == CONSTANT_FIELD || user->tag == CONSTANT_DYNAMIC;
    const pool_entry *pair = &parser->entries[index];
    user->name = pool_text(parser, pair->first, is_field ? TEXT_FIELD_NAME : TEXT_METHOD_NAME);
    user->descriptor =
        pool_text(parser, pair->second, is_field ? TEXT_FIELD_DESCRIPTOR : TEXT_METHOD_DESCRIPTOR);
}

static void resolve_method_handle(class_parser *parser, class_constant *handle, pool_entry entry) {
    unsigned kind = entry.first;
    if (kind < HANDLE_GET_FIELD || kind > HANDLE_INVOKE_INTERFACE) {
        parser_fail(parser, COMPILE_BAD_CLASS, "a method handle has the unknown kind %u", kind);
    }
    bool is_direct = kind == HANDLE_INVOKE_STATIC || kind == HANDLE_INVOKE_SPECIAL;
    constant_tag member = kind <= HANDLE_PUT_STATIC ? CONSTANT_FIELD : CONSTANT_METHOD;
    if (kind == HANDLE_INVOKE_INTERFACE ||
        (is_direct && tag_at(parser, entry.second) == CONSTANT_INTERFACE_METHOD)) {
        member = CONSTANT_INTERFACE_METHOD;
    }
    *handle = *pool_constant(parser, entry.second, member);
    handle->tag = CONSTANT_METHOD_HANDLE;
    handle->kind = kind;
    bool fits = kind == HANDLE_NEW ? strcmp(handle->name, "<init>") == 0
                                   : member == CONSTANT_FIELD || handle->name[0] != '<';
    if (!fits) {
        parser_fail(parser, COMPILE_BAD_CLASS, "a method handle of kind %u names %.100s", kind,
                    handle->name);
    }
}

static void resolve(class_parser *parser, class_constant *constant, pool_entry entry) {
    switch (constant->tag) {
    case CONSTANT_CLASS:
        constant->class_name = pool_text(parser, entry.first, TEXT_CLASS_NAME);
        break;
    case CONSTANT_METHOD_TYPE:
        constant->descriptor = pool_text(parser, entry.first, TEXT_METHOD_DESCRIPTOR);
        break;
    case CONSTANT_NAME_AND_TYPE:
        constant->name = pool_text(parser, entry.first, TEXT_ANY);
        constant->descriptor = pool_text(parser, entry.second, TEXT_ANY);
        break;
    case CONSTANT_FIELD:
    case CONSTANT_METHOD:
    case CONSTANT_INTERFACE_METHOD:
        constant->class_name = pool_constant(parser, entry.first, CONSTANT_CLASS)->class_name;
        resolve_name_and_type(parser, constant, entry.second);
        break;
    case CONSTANT_DYNAMIC:
    case CONSTANT_INVOKE_DYNAMIC:
        resolve_name_and_type(parser, constant, entry.second);
        break;
    case CONSTANT_METHOD_HANDLE:
        resolve_method_handle(parser, constant, entry);
        break;
    default: /* a string, a module or a package */
        constant->name = pool_text(parser, entry.first, TEXT_ANY);
        break;
    }
}

void read_constant_pool(class_parser *parser) {
    class_file *file = parser->file;
    uint32_t count = read_u2(&parser->input);
    class_constant *constants = arena_array(parser->memory, class_constant, count);
    parser->entries = arena_array(parser->memory, pool_entry, count);
    parser->constants = constants;
    file->constants = constants;
    file->constant_count = count;

    for (uint32_t index = 1; index < count && parser_ok(parser); index++) {
        constants[index] = read_constant(parser, index);
        /* A long or a double takes two indices, of which the second is unusable. */
        if (layouts[constants[index].tag].number_bytes == 8 && ++index == count) {
            parser_fail(parser, COMPILE_BAD_CLASS, "the last constant needs two indices");
        }
    }
    for (unsigned rung = 1; rung <= TOP_RUNG; rung++) {
        for (uint32_t index = 1; index < count && parser_ok(parser); index++) {
            if (layouts[constants[index].tag].rung == rung) {
                resolve(parser, &constants[index], parser->entries[index]);
            }
        }
    }
}

static const class_constant *read_loadable(class_parser *parser) {
    uint32_t index = read_u2(&parser->input);
    constant_tag tag = tag_at(parser, index);
    if ((tag < CONSTANT_INTEGER || tag > CONSTANT_STRING) &&
        (tag < CONSTANT_METHOD_HANDLE || tag > CONSTANT_DYNAMIC)) {
        parser_fail(parser, COMPILE_BAD_CLASS, "constant %u cannot be loaded", index);
    }
    return pool_constant(parser, index, tag);
}

static class_bootstrap read_bootstrap(class_parser *parser) {
    const class_constant *method =
        pool_constant(parser, read_u2(&parser->input), CONSTANT_METHOD_HANDLE);
    uint32_t count = read_u2(&parser->input);
    const class_constant **arguments = arena_array(parser->memory, const class_constant *, count);
    for (uint32_t i = 0; i < count && parser_ok(parser); i++) {
        arguments[i] = read_loadable(parser);
    }
    return (class_bootstrap){.method = method, .arguments = arguments, .argument_count = count};
}

void read_bootstraps(class_parser *parser) {
    if (parser->bootstraps) {
        parser_fail(parser, COMPILE_BAD_CLASS, "more than one BootstrapMethods attribute");
    }
    uint32_t count = read_u2(&parser->input);
    class_bootstrap *bootstraps = arena_array(parser->memory, class_bootstrap, count);
    for (uint32_t i = 0; i < count && parser_ok(parser); i++) {
        bootstraps[i] = read_bootstrap(parser);
    }
    parser->bootstraps = bootstraps;
    parser->bootstrap_count = count;
}

void link_bootstraps(class_parser *parser) {
    for (uint32_t index = 1; index < parser->file->constant_count; index++) {
        class_constant *constant = &parser->constants[index];
        if (constant->tag != CONSTANT_DYNAMIC && constant->tag != CONSTANT_INVOKE_DYNAMIC) {
            continue;
        }
        uint32_t bootstrap = parser->entries[index].first;
        if (bootstrap >= parser->bootstrap_count) {
            parser_fail(parser, COMPILE_BAD_CLASS, "constant %u has no bootstrap method", index);
            return;
        }
        constant->bootstrap = &parser->bootstraps[bootstrap];
    }
}
