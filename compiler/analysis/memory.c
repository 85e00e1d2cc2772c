#include "compiler/analysis/memory.h"

#include "compiler/analysis/cover.h"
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

/* Whether a work item may deoptimize after one of the stores, which are in program order. */
static bool may_deoptimize_after(const ir_function *function, const node_vector *stores) {
    block_vector storing = {0};
    for_each_value (store, stores) {
        vector_push(function->memory, &storing, store->block);
    }
    const bool *after = reachable_after(function, storing);
    uint32_t next = 0;
    for_each_value (block, &function->blocks) {
        bool stored = after[block->index];
        for_each_value (node, &block->nodes) {
            if (next < stores->count && node == stores->items[next]) {
                stored = true;
                next++;
            } else if (stored && node_has(node, HAS_STATE)) {
                return true;
            }
        }
    }
    return false;
}

static bool is_fill(array_cover cover) {
    return cover.step == 1 && cover.first.constant == 0 && cover.first.factor == 0 &&
           !cover.is_read && !cover.is_partial;
}

void classify_access(const ir_function *function, uint32_t dimensions, kernel_argument *argument) {
    uint32_t index = argument->fact.same_as;
    heap_class kind = element_kind(function->objects, function->arguments.items[index].class_id);
    node_vector stores = {0};
    bool is_read = false;
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            if (!node_has(node, HAS_ARRAY) || node->immediate != kind || node->subject ||
                (node->access & ACCESS_IS_NEW)) {
                continue;
            }
            const ir_node *array = input(node, ELEMENT_ARRAY);
            if (array->operation != IR_ARGUMENT || array->immediate == index) {
                is_read |= node->operation != IR_STORE;
                if (node_has(node, WRITES)) {
                    vector_push(function->memory, &stores, node);
                }
            }
        }
    }
    if (stores.count == 0) {
        argument->access = is_read ? ACCESS_READ : ACCESS_NONE;
        return;
    }
    argument->cover = find_cover(function, &stores);
    if (argument->cover.step) {
        argument->cover.is_read = is_read;
        argument->cover.is_partial = may_deoptimize_after(function, &stores);
    }
    argument->access = dimensions == 1 && is_fill(argument->cover) ? ACCESS_FILL : ACCESS_WRITE;
}
