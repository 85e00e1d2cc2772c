/* Work items contend for a few elements. What each found there must fit one order of updates. */
#include "tests/unit/memory/runner.h"

#include <stdlib.h>

enum {
    MAX_COUNTERS = 4
};

static const heap_class numbers[] = {HEAP_INT_ARRAY, HEAP_LONG_ARRAY};

/* A long's sums carry into its upper half. */
static uint64_t first_value(heap_class kind) {
    return kind == HEAP_LONG_ARRAY ? 0x2ffffff00 : 5;
}

typedef struct update {
    uint64_t before;
    uint64_t after;
} update;

static int compare_updates(const void *left, const void *right) {
    uint64_t one = ((const update *)left)->before;
    uint64_t other = ((const update *)right)->before;
    return (one > other) - (one < other);
}

/* Each must start where another ended, from `value` on. Returns where the last ended. */
static uint64_t follow(update *updates, size_t count, uint64_t value) {
    qsort(updates, count, sizeof *updates, compare_updates);
    for (size_t turn = 0; turn < count; turn++) {
        const update *next =
            bsearch(&(update){value, 0}, updates, count, sizeof *updates, compare_updates);
        if (!next) {
            cr_assert_fail("no work item found %#lx, after %zu updates", value, turn);
        }
        value = next->after;
    }
    return value;
}

/* A kernel's arguments are the choices, the elements, what each item found, and `step`. */
typedef struct contest {
    const char *source;
    int32_t counters; /* an item's element is its number modulo this */
    uint64_t (*after)(uint64_t before, int32_t item, uint64_t step);
} contest;

static void check_element(const contest *self, heap_class kind, const uint64_t *arguments,
                          int32_t counter) {
    update *updates = calloc(item_count, sizeof *updates);
    size_t count = 0;
    uint64_t strays = 0;
    for (int32_t item = counter; item < item_count; item += self->counters) {
        uint64_t before = element(arguments[2], kind, item);
        if (is_chosen(item)) {
            updates[count++] = (update){before, self->after(before, item, arguments[3])};
        } else {
            strays |= before;
        }
    }
    cr_assert_eq(strays, 0);
    cr_assert_eq(element(arguments[1], kind, counter), follow(updates, count, first_value(kind)));
    free(updates);
}

static void hold(contest self, heap_class kind) {
    for_each_budget(registers) {
        uint64_t arguments[] = {choices(), new_array(kind, MAX_COUNTERS),
                                new_array(kind, item_count),
                                kind == HEAP_LONG_ARRAY ? 0x180000003 : 7};
        for (int32_t counter = 0; counter < self.counters; counter++) {
            set_element(arguments[1], kind, counter, first_value(kind));
        }
        run_kernel(self.source, kind, registers, arguments);
        for (int32_t counter = 0; counter < self.counters; counter++) {
            check_element(&self, kind, arguments, counter);
        }
    }
}

static void hold_for_numbers(contest self) {
    hold(self, numbers[0]);
    hold(self, numbers[1]);
}

#define CONTEST "arguments ref:Z, ref:$K, ref:$K, $T\n" IF_CHOSEN
#define GIVE_BACK(value) " store $K argument2, item_x, true, " value "\n return\n"

/* v2 is the item modulo four. v4 is the step, or twice that if v2 is one. */
#define OWN_TERM                                                                                   \
    " v2 = i32 and item_x, 3\n"                                                                    \
    " v3 = bool eq v2, 1\n"                                                                        \
    " v5 = $T add argument3, argument3\n"                                                          \
    " v4 = $T select v3, v5, argument3\n"

static uint64_t add_step(uint64_t before, int32_t item, uint64_t step) {
    (void)item;
    return before + step;
}

static uint64_t add_own_term(uint64_t before, int32_t item, uint64_t step) {
    return before + (item % 4 == 1 ? 2 * step : step);
}

Test(atomics, add_one_term_to_one_element) {
    hold_for_numbers(
        (contest){CONTEST " v2 = $T atomic_add $K argument1, 0, true, argument3\n" GIVE_BACK("v2"),
                  1, add_step});
}

Test(atomics, add_their_own_terms_to_one_element) {
    hold_for_numbers((contest){CONTEST OWN_TERM
                               " v6 = $T atomic_add $K argument1, 0, true, v4\n" GIVE_BACK("v6"),
                               1, add_own_term});
}

Test(atomics, add_to_several_elements) {
    hold_for_numbers((contest){CONTEST OWN_TERM
                               " v6 = $T atomic_add $K argument1, v2, true, v4\n" GIVE_BACK("v6"),
                               MAX_COUNTERS, add_own_term});
}

