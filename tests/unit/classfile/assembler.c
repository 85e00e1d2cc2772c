#include "tests/unit/classfile/assembler.h"

#include <criterion/criterion.h>
#include <string.h>

static arena memory = {.limit = 1 << 30};

/* The named constants come first in the file, and those that they refer to after them. */
typedef struct pool {
    byte_vector named;
    byte_vector unnamed;
    uint32_t count;
} pool;

static void put(byte_vector *out, uint64_t value, unsigned width) {
    while (width-- > 0) {
        vector_push(&memory, out, (uint8_t)(value >> 8 * width));
    }
}

static void put_bytes(byte_vector *out, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        put(out, ((const uint8_t *)bytes)[i], 1);
    }
}

static void put_constant(byte_vector *out, constant_tag tag, uint64_t fields, unsigned width) {
    put(out, tag, 1);
    put(out, fields, width);
}

static uint32_t add_text(pool *self, const char *text) {
    put_constant(&self->unnamed, CONSTANT_UTF8, strlen(text), 2);
    put_bytes(&self->unnamed, text, strlen(text));
    return self->count++;
}

static uint32_t add_class(pool *self, const char *name) {
    uint32_t text = add_text(self, name);
    put_constant(&self->unnamed, CONSTANT_CLASS, text, 2);
    return self->count++;
}

static void put_member(pool *self, constant_tag tag, uint32_t owner, const char *name,
                       const char *descriptor) {
    uint32_t name_index = add_text(self, name);
    uint32_t descriptor_index = add_text(self, descriptor);
    put_constant(&self->unnamed, CONSTANT_NAME_AND_TYPE, name_index << 16 | descriptor_index, 4);
    put_constant(&self->named, tag, owner << 16 | self->count++, 4);
}

static pool make_pool(void) {
    pool self = {.count = POOL_FIRST_UNNAMED};
    put_constant(&self.named, CONSTANT_INTEGER, (uint32_t)-7, 4);
    put_constant(&self.named, CONSTANT_FLOAT, 0x3fc00000, 4);
    put_constant(&self.named, CONSTANT_LONG, 0x0123456789abcdef, 8);
    put_constant(&self.named, CONSTANT_DOUBLE, 0xc000000000000000, 8);
    put_constant(&self.named, CONSTANT_STRING, add_text(&self, "caf\xc3\xa9 \xe2\x82\xac"), 2);
    put_constant(&self.named, CONSTANT_CLASS, add_text(&self, "Sample"), 2);
    put_constant(&self.named, CONSTANT_CLASS, add_text(&self, "java/lang/Object"), 2);
    put_constant(&self.named, CONSTANT_CLASS, add_text(&self, "[I"), 2);
    put_constant(&self.named, CONSTANT_CLASS, add_text(&self, "[[I"), 2);
    put_member(&self, CONSTANT_FIELD, POOL_SAMPLE, "values", "[I");
    put_member(&self, CONSTANT_METHOD, POOL_SAMPLE, "scale", "([IJ)[F");
    put_member(&self, CONSTANT_INTERFACE_METHOD, add_class(&self, "java/lang/Runnable"), "run",
               "()V");
    put_member(&self, CONSTANT_METHOD, POOL_OBJECT, "<init>", "()V");
    put_member(&self, CONSTANT_METHOD, POOL_INTS, "clone", "()Ljava/lang/Object;");
    put_member(&self, CONSTANT_INVOKE_DYNAMIC, 0, "make", "(F)[I");
    put_member(&self, CONSTANT_DYNAMIC, 0, "big", "J");
    put_constant(&self.named, CONSTANT_METHOD_HANDLE, 6 << 16 | POOL_METHOD, 3);
    return self;
}

/* Writes a list of attributes that has only this one. */
static void put_attribute(byte_vector *out, uint32_t name, byte_vector contents) {
    put(out, 1, 2);
    put(out, name, 2);
    put(out, contents.count, 4);
    put_bytes(out, contents.items, contents.count);
}

