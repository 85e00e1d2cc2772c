/* The reader: what it keeps of a valid class, and what it says of a damaged one. */
#include "tests/unit/classfile/assembler.h"

#include "compiler/classfile/descriptor.h"
#include "tests/unit/classfile/samples.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

/* Offsets in an assembled class. */
enum {
    MAJOR_VERSION = 7,
    FIRST_TAG = 10
};

static const sketch sample = {
    "(I)I", LIMITS(2, 1),
    CODE(BC_ILOAD_0, BC_ILOAD_0, BC_IDIV, BC_IRETURN, BC_ICONST_0, BC_IRETURN), HANDLERS({0, 3, 4}),
    LINES({4, 30}, {1, 10}, {2, 20})};

static void expect_unparsed(byte_vector bytes, compile_status status, const char *text) {
    compile_error error = {0};
    cr_expect_null(class_file_parse(bytes.items, bytes.count, &error), "parsed despite %s", text);
    expect_error(&error, status, text);
}

static byte_vector with_byte(size_t offset, uint8_t value) {
    byte_vector bytes = assemble(sample);
    bytes.items[offset] = value;
    return bytes;
}

static byte_vector replace(byte_vector bytes, const char *original, const char *replacement,
                           size_t size) {
    void *found = memmem(bytes.items, bytes.count, original, size);
    cr_assert_not_null(found);
    memcpy(found, replacement, size);
    return bytes;
}

#define EXPECT_BAD_AFTER(original, replacement, text)                                              \
    expect_unparsed(replace(assemble(sample), original, replacement, sizeof(original) - 1),        \
                    COMPILE_BAD_CLASS, text)

Test(class_file, keeps_names_code_and_handlers) {
    const class_file *file = parse_sketch(sample);
    cr_expect_str_eq(file->name, "Sample");
    cr_expect_str_eq(file->super_name, "java/lang/Object");
    cr_expect_null(class_file_method(file, "run", "()V"));
    cr_expect_null(class_file_method(file, "walk", "(I)I"));

    const class_method *method = class_file_method(file, "run", "(I)I");
    cr_assert_not_null(method);
    cr_expect(method->flags == ACC_STATIC && method->max_stack == 2 && method->max_locals == 1);
    cr_assert_eq(method->code_length, sample.code_length);
    cr_expect_arr_eq(method->code, sample.code, sample.code_length);
    cr_assert_eq(method->handler_count, 1);
    cr_expect_arr_eq(method->handlers, sample.handlers, sizeof(exception_handler));
}

Test(class_file, follows_references_between_constants) {
    const class_constant *constants = parse_sketch(sample)->constants;
    cr_expect_eq(constants[POOL_INTEGER].bits, 0xfffffff9);
    cr_expect_eq(constants[POOL_LONG].bits, 0x0123456789abcdef);
    cr_expect_eq(constants[POOL_LONG_SECOND].tag, CONSTANT_UNUSABLE);
    cr_expect_str_eq(constants[POOL_INT_ROWS].class_name, "[[I");
    cr_expect_str_eq(constants[POOL_METHOD].class_name, "Sample");
    cr_expect_str_eq(constants[POOL_METHOD].name, "scale");
    cr_expect_str_eq(constants[POOL_METHOD].descriptor, "([IJ)[F");
    cr_expect_null(constants[POOL_CALL_SITE].class_name);
    cr_expect_str_eq(constants[POOL_CALL_SITE].descriptor, "(F)[I");
}

Test(class_file, keeps_strings_handles_and_bootstrap_methods) {
    const class_constant *constants = parse_sketch(sample)->constants;
    cr_expect_str_eq(constants[POOL_STRING].name, "caf\xc3\xa9 \xe2\x82\xac");
    cr_expect_eq(constants[POOL_HANDLE].kind, HANDLE_INVOKE_STATIC);
    cr_expect_str_eq(constants[POOL_HANDLE].name, "scale");

    const class_bootstrap *bootstrap = constants[POOL_CALL_SITE].bootstrap;
    cr_expect_eq(bootstrap, constants[POOL_DYNAMIC].bootstrap);
    cr_expect_eq(bootstrap->method, &constants[POOL_HANDLE]);
    cr_assert_eq(bootstrap->argument_count, 1);
    cr_expect_eq(bootstrap->arguments[0], &constants[POOL_STRING]);
}

