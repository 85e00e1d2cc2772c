/* A guard may resume from the last side effect, since pure work may be repeated. Before the first
 * store that is the start of the kernel, which keeps no value alive, and which the JVM can run at
 * full speed. */
#include "compiler/analysis/memory.h"
#include "compiler/optimise/passes.h"

/* Whether a subroutine may run after a side effect. If so, all of them keep their frames, and so
 * must every call, whose frame is part of theirs. */
static bool calls_follow_stores(const ir_function *function) {
    const bool *after_stores = blocks_after_stores(function, false);
    bool found = false;
    for_each_value (block, &function->blocks) {
        bool stored = after_stores[block->index];
        for_each_value (node, &block->nodes) {
            stored |= is_side_effect(node);
            found |= stored && (node->operation == IR_CALL || is_in_subroutine(function, block));
        }
    }
    return found;
}

void relax_frame_states(ir_function *function) {
    bool calls_count = ir_contains(function, IR_CALL) && calls_follow_stores(function);
    const bool *after_stores = blocks_after_stores(function, calls_count);
    for_each_value (block, &function->blocks) {
        bool stored =
            after_stores[block->index] || (calls_count && is_in_subroutine(function, block));
        for_each_value (node, &block->nodes) {
            stored |= is_side_effect(node) || (calls_count && node->operation == IR_CALL);
            if (node_has(node, HAS_STATE) && node->site->frame_count > 0 && !stored) {
                const ir_site *site = node->site;
                ir_site restart = {.reason = site->reason, site->detail, site->position};
                node->site = arena_copy(function->memory, &restart, sizeof restart);
                node->inputs.count = 1;
            }
        }
    }
    remove_dead_code(function);
}
