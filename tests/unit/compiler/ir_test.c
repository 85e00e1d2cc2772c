/* The IR's text, its verifier, and the form that analyse_control_flow promises. */
#include "compiler/ir/clone.h"
#include "compiler/ir/objects.h"
#include "compiler/ir/text.h"
#include "compiler/ir/verify.h"
#include "tests/unit/compiler/fixtures.h"

#include <criterion/criterion.h>

static ir_function *expect_round_trip(const char *source) {
    ir_function *function = parse_function(source);
    const char *printed = ir_print(function);
    cr_expect_str_eq(printed, source, "this:\n%s\nwas printed as:\n%s", source, printed);
    return function;
}

/* An operand that fits a letter of a signature. A capital is a float, if it may be. */
static const char *operand_for(char letter) {
    if (strchr("TNFe", letter)) {
        return "f32:1.5";
    }
    return letter == 'b' ? "true" : letter == 'r' ? "argument0" : "7";
}

static void append_operation(text *out, const operation_info *info, uint32_t *number) {
    char result = info->signature[0];
    text_append(out, "    ");
    if (result != 'v') {
        const char *type = strchr("TNFe", result) ? "f32" : result == 'b' ? "bool" : "i32";
        type = result == 'r' ? "ref" : type;
        text_append(out, "v%u = %s ", (*number)++, type);
    }
    text_append(out, "%s%s", info->name, info->flags & HAS_ARRAY ? " F" : "");
    text_append(out, "%s", info->flags & IS_NUMBERED ? " 3" : "");
    for (const char *letter = info->signature + 2; *letter; letter++) {
        text_append(out, letter[-1] == ':' ? " %s" : ", %s", operand_for(*letter));
    }
    text_append(out,
                info->flags & HAS_STATE ? ", throw \"\" at \"K\" \"run\" \"()V\" 0 0\n" : "\n");
}

Test(ir_text, keeps_every_operation) {
    text source = {.memory = test_memory()};
    uint32_t number = 0;
    text_append(&source, "arguments ref:F, ref, i32, i64, f32, f64\nlanes 8\nb0:\n");
    for (ir_operation operation = 0; operation < IR_OPERATION_COUNT; operation++) {
        const operation_info *info = &ir_operations[operation];
        if ((info->flags & IS_LEAF) && info->signature[0] == 'i') {
            text_append(&source, "    v%u = i32 add %s, i32:undefined\n", number++, info->name);
        } else if ((info->flags & IS_LEAF) && info->signature[0] == 'r') {
            text_append(&source, "    v%u = i32 address %s2\n", number++, info->name);
        } else if (!(info->flags & (IS_LEAF | IS_TERMINATOR)) && operation != IR_PHI) {
            append_operation(&source, info, &number);
        }
    }
    text_append(&source,
                "    switch argument2, b1, b3 case -2147483648 b3 case 5 b1\n"
                "b1 <- b0, b2:\n"
                "    v%u = i64 phi argument3, v%u\n"
                "    branch false, b2, b4\n"
                "b2 <- b1:\n"
                "    v%u = i64 add v%u, i64:1\n"
                "    jump b1\n"
                "b3 cold <- b0:\n"
                "    enter b5, b6\n"
                "b4 <- b1:\n"
                "    return\n"
                "b5 <- b3:\n"
                "    unreachable\n"
                "b6 <- b3:\n"
                "    leave\n",
                number, number + 1, number + 1, number);
    const ir_function *function = expect_round_trip(text_string(&source));

    bool seen[IR_OPERATION_COUNT] = {false};
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            seen[node->operation] = true;
            for_each_value (operand, &node->inputs) {
                seen[operand->operation] = true;
            }
        }
    }
    for (ir_operation operation = 0; operation < IR_OPERATION_COUNT; operation++) {
        cr_expect(seen[operation], "the text lacks %s", ir_operations[operation].name);
    }
}

