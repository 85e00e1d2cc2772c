#include "compiler/analysis/control_dependence.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/text.h"
#include "tests/unit/compiler/fixtures.h"

#include <criterion/criterion.h>

/* analyse_control_flow renumbers blocks and adds some. Tests name them as their text does. */
typedef struct example {
    block_vector blocks;
    control_dependence graph;
} example;

static example analyse(const char *source) {
    ir_function *function = parse_function(source);
    block_vector blocks = {0};
    for_each_value (block, &function->blocks) {
        vector_push(test_memory(), &blocks, block);
    }
    analyse_control_flow(function);
    return (example){blocks, find_control_dependence(function)};
}

/* A preheader or a latch that was added goes by the block that it leads to. */
static uint32_t number_of(const example *self, const ir_block *block) {
    while (block_position(&self->blocks, block) == self->blocks.count) {
        block = block->successors.items[0];
    }
    return block_position(&self->blocks, block);
}

static void expect_dependents(const example *self, const ir_block *branch, const char *expected) {
    text found = {.memory = test_memory()};
    for_each_value (block, &self->blocks) {
        bool listed = false;
        for_each (edge, control_dependents(&self->graph, branch)) {
            listed |= edge->dependent == block;
        }
        if (listed) {
            text_append(&found, found.characters.count ? " %u" : "%u", block_index);
        }
    }
    cr_expect_str_eq(text_string(&found), expected, "expected '%s', found '%s'", expected,
                     text_string(&found));
}

/* Each edge is written as its branch, its target and its condition. */
static void expect_dependences(const example *self, uint32_t block, const char *expected) {
    text found = {.memory = test_memory()};
    for_each (edge, control_dependences(&self->graph, self->blocks.items[block])) {
        text_append(&found, "[");
        if (edge->branch) {
            text_append(&found, "%u>%u ", number_of(self, edge->branch),
                        number_of(self, edge->target));
        }
        text_append(&found, "%s]", control_condition(&self->graph, edge));
    }
    cr_expect_str_eq(text_string(&found), expected, "b%u: expected %s, found %s", block, expected,
                     text_string(&found));
}

Test(control_dependence, a_switch_then_nested_branches) {
    example it = analyse("arguments i32, bool, bool\n"
                         "b0:\n switch argument0, b1, b2, b3 case -4 b2 case 7 b3 case 9 b2\n"
                         "b1 <- b0:\n jump b4\n"
                         "b2 <- b0:\n jump b3\n"
                         "b3 <- b0, b2:\n jump b4\n"
                         "b4 <- b1, b3:\n branch argument1, b5, b9\n"
                         "b5 <- b4:\n branch argument2, b6, b7\n"
                         "b6 <- b5:\n jump b8\n"
                         "b7 <- b5:\n jump b8\n"
                         "b8 <- b6, b7:\n jump b9\n"
                         "b9 <- b4, b8:\n return\n");
    expect_dependences(&it, 0, "[entry]");
    expect_dependences(&it, 1, "[0>1 default]");
    expect_dependences(&it, 2, "[0>2 case -4, 9]");
    expect_dependences(&it, 3, "[0>2 case -4, 9][0>3 case 7]");
    expect_dependences(&it, 4, "[entry]");
    expect_dependences(&it, 5, "[4>5 true]");
    expect_dependences(&it, 6, "[5>6 true]");
    expect_dependences(&it, 7, "[5>7 false]");
    expect_dependences(&it, 8, "[4>5 true]");
    expect_dependences(&it, 9, "[entry]");
    expect_dependents(&it, NULL, "0 4 9");
    expect_dependents(&it, it.blocks.items[0], "1 2 3");
    expect_dependents(&it, it.blocks.items[2], "");
    expect_dependents(&it, it.blocks.items[4], "5 8");
    expect_dependents(&it, it.blocks.items[5], "6 7");

    const control_edge *edge = control_dependences(&it.graph, it.blocks.items[7])->items;
    cr_expect_eq(input(edge->branch->terminator, 0)->immediate, 2, "b7 depends on argument2");
}

