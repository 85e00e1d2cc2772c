/* Divergence and linearisation together, on random control flow. */
#include "compiler/analysis/divergence.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/text.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"
#include "tests/unit/compiler/fixtures.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum {
    LANES = 8
};

/* Returns the linear function, with its shapes. */
static ir_function *linearised(ir_function *function, bool optimistic) {
    close_loops(function);
    analyse_divergence(function);
    ir_function *linear = linearise(function, LANES, optimistic);
    assert_well_formed(linear);
    analyse_divergence(linear);
    return linear;
}

static uint32_t count_branches_on(const ir_function *function, ir_operation test) {
    uint32_t count = 0;
    for_each_value (block, &function->blocks) {
        const ir_node *terminator = block->terminator;
        count += terminator->operation == IR_BRANCH && input(terminator, 0)->operation == test;
    }
    return count;
}

static uint32_t count_uniform_branches(const ir_function *function) {
    uint32_t count = 0;
    for_each_value (block, &function->blocks) {
        count += block->terminator->operation == IR_BRANCH && is_uniform(block->terminator);
    }
    return count;
}

Test(linearise, leaves_only_uniform_branches_and_keeps_those) {
    uint32_t divergent_loops = 0;
    for (uint32_t seed = 0; seed < 600; seed++) {
        ir_function *function = random_control_flow(&(generator){seed}, 2 + seed % 20, false);
        const ir_function *linear = linearised(function, seed % 2);
        cr_assert(count_branches_on(linear, IR_LT) == count_uniform_branches(function),
                  "seed %u:\n%s\nbecame\n%s", seed, ir_print(function), ir_print(linear));
        bool uniform = true;
        for_each_value (block, &linear->blocks) {
            uniform &= is_uniform(block->terminator);
        }
        cr_assert(uniform, "seed %u:\n%s", seed, ir_print(linear));
        for_each_value (loop, &function->loops) {
            divergent_loops += loop->divergent;
        }
    }
    cr_expect_gt(divergent_loops, 100);
}

/* A linearised choice between storing one and storing two. */
static const ir_node *store_after_choice(const char *tested) {
    ir_function *function = parse_function(
        arena_format(test_memory(),
                     "arguments ref:I, i32\n"
                     "b0:\n v0 = bool lt %s, 5\n branch v0, b1, b2\n"
                     "b1 <- b0:\n jump b2\n"
                     "b2 <- b0, b1:\n v1 = i32 phi 1, 2\n store I argument0, item_x, true, v1\n"
                     " return\n",
                     tested));
    analyse_control_flow(function);
    const ir_function *linear = linearised(function, true);
    for_each_value (block, &linear->blocks) {
        for_each_value (node, &block->nodes) {
            if (node->operation == IR_STORE) {
                return node;
            }
        }
    }
    abort();
}

Test(linearise, a_full_group_is_full_again_where_its_lanes_meet) {
    const ir_node *store = store_after_choice("item_x");
    cr_expect(is_constant_of(input(store, ELEMENT_MASK), true));
    cr_expect_eq(input(store, ELEMENT_VALUE)->shape.kind, SHAPE_VARYING);
}

Test(linearise, a_uniform_choice_stays_scalar) {
    const ir_node *value = input(store_after_choice("argument1"), ELEMENT_VALUE);
    cr_expect(value->operation == IR_PHI && is_uniform(value));
}