Test(class_file, keeps_flags_interfaces_and_fields) {
    const class_file *both = load_sample("Lambdas$Both");
    cr_expect_eq(both->flags, ACC_INTERFACE | ACC_ABSTRACT);
    cr_assert_eq(both->interface_count, 2);
    cr_expect_str_eq(both->interfaces[1], "sample/Lambdas$Generic");

    const class_file *record = load_sample("Records$Mixed");
    cr_assert_eq(record->field_count, 5);
    cr_expect_eq(record->fields[1].flags, ACC_PRIVATE | ACC_FINAL);
    cr_expect_eq(class_file_field(record, "large", "J"), &record->fields[1]);
    cr_expect_null(class_file_field(record, "large", "I"));
    cr_expect_null(class_file_field(record, "large", "()J"));
    cr_expect_null(class_file_method(record, "large", "J"));
    for (uint32_t i = 0; i < record->method_count; i++) {
        const class_method *method = &record->methods[i];
        cr_expect_eq(class_file_method(record, method->name, method->descriptor), method);
    }
}

Test(class_file, finds_lines_in_an_unsorted_table) {
    const class_method *method = parse_sketch(sample)->methods;
    const uint32_t lines[] = {0, 10, 20, 20, 30, 30};
    for (uint32_t index = 0; index < COUNT_OF(lines); index++) {
        cr_expect_eq(class_method_line(method, index), lines[index], "at %u", index);
    }
}

Test(class_file, names_every_truncation) {
    byte_vector bytes = assemble(sample);
    while (bytes.count-- > 0) {
        expect_unparsed(bytes, COMPILE_BAD_CLASS, "truncated");
    }
    bytes = assemble(sample);
    bytes.count -= 26;
    expect_unparsed(bytes, COMPILE_BAD_CLASS, "class Sample, method run");
}

Test(class_file, reads_versions_up_to_java_25) {
    byte_vector bytes = with_byte(MAJOR_VERSION, 69);
    compile_error error = {0};
    class_file *file = class_file_parse(bytes.items, bytes.count, &error);
    cr_expect_not_null(file, "%s", error.message);
    class_file_free(file);
    expect_unparsed(with_byte(MAJOR_VERSION, 70), COMPILE_UNSUPPORTED, "is for Java 26");
    expect_unparsed(with_byte(MAJOR_VERSION, 44), COMPILE_BAD_CLASS, "older than any Java");
}

Test(class_file, rejects_bad_constants) {
    expect_unparsed(with_byte(FIRST_TAG, 2), COMPILE_BAD_CLASS, "constant 1 has the unknown tag 2");
    EXPECT_BAD_AFTER("caf\xc3\xa9", "caf\xc3!", "not modified UTF-8");
    EXPECT_BAD_AFTER("Sample", "Sa\0ple", "not modified UTF-8");
    EXPECT_BAD_AFTER("Sample", "Sa.ple", "\"Sa.ple\" is no class name");
    EXPECT_BAD_AFTER("scale", "<cal>", "is no method name");
    EXPECT_BAD_AFTER("([IJ)[F", "([IJ)[V", "is no method descriptor");
    /* The method handle: its tag, its kind and its member. */
    EXPECT_BAD_AFTER("\x0f\x06\x00\x0d", "\x0f\x0a\x00\x0d", "unknown kind 10");
    EXPECT_BAD_AFTER("\x0f\x06\x00\x0d", "\x0f\x06\x00\x13", "constant 19 is no Methodref");
    EXPECT_BAD_AFTER("\x0f\x06\x00\x0d", "\x0f\x06\xff\xff", "constant 65535 is no Methodref");
}

Test(class_file, rejects_bad_bootstrap_methods) {
    EXPECT_BAD_AFTER("BootstrapMethods", "BootstrapMethodz", "constant 17 has no bootstrap method");
    EXPECT_BAD_AFTER("\x0f\x06\x00\x0d", "\x0f\x08\x00\x0d", "of kind 8 names scale");
    EXPECT_BAD_AFTER("\x0f\x06\x00\x0d", "\x0f\x06\x00\x0f", "of kind 6 names <init>");
    /* The class ends with a bootstrap method's handle, its count of arguments and its argument. */
    size_t end = assemble(sample).count;
    expect_unparsed(with_byte(end - 5, POOL_METHOD), COMPILE_BAD_CLASS, "13 is no MethodHandle");
    expect_unparsed(with_byte(end - 3, 0), COMPILE_BAD_CLASS, "is longer than its contents");
    expect_unparsed(with_byte(end - 1, POOL_FIELD), COMPILE_BAD_CLASS, "12 cannot be loaded");
    expect_unparsed(with_byte(end - 2, 0xff), COMPILE_BAD_CLASS, "cannot be loaded");
}

