#include "compiler/ir/clone.h"
#include "compiler/ir/text.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"
#include "compiler/ptx/launch.h"
#include "compiler/ptx/ptx.h"

enum {
    MAX_DEPTH = 8
};

/* So lower_arithmetic only replaces divisions by constants. */
static bool has_instruction(const ir_node *node) {
    (void)node;
    return true;
}

/* How many checks a thread makes, if every loop goes around eight times. */
static uint64_t estimate_checks(const ir_function *function) {
    uint64_t count = 0;
    for_each_value (block, &function->blocks) {
        uint32_t depth = block->loop ? block->loop->depth : 0;
        for_each_value (node, &block->nodes) {
            count += (uint64_t)is_check(node) << 3 * (depth < MAX_DEPTH ? depth : MAX_DEPTH);
        }
    }
    return count;
}

/* A second version doubles the driver's work, so it must save a quarter of the checks. */
static ir_function *optimistic_version(compilation *self, ir_function *exact) {
    ir_function *function = clone_function(exact);
    RUN(speculate, function);
    RUN(merge_checks, function);
    RUN(gather_checks, function);
    return 4 * estimate_checks(function) < 3 * estimate_checks(exact) ? function : NULL;
}

static void lower(compilation *self, ir_function *function, unrolling how) {
    bool optimistic = how == UNROLL_IN_STEP;
    if (optimistic) {
        RUN_UNDER(STRESS_DECLINE, decline_every_group, function);
    }
    RUN_UNDER(STRESS_FAIL_GUARDS, fail_guards_in_turn, function, optimistic);
    RUN(lower_arithmetic, function, has_instruction);
    RUN(simplify, function);
    RUN(merge_blocks, function);
    RUN(hoist_invariants, function);
    RUN(prepare_loops, function, how);
    if (optimistic) {
        RUN(gather_checks, function);
    }
}

static void finish(compilation *self, ir_function *exact) {
    if (self->request->listing == LISTING_IR) {
        text_append(&self->listing, "%s", ir_print(exact));
    }
    ir_function *optimistic = optimistic_version(self, exact);
    if (optimistic) {
        lower(self, optimistic, UNROLL_IN_STEP);
    }
    lower(self, exact, optimistic ? UNROLL_NOTHING : UNROLL_IN_ORDER);
    if (has_failed(self)) {
        return;
    }
    text module = print_ptx(self, optimistic, exact);
    self->code.bytes.items = (uint8_t *)module.characters.items;
    self->code.bytes.count = module.characters.count + 1;
    if (self->code.listing) {
        *self->code.listing = module;
    }
    self->kernel->exact.lanes = 1;
    self->kernel->optimistic.lanes = optimistic != NULL;
}

const target ptx_target = {PTX_TARGET, finish};