Test(ir_text, keeps_classes_and_every_part_of_a_state) {
    const ir_function *function = expect_round_trip(
        "arguments ref:#12, i32\n"
        "class #11 \"Base\"\n"
        "class #12 \"Point\" extends #11\n"
        "field #6 of #11 \"x\" J\n"
        "variable f32\n"
        "b0:\n"
        "    guard false, monitor \"\" at \"K\" \"run\" \"()V\" 0 0 [ virtual0 | uninitialised4 | "
        "argument0 ]"
        " result I [ 3 ] object #11 #12 fields #6 [ ref:-2, 12, i64:5 ] stack [ argument1, 9 ]\n"
        "    unreachable\n");
    const ir_node *guard = function->blocks.items[0]->nodes.items[0];
    cr_expect_eq(held_monitor_of(guard)->operation, IR_ARGUMENT);
    cr_expect(class_has_field(function->objects, 12, 6));
    assert_well_formed(function);
}

Test(ir_text, keeps_what_an_access_is_to) {
    const ir_function *function =
        expect_round_trip("arguments ref\n"
                          "allocates\n"
                          "b0:\n"
                          "    v0 = ref load L volatile #7 argument0, 1, true\n"
                          "    store I private v0, -4, true, 12\n"
                          "    return\n");
    ir_node *const *nodes = function->blocks.items[0]->nodes.items;
    cr_expect(function->allocates);
    cr_expect(nodes[0]->access == ACCESS_IS_VOLATILE && nodes[0]->subject == 7);
    cr_expect(nodes[1]->access == ACCESS_IS_PRIVATE && nodes[1]->subject == 0);
}

Test(ir_text, keeps_sites) {
    const ir_function *function = expect_round_trip(
        "arguments ref:I\n"
        "b0:\n"
        "    guard false, call \"a \\x22b\\x22; [\\x0a\\x5c\" at \"p/K\" \"run\" \"([II)V\" 3 17"
        " [ argument0, _ | i64:-1, _, item_x ] at \"Größe\" \"f\" \"()V\" 0 0 [ | ]\n"
        "    unreachable\n");
    const ir_site *site = function->blocks.items[0]->nodes.items[0]->site;
    cr_expect_eq(site->reason, DEOPT_CALL);
    cr_expect_str_eq(site->detail, "a \"b\"; [\n\\");
    cr_expect_str_eq(site->position->method_name, "f");
    cr_expect_eq(site->position->caller->line, 17);
    cr_assert_eq(site->frame_count, 2);
    cr_expect_eq(site->frames[0].locals, 2);
    cr_expect_eq(site->frames[0].stack, 3);
}

static bool survives_printing(ir_type type, int64_t bits) {
    ir_function *function = ir_function_make(test_memory());
    ir_node *constant = ir_constant(function, type, bits);
    ir_node *user = ir_node_make(function, IR_EQ, TYPE_BOOL);
    ir_add_input(function, user, constant);
    ir_add_input(function, user, constant);
    ir_append(function, ir_block_make(function), user);
    ir_terminate(function, user->block, IR_RETURN, NULL);
    compile_error error;
    const ir_function *parsed = ir_parse(test_memory(), ir_print(function), &error);
    const ir_node *read = parsed ? input(parsed->blocks.items[0]->nodes.items[0], 0) : NULL;
    return read && read->type == type && is_constant_of(read, constant->immediate);
}

Test(ir_text, keeps_every_bit_of_a_constant) {
    /* Zeros, denormals, extremes, infinities and both kinds of NaN, at both widths. */
    static const int64_t odd[] = {0,
                                  1,
                                  -1,
                                  0x7fffff,
                                  0x7f7fffff,
                                  0x7f800000,
                                  0x7f800001,
                                  0x7fc00000,
                                  0x80000000,
                                  0xff800000,
                                  INT64_MIN,
                                  INT64_MAX,
                                  0xfffffffffffff,
                                  0x7fefffffffffffff,
                                  0x7ff0000000000000,
                                  0x7ff0000000000001};
    generator random = {1};
    for (ir_type type = TYPE_I32; type <= TYPE_REF; type++) {
        for (size_t i = 0; i < 300; i++) {
            uint64_t high = random_below(&random, UINT32_MAX);
            uint64_t any = high << 32 | random_below(&random, UINT32_MAX);
            int64_t bits = i < COUNT_OF(odd) ? odd[i] : (int64_t)any;
            cr_expect(survives_printing(type, bits), "%s %lx", ir_types[type].name, bits);
        }
    }
}