Test(class_file, rejects_a_member_declared_twice) {
    byte_vector bytes = replace(read_sample("Lambdas$Twins"), "second", "sister", strlen("sister"));
    expect_unparsed(bytes, COMPILE_BAD_CLASS, "sister I is declared twice");
}

Test(class_file, rejects_bad_structure) {
    expect_unparsed(with_byte(0, 0), COMPILE_BAD_CLASS, "wrong magic number");
    EXPECT_BAD_AFTER("Code", "Coda", "no Code attribute");
    expect_unparsed(assemble((sketch){0}), COMPILE_BAD_CLASS, "the code's length is 0");
    expect_unparsed(assemble((sketch){CODE(BC_RETURN), HANDLERS({0, 2, 0})}), COMPILE_BAD_CLASS,
                    "does not fit the code");
    expect_unparsed(assemble((sketch){CODE(BC_RETURN), LINES({1, 9})}), COMPILE_BAD_CLASS,
                    "line 9 starts outside the code");
}

Test(class_file, rejects_padding_and_huge_files) {
    byte_vector valid = assemble(sample);
    uint8_t *padded = calloc(CLASS_FILE_MAX_BYTES + 1, 1);
    cr_assert_not_null(padded);
    memcpy(padded, valid.items, valid.count);
    expect_unparsed((byte_vector){.items = padded, .count = valid.count + 1}, COMPILE_BAD_CLASS,
                    "extra bytes");
    expect_unparsed((byte_vector){.items = padded, .count = CLASS_FILE_MAX_BYTES + 1},
                    COMPILE_TOO_LARGE, "longer than");
    free(padded);
}

Test(class_file, every_flipped_bit_verifies_or_gets_a_named_error) {
    byte_vector bytes = assemble(sample);
    unsigned refused = 0;
    for (uint32_t bit = 0; bit < 8 * bytes.count; bit++) {
        arena memory = arena_make(SIZE_MAX);
        compile_error error = {0};
        bytes.items[bit / 8] ^= 1U << bit % 8;
        class_file *file = class_file_parse(bytes.items, bytes.count, &error);
        bytes.items[bit / 8] ^= 1U << bit % 8;
        bool passed = file && verify_method(&memory, file, file->methods, &error);
        cr_assert_eq(passed, error.status == COMPILE_OK, "bit %u", bit);
        refused += !passed;
        class_file_free(file);
        arena_release(&memory);
    }
    cr_expect_gt(refused, bytes.count);
}

Test(descriptor, follows_the_grammar) {
    const char *valid[] = {"()V", "(IJ)[[D", "([La/B;La)b;)La/B;"};
    const char *invalid[] = {"",      "(",         "()",    "(V)V", "()VV",
                             "(L;)V", "(La//b;)V", "(La)V", "([)V", "I"};
    for (size_t i = 0; i < COUNT_OF(valid); i++) {
        cr_expect(is_method_descriptor(valid[i]), "%s", valid[i]);
    }
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        cr_expect_not(is_method_descriptor(invalid[i]), "%s", invalid[i]);
    }
    cr_expect_str_eq(descriptor_next("[[La)b;J)V"), "J)V");
    cr_expect_str_eq(descriptor_next("J)V"), ")V");
}

Test(descriptor, limits_dimensions_and_parameters) {
    char array[300] = {[256] = 'I'};
    memset(array, '[', 256);
    cr_expect_not(is_field_descriptor(array));
    cr_expect(is_field_descriptor(array + 1));

    char method[300] = {'(', [129] = ')', 'V'};
    memset(method + 1, 'J', 128);
    cr_expect_not(is_method_descriptor(method));
    method[1] = 'I';
    cr_expect(is_method_descriptor(method));
}
