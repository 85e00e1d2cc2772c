/* Type inference: each way to misuse a value is caught, and the valid code beside it is not. */
#include "tests/unit/classfile/assembler.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

/* Leaves parameter 1 or parameter 2 on the stack, as parameter 0 decides. */
#define EITHER(load_1, load_2) BC_ILOAD_0, BC_IFEQ, U2(7), load_1, BC_GOTO, U2(4), load_2

Test(types, errors_name_the_place_and_the_cause) {
    EXPECT_REJECTED("Sample.run(IF)I, bytecode 2 (iadd): expected int, found float", "(IF)I",
                    CODE(BC_ILOAD_0, BC_FLOAD_1, BC_IADD, BC_IRETURN));
}

Test(types, long_names_leave_room_for_the_cause) {
    char descriptor[1024];
    snprintf(descriptor, sizeof descriptor, "(L%01000d;)V", 0);
    EXPECT_REJECTED("stack underflow", descriptor, CODE(BC_POP, BC_RETURN));
}

Test(types, operands_must_match) {
    EXPECT_REJECTED("expected int, found an empty stack", CODE(BC_INEG, BC_RETURN));
    EXPECT_REJECTED("expected int, found long", CODE(BC_LCONST_0, BC_LCONST_0, BC_LSHL, BC_RETURN));
    EXPECT_REJECTED("expected double, found long", CODE(BC_LCONST_0, BC_D2I, BC_RETURN));
    EXPECT_REJECTED("expected object, found int", CODE(BC_ICONST_0, BC_ATHROW));
    EXPECT_REJECTED("expected int, found null", CODE(BC_ACONST_NULL, BC_I2L, BC_RETURN));
    EXPECT_REJECTED("expected int, found object", CODE(BC_LDC, POOL_STRING, BC_I2L, BC_RETURN));
    ACCEPT("()J", CODE(BC_LDC2_W, U2(POOL_DYNAMIC), BC_ICONST_1, BC_LSHL, BC_LRETURN));
}

Test(types, locals_keep_what_was_stored) {
    EXPECT_REJECTED("expected int, found no usable value", CODE(BC_ILOAD_0, BC_RETURN));
    EXPECT_REJECTED("expected int, found float", "(F)V", CODE(BC_IINC, 0, 1, BC_RETURN));
    EXPECT_REJECTED("expected object, found int", CODE(BC_ICONST_0, BC_ASTORE_0, BC_RETURN));
    EXPECT_REJECTED("expected int, found object", "(I)V", .has_receiver = true,
                    CODE(BC_ILOAD_0, BC_RETURN));
    EXPECT_REJECTED("found half of a long", "(J)V", CODE(BC_ILOAD_1, BC_RETURN));
    EXPECT_REJECTED("expected long, found no usable value", "(J)V",
                    CODE(BC_ICONST_0, BC_ISTORE_1, BC_LLOAD_0, BC_RETURN));
    EXPECT_REJECTED("found half of a long", "(II)V",
                    CODE(BC_DCONST_0, BC_DSTORE_0, BC_ILOAD_1, BC_RETURN));
    ACCEPT("(ZJS)I", .has_receiver = true, CODE(BC_ILOAD_1, BC_ILOAD, 4, BC_IADD, BC_IRETURN));
}

Test(types, frames_stay_within_their_limits) {
    EXPECT_REJECTED("exceeds max_stack", LIMITS(1, 0), CODE(BC_LCONST_0, BC_RETURN));
    EXPECT_REJECTED("exceeds max_stack", LIMITS(1, 0), CODE(BC_ICONST_0, BC_DUP, BC_RETURN));
    EXPECT_REJECTED("exceeds max_stack", LIMITS(0, 0), CODE(BC_RETURN, BC_RETURN),
                    HANDLERS({0, 1, 1}));
    EXPECT_REJECTED("parameters exceed max_locals", "(IJ)V", LIMITS(0, 2), CODE(BC_RETURN));
    EXPECT_REJECTED("parameters exceed max_locals", .has_receiver = true, LIMITS(0, 0),
                    CODE(BC_RETURN));
    ACCEPT(LIMITS(0, 0), CODE(BC_RETURN));
}

static uint8_t opcode_for(char type, uint8_t int_form) {
    const char *order = "IJFD";
    return int_form + (strchr(order, type) - order);
}

