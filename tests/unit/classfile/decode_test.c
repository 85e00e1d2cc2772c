/* The regular form of instructions, the blocks that they fall into, and malformed code. */
#include "tests/unit/classfile/assembler.h"

#include <criterion/criterion.h>

static void expect_successors(const bytecode_block *block, const uint32_t *ids, size_t count) {
    cr_assert_eq(block->successors.count, count);
    cr_expect_arr_eq(block->successors.items, ids, count * sizeof *ids);
}

#define EXPECT_SUCCESSORS(block, ...)                                                              \
    expect_successors(block, (uint32_t[]){__VA_ARGS__}, COUNT_OF(((uint32_t[]){__VA_ARGS__})))

Test(decode, names_opcodes) {
    cr_expect_str_eq(bytecode_name(0x00), "nop");
    cr_expect_str_eq(bytecode_name(0x5d), "dup2_x1");
    cr_expect_str_eq(bytecode_name(0x84), "iinc");
    cr_expect_str_eq(bytecode_name(0xba), "invokedynamic");
    cr_expect_str_eq(bytecode_name(0xc9), "jsr_w");
}

Test(decode, turns_every_number_into_ldc) {
    const verified_method *method =
        ACCEPT(LIMITS(12, 0), CODE(BC_ICONST_M1, BC_LCONST_1, BC_FCONST_2, BC_DCONST_1, BC_BIPUSH,
                                   0x80, BC_SIPUSH, U2(-300), BC_LDC, POOL_FLOAT, BC_LDC_W,
                                   U2(POOL_INTEGER), BC_LDC2_W, U2(POOL_DOUBLE), BC_RETURN));
    const struct {
        constant_tag tag;
        uint64_t bits;
    } numbers[] = {
        {CONSTANT_INTEGER, 0xffffffff},        {CONSTANT_LONG, 1},
        {CONSTANT_FLOAT, 0x40000000},          {CONSTANT_DOUBLE, 0x3ff0000000000000},
        {CONSTANT_INTEGER, 0xffffff80},        {CONSTANT_INTEGER, 0xfffffed4},
        {CONSTANT_FLOAT, 0x3fc00000},          {CONSTANT_INTEGER, 0xfffffff9},
        {CONSTANT_DOUBLE, 0xc000000000000000},
    };
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const bytecode *instruction = &method->instructions.items[i];
        cr_assert_eq(instruction->opcode, BC_LDC);
        cr_expect_eq(instruction->constant->tag, numbers[i].tag, "number %zu", i);
        cr_expect_eq(instruction->constant->bits, numbers[i].bits, "number %zu", i);
    }
}

Test(decode, removes_short_and_wide_forms) {
    const bytecode *code = ACCEPT("(JI)V", LIMITS(1, 301),
                                  CODE(BC_ILOAD_2, BC_WIDE, BC_ISTORE, U2(300), BC_WIDE, BC_IINC,
                                       U2(300), U2(-1000), BC_IINC, 2, 0xff, BC_GOTO_W, U4(-14)))
                               ->instructions.items;
    cr_expect(code[0].opcode == BC_ILOAD && code[0].local == 2);
    cr_expect(code[1].opcode == BC_ISTORE && code[1].local == 300);
    cr_expect(code[2].opcode == BC_IINC && code[2].local == 300 && code[2].increment == -1000);
    cr_expect(code[3].opcode == BC_IINC && code[3].local == 2 && code[3].increment == -1);
    cr_expect(code[4].opcode == BC_GOTO && code[4].index == 14);
}

Test(decode, gives_each_array_instruction_its_class) {
    const char *letters = "ZCFDBSIJ"; /* by newarray's operand, from four */
    const uint8_t loads[] = {BC_BALOAD, BC_CALOAD, BC_FALOAD, BC_DALOAD,
                             BC_BALOAD, BC_SALOAD, BC_IALOAD, BC_LALOAD};
    for (size_t i = 0; i < COUNT_OF(loads); i++) {
        uint8_t store = loads[i] + BC_IASTORE - BC_IALOAD;
        const bytecode *code = ACCEPT(CODE(BC_ICONST_1, BC_NEWARRAY, 4 + i, BC_ICONST_0, BC_DUP2,
                                           loads[i], store, BC_RETURN))
                                   ->instructions.items;
        heap_class array = heap_array_class(letters[i]);
        cr_expect(code[1].array == array && code[4].array == array && code[5].array == array, "%c",
                  letters[i]);
    }
}

Test(decode, rejects_bad_operands) {
    EXPECT_REJECTED("unknown opcode 202", CODE(202));
    EXPECT_REJECTED("has no wide form", CODE(BC_WIDE, BC_IADD, BC_RETURN));
    EXPECT_REJECTED("local 8 exceeds max_locals", CODE(BC_ILOAD, 8, BC_RETURN));
    EXPECT_REJECTED("local 8 exceeds max_locals", CODE(BC_LCONST_0, BC_LSTORE, 7, BC_RETURN));
    EXPECT_REJECTED("unknown element type 3", CODE(BC_ICONST_0, BC_NEWARRAY, 3, BC_RETURN));
    EXPECT_REJECTED("wrong kind", CODE(BC_LDC, 0, BC_RETURN));
    EXPECT_REJECTED("wrong kind", CODE(BC_LDC, POOL_LONG, BC_RETURN));
    EXPECT_REJECTED("wrong kind", CODE(BC_LDC2_W, U2(POOL_LONG_SECOND), BC_RETURN));
    EXPECT_REJECTED("wrong size", CODE(BC_LDC, POOL_DYNAMIC, BC_RETURN));
    EXPECT_REJECTED("wrong kind", CODE(BC_INVOKESTATIC, U2(POOL_FIELD), BC_RETURN));
    EXPECT_REJECTED("constant 65535 is missing", CODE(BC_GETSTATIC, U2(65535), BC_RETURN));
    EXPECT_REJECTED("cannot call <init>", CODE(BC_INVOKESTATIC, U2(POOL_INIT), BC_RETURN));
    EXPECT_REJECTED("found an array", CODE(BC_NEW, U2(POOL_INTS), BC_RETURN));
    EXPECT_REJECTED("3 of 2 dimensions", CODE(BC_MULTIANEWARRAY, U2(POOL_INT_ROWS), 3, BC_RETURN));
}