/* The running example of Cytron et al. (1991), in its numbering. Blocks 0 and 13 are ours. */
Test(control_dependence, two_nested_loops) {
    example it = analyse("arguments bool\n"
                         "b0:\n jump b1\n"
                         "b1 <- b0:\n jump b2\n"
                         "b2 <- b1, b12:\n branch argument0, b3, b7\n"
                         "b3 <- b2:\n branch argument0, b4, b5\n"
                         "b4 <- b3:\n jump b6\n"
                         "b5 <- b3:\n jump b6\n"
                         "b6 <- b4, b5:\n jump b8\n"
                         "b7 <- b2:\n jump b8\n"
                         "b8 <- b6, b7:\n jump b9\n"
                         "b9 <- b8, b11:\n branch argument0, b10, b11\n"
                         "b10 <- b9:\n jump b11\n"
                         "b11 <- b9, b10:\n branch argument0, b12, b9\n"
                         "b12 <- b11:\n branch argument0, b13, b2\n"
                         "b13 <- b12:\n return\n");
    static const char *const dependents[14] = {
        [2] = "3 6 7", [3] = "4 5", [9] = "10", [11] = "9 11", [12] = "2 8 9 11 12"};
    expect_dependents(&it, NULL, "0 1 2 8 9 11 12 13");
    for_each_value (block, &it.blocks) {
        expect_dependents(&it, block, dependents[block_index] ? dependents[block_index] : "");
    }
    expect_dependences(&it, 11, "[entry][11>9 false][12>2 false]");
    expect_dependences(&it, 12, "[entry][12>2 false]");
}

Test(control_dependence, several_exits) {
    example it = analyse("arguments bool\n"
                         "b0:\n branch argument0, b1, b2\n"
                         "b1 <- b0:\n return\n"
                         "b2 <- b0, b5:\n branch argument0, b3, b4\n"
                         "b3 <- b2:\n unreachable\n"
                         "b4 <- b2:\n branch argument0, b5, b6\n"
                         "b5 <- b4:\n jump b2\n"
                         "b6 <- b4:\n return\n");
    expect_dependents(&it, NULL, "0");
    expect_dependences(&it, 1, "[0>1 true]");
    expect_dependences(&it, 2, "[0>2 false][4>5 true]");
    expect_dependences(&it, 3, "[2>3 true]");
    expect_dependences(&it, 4, "[2>4 false]");
    expect_dependences(&it, 6, "[4>6 false]");
}

Test(control_dependence, an_endless_loop) {
    example it = analyse("arguments bool\n"
                         "b0:\n branch argument0, b1, b5\n"
                         "b1 <- b0:\n jump b2\n"
                         "b2 <- b1, b4:\n branch argument0, b3, b4\n"
                         "b3 <- b2:\n jump b4\n"
                         "b4 <- b2, b3:\n jump b2\n"
                         "b5 <- b0:\n return\n");
    expect_dependents(&it, NULL, "0");
    expect_dependences(&it, 1, "[0>1 true]");
    expect_dependences(&it, 2, "[0>1 true][4>2 forever]");
    expect_dependences(&it, 3, "[2>3 true]");
    expect_dependences(&it, 4, "[0>1 true][4>2 forever]");
    expect_dependences(&it, 5, "[0>5 false]");
}

Test(control_dependence, is_drawn_for_graphviz) {
    example it = analyse("arguments\n"
                         "b0:\n v0 = bool lt item_x, 3\n branch v0, b1, b2\n"
                         "b1 <- b0:\n jump b2\n"
                         "b2 <- b0, b1:\n return\n");
    cr_expect_str_eq(control_dependence_dot(&it.graph),
                     "digraph control_dependence {\n"
                     "    node [shape=box, fontname=monospace];\n"
                     "    entry [shape=oval];\n"
                     "    b0 [label=\"b0:\\lv0 = bool lt item_x, 3\\lbranch v0, b1, b2\\l\"];\n"
                     "    b1 [label=\"b1:\\ljump b2\\l\"];\n"
                     "    b2 [label=\"b2:\\lreturn\\l\"];\n"
                     "    entry -> b0 [label=\"entry (to b0)\"];\n"
                     "    entry -> b2 [label=\"entry (to b0)\"];\n"
                     "    b0 -> b1 [label=\"true (to b1)\"];\n"
                     "}\n");
}

