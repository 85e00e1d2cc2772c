#include "compiler/analysis/quiet.h"

#include "compiler/analysis/memory.h"
#include "compiler/ir/control_flow.h"

static bool stores(const ir_function *function, const ir_block *block) {
    return stored_arrays(function, block, block).is_visible;
}

/* Every order of the blocks has a common dominator of the stores, and all that reaches it, before
 * them. Outside all loops, it also runs only once. */
quiet_part find_quiet_part(const ir_function *function) {
    ir_block *last = NULL;
    for_each_value (block, &function->blocks) {
        if (stores(function, block)) {
            last = last ? common_dominator(last, block) : block;
        }
    }
    bool *quiet = arena_array(function->memory, bool, function->blocks.count);
    if (!last) {
        memset(quiet, true, function->blocks.count * sizeof *quiet);
        return (quiet_part){quiet, NULL};
    }
    while (last->loop) {
        last = last->loop->preheader;
    }
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        const ir_block *block = function->blocks.items[index];
        for_each_value (successor, &block->successors) {
            quiet[index] |= successor == last || quiet[successor->index];
        }
    }
    for_each_value (loop, &function->loops) {
        for (uint32_t index = loop->header->index; !loop->parent && index <= loop->latch->index;
             index++) {
            quiet[index] = quiet[loop->header->index];
        }
    }
    quiet[last->index] = !stores(function, last);
    return (quiet_part){quiet, last};
}
