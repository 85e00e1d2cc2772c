#include "compiler/analysis/memory.h"

#include "compiler/ir/objects.h"

void array_set_add(array_set *set, const ir_node *access) {
    const ir_node *array = input(access, ELEMENT_ARRAY);
    set->is_visible |= is_side_effect(access);
    if (access->subject) {
        set->fields[access->subject / 64 % COUNT_OF(set->fields)] |= 1ULL << access->subject % 64;
        return;
    }
    set->classes |= 1U << access->immediate;
    if (array->operation == IR_ARGUMENT) {
        set->arguments[array->immediate / 64] |= 1ULL << array->immediate % 64;
    } else if (!(access->access & ACCESS_IS_NEW)) {
        set->indirect_classes |= 1U << access->immediate;
    }
}

bool array_set_may_hold(const array_set *set, const ir_node *access) {
    const ir_node *array = input(access, ELEMENT_ARRAY);
    if (access->subject) {
        return set->fields[access->subject / 64 % COUNT_OF(set->fields)] >> access->subject % 64 &
               1;
    }
    if (array->operation != IR_ARGUMENT) {
        return set->classes >> access->immediate & 1;
    }
    return (set->indirect_classes >> access->immediate & 1) ||
           (set->arguments[array->immediate / 64] >> array->immediate % 64 & 1);
}

array_set stored_arrays(const ir_function *function, const ir_block *first, const ir_block *last) {
    array_set set = {0};
    for (uint32_t index = first->index; index <= last->index; index++) {
        for_each_value (node, &function->blocks.items[index]->nodes) {
            set.is_fenced |= node->operation == IR_FENCE;
            if (node_has(node, WRITES)) {
                array_set_add(&set, node);
            }
        }
    }
    return set;
}

/* Marks the blocks that the successors of those in `work` reach. */
static bool *reachable_after(const ir_function *function, block_vector work) {
    bool *reached = arena_array(function->memory, bool, function->blocks.count);
    while (work.count > 0) {
        const ir_block *block = vector_pop(&work);
        for_each_value (successor, &block->successors) {
            if (!reached[successor->index]) {
                reached[successor->index] = true;
                vector_push(function->memory, &work, successor);
            }
        }
    }
    return reached;
}

bool *blocks_after_stores(const ir_function *function, bool calls_count) {
    block_vector storing = {0};
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            if (is_side_effect(node) || (calls_count && node->operation == IR_CALL)) {
                vector_push(function->memory, &storing, block);
                break;
            }
        }
    }
    return reachable_after(function, storing);
}

/* Whether each work item either deoptimizes before `store`, or executes it and finishes. */
static bool is_always_the_last_step(const ir_function *function, const ir_node *store) {
    block_vector start = {0};
    vector_push(function->memory, &start, store->block);
    const bool *after = reachable_after(function, start);
    for_each_value (block, &function->blocks) {
        if (block->terminator->operation == IR_RETURN && !dominates(store->block, block)) {
            return false;
        }
        bool stored = after[block->index];
        for_each_value (node, &block->nodes) {
            stored |= node == store;
            if (stored && node->operation == IR_GUARD) {
                return false;
            }
        }
    }
    return true;
}

array_access classify_access(const ir_function *function, uint32_t argument, uint32_t dimensions) {
    heap_class kind = element_kind(function->objects, function->arguments.items[argument].class_id);
    const ir_node *store = NULL;
    uint32_t stores = 0;
    uint32_t loads = 0;
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            if (!node_has(node, HAS_ARRAY) || node->immediate != kind || node->subject ||
                (node->access & ACCESS_IS_NEW)) {
                continue;
            }
            const ir_node *array = input(node, ELEMENT_ARRAY);
            if (array->operation != IR_ARGUMENT || array->immediate == argument) {
                loads += node->operation != IR_STORE;
                stores += node_has(node, WRITES);
                store = node_has(node, WRITES) ? node : store;
            }
        }
    }
    if (!store) {
        return loads ? ACCESS_READ : ACCESS_NONE;
    }
    bool fills = dimensions == 1 && loads == 0 && stores == 1 &&
                 input(store, ELEMENT_ARRAY)->operation == IR_ARGUMENT &&
                 input(store, ELEMENT_INDEX)->operation == IR_ITEM_X &&
                 is_always_the_last_step(function, store);
    return fills ? ACCESS_FILL : ACCESS_WRITE;
}
