/* Each file in passes/ holds the cases for one pass:
 *
 *     === what the case shows
 *     the function
 *     ---
 *     what it prints as afterwards
 *
 * Without the last two parts, it must print as it was written. Shapes print as comments, which the
 * parser skips, so an analysis's case is one text with its answers in it. */
#include "compiler/analysis/divergence.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/text.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/objects.h"
#include "compiler/optimise/passes.h"
#include "tests/unit/compiler/fixtures.h"

#include <criterion/criterion.h>

static void run_case(void (*pass)(ir_function *), const char *title, char *source) {
    const char *expected = split_at(source, "---\n");
    ir_function *function = parse_function(source);
    analyse_control_flow(function);
    pass(function);
    assert_well_formed(function);
    const char *found = ir_print(function);
    cr_expect_str_eq(found, expected ? expected : source, "'%s' gave:\n%s", title, found);
}

static void run_cases(void (*pass)(ir_function *), const char *name) {
    char *file = read_file(arena_format(test_memory(), "%s/%s.ir", PASS_CASES, name));
    char *title = split_at(file, "=== ");
    cr_assert_not_null(title, "%s has no cases", name);
    while (title) {
        char *source = split_at(title, "\n");
        char *next = split_at(source, "\n=== ");
        run_case(pass, title, source);
        title = next;
    }
}

#define PASS(name)                                                                                 \
    Test(passes, name) {                                                                           \
        run_cases(name, #name);                                                                    \
    }

PASS(simplify)
PASS(remove_dead_code)
PASS(merge_blocks)
PASS(flatten_branches)
PASS(relax_frame_states)
PASS(hoist_invariants)
PASS(apply_ranges)
PASS(unroll_loops)
PASS(close_loops)
PASS(replace_objects)
PASS(replace_lone_objects)
PASS(place_objects)
PASS(lower_stack)

PASS(speculate)
PASS(merge_checks)
PASS(analyse_divergence)

static void assume_consecutive_anywhere(ir_function *function) {
    assume_consecutive(function, AT_ANY_EDGE);
}

Test(passes, assume_consecutive) {
    run_cases(assume_consecutive_anywhere, "assume_consecutive");
}

Test(passes, keep_random_control_flow_well_formed) {
    void (*const passes[])(ir_function *) = {
        simplify,         merge_blocks, lower_control,    flatten_branches,
        hoist_invariants, apply_ranges, flatten_branches, assume_consecutive_anywhere,
        speculate,        merge_checks, close_loops};
    for (uint32_t seed = 0; seed < 300; seed++) {
        ir_function *function = random_control_flow(&(generator){seed}, 2 + seed % 30, true);
        for (size_t i = 0; i < COUNT_OF(passes); i++) {
            passes[i](function);
            assert_well_formed(function);
        }
    }
}