Test(decode, rejects_truncated_instructions) {
    EXPECT_REJECTED("truncated", CODE(BC_SIPUSH, 0));
    EXPECT_REJECTED("truncated", CODE(BC_WIDE));
    EXPECT_REJECTED("truncated", CODE(BC_GETSTATIC, 0));
    EXPECT_REJECTED("truncated",
                    CODE(BC_TABLESWITCH, 0, 0, 0, U4(0), U4(INT32_MIN), U4(INT32_MAX)));
    EXPECT_REJECTED("truncated", CODE(BC_LOOKUPSWITCH, 0, 0, 0, U4(0), U4(INT32_MAX), U4(1)));
}

Test(decode, leaves_subroutines_to_the_jvm) {
    expect_refusal((sketch){CODE(BC_JSR, U2(3), BC_RETURN)}, COMPILE_UNSUPPORTED, "jsr and ret");
    expect_refusal((sketch){CODE(BC_WIDE, BC_RET, U2(0))}, COMPILE_UNSUPPORTED, "jsr and ret");
}

Test(blocks, put_the_taken_branch_first) {
    const verified_method *method =
        ACCEPT("(I)V", CODE(BC_ILOAD_0, BC_IFEQ, U2(3), BC_ILOAD_0, BC_IFNE, U2(-5), BC_RETURN));
    cr_assert_eq(method->blocks.count, 3);
    const bytecode_block *blocks = method->blocks.items;
    EXPECT_SUCCESSORS(&blocks[0], 1, 1);
    EXPECT_SUCCESSORS(&blocks[1], 0, 2);
    cr_expect(blocks[1].first == 2 && blocks[1].count == 2);
    cr_expect_eq(blocks[2].successors.count, 0);
}

Test(blocks, give_a_switch_distinct_successors) {
    const verified_method *table = ACCEPT(
        "(I)V", CODE(BC_ILOAD_0, BC_TABLESWITCH, 0, 0, U4(32), U4(INT32_MAX - 3), U4(INT32_MAX),
                     U4(33), U4(32), U4(31), U4(33), BC_RETURN, BC_RETURN, BC_RETURN));
    cr_expect_eq(table->instructions.items[1].opcode, BC_LOOKUPSWITCH);
    const bytecode_block *block = table->blocks.items;
    EXPECT_SUCCESSORS(block, 2, 3, 1);
    const switch_case cases[] = {{INT32_MAX - 3, 1}, {INT32_MAX - 1, 2}, {INT32_MAX, 1}};
    cr_assert_eq(block->cases.count, COUNT_OF(cases));
    cr_expect_arr_eq(block->cases.items, cases, sizeof cases);
}

Test(blocks, keep_two_switches_with_one_target_apart) {
    const verified_method *method = ACCEPT(
        "(I)V", CODE(BC_ILOAD_0, BC_LOOKUPSWITCH, 0, 0, U4(39), U4(1), U4(INT32_MIN), U4(19),
                     BC_ILOAD_0, BC_LOOKUPSWITCH, 0, 0, U4(-21), U4(1), U4(5), U4(19), BC_RETURN));
    EXPECT_SUCCESSORS(&method->blocks.items[0], 2, 1);
    EXPECT_SUCCESSORS(&method->blocks.items[1], 0, 2);
    cr_expect_eq(method->blocks.items[0].cases.items[0].key, INT32_MIN);
    cr_expect_eq(method->blocks.items[1].cases.items[0].successor, 1);
}

Test(blocks, reject_bad_control_flow) {
    EXPECT_REJECTED("falls off the end", CODE(BC_NOP));
    EXPECT_REJECTED("falls off the end", CODE(BC_ICONST_0, BC_IFEQ, U2(-1)));
    EXPECT_REJECTED("target -1 is outside", CODE(BC_GOTO, U2(-1)));
    EXPECT_REJECTED("target 3 is outside", CODE(BC_GOTO, U2(3)));
    EXPECT_REJECTED("is outside", CODE(BC_NOP, BC_GOTO_W, U4(INT32_MAX)));
    EXPECT_REJECTED("target 1 is inside an instruction", CODE(BC_GOTO, U2(1)));
    EXPECT_REJECTED("start at 1 is inside", CODE(BC_GOTO, U2(0)), HANDLERS({1, 3, 0}));
    EXPECT_REJECTED("end at 2 is inside", CODE(BC_GOTO, U2(0)), HANDLERS({0, 2, 0}));
    EXPECT_REJECTED("handler at 1 is inside", CODE(BC_GOTO, U2(0)), HANDLERS({0, 3, 1}));
    EXPECT_REJECTED("above the highest", CODE(BC_TABLESWITCH, 0, 0, 0, U4(0), U4(1), U4(0)));
    EXPECT_REJECTED("negative number", CODE(BC_LOOKUPSWITCH, 0, 0, 0, U4(0), U4(-1)));
    EXPECT_REJECTED("out of order",
                    CODE(BC_LOOKUPSWITCH, 0, 0, 0, U4(0), U4(2), U4(1), U4(0), U4(1), U4(0)));
}
