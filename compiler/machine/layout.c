#include "compiler/machine/layout.h"

static void place_blocks(block_layout *layout, bool cold) {
    const machine_function *function = layout->function;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        if (block_of(function, index)->cold == cold && layout->destination[index] == index) {
            vector_push(function->memory, &layout->order, index);
        }
    }
}

block_layout lay_out_blocks(const machine_function *function) {
    block_layout layout = {function, .way_out = function->blocks.count,
                           .destination =
                               arena_array(function->memory, uint32_t, function->blocks.count)};
    for (uint32_t index = function->blocks.count; index-- > 0;) {
        const machine_block *block = block_of(function, index);
        bool is_empty = index > 0 && block->instructions.count == 0 && !block->loop_end &&
                        block->successors.count == 1;
        uint32_t next = is_empty ? block->successors.items[0] : index;
        layout.destination[index] = next > index ? layout.destination[next] : next;
    }
    place_blocks(&layout, false);
    vector_push(function->memory, &layout.order, layout.way_out);
    place_blocks(&layout, true);
    return layout;
}

static bool ends_in(const machine_block *block, uint16_t opcode) {
    return block->instructions.count > 0 && vector_last(&block->instructions)->opcode == opcode;
}

void rotate_loops(block_layout *layout, uint16_t leave) {
    uint32_t *order = layout->order.items;
    for (uint32_t first = 0; order[first] != layout->way_out; first++) {
        uint32_t index = order[first];
        const machine_block *header = block_of(layout->function, index);
        if (!header->loop_end || !header->in_tight_loop || header->successors.count != 2 ||
            (header->successors.items[0] < header->loop_end) ==
                (header->successors.items[1] < header->loop_end) ||
            ends_in(block_of(layout->function, header->loop_end - 1), leave)) {
            continue;
        }
        for (; order[first + 1] < header->loop_end; first++) {
            order[first] = order[first + 1];
        }
        order[first] = index;
    }
}

/* Falls through if it can. If it cannot, the likelier way takes only one jump. */
block_exit exit_of(const block_layout *layout, uint32_t position, uint16_t leave) {
    const machine_block *block = block_of(layout->function, layout->order.items[position]);
    uint32_t following =
        position + 1 < layout->order.count ? layout->order.items[position + 1] : FALLS_THROUGH;
    block_exit exit = {block->instructions.count, .otherwise = FALLS_THROUGH};
    if (block->successors.count == 0) {
        return exit;
    }
    uint32_t likely = layout->destination[block->successors.items[0]];
    const machine_instruction *last = exit.body_length ? vector_last(&block->instructions) : NULL;
    bool leaves = last && last->opcode == leave;
    exit.otherwise = likely;
    if (last && (leaves || block->successors.count == 2)) {
        uint32_t unlikely =
            leaves ? layout->way_out : layout->destination[block->successors.items[1]];
        bool negate = likely == following;
        exit =
            (block_exit){exit.body_length - 1, true, (uint8_t)(last->condition ^ leaves ^ negate),
                         negate ? unlikely : likely, negate ? likely : unlikely};
    }
    exit.otherwise = exit.otherwise == following ? FALLS_THROUGH : exit.otherwise;
    return exit;
}