/* The definition, by searching for paths. It reads only the edges. A set has a bit for each block.
 */
typedef uint64_t block_set;

static block_set only(const ir_block *block) {
    return 1ULL << block->index;
}

/* The blocks on the paths from `start` that keep out of `avoided`. */
static block_set reached_from(const ir_block *start, block_set avoided) {
    if (avoided & only(start)) {
        return 0;
    }
    block_set reached = only(start);
    for_each_value (successor, &start->successors) {
        reached |= reached_from(successor, avoided | reached);
    }
    return reached;
}

/* A block that can go nowhere that does not lead back, and is the last such in its cycle. */
static bool is_exit(const ir_function *function, const ir_block *block) {
    block_set reached = reached_from(block, 0);
    for_each_value (other, &function->blocks) {
        if ((reached & only(other)) &&
            (other->index > block->index || !(reached_from(other, 0) & only(block)))) {
            return false;
        }
    }
    return true;
}

static bool lies_on_every_way_out(block_set exits, const ir_block *later, const ir_block *start) {
    return !(reached_from(start, only(later)) & exits);
}

/* A set of the branch's successors, by position. The pseudo-entry has one, the first block. */
static unsigned edges_by_definition(const ir_function *function, block_set exits,
                                    const ir_block *block, const ir_block *branch) {
    if (!branch) {
        return lies_on_every_way_out(exits, block, function->blocks.items[0]);
    }
    if (block != branch && lies_on_every_way_out(exits, block, branch)) {
        return 0;
    }
    unsigned edges = 0;
    for_each_value (target, &branch->successors) {
        edges |= (unsigned)lies_on_every_way_out(exits, block, target) << target_index;
    }
    return edges;
}

/* Adds rather than unites, so that an edge which is listed twice shows. */
static unsigned edges_listed(const control_edges *list, const ir_block *block,
                             const ir_block *branch) {
    unsigned edges = 0;
    for_each (edge, list) {
        if (edge->branch == branch && edge->dependent == block) {
            bool leads_there = branch ? edge->target == branch->successors.items[edge->successor]
                                      : edge->target->index == 0;
            edges += (unsigned)leads_there << edge->successor;
        }
    }
    return edges;
}

static bool matches_definition(const control_dependence *graph, block_set exits,
                               const ir_block *block, const ir_block *branch) {
    unsigned edges = edges_by_definition(graph->function, exits, block, branch);
    return edges_listed(control_dependences(graph, block), block, branch) == edges &&
           edges_listed(control_dependents(graph, branch), block, branch) == edges &&
           (!branch ||
            post_dominates(graph, block, branch) == lies_on_every_way_out(exits, block, branch));
}

Test(control_dependence, matches_the_definition_on_random_graphs) {
    unsigned endless_loops = 0;
    unsigned self_dependences = 0;
    for (uint32_t seed = 0; seed < 1000; seed++) {
        const ir_function *function = random_control_flow(&(generator){seed}, 2 + seed % 20, true);
        cr_assert_leq(function->blocks.count, 8 * sizeof(block_set));
        control_dependence graph = find_control_dependence(function);
        block_set exits = 0;
        for_each_value (block, &function->blocks) {
            exits |= is_exit(function, block) ? only(block) : 0;
        }
        bool matches = true;
        for_each_value (block, &function->blocks) {
            matches &= matches_definition(&graph, exits, block, NULL);
            for_each_value (branch, &function->blocks) {
                matches &= matches_definition(&graph, exits, block, branch);
            }
            endless_loops += (exits & only(block)) && block->successors.count > 0;
            self_dependences += edges_listed(control_dependences(&graph, block), block, block) != 0;
        }
        cr_assert(matches, "seed %u:\n%s", seed, ir_print(function));
    }
    cr_expect_gt(endless_loops, 100);
    cr_expect_gt(self_dependences, 100);
}
