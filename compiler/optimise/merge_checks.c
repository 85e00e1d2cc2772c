/* Bounds checks of one base with several constant offsets, in the quiet part of a kernel. If the
 * lowest and the highest index are in bounds then so are those between, so two assumptions at the
 * first check stand for all in its block. */
#include "compiler/analysis/memory.h"
#include "compiler/analysis/quiet.h"
#include "compiler/ir/builder.h"
#include "compiler/optimise/passes.h"
#include "compiler/support/table.h"

enum {
    MAX_OFFSET = 1 << 29 /* so that no two are far enough apart to wrap around */
};

typedef struct check_key {
    const ir_block *block;
    ir_node *base; /* NULL if the offset is all there is */
    ir_node *length;
} check_key;

typedef struct check_family {
    check_key key;
    const ir_node *first;
    int64_t lowest;
    int64_t highest;
} check_family;

/* Enters a bounds check in its family. NULL for any other node. */
static check_family *join_family(table *families, const ir_node *check) {
    if (check->operation != IR_GUARD && check->operation != IR_ASSUME) {
        return NULL;
    }
    const ir_node *test = input(check, 0);
    if (test->operation != IR_ULT || !is_natural(input(test, 1))) {
        return NULL;
    }
    check_key key = {check->block, input(test, 0), input(test, 1)};
    const ir_node *addend = key.base->operation == IR_ADD ? input(key.base, 1) : key.base;
    int64_t offset = 0;
    if (is_constant(addend) && addend->immediate > -MAX_OFFSET && addend->immediate < MAX_OFFSET) {
        offset = addend->immediate;
        key.base = addend == key.base ? NULL : input(key.base, 0);
    }
    void **entry = table_entry(families, &key);
    if (!*entry) {
        check_family founded = {key, check, offset, offset};
        *entry = arena_copy(families->memory, &founded, sizeof founded);
    }
    check_family *family = *entry;
    family->lowest = offset < family->lowest ? offset : family->lowest;
    family->highest = offset > family->highest ? offset : family->highest;
    return family;
}

static void assume_in_bounds(ir_builder *at, const check_key *key, int64_t offset) {
    ir_node *index = key->base ? emit_with(at, IR_ADD, key->base, offset)
                               : ir_constant(at->function, TYPE_I32, offset);
    emit_fixed(at, IR_ASSUME, TYPE_VOID, emit_binary(at, IR_ULT, index, key->length));
}

static void merge_in_block(ir_function *function, table *families, ir_block *block) {
    check_family **family_at = arena_array(function->memory, check_family *, block->nodes.count);
    for (uint32_t i = 0; i < block->nodes.count && !is_side_effect(block->nodes.items[i]); i++) {
        family_at[i] = join_family(families, block->nodes.items[i]);
    }
    ir_builder at = {function, block, NULL};
    node_vector nodes = ir_take_nodes(block);
    for (uint32_t i = 0; i < nodes.count; i++) {
        const check_family *family = family_at[i];
        if (!family || family->lowest == family->highest) {
            ir_append(function, block, nodes.items[i]);
        } else if (family->first == nodes.items[i]) {
            if (family->key.base || family->lowest < 0) {
                assume_in_bounds(&at, &family->key, family->lowest);
            }
            assume_in_bounds(&at, &family->key, family->highest);
        }
    }
}

void merge_checks(ir_function *function) {
    quiet_part part = find_quiet_part(function);
    table families = {function->memory, .key_size = sizeof(check_key)};
    for_each_value (block, &function->blocks) {
        if (starts_quiet(&part, block)) {
            merge_in_block(function, &families, block);
        }
    }
    remove_dead_code(function);
}