Test(atomics, add_by_comparing_and_trying_again) {
    hold_for_numbers((contest){CONTEST OWN_TERM
                               " v6 = i32 and item_x, 1\n"
                               " jump b3\n"
                               "b3 <- b1, b4:\n"
                               " v7 = $T load $K volatile argument1, v6, true\n"
                               " v8 = $T add v7, v4\n"
                               " v9 = $T atomic_compare $K argument1, v6, true, v8, v7\n"
                               " v10 = bool eq v9, v7\n"
                               " branch v10, b5, b4\n"
                               "b4 <- b3:\n"
                               " jump b3\n"
                               "b5 <- b3:\n" GIVE_BACK("v9"),
                               2, add_own_term});
}

/* The lock is element one. Its holder leaves the loop only after it has let go, since the other
 * lanes of its group would else never get their turn. */
Test(atomics, guard_a_plain_update_as_a_lock) {
    hold_for_numbers((contest){CONTEST " jump b3\n"
                                       "b3 <- b1, b7:\n"
                                       " v2 = $T atomic_compare $K argument1, 1, true, $T:1, $T:0\n"
                                       " v3 = bool eq v2, $T:0\n"
                                       " branch v3, b4, b5\n"
                                       "b4 <- b3:\n"
                                       " fence 1\n"
                                       " v4 = $T load $K argument1, 0, true\n"
                                       " v5 = $T add v4, argument3\n"
                                       " store $K argument1, 0, true, v5\n"
                                       " store $K argument2, item_x, true, v4\n"
                                       " fence 2\n"
                                       " store $K volatile argument1, 1, true, $T:0\n"
                                       " jump b6\n"
                                       "b5 <- b3:\n"
                                       " jump b6\n"
                                       "b6 <- b4, b5:\n"
                                       " fence 1\n"
                                       " branch v3, b8, b7\n"
                                       "b7 <- b6:\n"
                                       " jump b3\n"
                                       "b8 <- b6:\n"
                                       " return\n",
                               1, add_step});
}

static uint64_t own_number(uint64_t before, int32_t item, uint64_t step) {
    (void)before;
    return step + item;
}

Test(atomics, swap) {
#define SWAP " v4 = $T atomic_swap $K argument1, 0, true, v3\n" GIVE_BACK("v4")
    hold((contest){CONTEST " v3 = i32 add item_x, argument3\n" SWAP, 1, own_number},
         HEAP_INT_ARRAY);
    hold((contest){CONTEST " v2 = i64 convert item_x\n"
                           " v3 = i64 add v2, argument3\n" SWAP,
                   1, own_number},
         HEAP_LONG_ARRAY);
    hold((contest){"arguments ref:Z, ref, ref, i32\n" IF_CHOSEN " v2 = i32 add item_x, argument3\n"
                   " v3 = ref reference v2\n" SWAP,
                   1, own_number},
         HEAP_REFERENCE);
}

/* With no branch before it, a full group has no mask. */
Test(atomics, give_every_item_its_own_ticket) {
    update *updates = calloc(item_count, sizeof *updates);
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        for_each_budget(registers) {
            uint32_t counter = new_array(numbers[i], 1);
            uint32_t tickets = new_array(numbers[i], item_count);
            run_kernel("arguments ref:$K, ref:$K\n"
                       "b0:\n"
                       " v0 = $T atomic_add $K argument0, 0, true, $T:1\n"
                       " store $K argument1, item_x, true, v0\n"
                       " return\n",
                       numbers[i], registers, ARGUMENTS(counter, tickets));
            for (int32_t item = 0; item < item_count; item++) {
                uint64_t ticket = element(tickets, numbers[i], item);
                updates[item] = (update){ticket, ticket + 1};
            }
            cr_assert_eq(follow(updates, item_count, 0), element(counter, numbers[i], 0));
        }
    }
    free(updates);
}

Test(atomics, act_in_every_lane_though_nothing_needs_their_results) {
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        for_each_budget(registers) {
            uint32_t counters = new_array(numbers[i], 4);
            run_kernel("arguments ref:$K\n"
                       "b0:\n"
                       " v1 = $T atomic_add $K argument0, 1, true, $T:3\n"
                       " v2 = $T atomic_swap $K argument0, 2, true, $T:-1\n"
                       " v3 = $T atomic_compare $K argument0, 3, true, $T:9, $T:0\n"
                       " return\n",
                       numbers[i], registers, ARGUMENTS(counters));
            cr_assert_eq(element(counters, numbers[i], 0), 0);
            cr_assert_eq(element(counters, numbers[i], 1), 3ULL * item_count);
            cr_assert_eq(element(counters, numbers[i], 2), i ? UINT64_MAX : UINT32_MAX);
            cr_assert_eq(element(counters, numbers[i], 3), 9);
        }
    }
}
