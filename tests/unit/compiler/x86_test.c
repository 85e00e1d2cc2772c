/* Our machine code against what the GNU assembler makes of our listing. The two may choose
 * different encodings of one instruction, so both go through objdump and its text is compared. */
#include "compiler/x86/assembler.h"
#include "tests/unit/compiler/fixtures.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    REGISTER_COUNT = 16,
    SAMPLES_PER_FORM = 96
};

static char folder[] = "/tmp/gpujit-x86-XXXXXX";

static void enter_folder(void) {
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
}

static void remove_folder(void) {
    static const char *const files[] = {"listing.s", "listing.o", "code", "output"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        unlink(files[i]);
    }
    rmdir(folder);
}

TestSuite(x86, .init = enter_folder, .fini = remove_folder);

static void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "w");
    cr_assert(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

/* Returns what the program printed. */
static char *run(char *const *arguments) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "output",
                                     O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    int status = 0;
    bool ran = posix_spawnp(&child, arguments[0], &actions, NULL, arguments, environ) == 0 &&
               waitpid(child, &status, 0) == child;
    posix_spawn_file_actions_destroy(&actions);
    cr_assert(ran && status == 0, "%s failed", arguments[0]);
    return read_file("output");
}

#define RUN_TOOL(...) run((char *[]){__VA_ARGS__, NULL})

/* The instructions in the file "code", one to a line. */
static char *disassemble(void) {
    return RUN_TOOL("objdump", "-D", "-b", "binary", "-m", "i386:x86-64", "-M", "intel",
                    "--no-addresses", "--no-show-raw-insn", "code");
}

static void assemble_listing(const char *listing) {
    write_file("listing.s", listing, strlen(listing));
    RUN_TOOL("as", "--fatal-warnings", "-o", "listing.o", "listing.s");
    RUN_TOOL("objcopy", "-O", "binary", "-j", ".text", "listing.o", "code");
}

/* Returns how many lines were alike. */
static uint32_t expect_same_code(const code_buffer *code) {
    write_file("code", code->bytes.items, code->bytes.count);
    char *ours = disassemble();
    assemble_listing(
        arena_format(test_memory(), ".intel_syntax noprefix\n%s", text_string(code->listing)));
    char *theirs = disassemble();
    uint32_t lines = 0;
    for (; ours && theirs; lines++) {
        const char *our_line = strsep(&ours, "\n");
        const char *their_line = strsep(&theirs, "\n");
        if (strcmp(our_line, their_line) != 0) {
            cr_assert_fail("we encode '%s' for '%s'", our_line, their_line);
        }
    }
    cr_assert(!ours && !theirs, "one is longer");
    return lines;
}

static assembler *make_assembler(void) {
    code_buffer *code = arena_new(test_memory(), code_buffer);
    *code = (code_buffer){test_memory(), .listing = arena_new(test_memory(), text)};
    code->listing->memory = test_memory();
    return arena_copy(test_memory(), &(assembler){code, .name = "test"}, sizeof(assembler));
}

/* Around each change in the size of a field. */
static int32_t random_number(generator *random) {
    static const int32_t numbers[] = {0, 0, 8, 127, 128, -128, -129, INT32_MAX, INT32_MIN};
    return numbers[random_below(random, COUNT_OF(numbers))];
}

static x86_operand random_address(generator *random, unsigned index) {
    unsigned base = random_below(random, REGISTER_COUNT);
    unsigned scale = index == NO_INDEX ? 0 : random_below(random, 4);
    return indexed(base, index, scale, random_number(random));
}

/* `number` is the register to use, for a field that takes one. */
static x86_operand random_operand(generator *random, const char *spec, unsigned number) {
    if (*spec == 'i') {
        /* The GNU assembler has another instruction for a shift by one. */
        return immediate(spec[1] == 'b' ? 2 + (int32_t)random_below(random, 254)
                                        : random_number(random));
    }

    if (*spec == 'A' || (*spec == 'm' && (spec[1] == '-' || random_below(random, 3)))) {
        return random_address(random, number == RSP || random_below(random, 2) ? NO_INDEX : number);
    }
    return in_register(number);
}

/* Each operand goes through all the registers. No two have the same. */
static x86_instruction random_instruction(generator *random, x86_opcode opcode, uint32_t sample) {
    x86_instruction instruction = {opcode, .wide = random_below(random, 2),
                                   .condition = random_below(random, ALWAYS)};
    unsigned step = 1 + 2 * (sample / REGISTER_COUNT);
    unsigned position = 0;
    for (const char *spec = x86_forms[opcode].operands; *spec; spec = next_operand(spec)) {
        unsigned number = (sample + position * step) % REGISTER_COUNT;
        instruction.operands[position++] = random_operand(random, spec, number);
    }
    return instruction;
}

Test(x86, encodes_every_form) {
    assembler *out = make_assembler();
    generator random = {1};
    uint32_t count = 0;
    for (x86_opcode opcode = X86_NONE + 1; opcode < X86_INSTRUCTION_COUNT; opcode++) {
        for (uint32_t sample = 0; sample < SAMPLES_PER_FORM; sample++, count++) {
            assemble(out, random_instruction(&random, opcode, sample));
        }
    }
    cr_expect_geq(expect_same_code(out->code), count);
}

