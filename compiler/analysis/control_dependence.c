#include "compiler/analysis/control_dependence.h"

#include "compiler/ir/text.h"

static bool is_endless(const ir_function *function, const ir_loop *loop) {
    for (uint32_t index = loop->header->index; index < loop->latch->index; index++) {
        for_each_value (successor, &function->blocks.items[index]->successors) {
            if (!loop_contains(loop, successor)) {
                return false;
            }
        }
    }
    return true;
}

static dominator_tree find_post_dominators(const ir_function *function) {
    uint32_t exit = function->blocks.count;
    graph reversed = graph_make(function->memory, exit + 1);
    for_each_value (block, &function->blocks) {
        for_each_value (successor, &block->successors) {
            graph_connect(&reversed, successor->index, block->index);
        }
        if (block->successors.count == 0) {
            graph_connect(&reversed, exit, block->index);
        }
    }
    for_each_value (loop, &function->loops) {
        if (is_endless(function, loop)) {
            graph_connect(&reversed, exit, loop->latch->index);
        }
    }
    return graph_dominators(&reversed, exit);
}

/* The dependents of an edge are the post-dominator tree's path up from its target, as far as the
 * branch's own post-dominator. The pseudo-entry's is the exit. */
static void add_dependents(control_dependence *graph, control_edge edge) {
    const ir_function *function = graph->function;
    const uint32_t *parent = graph->post_dominators.parent;
    uint32_t source = edge.branch ? edge.branch->index : function->blocks.count;
    uint32_t stop = edge.branch ? parent[source] : function->blocks.count;
    for (uint32_t index = edge.target->index; index != stop; index = parent[index]) {
        edge.dependent = function->blocks.items[index];
        vector_push(function->memory, &graph->incoming[index], edge);
        vector_push(function->memory, &graph->outgoing[source], edge);
    }
}

control_dependence find_control_dependence(const ir_function *function) {
    control_dependence graph = {
        .function = function,
        .post_dominators = find_post_dominators(function),
        .incoming = arena_array(function->memory, control_edges, function->blocks.count),
        .outgoing = arena_array(function->memory, control_edges, function->blocks.count + 1),
    };
    add_dependents(&graph, (control_edge){.target = function->blocks.items[0]});
    for_each_value (block, &function->blocks) {
        for (uint32_t i = 0; i < block->successors.count; i++) {
            add_dependents(&graph, (control_edge){block, i, block->successors.items[i], NULL});
        }
    }
    return graph;
}

const control_edges *control_dependences(const control_dependence *graph, const ir_block *block) {
    return &graph->incoming[block->index];
}

const control_edges *control_dependents(const control_dependence *graph, const ir_block *branch) {
    return &graph->outgoing[branch ? branch->index : graph->function->blocks.count];
}

bool post_dominates(const control_dependence *graph, const ir_block *later, const ir_block *block) {
    return tree_dominates(&graph->post_dominators, later->index, block->index);
}

const char *control_condition(const control_dependence *graph, const control_edge *edge) {
    if (!edge->branch) {
        return "entry";
    }
    const ir_node *terminator = edge->branch->terminator;
    if (terminator->operation == IR_JUMP) {
        return "forever";
    }
    if (terminator->operation == IR_BRANCH) {
        return edge->successor == 0 ? "true" : "false";
    }
    if (edge->successor == 0) {
        return "default";
    }
    text keys = {.memory = graph->function->memory};
    for_each (entry, terminator->cases) {
        if (entry->successor == edge->successor) {
            text_append(&keys, keys.characters.count ? ", %d" : "case %d", entry->key);
        }
    }
    return text_string(&keys);
}

static void draw_dependents(const control_dependence *graph, const ir_block *branch, text *out) {
    for_each (edge, control_dependents(graph, branch)) {
        text_append(out, branch ? "    b%u" : "    entry", branch ? branch->index : 0);
        text_append(out, " -> b%u [label=\"%s (to b%u)\"];\n", edge->dependent->index,
                    control_condition(graph, edge), edge->target->index);
    }
}

const char *control_dependence_dot(const control_dependence *graph) {
    const ir_function *function = graph->function;
    text out = {.memory = function->memory};
    ir_printer printer = ir_printer_make(function, &out);
    text_append(&out, "digraph control_dependence {\n"
                      "    node [shape=box, fontname=monospace];\n"
                      "    entry [shape=oval];\n");
    for_each_value (block, &function->blocks) {
        text_append(&out, "    b%u [label=\"b%u:\\l", block->index, block->index);
        for_each_node (node, block) {
            print_node(&printer, node);
            text_append(&out, "\\l");
        }
        text_append(&out, "\"];\n");
    }
    draw_dependents(graph, NULL, &out);
    for_each_value (block, &function->blocks) {
        draw_dependents(graph, block, &out);
    }
    text_append(&out, "}\n");
    return text_string(&out);
}
