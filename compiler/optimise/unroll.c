/* Full unrolling of innermost loops. Each copy of the body is peeled off in front of the loop, with
 * the counter as a constant. The loop is left with its counter past the limit, so after one more
 * copy for the failing test, simplification removes it. */
#include "compiler/analysis/induction.h"
#include "compiler/ir/clone.h"
#include "compiler/ir/control_flow.h"
#include "compiler/optimise/passes.h"

enum {
    MAX_TRIPS = 16,
    MAX_UNROLLED_NODES = 640,
    MAX_NEST = 2
};

/* How often the header runs, or zero if that is unknown or too often. */
static uint32_t header_runs(const counted_loop *loop) {
    if (!is_constant(loop->start) || !is_constant(loop->limit)) {
        return 0;
    }
    int64_t counter = loop->start->immediate;
    for (uint32_t runs = 1; runs <= MAX_TRIPS + 1 && counter == (int32_t)counter; runs++) {
        int64_t room = (loop->limit->immediate - counter) * (loop->step > 0 ? 1 : -1);
        if (room + loop->inclusive <= 0) {
            return runs;
        }
        counter += loop->step;
    }
    return 0;
}

static uint32_t copies_to_make(const ir_function *function, const ir_loop *loop) {
    counted_loop counted;
    if (loop->has_children || !find_counted_loop(function, loop, &counted)) {
        return 0;
    }
    uint32_t size = 0;
    for (uint32_t index = loop->header->index; index <= loop->latch->index; index++) {
        size += function->blocks.items[index]->nodes.count + 1;
    }
    uint32_t runs = header_runs(&counted);
    return size * runs <= MAX_UNROLLED_NODES + size ? runs : 0;
}

/* The copy takes over the header's entry edge, and its latch becomes the new way in. */
static void peel(const node_map *map, const ir_loop *loop, ir_block *const *blocks,
                 uint32_t count) {
    ir_block *header = loop->header;
    ir_block *entry = header->predecessors.items[0] == loop->latch ? header->predecessors.items[1]
                                                                   : header->predecessors.items[0];
    uint32_t position = block_position(&header->predecessors, entry);
    for_each_value (phi, &header->phis) {
        map->copies[phi->id] = input(phi, position);
    }
    ir_disconnect(entry, header);
    ir_connect(map->target, entry, clone_blocks(map, blocks, count)[0]);
}

static bool unroll_innermost(ir_function *function) {
    uint32_t *copies = arena_array(function->memory, uint32_t, function->loops.count);
    bool any = false;
    for (uint32_t i = 0; i < function->loops.count; i++) {
        copies[i] = copies_to_make(function, function->loops.items[i]);
        any |= copies[i] > 0;
    }
    if (!any) {
        return false;
    }
    close_loops(function);
    node_map map = node_map_make(function, function);
    ir_block *const *blocks = function->blocks.items;
    for (uint32_t i = 0; i < function->loops.count; i++) {
        const ir_loop *loop = function->loops.items[i];
        uint32_t first = loop->header->index;
        for (uint32_t copy = 0; copy < copies[i]; copy++) {
            peel(&map, loop, &blocks[first], loop->latch->index - first + 1);
        }
    }
    analyse_control_flow(function);
    return true;
}

void unroll_loops(ir_function *function) {
    for (int nest = 0; nest < MAX_NEST && unroll_innermost(function); nest++) {
        simplify(function);
        flatten_branches(function);
    }
}
