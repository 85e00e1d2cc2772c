/* References as values: loaded, stored, made from bits, and followed to fields and headers. */
#include "compiler/support/text.h"
#include "tests/unit/memory/runner.h"

enum {
    FIELDS = 4,
    FIELD = 2
};

static uint64_t pattern(int32_t item, int32_t field) {
    return 0x9e3779b97f4a7c15 * (uint64_t)(item * FIELDS + field + 1) >> 2 & ~(1ULL << 30);
}

/* An object for each item, in another order. Returns the array of them. */
static uint32_t new_objects(heap_class kind) {
    uint32_t objects = new_array(HEAP_REFERENCE, item_count);
    for (int32_t item = item_count; item-- > 0;) {
        uint32_t object = new_array(kind, FIELDS);
        set_element(objects, HEAP_REFERENCE, item, object);
        for (int32_t field = 0; field < FIELDS; field++) {
            set_element(object, kind, field, pattern(item, field));
        }
    }
    return objects;
}

static void check_copied_fields(const char *source, heap_class kind, bool is_for_all) {
    const uint64_t all = UINT64_MAX >> (64 - (8 << heap_element_shift(kind)));
    for_each_budget(registers) {
        uint32_t objects = new_objects(kind);
        run_kernel(source, kind, registers, ARGUMENTS(choices(), objects));
        uint32_t wrong = 0;
        for (int32_t item = 0; item < item_count; item++) {
            uint64_t object = element(objects, HEAP_REFERENCE, item);
            for (int32_t field = 0; field < FIELDS; field++) {
                bool is_copy = field == FIELD && (is_for_all || is_chosen(item));
                wrong += element(object, kind, field) != (pattern(item, is_copy ? 0 : field) & all);
            }
        }
        cr_assert_eq(wrong, 0, "of kind %c", heap_element_letter(kind));
    }
}

Test(objects, have_fields_of_every_kind) {
#define COPY_FIELD                                                                                 \
    " v2 = ref load L argument1, item_x, true\n"                                                   \
    " v3 = $T load $K #1 v2, 0, true\n"                                                            \
    " store $K #2 v2, 2, true, v3\n"                                                               \
    " return\n"
    for (heap_class kind = HEAP_BOOLEAN_ARRAY; kind <= HEAP_REFERENCE; kind++) {
        check_copied_fields("arguments ref:Z, ref\nb0:\n" COPY_FIELD, kind, true);
        check_copied_fields("arguments ref:Z, ref\n" IF_CHOSEN COPY_FIELD, kind, false);
    }
}

/* Headers are read in every lane. The other items' elements lead far outside the heap, and so may
 * what was staged or left in a register. */
Test(objects, are_null_in_inactive_lanes) {
#define MEASURE(access)                                                                            \
    "arguments ref:Z, ref, ref:I\n" IF_CHOSEN " v2 = i32 load I argument2, item_x, true\n"         \
    " v3 = ref " access "\n"                                                                       \
    " v4 = i32 length v3\n"                                                                        \
    " store I argument2, item_x, true, v4\n"                                                       \
    " return\n"
    static const char *const sources[] = {
        MEASURE("load L argument1, item_x, true"),
        MEASURE("load L argument1, v2, true"),
        MEASURE("atomic_swap L argument1, v2, true, ref:-4096"),
        MEASURE("atomic_compare L argument1, item_x, true, ref:-4096, ref:-4096"),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for_each_budget(registers) {
            uint32_t arrays = new_array(HEAP_REFERENCE, item_count);
            uint32_t lengths = new_array(HEAP_INT_ARRAY, item_count);
            for (int32_t item = 0; item < item_count; item++) {
                set_element(arrays, HEAP_REFERENCE, item,
                            is_chosen(item) ? new_array(HEAP_BYTE_ARRAY, item % 5) : UINT32_MAX);
                set_element(lengths, HEAP_INT_ARRAY, item, item);
            }
            run_kernel(sources[i], HEAP_REFERENCE, registers,
                       ARGUMENTS(choices(), arrays, lengths));
            uint32_t wrong = 0;
            for (int32_t item = 0; item < item_count; item++) {
                wrong += (int32_t)element(lengths, HEAP_INT_ARRAY, item) !=
                         (is_chosen(item) ? item % 5 : item);
            }
            cr_assert_eq(wrong, 0, "in %s", sources[i]);
        }
    }
}

