#include "tests/unit/graphs/bench.h"

#include <stdlib.h>
#include <string.h>

/* Each item puts a Node at the start of its stack and a frame at the end, which refer to each other
 * and to argument 0. Two in three then leave with their stack, whose frames they say start
 * `argument2` units before its end. The frame's class is `argument3`. */
static const char source[] =
    "arguments ref:I, i32, i32, i32, " HIDDEN "allocates\n"
    "b0:\n"
    " v0 = i32 mul item_y, argument7\n"
    " v1 = i32 add v0, item_x\n"
    " v2 = i32 and v1, argument8\n"
    " v3 = i32 mul v2, argument6\n"
    " v4 = i32 add v3, argument5\n"
    " v5 = i32 add v4, argument6\n"
    " v6 = i32 sub v5, 2\n"
    " v7 = i32 add v4, 2\n"
    " v8 = i32 sub v5, argument2\n"
    " v10 = ref reference v4\n"
    " v11 = ref reference v6\n"
    " v12 = ref reference v7\n"
    " v13 = ref reference v8\n"
    " v14 = i32 mul item_y, argument1\n"
    " v15 = i32 add v14, item_x\n"
    " store I private #1 v10, -4, true, 11\n"
    " store I private #1 v10, -3, true, 0\n"
    " store L private #1 v10, 0, true, v11\n"
    " store L private #1 v10, 1, true, argument0\n"
    " store I private #1 v10, 2, true, v15\n"
    " store I private #1 v11, -4, true, argument3\n"
    " store I private #1 v11, -3, true, 0\n"
    " store L private #1 v11, 0, true, v10\n"
    " store L private #1 v11, 1, true, ref:-1\n"
    " store I private #1 v11, 2, true, argument6\n"
    " store I argument0, v15, true, 1\n"
    " v16 = i32 div v15, 3\n"
    " v17 = i32 mul v16, 3\n"
    " v18 = bool eq v15, v17\n"
    " guard v18, stack_overflow \"\" at \"K\" \"k\" \"()V\" 0 0 [ v10, v12, v13 | ]\n"
    " return\n";

typedef struct record_with_stack {
    uint64_t work_item;
    uint64_t count_and_site;
    uint64_t object;
    uint64_t sizes[STACK_PART_COUNT];
    node parts[STACK_PART_COUNT];
} record_with_stack;

enum {
    ARRAY,
    WIDTH,
    FRAME_UNITS,
    FRAME_CLASS,
    MOST_ITEMS = 2000
};

static uint64_t arguments[] = {[FRAME_UNITS] = 2, [FRAME_CLASS] = FRAME};

static void start(void) {
    open_bench();
    load_kernel(source, true);
    arguments[ARRAY] = new_outside_array(MOST_ITEMS, ACCESS_WRITE);
    run.arguments = arguments;
}

TestSuite(stacks, .init = start);

static void assert_each_leaves_with_its_own(uint32_t width, uint32_t height) {
    arguments[WIDTH] = width;
    cr_assert(launch(width, height), "%s", error.message);
    uint32_t wrong = 0;
    for (uint32_t item = 0; item < width * height; item++) {
        if (item % 3 == 0) {
            continue;
        }
        record_batch page = record_list_read(&records, 1);
        const record_with_stack *record = (const record_with_stack *)page.bytes;
        const node *object = &record->parts[STACK_OBJECTS];
        const node *frame = &record->parts[STACK_FRAMES];
        wrong += page.size != sizeof *record || record->work_item != item ||
                 record->object != REFERENCE_IN_STACK || record->sizes[0] != sizeof(node) ||
                 record->sizes[1] != sizeof(node) || object->value != item ||
                 object->next != REFERENCE_IN_STACK + 2 || object->data != arguments[ARRAY] ||
                 frame->next != REFERENCE_IN_STACK || frame->data != UINT32_MAX ||
                 bytes_of_units(frame->value) < run.stack_bytes;
        free(page.bytes);
    }
    cr_assert_eq(wrong, 0, "in %u by %u", width, height);
    cr_assert_not(record_list_has_more(&records));
}

/* The model has little memory, so the larger ranges have more items than stacks. */
Test(stacks, come_with_records_and_refer_to_themselves_in_the_wires_form) {
    static const uint32_t ranges[][2] = {{2, 1}, {17, 1}, {MOST_ITEMS, 1}, {37, 41}, {5, 110}};
    for (size_t index = 0; index < sizeof ranges / sizeof *ranges; index++) {
        run.stack_bytes = 0;
        assert_each_leaves_with_its_own(ranges[index][0], ranges[index][1]);
        cr_assert_geq(run.stack_bytes, 16 * KIB);
    }
}

Test(stacks, are_as_large_as_a_run_asks) {
    run.stack_bytes = 3 * MIB + 1;
    assert_each_leaves_with_its_own(100, 1);
    run.stack_bytes = MAX_STACK_BYTES;
    assert_each_leaves_with_its_own(2, 1);
    cr_assert_eq(run.stack_bytes, MAX_STACK_BYTES);
}

Test(stacks, that_make_no_sense_fail_the_run) {
    const uint32_t faults[][2] = {{-1U, FRAME}, {1 << 20, FRAME}, {2, 0}, {2, CLASS_COUNT}};
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++) {
        arguments[FRAME_UNITS] = faults[index][0];
        arguments[FRAME_CLASS] = faults[index][1];
        cr_assert_not(launch(5, 1), "case %zu", index);
        cr_assert(error.code == RPC_INTERNAL && strstr(error.message, "corrupt"));
    }
}
