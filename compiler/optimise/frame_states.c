/* A guard may resume from the last side effect, since pure work may be repeated. Before the first
 * store that is the start of the kernel, which keeps no value alive, and which the JVM can run at
 * full speed. */
#include "compiler/analysis/memory.h"
#include "compiler/optimise/passes.h"

void relax_frame_states(ir_function *function) {
    const bool *after_stores = blocks_after_stores(function);
    for_each_value (block, &function->blocks) {
        bool stored = after_stores[block->index];
        for_each_value (node, &block->nodes) {
            stored |= is_side_effect(node);
            if (node->operation == IR_GUARD && !stored) {
                ir_site *restart = arena_copy(function->memory, node->site, sizeof(ir_site));
                restart->frame_count = 0;
                node->site = restart;
                node->inputs.count = 1;
            }
        }
    }
    remove_dead_code(function);
}