Test(ir_text, ignores_comments_spacing_and_numbering) {
    const ir_function *function = parse_function("; a kernel\n\narguments\r\n"
                                                 "b9: ; the entry\n\tv70=i32 add 1,item_x\n\n"
                                                 "jump b2\nb2 <- b9:\nreturn");
    cr_expect_str_eq(ir_print(function), "arguments\nb0:\n    v0 = i32 add 1, item_x\n"
                                         "    jump b1\nb1 <- b0:\n    return\n");
}

typedef struct fault {
    const char *source;
    const char *message;
} fault;

#define ENTRY "arguments ref:I, bool\nb0:\n"
#define SITE "at \"K\" \"run\" \"()V\" 0 0"

Test(ir_text, names_the_line_of_a_syntax_error) {
    static const fault faults[] = {
        {"", "line 1: expected arguments, found ''"},
        {"arguments ref:Q\n", "line 1: expected an element's letter, found 'Q'"},
        {"arguments\nb0\n", "line 2: expected :"},
        {ENTRY "\n; nothing\nv0 = i32 plus 1, 2\n", "line 5: expected an operation, found 'plus'"},
        {ENTRY "v0 = int add 1, 2\n", "line 3: expected a type or a value, found 'int'"},
        {ENTRY "v0 = i32 add 1 2\n", "line 3: expected the end of the line, found '2'"},
        {ENTRY "v0 = i32 add 1x, 2\n", "line 3: expected a number, found '1x'"},
        {ENTRY "v0 = i32 add 2147483648, 2\n", "line 3: expected a number that fits"},
        {ENTRY "v0 = i64 add i64:9223372036854775808\n", "line 3: expected a number that fits"},
        {ENTRY "v0 = f32 neg f32:one\n", "line 3: expected a number, found 'one'"},
        {ENTRY "v0 = i32 length argument2\n", "line 3: expected argumentN, with N below 2"},
        {ENTRY "v0 = bool not true\nv0 = bool not v0\n",
         "line 4: expected a value that is not yet"},
        {ENTRY "guard true, whim\n", "line 3: expected a deopt reason, found 'whim'"},
        {ENTRY "guard true, throw \"open\n", "line 3: expected a string"},
        {ENTRY "guard true, throw \"\" " SITE " [ 1\n", "line 3: expected a type or a value"},
        {ENTRY "return\nb0:\nreturn\n", "line 4: expected a block that is not yet defined"},
        {ENTRY "jump b1\n", "line 4: expected a definition of every block"},
        {ENTRY "v0 = bool not true\n", "line 4: expected an operation, found ''"},
    };
    for (const fault *row = faults; row < faults + COUNT_OF(faults); row++) {
        compile_error error = {0};
        cr_expect_null(ir_parse(test_memory(), row->source, &error), "accepted:\n%s", row->source);
        cr_expect(strstr(error.message, row->message), "'%s' lacks '%s'", error.message,
                  row->message);
    }
}

static void expect_fault(const ir_function *function, const char *message) {
    compile_error error = {0};
    cr_expect_not(ir_verify(function, &error), "missed: %s", message);
    cr_expect(strstr(error.message, message), "'%s' lacks '%s'", error.message, message);
}

#define DIAMOND                                                                                    \
    ENTRY "branch argument1, b1, b2\nb1 <- b0:\nv1 = i32 add item_x, 1\njump b2\nb2 <- b0, b1:\n"

