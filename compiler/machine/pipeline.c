#include "compiler/machine/pipeline.h"

#include "compiler/allocate/allocate.h"
#include "compiler/allocate/checker.h"
#include "compiler/analysis/divergence.h"
#include "compiler/ir/clone.h"
#include "compiler/ir/text.h"
#include "compiler/lower/lower.h"
#include "compiler/optimise/passes.h"

static const machine_target *machine_of(const compilation *self) {
    return (const machine_target *)self->request->target;
}

static ir_function *vectorise(compilation *self, ir_function *function, bool optimistic) {
    const machine_target *machine = machine_of(self);
    if (optimistic) {
        RUN(speculate, function);
    }
    RUN(close_loops, function);
    RUN(analyse_divergence, function);
    if (has_failed(self)) {
        return function;
    }
    if (self->request->listing == LISTING_IR && !optimistic) {
        text_append(&self->listing, "%s", ir_print(function));
    }
    function = machine->linearise(function, optimistic);
    verify_after(self, "linearise", function);
    RUN(simplify, function);
    RUN(analyse_divergence, function);
    RUN(scalarise_tests, function);
    RUN(lower_arithmetic, function, machine->has_instruction);
    RUN(simplify, function);
    RUN(merge_blocks, function);
    RUN(hoist_invariants, function);
    RUN(analyse_divergence, function);
    return function;
}

static void compile_version(compilation *self, ir_function *function, machine_function **versions,
                            unsigned version) {
    const machine_target *machine = machine_of(self);
    compiled_kernel *kernel = self->kernel;
    function = vectorise(self, function, version == VERSION_OPTIMISTIC);
    if (has_failed(self)) {
        return;
    }
    machine_function *code = machine_function_make(&self->memory, machine->banks);
    versions[version] = code;
    machine->select(function, code, &self->sites);
    machine->choose_budget(machine, versions, version, self->request->max_registers);
    allocation_checker *checker = self->request->check ? checker_snapshot(code) : NULL;
    allocate_registers(code);
    if (checker) {
        check_allocation(checker, self->error);
    }
    (version == VERSION_OPTIMISTIC ? &kernel->optimistic : &kernel->exact)->lanes = function->lanes;
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        kernel->spills += code->usage[bank].spills;
    }
}

void compile_to_machine_code(compilation *self, ir_function *function) {
    const machine_target *machine = machine_of(self);
    machine_function *versions[VERSION_COUNT] = {NULL};
    compile_version(self, clone_function(function), versions, VERSION_OPTIMISTIC);
    compile_version(self, function, versions, VERSION_EXACT);
    if (!has_failed(self)) {
        machine->encode(machine, versions, &self->code, self->kernel, self->error);
    }
}