static byte_vector assemble_code(pool *constants, sketch method) {
    byte_vector out = {0};
    put(&out, method.limits ? method.limits[0] : 8, 2);
    put(&out, method.limits ? method.limits[1] : 8, 2);
    put(&out, method.code_length, 4);
    put_bytes(&out, method.code, method.code_length);
    put(&out, method.handler_count, 2);
    for (size_t i = 0; i < method.handler_count; i++) {
        put(&out, method.handlers[i].start, 2);
        put(&out, method.handlers[i].end, 2);
        put(&out, method.handlers[i].handler, 2);
        put(&out, 0, 2); /* catches everything */
    }
    byte_vector lines = {0};
    put(&lines, method.line_count, 2);
    for (size_t i = 0; i < method.line_count; i++) {
        put(&lines, method.lines[i].start, 2);
        put(&lines, method.lines[i].line, 2);
    }
    put_attribute(&out, add_text(constants, "LineNumberTable"), lines);
    return out;
}

static byte_vector assemble_members(pool *constants, sketch method) {
    byte_vector out = {0};
    put(&out, 1, 2); /* one field */
    put(&out, 0, 2);
    put(&out, add_text(constants, "values"), 2);
    put(&out, add_text(constants, "[I"), 2);
    put_attribute(&out, add_text(constants, "Deprecated"), (byte_vector){0});

    put(&out, 1, 2); /* one method */
    put(&out, method.has_receiver ? 0 : ACC_STATIC, 2);
    put(&out, add_text(constants, "run"), 2);
    put(&out, add_text(constants, method.descriptor ? method.descriptor : "()V"), 2);
    byte_vector code = assemble_code(constants, method);
    put_attribute(&out, add_text(constants, "Code"), code);

    byte_vector bootstraps = {0};
    put(&bootstraps, 1, 2); /* one bootstrap method, with one argument */
    put(&bootstraps, POOL_HANDLE, 2);
    put(&bootstraps, 1, 2);
    put(&bootstraps, POOL_STRING, 2);
    put_attribute(&out, add_text(constants, "BootstrapMethods"), bootstraps);
    return out;
}

byte_vector assemble(sketch method) {
    pool constants = make_pool();
    byte_vector members = assemble_members(&constants, method);
    byte_vector out = {0};
    put(&out, 0xcafebabe, 4);
    put(&out, 61, 4); /* Java 17 */
    put(&out, constants.count, 2);
    put_bytes(&out, constants.named.items, constants.named.count);
    put_bytes(&out, constants.unnamed.items, constants.unnamed.count);
    put(&out, 0, 2); /* no flags */
    put(&out, POOL_SAMPLE, 2);
    put(&out, POOL_OBJECT, 2);
    put(&out, 0, 2); /* no interfaces */
    put_bytes(&out, members.items, members.count);
    return out;
}

const class_file *parse_sketch(sketch method) {
    static VECTOR(class_file *) parsed; /* keeps them reachable, for leak checkers */
    byte_vector bytes = assemble(method);
    compile_error error = {0};
    class_file *file = class_file_parse(bytes.items, bytes.count, &error);
    cr_assert_not_null(file, "%s", error.message);
    vector_push(&memory, &parsed, file);
    return file;
}

const verified_method *verify_sketch(sketch method, compile_error *error) {
    const class_file *file = parse_sketch(method);
    return verify_method(&memory, file, &file->methods[0], error);
}

const verified_method *accept_sketch(sketch method) {
    compile_error error = {0};
    const verified_method *verified = verify_sketch(method, &error);
    cr_assert_not_null(verified, "%s", error.message);
    return verified;
}

void expect_error(const compile_error *error, compile_status status, const char *text) {
    cr_expect(error->status == status && strstr(error->message, text),
              "expected %s with \"%s\", got %s with \"%s\"", compile_status_name(status), text,
              compile_status_name(error->status), error->message);
}

void expect_refusal(sketch method, compile_status status, const char *text) {
    compile_error error = {0};
    cr_expect_null(verify_sketch(method, &error), "accepted, in spite of \"%s\"", text);
    expect_error(&error, status, text);
}
