#include "compiler/lower/waiting.h"

#include <assert.h>

static ir_node *absent_value(ir_function *function, const ir_block *block, uint32_t position) {
    return position == 0
               ? ir_constant(function, TYPE_BOOL, false)
               : ir_leaf(function, IR_UNDEFINED, block->phis.items[position - 1]->type, 0);
}

waiting waiting_at(ir_function *function, const waiting *list, const ir_block *block) {
    while (list && list->block->index < block->index) {
        list = list->next;
    }
    bool found = list && list->block == block;
    waiting entry = {block, found && list->occupied,
                     arena_array(function->memory, ir_node *, block->phis.count + 1), NULL};
    for (uint32_t i = 0; i <= block->phis.count; i++) {
        entry.values[i] = found ? list->values[i] : absent_value(function, block, i);
    }
    return entry;
}

const waiting *waiting_with(ir_function *function, const waiting *list, waiting entry) {
    const waiting *head = NULL;
    const waiting **link = &head;
    for (; list && list->block->index < entry.block->index; list = list->next) {
        waiting *copy = arena_copy(function->memory, list, sizeof *list);
        *link = copy;
        link = &copy->next;
    }
    entry.next = list && list->block == entry.block ? list->next : list;
    *link = arena_copy(function->memory, &entry, sizeof entry);
    return head;
}

/* The earliest block of any list, or NULL once they have all come to the same tail. */
static const ir_block *next_to_merge(const waiting_lists *lists) {
    const ir_block *earliest = NULL;
    bool differ = false;
    for_each_value (list, lists) {
        differ |= list != lists->items[0];
        if (list && (!earliest || list->block->index < earliest->index)) {
            earliest = list->block;
        }
    }
    return differ ? earliest : NULL;
}

static ir_node *merge_value(ir_function *function, ir_block *join, const waiting_lists *lists,
                            const ir_block *block, uint32_t position) {
    ir_node *absent = absent_value(function, block, position);
    assert(lists->count > 1);
    node_vector values = {0};
    bool differ = false;
    for_each_value (list, lists) {
        vector_push(function->memory, &values,
                    list && list->block == block ? list->values[position] : absent);
        differ |= vector_last(&values) != values.items[0];
    }
    if (!differ) {
        return values.items[0];
    }
    ir_node *phi = ir_add_phi(function, join, absent->type);
    phi->inputs = values;
    return phi;
}

const waiting *waiting_merge(ir_function *function, ir_block *join, waiting_lists lists) {
    const waiting *head = NULL;
    const waiting **link = &head;
    for (const ir_block *block = next_to_merge(&lists); block; block = next_to_merge(&lists)) {
        waiting *entry = arena_new(function->memory, waiting);
        *entry = (waiting){block, true,
                           arena_array(function->memory, ir_node *, block->phis.count + 1), NULL};
        for (uint32_t i = 0; i <= block->phis.count; i++) {
            entry->values[i] = merge_value(function, join, &lists, block, i);
        }
        for_each (list, &lists) {
            bool has_block = *list && (*list)->block == block;
            entry->occupied &= has_block && (*list)->occupied;
            *list = has_block ? (*list)->next : *list;
        }
        *link = entry;
        link = &entry->next;
    }
    *link = lists.items[0];
    return head;
}
