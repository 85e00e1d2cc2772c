#include "compiler/machine/pipeline.h"

#include "compiler/allocate/allocate.h"
#include "compiler/allocate/checker.h"
#include "compiler/analysis/divergence.h"
#include "compiler/ir/clone.h"
#include "compiler/ir/size.h"
#include "compiler/ir/text.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"

static const machine_target *machine_of(const compilation *self) {
    return (const machine_target *)self->request->target;
}

static ir_function *vectorise(compilation *self, ir_function *function, unsigned version) {
    const machine_target *machine = machine_of(self);
    bool optimistic = version != VERSION_EXACT;
    if (version == VERSION_OPTIMISTIC) {
        RUN(assume_consecutive, function, machine->loops_over_groups ? AT_ANY_EDGE : ACROSS_ROWS);
    }
    if (optimistic) {
        RUN(speculate, function);
        RUN(merge_checks, function);
        RUN_UNDER(STRESS_DECLINE, decline_every_group, function);
    }
    RUN_UNDER(STRESS_FAIL_GUARDS, fail_guards_in_turn, function, optimistic);

    RUN(close_loops, function);
    RUN(analyse_divergence, function);
    if (has_failed(self)) {
        return function;
    }
    if (self->request->listing == LISTING_IR && !optimistic) {
        text_append(&self->listing, "%s", ir_print(function));
    }
    function = version == VERSION_SCALAR ? linearise(function, 1, true)
                                         : machine->linearise(function, optimistic);
    verify_after(self, "linearise", function);
    limit_size(function, self->error);
    RUN(simplify, function);
    RUN(analyse_divergence, function);
    RUN_UNDER(STRESS_JUNK_LANES, put_junk_in_inactive_lanes, function);
    RUN(scalarise_tests, function);
    RUN(lower_arithmetic, function, machine->has_instruction);
    RUN(simplify, function);
    RUN(merge_blocks, function);
    RUN(hoist_invariants, function);
    if (optimistic && machine->loops_over_groups) {
        RUN(hoist_assumptions, function);
    }
    RUN(analyse_divergence, function);
    return function;
}

/* Uses up the function: what its passes add to it is gone afterwards. NULL on failure. */
static machine_function *select_version(compilation *self, ir_function *function,
                                        unsigned version) {
    compiled_kernel *kernel = self->kernel;
    machine_function *code = NULL;
    arena memory = arena_within(&self->memory);
    function->memory = &memory;
    function = vectorise(self, function, version);
    if (!has_failed(self)) {
        kernel_version *results[MAX_VERSIONS] = {&kernel->optimistic, &kernel->exact,
                                                 &kernel->scalar};
        results[version]->lanes = function->lanes;
        code = machine_function_make(&self->memory, machine_of(self)->banks);
        machine_of(self)->select(function, code, &self->sites);
    }
    arena_release(&memory);
    return code;
}

static void compile_version(compilation *self, ir_function *function, machine_function **versions,
                            unsigned version) {
    const machine_target *machine = machine_of(self);
    machine_function *code = select_version(self, function, version);
    if (!code) {
        return;
    }
    versions[version] = code;
    machine->choose_budget(machine, versions, version, self->request->max_registers);
    allocation_checker *checker = self->request->check ? checker_snapshot(code) : NULL;
    allocate_registers(code);
    if (checker) {
        check_allocation(checker, self->error);
    }
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        self->kernel->spills += code->usage[bank].spills;
    }
}

/* NULL if the kernel is to have no scalar version. */
static ir_function *copy_for_one_lane(compilation *self, ir_function *function) {
    if (!machine_of(self)->wants_scalar_version) {
        return NULL;
    }
    RUN(close_loops, function);
    RUN(analyse_divergence, function);
    if (has_failed(self) || !machine_of(self)->wants_scalar_version(function)) {
        return NULL;
    }
    ir_function *copy = clone_function(function);
    ir_leaf(copy, IR_ITEM_X, TYPE_I32, 0)->replacement = ir_leaf(copy, IR_GROUP_X, TYPE_I32, 0);
    simplify(copy);
    return copy;
}

void compile_to_machine_code(compilation *self, ir_function *function) {
    const machine_target *machine = machine_of(self);
    machine_function *versions[MAX_VERSIONS] = {NULL};
    compile_version(self, clone_function(function), versions, VERSION_OPTIMISTIC);
    ir_function *scalar = copy_for_one_lane(self, function);
    compile_version(self, function, versions, VERSION_EXACT);
    if (scalar) {
        compile_version(self, scalar, versions, VERSION_SCALAR);
    }
    if (!has_failed(self)) {
        machine->encode(machine, versions, &self->code, self->kernel, self->error);
    }
    if (scalar && is_stressed(self->request->stress, STRESS_ONE_LANE)) {
        self->kernel->optimistic = self->kernel->scalar;
    }
}