/* Pushes values of the types in `before`, shuffles them, and stores those in `after`. */
static bool shuffles(const char *before, bytecode_opcode shuffle, const char *after,
                     compile_error *error) {
    uint8_t code[32];
    size_t length = 0;
    for (const char *type = before; *type; type++) {
        code[length++] = opcode_for(*type, BC_ILOAD);
        code[length++] = (uint8_t)(2 * opcode_for(*type, 0));
    }
    code[length++] = shuffle;
    for (size_t i = strlen(after); i-- > 0;) {
        code[length++] = opcode_for(after[i], BC_ISTORE);
        code[length++] = 0;
    }
    code[length++] = BC_RETURN;
    return verify_sketch((sketch){"(IIJFFD)V", .code = code, .code_length = length}, error);
}

Test(types, shuffles_move_whole_values) {
    const struct {
        const char *before;
        bytecode_opcode shuffle;
        const char *after; /* NULL if the shuffle would split a value */
    } cases[] = {
        {"IF", BC_POP, "I"},       {"J", BC_POP, NULL},          {"FJ", BC_POP2, "F"},
        {"JI", BC_POP2, NULL},     {"JF", BC_DUP, "JFF"},        {"D", BC_DUP, NULL},
        {"IF", BC_DUP_X1, "FIF"},  {"JI", BC_DUP_X1, NULL},      {"JF", BC_DUP_X2, "FJF"},
        {"JII", BC_DUP_X2, NULL},  {"IF", BC_DUP2, "IFIF"},      {"JI", BC_DUP2, NULL},
        {"IJ", BC_DUP2_X1, "JIJ"}, {"JD", BC_DUP2_X1, NULL},     {"JD", BC_DUP2_X2, "DJD"},
        {"JID", BC_DUP2_X2, NULL}, {"JIF", BC_DUP2_X2, "IFJIF"}, {"IJI", BC_DUP2_X2, NULL},
        {"IF", BC_SWAP, "FI"},     {"J", BC_SWAP, NULL},         {"IIF", BC_DUP_X2, "FIIF"},
        {"JI", BC_SWAP, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        compile_error error = {0};
        const char *after = cases[i].after;
        bool accepted = shuffles(cases[i].before, cases[i].shuffle, after ? after : "", &error);
        cr_expect_eq(accepted, after != NULL, "case %zu: %s", i, error.message);
        if (!after) {
            expect_error(&error, COMPILE_BAD_BYTECODE, "splits a long or double");
        }
    }
    EXPECT_REJECTED("stack underflow", CODE(BC_ICONST_0, BC_DUP_X1, BC_RETURN));
}

#define LOAD_ELEMENT(load) BC_ICONST_0, load, BC_RETURN

Test(types, arrays_keep_their_elements_and_dimensions) {
    EXPECT_REJECTED("expected long[], found int[]", "([I)V",
                    CODE(BC_ALOAD_0, LOAD_ELEMENT(BC_LALOAD)));
    EXPECT_REJECTED("expected short[], found char[]", "([C)V",
                    CODE(BC_ALOAD_0, LOAD_ELEMENT(BC_SALOAD)));
    EXPECT_REJECTED("expected int[], found int[][]", "([[I)V",
                    CODE(BC_ALOAD_0, LOAD_ELEMENT(BC_IALOAD)));
    EXPECT_REJECTED("expected object[], found int[]", "([I)V",
                    CODE(BC_ALOAD_0, LOAD_ELEMENT(BC_AALOAD)));
    EXPECT_REJECTED("expected byte[], found object", "(LA;)V",
                    CODE(BC_ALOAD_0, LOAD_ELEMENT(BC_BALOAD)));
    EXPECT_REJECTED("found boolean[][]", "([[Z)V", CODE(BC_ALOAD_0, LOAD_ELEMENT(BC_BALOAD)));
    EXPECT_REJECTED("expected int[], found float[]", "([[F)V",
                    CODE(BC_ALOAD_0, BC_ICONST_0, BC_AALOAD, LOAD_ELEMENT(BC_IALOAD)));
    EXPECT_REJECTED("expected float, found int", "([F)V",
                    CODE(BC_ALOAD_0, BC_ICONST_0, BC_ICONST_0, BC_FASTORE, BC_RETURN));
    EXPECT_REJECTED("expected object[], found int[]", "([I)V",
                    CODE(BC_ALOAD_0, BC_ICONST_0, BC_ALOAD_0, BC_AASTORE, BC_RETURN));
    EXPECT_REJECTED("expected an array, found object", "(LA;)V",
                    CODE(BC_ALOAD_0, BC_ARRAYLENGTH, BC_RETURN));
    ACCEPT(CODE(BC_ICONST_1, BC_ANEWARRAY, U2(POOL_INTS), BC_ICONST_0, BC_AALOAD,
                LOAD_ELEMENT(BC_IALOAD)));
    ACCEPT("()[[I",
           CODE(BC_ICONST_1, BC_ICONST_1, BC_MULTIANEWARRAY, U2(POOL_INT_ROWS), 2, BC_ARETURN));
    ACCEPT(CODE(BC_ACONST_NULL, BC_ICONST_0, BC_AALOAD, LOAD_ELEMENT(BC_DALOAD)));
}

Test(types, calls_fields_and_casts_carry_array_types) {
    EXPECT_REJECTED("expected int[], found byte[]", "([B)V",
                    CODE(BC_ALOAD_0, BC_LCONST_0, BC_INVOKESTATIC, U2(POOL_METHOD), BC_RETURN));
    EXPECT_REJECTED("expected int[], found float[]",
                    CODE(BC_ACONST_NULL, BC_LCONST_0, BC_INVOKESTATIC, U2(POOL_METHOD),
                         LOAD_ELEMENT(BC_IALOAD)));
    EXPECT_REJECTED("expected object, found an empty stack",
                    CODE(BC_INVOKEINTERFACE, U2(POOL_INTERFACE), 1, 0, BC_RETURN));
    EXPECT_REJECTED("expected int[], found long[]", "([J)V",
                    CODE(BC_ALOAD_0, BC_INVOKEVIRTUAL, U2(POOL_CLONE_INTS), BC_RETURN));
    EXPECT_REJECTED("expected int[], found object", "(LA;)V",
                    CODE(BC_ALOAD_0, BC_PUTSTATIC, U2(POOL_FIELD), BC_RETURN));
    EXPECT_REJECTED("expected long[], found int[]", "(LA;)V",
                    CODE(BC_ALOAD_0, BC_GETFIELD, U2(POOL_FIELD), LOAD_ELEMENT(BC_LALOAD)));
    EXPECT_REJECTED("expected long[], found int[]", "([J)V",
                    CODE(BC_ALOAD_0, BC_CHECKCAST, U2(POOL_INTS), LOAD_ELEMENT(BC_LALOAD)));
    ACCEPT("(LA;)V", CODE(BC_ALOAD_0, BC_CHECKCAST, U2(POOL_INTS), LOAD_ELEMENT(BC_IALOAD)));
    ACCEPT("(LA;)V", CODE(BC_ALOAD_0, BC_FCONST_0, BC_INVOKEDYNAMIC, U2(POOL_CALL_SITE), 0, 0,
                          BC_PUTFIELD, U2(POOL_FIELD), BC_RETURN));
}

Test(types, returns_match_the_descriptor) {
    EXPECT_REJECTED("the method returns int", "()I", CODE(BC_RETURN));
    EXPECT_REJECTED("the method returns void", CODE(BC_ACONST_NULL, BC_ARETURN));
    EXPECT_REJECTED("the method returns int[]", "()[I", CODE(BC_ICONST_0, BC_IRETURN));
    EXPECT_REJECTED("expected long[], found int[]", "([I)[J", CODE(BC_ALOAD_0, BC_ARETURN));
    EXPECT_REJECTED("expected object[], found int[]", "([I)[LA;", CODE(BC_ALOAD_0, BC_ARETURN));
    ACCEPT("([[I)[Ljava/lang/Object;", CODE(BC_ALOAD_0, BC_ARETURN));
    ACCEPT("(La)b;)Z", CODE(BC_ICONST_1, BC_IRETURN));
}

Test(types, stacks_agree_where_paths_meet) {
    EXPECT_REJECTED("stack depths 1 and 0", "(II)V", CODE(EITHER(BC_ILOAD_1, BC_NOP), BC_RETURN));
    EXPECT_REJECTED("stack depths 0 and 1", CODE(BC_ICONST_0, BC_GOTO, U2(-1)));
    EXPECT_REJECTED("with int and float on the stack", "(IIF)V",
                    CODE(EITHER(BC_ILOAD_1, BC_FLOAD_2), BC_RETURN));
    EXPECT_REJECTED("with int and null on the stack", "(II)V",
                    CODE(EITHER(BC_ILOAD_1, BC_ACONST_NULL), BC_RETURN));
}

Test(types, references_widen_where_paths_meet) {
    EXPECT_REJECTED("expected byte[], found object", "(I[B[Z)V",
                    CODE(EITHER(BC_ALOAD_1, BC_ALOAD_2), LOAD_ELEMENT(BC_BALOAD)));
    EXPECT_REJECTED(
        "expected int[], found object", "(I[[I[[F)V",
        CODE(EITHER(BC_ALOAD_1, BC_ALOAD_2), BC_ICONST_0, BC_AALOAD, LOAD_ELEMENT(BC_IALOAD)));
    ACCEPT("(I[[I[LA;)V", CODE(EITHER(BC_ALOAD_1, BC_ALOAD_2), LOAD_ELEMENT(BC_AALOAD)));
    ACCEPT("(I[F)V", CODE(EITHER(BC_ALOAD_1, BC_ACONST_NULL), LOAD_ELEMENT(BC_FALOAD)));
}

/* Reads an element of local 1, which is null at first and a copy of local 0 after the back edge. */
#define NULL_THEN_PARAMETER                                                                        \
    CODE(BC_ACONST_NULL, BC_ASTORE_1, BC_ALOAD_1, BC_ICONST_0, BC_BALOAD, BC_POP, BC_ALOAD_0,      \
         BC_ASTORE_1, BC_GOTO, U2(-6))

Test(types, back_edges_are_followed) {
    EXPECT_REJECTED("expected byte[], found long[]", "([J)V", NULL_THEN_PARAMETER);
    cr_expect_eq(ACCEPT("([Z)V", NULL_THEN_PARAMETER)->instructions.items[4].array,
                 HEAP_BOOLEAN_ARRAY);
    cr_expect_eq(ACCEPT("([B)V", NULL_THEN_PARAMETER)->instructions.items[4].array,
                 HEAP_BYTE_ARRAY);
}

/* Local 0 is a float only before the instructions at 2 and 3. The handler, at 5, reads an int. */
#define BRIEFLY_A_FLOAT                                                                            \
    "(I)V",                                                                                        \
        CODE(BC_FCONST_0, BC_FSTORE_0, BC_ICONST_0, BC_ISTORE_0, BC_RETURN, BC_ILOAD_0, BC_RETURN)

Test(types, handlers_see_the_locals_of_their_whole_range) {
    EXPECT_REJECTED("expected int, found no usable value", BRIEFLY_A_FLOAT, HANDLERS({0, 5, 5}));
    EXPECT_REJECTED("expected int, found float", BRIEFLY_A_FLOAT, HANDLERS({3, 4, 5}));
    ACCEPT(BRIEFLY_A_FLOAT, HANDLERS({0, 2, 5}, {4, 5, 5}));
    ACCEPT(BRIEFLY_A_FLOAT);
}

Test(types, too_much_work_is_refused) {
    /* Each jump starts a block, and each block has a frame of its own. */
    uint8_t code[3001] = {[3000] = BC_RETURN};
    for (size_t i = 0; i < 3000; i += 3) {
        memcpy(&code[i], (uint8_t[]){BC_GOTO, U2(3)}, 3);
    }
    expect_refusal((sketch){LIMITS(0, UINT16_MAX), .code = code, .code_length = sizeof code},
                   COMPILE_TOO_LARGE, "steps to verify");

    static exception_handler handlers[UINT16_MAX];
    for (size_t i = 0; i < COUNT_OF(handlers); i++) {
        handlers[i] = (exception_handler){0, 3000, 3000};
    }
    expect_refusal((sketch){.code = code,
                            .code_length = sizeof code,
                            .handlers = handlers,
                            .handler_count = COUNT_OF(handlers)},
                   COMPILE_TOO_LARGE, "steps to verify");
    ACCEPT(.code = code, .code_length = sizeof code);
}
