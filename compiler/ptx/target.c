#include "compiler/ir/clone.h"
#include "compiler/ir/text.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"
#include "compiler/ptx/launch.h"
#include "compiler/ptx/ptx.h"

static bool has_instruction(const ir_node *node) {
    (void)node;
    return true;
}

/* Each counts once for every loop that it is in. */
static uint64_t checks_in_loops(const ir_function *function) {
    uint64_t count = 0;
    for_each_value (block, &function->blocks) {
        for_each_value (node, &block->nodes) {
            bool checks = node->operation == IR_GUARD || node->operation == IR_ASSUME;
            count += checks && block->loop ? block->loop->depth : 0;
        }
    }
    return count;
}

/* A second version doubles the driver's work, and pays only where it takes checks out of loops. */
static ir_function *optimistic_version(compilation *self, ir_function *exact) {
    uint64_t checks = checks_in_loops(exact);
    if (checks == 0) {
        return NULL;
    }
    ir_function *function = clone_function(exact);
    RUN(speculate_on_checks, function);
    return checks_in_loops(function) < checks ? function : NULL;
}

static void lower(compilation *self, ir_function *function) {
    RUN(lower_arithmetic, function, has_instruction);
    RUN(simplify, function);
    RUN(merge_blocks, function);
    RUN(hoist_invariants, function);
    RUN(add_polls, function);
}

static void finish(compilation *self, ir_function *exact) {
    if (self->request->listing == LISTING_IR) {
        text_append(&self->listing, "%s", ir_print(exact));
    }
    ir_function *optimistic = optimistic_version(self, exact);
    if (optimistic) {
        lower(self, optimistic);
    }
    lower(self, exact);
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