Test(ir_verifier, catches_faults_in_text) {
    static const fault faults[] = {
        {ENTRY "jump\n", "b0: its terminator does not match its successors"},
        {ENTRY "branch true, b1\nb1 <- b0:\nreturn\n", "does not match its successors"},
        {"arguments\nb0 <- b0:\njump b0\n", "the entry has a predecessor"},
        {ENTRY "jump b1\nb1:\nreturn\n", "unknown to its successor"},
        {ENTRY "branch true, b1, b1\nb1 <- b0, b0:\nreturn\n", "an edge is doubled"},
        {ENTRY "return\nb1 <- b0:\nreturn\n", "b1: an edge is doubled, or unknown to its pred"},
        {ENTRY "return\nb1:\nreturn\n", "b1: unreachable"},
        {ENTRY "v0 = i32 add 1\nreturn\n", "the add at position 0 has the wrong number of inputs"},
        {DIAMOND "v2 = i32 phi 0\nreturn\n", "has the wrong number of inputs"},
        {DIAMOND "v2 = i32 phi 0, v1, v1\nreturn\n", "has the wrong number of inputs"},
        {ENTRY "v0 = i32 sqrt 1\nreturn\n", "has the wrong type"},
        {ENTRY "v0 = f32 load I argument0, 0, true\nreturn\n", "has the wrong type"},
        {ENTRY "v0 = i32 add 1, i64:1\nreturn\n", "has an input of the wrong type"},
        {ENTRY "guard true, throw \"\" " SITE " [ true | ]\nreturn\n",
         "an input of the wrong type"},
        {ENTRY "v0 = i64 bitcast f32:1\nreturn\n", "changes the size"},
        {ENTRY "guard true\nreturn\n", "has no site"},
        {ENTRY "guard true, throw \"\" " SITE " [ | ] " SITE "\nreturn\n",
         "only some of its calls"},
        {ENTRY "v0 = i32 add v1, 1\nreturn\n", "uses a value that is in no block"},
        {ENTRY "v0 = i32 add v0, 1\nreturn\n", "does not dominate it"},
        {DIAMOND "v2 = i32 add v1, 1\nreturn\n",
         "b2: the add at position 0 uses a value that does"},
        {DIAMOND "v2 = i32 phi v1, 0\nreturn\n", "does not dominate it"},
        {ENTRY "switch 0, b1 case 2 b1 case 2 b1\nb1 <- b0:\nreturn\n", "cases out of order"},
        {ENTRY "switch 0, b1 case 2 b0\nb1 <- b0:\nreturn\n", "without a successor"},
    };
    for (const fault *row = faults; row < faults + COUNT_OF(faults); row++) {
        compile_error error = {0};
        const ir_function *function = ir_parse(test_memory(), row->source, &error);
        cr_assert_not_null(function, "%s", error.message);
        expect_fault(function, row->message);
    }
}

Test(ir_verifier, catches_faults_that_text_cannot_express) {
    ir_function *function = parse_function(DIAMOND "v2 = i32 phi 0, v1\nreturn\n");
    ir_block *arm = function->blocks.items[1];
    ir_node *sum = arm->nodes.items[0];

    sum->block = function->blocks.items[0];
    expect_fault(function, "belongs to another block");
    sum->block = arm;

    sum->replacement = input(sum, 0);
    expect_fault(function, "uses a value that is in no block");
    sum->replacement = NULL;

    sum->operation = IR_PHI;
    expect_fault(function, "is out of place");
    sum->operation = IR_ADD;

    assert_well_formed(function);
    ir_append(function, arm, sum);
    expect_fault(function, "is listed twice");
}

static bool is_in_loop(const ir_loop *loop, const ir_block *block) {
    const ir_loop *around = block->loop;
    while (around && around != loop) {
        around = around->parent;
    }
    return around == loop;
}

static bool is_in_normal_form(const ir_function *function) {
    bool normal = true;
    for_each_value (block, &function->blocks) {
        for_each_value (to, &block->successors) {
            normal &= to->index > block->index || (is_loop_header(to) && to->loop->latch == block);
        }
        for_each_value (loop, &function->loops) {
            normal &= loop_contains(loop, block) == is_in_loop(loop, block);
            normal &= !loop_contains(loop, block) || dominates(loop->header, block);
            normal &= loop->preheader->successors.count == 1 && loop->latch->successors.count == 1;
        }
    }
    return normal;
}

Test(control_flow, orders_random_graphs_as_promised) {
    for (uint32_t seed = 0; seed < 500; seed++) {
        const ir_function *function = random_control_flow(&(generator){seed}, 2 + seed % 40, true);
        cr_assert(is_in_normal_form(function), "seed %u:\n%s", seed, ir_print(function));
        const ir_function *copy = clone_function(function);
        assert_well_formed(copy);
        cr_assert(is_in_normal_form(copy) && copy->loops.count == function->loops.count, "seed %u",
                  seed);
    }
}
