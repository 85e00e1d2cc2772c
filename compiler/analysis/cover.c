/* Each store's index is brought to the form `first + step * x + pitch * y`. The stores make a cover
 * if they differ only in the constant part of `first`, by less than `step`, and each of those
 * `step` offsets is stored to on every path that returns.
 *
 * All arithmetic wraps, as the kernel's does, so a form is exact. */
#include "compiler/analysis/cover.h"

#include <string.h>

enum {
    MAX_STEP = 64, /* a set of offsets is one word */
    MAX_INDEX_DEPTH = 8
};

typedef struct index_form {
    argument_term first;
    argument_term step;
    argument_term pitch;
} index_form;

static bool is_zero(argument_term term) {
    return term.constant == 0 && term.factor == 0;
}

static bool add_term(argument_term *sum, argument_term more) {
    if (sum->factor && more.factor && sum->argument != more.argument) {
        return false;
    }
    sum->constant += more.constant;
    sum->factor += more.factor;
    sum->argument = !sum->factor ? 0 : more.factor ? more.argument : sum->argument;
    return true;
}

static bool multiply_term(argument_term *product, argument_term by) {
    if (product->factor && by.factor) {
        return false;
    }
    argument_term left = *product;
    product->constant = left.constant * by.constant;
    product->factor = left.factor * by.constant + left.constant * by.factor;
    product->argument = !product->factor ? 0 : by.factor ? by.argument : left.argument;
    return true;
}

static bool add_form(index_form *sum, index_form more) {
    return add_term(&sum->first, more.first) && add_term(&sum->step, more.step) &&
           add_term(&sum->pitch, more.pitch);
}

static bool scale_form(index_form *form, argument_term by) {
    return multiply_term(&form->first, by) && multiply_term(&form->step, by) &&
           multiply_term(&form->pitch, by);
}

static bool is_same_for_all_items(const index_form *form) {
    return is_zero(form->step) && is_zero(form->pitch);
}

/* Leaves the result in `left`. */
static bool combine(const ir_node *node, index_form *left, index_form right) {
    switch (node->operation) {
    case IR_ADD:
        return add_form(left, right);
    case IR_SUB:
        return scale_form(&right, (argument_term){.constant = UINT32_MAX}) && add_form(left, right);
    case IR_SHL:
        return is_constant(input(node, 1)) && right.first.constant < 32 &&
               scale_form(left, (argument_term){.constant = 1U << right.first.constant});
    default:
        if (is_same_for_all_items(left)) {
            argument_term by = left->first;
            *left = right;
            return scale_form(left, by);
        }
        return is_same_for_all_items(&right) && scale_form(left, right.first);
    }
}

static bool find_form(const ir_node *node, uint32_t depth, index_form *form) {
    *form = (index_form){0};
    index_form right;
    switch (node->operation) {
    case IR_CONSTANT:
        form->first.constant = (uint32_t)node->immediate;
        return true;
    case IR_ARGUMENT:
        form->first = (argument_term){.factor = 1, .argument = (uint32_t)node->immediate};
        return true;
    case IR_ITEM_X:
        form->step.constant = 1;
        return true;
    case IR_ITEM_Y:
        form->pitch.constant = 1;
        return true;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL:
        return depth < MAX_INDEX_DEPTH && find_form(input(node, 0), depth + 1, form) &&
               find_form(input(node, 1), depth + 1, &right) && combine(node, form, right);
    default:
        return false;
    }
}

/* Gives the form that the stores share, with the lowest of their constants, and each one's own. */
static bool find_common_form(const node_vector *stores, index_form *common, uint32_t *constants) {
    for (uint32_t index = 0; index < stores->count; index++) {
        const ir_node *store = stores->items[index];
        index_form form;
        if (store->operation != IR_STORE || input(store, ELEMENT_ARRAY)->operation != IR_ARGUMENT ||
            !is_constant(input(store, ELEMENT_MASK)) || !input(store, ELEMENT_MASK)->immediate ||
            !find_form(input(store, ELEMENT_INDEX), 0, &form)) {
            return false;
        }
        constants[index] = form.first.constant;
        if (index == 0) {
            *common = form;
        }
        form.first.constant = common->first.constant;
        if (memcmp(&form, common, sizeof form) != 0) {
            return false;
        }
        if ((int32_t)constants[index] < (int32_t)common->first.constant) {
            common->first.constant = constants[index];
        }
    }
    return common->step.factor == 0 && common->step.constant - 1 < MAX_STEP;
}

/* `stored` has the offsets that each block stores to. A back edge brings no fewer than the loop's
 * entry did, so one pass is enough. */
static bool every_return_has(const ir_function *function, const uint64_t *stored, uint64_t all) {
    uint64_t *at_end = arena_array(function->memory, uint64_t, function->blocks.count);
    for_each_value (block, &function->blocks) {
        uint64_t at_start = block->predecessors.count ? all : 0;
        for_each_value (predecessor, &block->predecessors) {
            at_start &= dominates(block, predecessor) ? all : at_end[predecessor->index];
        }
        at_end[block->index] = at_start | stored[block->index];
        if (block->terminator->operation == IR_RETURN && at_end[block->index] != all) {
            return false;
        }
    }
    return true;
}

array_cover find_cover(const ir_function *function, const node_vector *stores) {
    index_form form = {0};
    uint32_t *constants = arena_array(function->memory, uint32_t, stores->count);
    if (!find_common_form(stores, &form, constants)) {
        return (array_cover){0};
    }
    uint32_t step = form.step.constant;
    uint64_t *stored = arena_array(function->memory, uint64_t, function->blocks.count);
    for (uint32_t index = 0; index < stores->count; index++) {
        uint32_t offset = constants[index] - form.first.constant;
        if (offset >= step) {
            return (array_cover){0};
        }
        stored[stores->items[index]->block->index] |= UINT64_C(1) << offset;
    }
    if (!every_return_has(function, stored, UINT64_MAX >> (MAX_STEP - step))) {
        return (array_cover){0};
    }
    return (array_cover){.step = step, .first = form.first, .pitch = form.pitch};
}
