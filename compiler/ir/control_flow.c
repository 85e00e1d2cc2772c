#include "compiler/ir/control_flow.h"

#include <assert.h>

graph control_flow_graph(arena *memory, const ir_function *function) {
    graph edges = graph_make(memory, function->blocks.count);
    for_each_value (block, &function->blocks) {
        for_each_value (successor, &block->successors) {
            graph_connect(&edges, block->index, successor->index);
        }
    }
    return edges;
}

bool is_reducible(const ir_function *function) {
    graph edges = control_flow_graph(function->memory, function);
    dominator_tree tree = graph_dominators(&edges, 0);
    for_each_value (from, &tree.order) {
        for_each_value (to, &edges.successors[from]) {
            if (tree.rank[to] <= tree.rank[from] && !tree_dominates(&tree, to, from)) {
                return false;
            }
        }
    }
    return true;
}

ir_block *common_dominator(ir_block *left, const ir_block *right) {
    while (!dominates(left, right)) {
        left = left->dominator;
    }
    return left;
}

static void renumber(ir_function *function, block_vector blocks) {
    function->blocks.count = blocks.count;
    for (uint32_t index = 0; index < blocks.count; index++) {
        function->blocks.items[index] = blocks.items[index];
        blocks.items[index]->index = index;
    }
}

/* Leaves only the reachable blocks, in reverse postorder. */
static void find_dominators(arena *scratch, ir_function *function) {
    graph edges = control_flow_graph(scratch, function);
    dominator_tree tree = graph_dominators(&edges, 0);
    for_each_value (block, &function->blocks) {
        while (tree.rank[block->index] == NO_VERTEX && block->successors.count > 0) {
            ir_disconnect(block, vector_last(&block->successors));
        }
    }
    block_vector reachable = {0};
    vector_reserve(scratch, &reachable, tree.order.count);
    for_each_value (index, &tree.order) {
        ir_block *block = function->blocks.items[index];
        block->dominator = index == 0 ? NULL : function->blocks.items[tree.parent[index]];
        block->subtree_first = tree.first[index];
        block->subtree_size = tree.size[index];
        block->loop = NULL;
        vector_push(scratch, &reachable, block);
    }
    assert(reachable.count > 0);
    renumber(function, reachable);
}

/* Leads the edges from `sources` to `header` through one new block. */
static void funnel(ir_function *function, const block_vector *sources, ir_block *header) {
    ir_block *merge = ir_block_make(function);
    for_each_value (phi, &header->phis) {
        ir_add_phi(function, merge, phi->type);
    }
    for_each_value (source, sources) {
        uint32_t position = block_position(&header->predecessors, source);
        for (uint32_t i = 0; i < header->phis.count; i++) {
            ir_node *phi = header->phis.items[i];
            ir_add_input(function, merge->phis.items[i], input(phi, position));
            vector_remove_at(&phi->inputs, position);
        }
        vector_remove_at(&header->predecessors, position);
        source->successors.items[block_position(&source->successors, header)] = merge;
        vector_push(function->memory, &merge->predecessors, source);
    }
    ir_jump(function, merge, header);
    for (uint32_t i = 0; i < header->phis.count; i++) {
        ir_node *phi = merge->phis.items[i];
        ir_add_input(function, header->phis.items[i], sources->count > 1 ? phi : input(phi, 0));
    }
    if (sources->count == 1) {
        merge->phis.count = 0;
    }
}

static bool is_lone_jump(const block_vector *sources) {
    return sources->count == 1 && sources->items[0]->successors.count == 1;
}

/* Returns whether it added a block. */
static bool normalise_header(arena *scratch, ir_function *function, ir_block *header) {
    block_vector entries = {0};
    block_vector latches = {0};
    for_each_value (predecessor, &header->predecessors) {
        if (predecessor->index >= header->index) {
            assert(dominates(header, predecessor));
            vector_push(scratch, &latches, predecessor);
        }
    }
    if (latches.count == 0) {
        return false;
    }
    for_each_value (predecessor, &header->predecessors) {
        if (predecessor->index < header->index) {
            vector_push(scratch, &entries, predecessor);
        }
    }
    bool in_order = header->predecessors.items[FROM_PREHEADER]->index < header->index;
    if (!is_lone_jump(&entries)) {
        funnel(function, &entries, header);
        in_order = false;
    }
    if (!is_lone_jump(&latches) || !in_order) {
        funnel(function, &latches, header);
        return true;
    }
    return false;
}