static void pad(assembler *out, uint32_t bytes) {
    for (uint32_t i = 0; i < bytes; i++) {
        assemble(out, (x86_instruction){.opcode = X86_RET});
    }
}

/* Our forward jumps are always long, so these go far enough for the GNU assembler's to be. */
Test(x86, reaches_labels) {
    assembler *out = make_assembler();
    uint32_t end = make_label(out);
    x86_operand data = {OPERAND_LABEL, .value = (int32_t)end};
    for (x86_condition condition = 0; condition <= ALWAYS; condition++) {
        assemble_jump(out, condition, end);
        for (uint32_t distance = 125; distance <= 127; distance++) {
            uint32_t start = make_label(out);
            bind_label(out, start);
            pad(out, distance);
            assemble_jump(out, condition, start);
        }
    }
    assemble(out, (x86_instruction){X86_VMOVDQU, .operands = {in_register(9), data}});
    assemble(out, (x86_instruction){X86_VPERMQ, .operands = {in_register(1), data, immediate(27)}});
    assemble(out, (x86_instruction){X86_CMP_IMMEDIATE, .operands = {data, immediate(1000)}});
    bind_label(out, end);
    resolve_labels(out);
    cr_expect_gt(expect_same_code(out->code), 3 * 125 * ALWAYS);
}

Test(x86, pads_with_no_ops) {
    for (uint32_t start = 1; start < 16; start++) {
        assembler *out = make_assembler();
        pad(out, start);
        assemble_alignment(out, 16);
        cr_assert_eq(out->code->bytes.count, 16);
        write_file("code", out->code->bytes.items + start, 16 - start);
        char *lines = split_at(disassemble(), "<.data>:\n");
        cr_assert(lines && *lines);
        while (*lines) {
            const char *line = strsep(&lines, "\n");
            cr_expect(strstr(line, "nop") || strstr(line, "xchg   ax,ax"), "%s", line);
        }
    }
}

/* In both versions together. */
static uint32_t fences_in(const char *body) {
    compile_request request = {
        .target = target_find("x86-avx2"),
        .dimensions = 1,
        .ir_source = arena_format(test_memory(), "arguments ref:I\nb0:\n%s return\n", body),
        .listing = LISTING_ASM,
    };
    compile_error error;
    compiled_kernel *kernel = compile_kernel(&request, &error);
    cr_assert_not_null(kernel, "%s", error.message);
    assemble_listing(kernel->listing);
    uint32_t count = 0;
    for (const char *at = kernel->listing; (at = strstr(at, "lock xadd dword ptr [rsp")); at++) {
        count++;
    }
    compiled_kernel_free(kernel);
    return count;
}

Test(x86, fences_only_a_store_from_a_load) {
#define STORE "store I volatile argument0, 0, true, 1\n"
#define LOAD "v0 = i32 load I volatile argument0, 1, true\n store I argument0, 2, true, v0\n"
#define SWAP "v1 = i32 atomic_swap I argument0, 3, true, 1\n"
    cr_expect_eq(fences_in(STORE "fence 3\n" LOAD), 2);
    cr_expect_eq(fences_in(SWAP STORE "fence 3\n" LOAD), 2);
    cr_expect_eq(fences_in(STORE "fence 3\n" LOAD SWAP), 2);
    cr_expect_eq(fences_in(STORE "fence 1\n fence 2\n" LOAD), 0);
    cr_expect_eq(fences_in(STORE SWAP "fence 3\n" LOAD), 0);
    cr_expect_eq(fences_in(STORE "fence 3\n" SWAP LOAD), 0);
}

Test(x86, a_whole_listing_assembles) {
    compile_request request = {
        .target = target_find("x86-avx2"),
        .dimensions = 1,
        .ir_source = "arguments ref:D, ref:B\n"
                     "b0:\n jump b1\n"
                     "b1 <- b0, b2:\n"
                     " v0 = i32 phi item_x, v6\n"
                     " v1 = i32 length argument0\n"
                     " v2 = bool ult v0, v1\n"
                     " guard v2, bounds_check \"\" at \"K\" \"run\" \"()V\" 0 0 [ v0 | ]\n"
                     " v3 = f64 load D argument0, v0, true\n"
                     " v4 = bool lt v3, f64:0.25\n"
                     " branch v4, b2, b3\n"
                     "b2 <- b1:\n"
                     " v5 = i32 convert v3\n"
                     " store B argument1, v0, true, v5\n"
                     " v6 = i32 div v5, v1\n"
                     " jump b1\n"
                     "b3 <- b1:\n return\n",
        .max_registers = 1,
        .check = true,
        .listing = LISTING_ASM,
    };
    compile_error error;
    compiled_kernel *kernel = compile_kernel(&request, &error);
    cr_assert_not_null(kernel, "%s", error.message);
    cr_expect_gt(kernel->spills, 0);
    assemble_listing(kernel->listing);
    cr_expect_not_null(strstr(disassemble(), "vpblendd"));
    compiled_kernel_free(kernel);
}
