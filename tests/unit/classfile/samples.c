#include "tests/unit/classfile/samples.h"

#include "compiler/classfile/verifier.h"
#include "compiler/support/text.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

arena test_memory = {.limit = 1 << 30};

byte_vector read_sample(const char *name) {
    FILE *stream = fopen(arena_format(&test_memory, SAMPLE_CLASSES "/sample/%s.class", name), "rb");
    cr_assert_not_null(stream, "no sample %s", name);
    byte_vector bytes = {0};
    for (int byte = fgetc(stream); byte != EOF; byte = fgetc(stream)) {
        vector_push(&test_memory, &bytes, byte);
    }
    fclose(stream);
    return bytes;
}

const class_file *load_sample(const char *name) {
    byte_vector bytes = read_sample(name);
    compile_error error = {0};
    const class_file *file = class_file_parse_in(&test_memory, bytes.items, bytes.count, &error);
    cr_assert_not_null(file, "%s", error.message);
    return file;
}

static const verified_method *verify(const class_file *file, const class_method *method) {
    compile_error error = {0};
    const verified_method *code = verify_method(&test_memory, file, method, &error);
    cr_assert_not_null(code, "%s", error.message);
    return code;
}

const class_constant *find_site(const class_file *file, const char *method_name) {
    for (uint32_t i = 0; i < file->method_count; i++) {
        if (strcmp(file->methods[i].name, method_name) != 0) {
            continue;
        }
        const verified_method *code = verify(file, &file->methods[i]);
        for_each (instruction, &code->instructions) {
            if (instruction->opcode == BC_INVOKEDYNAMIC) {
                return instruction->constant;
            }
        }
    }
    cr_assert_fail("no call site in %s", method_name);
    return NULL;
}

const class_file *spin(const class_constant *site) {
    return spin_call_site(&test_memory, NULL, site, "Spun");
}

static void print_instruction(text *out, const bytecode *instruction) {
    const class_constant *constant = instruction->constant;
    text_append(out, "%s", bytecode_name(instruction->opcode));
    if (bytecode_info(instruction->opcode)->format == FORMAT_LOAD) {
        text_append(out, " %u", instruction->local);
    } else if (constant && constant->class_name) {
        const char *slash = strrchr(constant->class_name, '/');
        text_append(out, " %s%s%s", slash ? slash + 1 : constant->class_name,
                    constant->name ? "." : "", constant->name ? constant->name : "");
    } else if (constant && constant->name) {
        text_append(out, " '%s'", constant->name);
    } else if (constant) {
        text_append(out, " %d", (int32_t)constant->bits);
    }
}

void expect_code(const class_file *file, const char *name, const char *descriptor,
                 const char *expected) {
    cr_assert_not_null(file);
    const class_method *method = class_file_method(file, name, descriptor);
    cr_assert_not_null(method, "no method %s%s", name, descriptor);
    const verified_method *code = verify(file, method);
    text out = {.memory = &test_memory};
    for_each (block, &code->blocks) {
        for (uint32_t position = block->first; position < block->first + block->count; position++) {
            const bytecode *instruction = &code->instructions.items[position];
            text_append(&out, "%s", position > 0 ? "; " : "");
            print_instruction(&out, instruction);
            if (bytecode_info(instruction->opcode)->format == FORMAT_OFFSET) {
                text_append(&out, " %u", code->blocks.items[block->successors.items[0]].first);
            }
        }
    }
    cr_expect_str_eq(text_string(&out), expected, "%s is: %s", name, text_string(&out));
}