static ir_loop *outermost(ir_loop *loop) {
    while (loop->parent) {
        loop = loop->parent;
    }
    return loop;
}

/* Claims the blocks that reach the latch without passing the header. Inner loops are known. */
static void collect_loop(arena *scratch, ir_loop *loop) {
    block_vector work = {0};
    loop->header->loop = loop;
    vector_push(scratch, &work, loop->latch);
    while (work.count > 0) {
        ir_block *block = vector_pop(&work);
        if (!block->loop) {
            block->loop = loop;
            for_each_value (predecessor, &block->predecessors) {
                vector_push(scratch, &work, predecessor);
            }
            continue;
        }
        ir_loop *inner = outermost(block->loop);
        if (inner != loop) {
            inner->parent = loop;
            loop->has_children = true;
            vector_push(scratch, &work, inner->preheader);
        }
    }
}

static void find_loops(arena *scratch, ir_function *function) {
    function->loops.count = 0;
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        ir_block *block = function->blocks.items[index];
        if (block->predecessors.count == 2 &&
            block->predecessors.items[FROM_LATCH]->index >= index) {
            ir_loop *loop = arena_new(function->memory, ir_loop);
            loop->header = block;
            loop->preheader = block->predecessors.items[FROM_PREHEADER];
            loop->latch = block->predecessors.items[FROM_LATCH];
            collect_loop(scratch, loop);
            vector_push(function->memory, &function->loops, loop);
        }
    }
    for (uint32_t i = function->loops.count; i-- > 0;) {
        ir_loop *loop = function->loops.items[i];
        loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
    }
}

/* The outermost loop that holds the block's dominator but not the block, if there is one. */
static ir_loop *loop_left_behind(const ir_block *block) {
    ir_loop *around = is_loop_header(block) ? block->loop->parent : block->loop;
    ir_loop *left = NULL;
    for (ir_loop *loop = block->dominator->loop; loop != around; loop = loop->parent) {
        left = loop;
    }
    return left;
}

/* A preorder walk of the dominator tree, with siblings in reverse postorder, and with each block
 * that lies beyond a loop made a late child of that loop's header. */
static void order_blocks(arena *memory, ir_function *function) {
    block_vector *inside = arena_array(memory, block_vector, function->blocks.count);
    block_vector *beyond = arena_array(memory, block_vector, function->blocks.count);
    for (uint32_t index = function->blocks.count; index-- > 1;) {
        ir_block *block = function->blocks.items[index];
        ir_loop *left = loop_left_behind(block);
        block_vector *siblings =
            left ? &beyond[left->header->index] : &inside[block->dominator->index];
        vector_push(memory, siblings, block);
    }
    block_vector order = {0};
    block_vector stack = {0};
    vector_reserve(memory, &order, function->blocks.count);
    vector_push(memory, &stack, function->blocks.items[0]);
    while (stack.count > 0) {
        ir_block *block = vector_pop(&stack);
        vector_push(memory, &order, block);
        for_each_value (child, &beyond[block->index]) {
            vector_push(memory, &stack, child);
        }
        for_each_value (child, &inside[block->index]) {
            vector_push(memory, &stack, child);
        }
    }
    renumber(function, order);
}

void analyse_control_flow(ir_function *function) {
    arena scratch = arena_within(function->memory);
    find_dominators(&scratch, function);
    bool added = false;
    for (uint32_t index = 0, count = function->blocks.count; index < count; index++) {
        added |= normalise_header(&scratch, function, function->blocks.items[index]);
    }
    if (added) {
        arena_release(&scratch);
        find_dominators(&scratch, function);
    }
    find_loops(&scratch, function);
    order_blocks(&scratch, function);
    arena_release(&scratch);
}