/* Each chosen item takes two units, and keeps its class and length, as read back, in a field. */
Test(objects, are_allocated_apart) {
    static const char source[] =
        "arguments ref:Z, ref:J, ref, ref:I\n"
        "allocates\n" IF_CHOSEN " v2 = i64 atomic_add J private argument1, 0, true, i64:2\n"
        " v3 = i32 convert v2\n"
        " v4 = i32 address argument3\n"
        " v5 = i32 add v3, v4\n"
        " v6 = ref reference v5\n"
        " store I private #1 v6, -4, true, 77\n"
        " store I private #2 v6, -3, true, item_x\n"
        " v7 = ref reference v5\n"
        " v8 = i32 class_of v7\n"
        " v9 = i32 length v7\n"
        " v10 = i32 add v8, v9\n"
        " store I #3 v7, 0, true, v10\n"
        " v11 = i32 address v7\n"
        " v12 = i32 atomic_swap I #4 v7, -2, true, v11\n"
        " store L argument2, item_x, true, v7\n"
        " return\n";
    for_each_budget(registers) {
        uint32_t top = new_array(HEAP_LONG_ARRAY, 1);
        uint32_t objects = new_array(HEAP_REFERENCE, item_count);
        uint32_t space = new_array(HEAP_INT_ARRAY, 8 * item_count);
        set_element(top, HEAP_LONG_ARRAY, 0, 1);
        run_kernel(source, HEAP_INT_ARRAY, registers, ARGUMENTS(choices(), top, objects, space));
        uint32_t wrong = 0;
        uint32_t count = 0;
        for (int32_t item = 0; item < item_count; item++) {
            uint64_t object = element(objects, HEAP_REFERENCE, item);
            const heap_header *header = header_of(object);
            count += is_chosen(item);
            wrong += is_chosen(item) ? header->class_id != 77 || header->length != item ||
                                           header->monitor != object ||
                                           element(object, HEAP_INT_ARRAY, 0) != 77U + item
                                     : object != 0;
        }
        cr_assert_eq(wrong, 0);
        cr_assert_eq(element(top, HEAP_LONG_ARRAY, 0), 1 + 2 * count);
    }
}

/* The same bits are three objects in turn, as on a stack. Their lengths add up to six. */
Test(objects, have_the_header_that_was_written_before_their_reference) {
#define REUSE(bits)                                                                                \
    "arguments ref:I, i32, i32\n"                                                                  \
    "allocates\n"                                                                                  \
    "b0:\n"                                                                                        \
    " v0 = i32 add " bits "\n"                                                                     \
    " jump b1\n"                                                                                   \
    "b1 <- b0, b2:\n"                                                                              \
    " v1 = i32 phi 1, v7\n"                                                                        \
    " v2 = i32 phi 0, v6\n"                                                                        \
    " v3 = ref reference v0\n"                                                                     \
    " store I private #1 v3, -3, true, v1\n"                                                       \
    " v4 = ref reference v0\n"                                                                     \
    " v5 = i32 length v4\n"                                                                        \
    " v6 = i32 add v2, v5\n"                                                                       \
    " v7 = i32 add v1, 1\n"                                                                        \
    " v8 = bool lt v1, argument2\n"                                                                \
    " branch v8, b2, b3\n"                                                                         \
    "b2 <- b1:\n"                                                                                  \
    " jump b1\n"                                                                                   \
    "b3 <- b1:\n"                                                                                  \
    " store I argument0, item_x, true, v6\n"                                                       \
    " return\n"
    static const char *const sources[] = {REUSE("item_x, argument1"), REUSE("group_x, argument1")};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for_each_budget(registers) {
            uint32_t sums = new_array(HEAP_INT_ARRAY, item_count);
            uint32_t space = new_array(HEAP_INT_ARRAY, 4 * item_count);
            run_kernel(sources[i], HEAP_INT_ARRAY, registers, ARGUMENTS(sums, space + 1, 3));
            uint32_t wrong = 0;
            for (int32_t item = 0; item < item_count; item++) {
                wrong += element(sums, HEAP_INT_ARRAY, item) != 6;
            }
            cr_assert_eq(wrong, 0, "in %s", sources[i]);
        }
    }
}

Test(arguments, reach_the_limit_with_the_hidden_ones) {
    enum {
        COUNT = MAX_KERNEL_ARGUMENTS + HIDDEN_ARGUMENT_COUNT
    };
    arena memory = arena_make(SIZE_MAX);
    text source = {.memory = &memory};
    uint64_t arguments[COUNT];
    text_append(&source, "arguments ref:J");
    for (uint32_t i = 1; i < COUNT; i++) {
        text_append(&source, ", i64");
        arguments[i] = pattern((int32_t)i, 0);
    }
    text_append(&source, "\nb0:\n v0 = i64 convert item_x\n");
    uint64_t sum = 0;
    for (uint32_t i = 1; i < COUNT; i++) {
        text_append(&source, " v%u = i64 add v%u, argument%u\n", i, i - 1, i);
        sum += arguments[i];
    }
    text_append(&source, " store J argument0, item_x, true, v%u\n return\n", COUNT - 1);
    for_each_budget(registers) {
        arguments[0] = new_array(HEAP_LONG_ARRAY, item_count);
        run_kernel(text_string(&source), HEAP_LONG_ARRAY, registers, arguments);
        cr_assert_eq(element(arguments[0], HEAP_LONG_ARRAY, 70), sum + 70);
    }
    arena_release(&memory);
}
