/* The register allocator, proved by its checker, and the checker, tried on planted faults. */
#include "compiler/allocate/allocate.h"
#include "compiler/allocate/checker.h"
#include "compiler/allocate/next_use.h"
#include "compiler/ir/control_flow.h"
#include "compiler/machine/emitter.h"
#include "tests/unit/compiler/fixtures.h"

#include <criterion/criterion.h>

enum {
    OPCODE_WORK = OPCODE_MOVE + 1,
    MAX_OPERANDS = 3,
    FEWEST_REGISTERS = MAX_OPERANDS + 1, /* an early clobber's result shares with none */
    FEW_VARIABLES = 14,
    MAX_VARIABLES = 400
};

/* Blocks without instructions, in the shape of `source`. Every bank has `registers`. */
static machine_function *skeleton(ir_function *source, uint32_t registers) {
    for_each_value (block, &source->blocks) {
        for_each_value (successor, &block->successors) {
            if (block->successors.count > 1 && successor->predecessors.count > 1) {
                ir_split_edge(source, block, successor);
            }
        }
    }
    analyse_control_flow(source);
    register_bank banks[BANK_COUNT];
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        banks[bank] =
            (register_bank){.allocatable = registers, .reserved = 1, .minimum = registers};
    }
    return machine_emitter_make(machine_function_make(test_memory(), banks), source).function;
}

static machine_instruction *append(machine_function *function, uint32_t block,
                                   machine_instruction instruction) {
    instruction.opcode = OPCODE_WORK;
    machine_instruction *placed = arena_copy(test_memory(), &instruction, sizeof instruction);
    vector_push(test_memory(), &block_of(function, block)->instructions, placed);
    return placed;
}

static value_id new_value(machine_function *function) {
    return machine_value_make(function, BANK_VECTOR, IN_REGISTER);
}

static value_id define(machine_function *function, uint32_t block) {
    return append(function, block, (machine_instruction){.result = new_value(function)})->result;
}

static machine_instruction *use(machine_function *function, uint32_t block, value_id value) {
    return append(function, block, (machine_instruction){.uses = {value}});
}

static allocation_checker *allocate(machine_function *function) {
    allocation_checker *checker = checker_snapshot(function);
    allocate_registers(function);
    compile_error error = {0};
    cr_assert(check_allocation(checker, &error), "%s", error.message);
    return checker;
}

static uint32_t count_moves(const machine_function *function, uint32_t block, storage from) {
    uint32_t moves = 0;
    for_each_value (instruction, &block_of(function, block)->instructions) {
        moves += instruction->opcode == OPCODE_MOVE &&
                 value_of(function, instruction->uses[0])->storage == from;
    }
    return moves;
}

/* Random code is written over variables, which alternate between two banks. */
typedef struct program {
    machine_function *function;
    generator *random;
    uint32_t variable_count;
    value_id constants[2];
    value_id (*at_exit)[MAX_VARIABLES]; /* by block: each variable's value */
} program;

static unsigned bank_of(uint32_t variable) {
    return variable % 2 ? BANK_VECTOR : BANK_SCALAR;
}

static void add_random_instruction(program *self, uint32_t block) {
    static const uint8_t flags[] = {0, 0, INSTRUCTION_EARLY_CLOBBER, INSTRUCTION_TWO_ADDRESS,
                                    INSTRUCTION_OBSERVES};
    generator *random = self->random;
    value_id *variables = self->at_exit[block];
    machine_instruction instruction = {.flags = flags[random_below(random, COUNT_OF(flags))]};
    for (uint32_t i = random_below(random, MAX_OPERANDS + 1); i-- > 0;) {
        instruction.uses[i] = variables[random_below(random, self->variable_count)];
        instruction.memory_uses |= (random_below(random, 4) == 0) << i;
    }
    if (instruction.flags & INSTRUCTION_OBSERVES) {
        instruction.memory_uses = (1 << MAX_OPERANDS) - 1;
    } else {
        uint32_t variable = random_below(random, self->variable_count);
        instruction.result = machine_value_make(self->function, bank_of(variable), IN_REGISTER);
        variables[variable] = instruction.result;
    }
    append(self->function, block, instruction);
}

/* Swapping variables costs no instruction, and is what makes cycles of phis. */
static void take_random_step(program *self, uint32_t block) {
    value_id *variables = self->at_exit[block];
    uint32_t one = random_below(self->random, self->variable_count);
    uint32_t other = 2 * random_below(self->random, self->variable_count / 2) + one % 2;
    value_id saved = variables[one];
    switch (random_below(self->random, 8)) {
    case 0:
        variables[one] = self->constants[one % 2];
        break;
    case 1:
        variables[one] = variables[other];
        break;
    case 2:
    case 3:
        variables[one] = variables[other];
        variables[other] = saved;
        break;
    default:
        add_random_instruction(self, block);
    }
}

static void start_block(program *self, uint32_t index) {
    machine_block *block = block_of(self->function, index);
    if (block->predecessors.count == 1) {
        memcpy(self->at_exit[index], self->at_exit[block->predecessors.items[0]],
               sizeof *self->at_exit);
        return;
    }
    for (uint32_t variable = 0; variable < self->variable_count; variable++) {
        value_id value = machine_value_make(self->function, bank_of(variable), IN_REGISTER);
        self->at_exit[index][variable] = value;
        if (index == 0) {
            append(self->function, index, (machine_instruction){.result = value});
        } else {
            vector_push(test_memory(), &block->phis, (machine_phi){.result = value});
        }
    }
}

/* Some phis have their users name the dominator's value instead, so that values pass joins too. */
static void bypass_some_phis(program *self, const ir_block *block) {
    for (uint32_t variable = 0; block->dominator && variable < self->variable_count; variable++) {
        if (random_below(self->random, 3) == 0) {
            self->at_exit[block->index][variable] =
                self->at_exit[block->dominator->index][variable];
        }
    }
}

static machine_function *random_function(generator *random, uint32_t most_variables) {
    ir_function *source = random_control_flow(random, 2 + random_below(random, 14), false);
    machine_function *function = skeleton(source, FEWEST_REGISTERS + random_below(random, 3));
    program self = {function, random, 2 + 2 * random_below(random, most_variables / 2),
                    .at_exit =
                        arena_allocate(test_memory(), source->blocks.count, sizeof *self.at_exit)};
    for (uint32_t variable = 0; variable < COUNT_OF(self.constants); variable++) {
        self.constants[variable] = machine_value_make(function, bank_of(variable), IN_CONSTANT);
    }
    for_each_value (block, &source->blocks) {
        block_of(function, block->index)->cold = random_below(random, 8) == 0;
        start_block(&self, block->index);
        bypass_some_phis(&self, block);
        for (uint32_t steps = random_below(random, 16); steps > 0; steps--) {
            take_random_step(&self, block->index);
        }
    }
    for_each (block, &function->blocks) {
        for (uint32_t variable = 0; variable < block->phis.count; variable++) {
            for_each_value (from, &block->predecessors) {
                vector_push(test_memory(), &block->phis.items[variable].inputs,
                            self.at_exit[from][variable]);
            }
        }
    }
    return function;
}

static bool writes_scratch_register(const machine_function *function) {
    for_each (value, &function->values) {
        if (value->storage == IN_REGISTER &&
            value->location == function->banks[value->bank].allocatable) {
            return true;
        }
    }
    return false;
}

Test(allocator, is_right_on_random_functions) {
    unsigned with_spills = 0;
    unsigned with_phi_cycles = 0;
    for (uint32_t seed = 0; seed < 1000; seed++) {
        machine_function *function = random_function(&(generator){seed}, FEW_VARIABLES);
        allocation_checker *checker = checker_snapshot(function);
        allocate_registers(function);
        compile_error error = {0};
        cr_assert(check_allocation(checker, &error), "seed %u: %s", seed, error.message);
        with_spills += function->usage[BANK_VECTOR].spills > 0;
        with_phi_cycles += writes_scratch_register(function);
    }
    cr_expect_gt(with_spills, 100);
    cr_expect_gt(with_phi_cycles, 100);
}

/* So many that the spiller's lists leave some out, and most phis are in slots. */
Test(allocator, is_right_with_hundreds_of_live_values) {
    for (uint32_t seed = 0; seed < 60; seed++) {
        machine_function *function = random_function(&(generator){seed}, MAX_VARIABLES);
        allocation_checker *checker = checker_snapshot(function);
        allocate_registers(function);
        compile_error error = {0};
        cr_assert(check_allocation(checker, &error), "seed %u: %s", seed, error.message);
    }
}

enum {
    BEFORE,
    HEADER,
    LATCH,
    AFTER
};

static machine_function *one_loop(uint32_t registers) {
    return skeleton(parse_function("arguments bool\n"
                                   "b0:\n jump b1\n"
                                   "b1 <- b0, b2:\n branch argument0, b2, b3\n"
                                   "b2 <- b1:\n jump b1\n"
                                   "b3 <- b1:\n return\n"),
                    registers);
}

/* Makes `count` more values live at once, for a moment. */
static void add_pressure(machine_function *function, uint32_t block, uint32_t count) {
    machine_instruction user = {0};
    for (uint32_t i = 0; i < count; i++) {
        user.uses[i] = define(function, block);
    }
    append(function, block, user);
}

Test(allocator, spills_nothing_that_fits) {
    machine_function *function = one_loop(4);
    value_id value = define(function, BEFORE);
    add_pressure(function, LATCH, 3);
    use(function, AFTER, value);
    allocate(function);
    cr_expect_eq(function->usage[BANK_VECTOR].spills, 0);
    cr_expect_eq(function->usage[BANK_VECTOR].registers, 4);
}

Test(allocator, rematerialises_a_constant) {
    machine_function *function = one_loop(3);
    value_id constant = machine_value_make(function, BANK_VECTOR, IN_CONSTANT);
    use(function, BEFORE, constant);
    add_pressure(function, BEFORE, 3);
    use(function, BEFORE, constant);
    allocate(function);
    cr_expect_eq(function->usage[BANK_VECTOR].slots, 0);
    cr_expect_eq(count_moves(function, BEFORE, IN_CONSTANT), 2);
}

Test(allocator, keeps_moves_out_of_a_loop) {
    machine_function *function = one_loop(4);
    value_id passing = define(function, BEFORE);
    value_id used = define(function, BEFORE);
    add_pressure(function, BEFORE, 4);
    add_pressure(function, LATCH, 3);
    use(function, LATCH, used);
    use(function, AFTER, passing);
    allocate(function);
    cr_expect_eq(function->usage[BANK_VECTOR].spills, 2);
    cr_expect_eq(count_moves(function, BEFORE, IN_SLOT), 1, "what the loop uses comes back first");
    cr_expect_eq(count_moves(function, AFTER, IN_SLOT), 1, "the other comes back afterwards");
    for (uint32_t block = HEADER; block <= LATCH; block++) {
        cr_expect_eq(count_moves(function, block, IN_SLOT), 0);
        cr_expect_eq(count_moves(function, block, IN_REGISTER), 0);
    }
}

Test(allocator, reuses_a_slot_but_not_within_a_loop_that_reads_it) {
    machine_function *function = one_loop(3);
    value_id read_in_loop = define(function, BEFORE);
    add_pressure(function, HEADER, 3);
    use(function, HEADER, read_in_loop);
    for (int i = 0; i < 5; i++) {
        value_id brief = define(function, LATCH);
        add_pressure(function, LATCH, 3);
        use(function, LATCH, brief);
    }
    allocate(function);
    cr_expect_eq(function->usage[BANK_VECTOR].spills, 6);
    cr_expect_eq(function->usage[BANK_VECTOR].slots, 2);
}

Test(allocator, lists_few_of_many_live_values) {
    machine_function *function = one_loop(3);
    for (int i = 0; i < 1000; i++) {
        use(function, AFTER, define(function, BEFORE));
    }
    cr_expect_lt(find_next_uses(function, true)->blocks[LATCH].at_entry.count, 100);
    allocate(function);
    cr_expect_geq(function->usage[BANK_VECTOR].slots, 997);
}

Test(allocator, reloads_nothing_for_an_observer) {
    machine_function *function = one_loop(3);
    value_id value = define(function, BEFORE);
    add_pressure(function, BEFORE, 3);
    machine_instruction observer = {
        .uses = {value}, .flags = INSTRUCTION_OBSERVES, .memory_uses = 1};
    append(function, BEFORE, observer);
    append(function, BEFORE, observer);
    allocate(function);
    cr_expect_eq(function->usage[BANK_VECTOR].spills, 1);
    cr_expect_eq(count_moves(function, BEFORE, IN_SLOT), 0);
}

/* A right allocation, with a spill and a swap of two phis, for each test to spoil. */
typedef struct specimen {
    machine_function *function;
    allocation_checker *checker;
    machine_instruction *early_clobber;
    machine_instruction *reloading;
} specimen;

static specimen make_specimen(void) {
    machine_function *function = one_loop(3);
    value_id spilled = define(function, BEFORE);
    add_pressure(function, BEFORE, 3);
    value_id phis[] = {new_value(function), new_value(function)};
    for (int i = 0; i < 2; i++) {
        machine_phi phi = {.result = phis[i]};
        vector_push(test_memory(), &phi.inputs, define(function, BEFORE));
        vector_push(test_memory(), &phi.inputs, phis[!i]);
        vector_push(test_memory(), &block_of(function, HEADER)->phis, phi);
    }
    specimen made = {.function = function};
    made.early_clobber =
        append(function, AFTER,
               (machine_instruction){
                   new_value(function), {phis[0], phis[1]}, .flags = INSTRUCTION_EARLY_CLOBBER});
    made.reloading = use(function, AFTER, spilled);
    made.checker = allocate(function);
    return made;
}

static void expect_fault(const specimen *spoiled, const char *message) {
    compile_error error = {0};
    cr_expect_not(check_allocation(spoiled->checker, &error), "missed: %s", message);
    cr_expect(strstr(error.message, message), "'%s' lacks '%s'", error.message, message);
}

static machine_instruction *take_instruction(const specimen *self, uint32_t block,
                                             uint32_t from_end) {
    instruction_vector *instructions = &block_of(self->function, block)->instructions;
    cr_assert_gt(instructions->count, from_end);
    uint32_t position = instructions->count - 1 - from_end;
    machine_instruction *taken = instructions->items[position];
    vector_remove_at(instructions, position);
    return taken;
}

Test(allocation_checker, catches_a_wrong_register) {
    specimen it = make_specimen();
    it.early_clobber->uses[0] = it.early_clobber->uses[1];
    expect_fault(&it, "instruction 0 of block 3 reads a place that does not hold its operand");
}

Test(allocation_checker, catches_a_register_past_the_limit) {
    specimen it = make_specimen();
    value_of(it.function, it.early_clobber->result)->location = 3;
    expect_fault(&it, "writes a register that it may not");
}

Test(allocation_checker, catches_a_slot_past_the_frame) {
    specimen it = make_specimen();
    it.function->usage[BANK_VECTOR].slots = 0;
    expect_fault(&it, "moves to a place that does not exist");
}

Test(allocation_checker, catches_a_dropped_reload) {
    specimen it = make_specimen();
    cr_assert_eq(take_instruction(&it, AFTER, 1)->opcode, OPCODE_MOVE);
    expect_fault(&it, "does not hold its operand");
}

Test(allocation_checker, catches_each_dropped_phi_move) {
    for (uint32_t move = 0; move < 3; move++) {
        specimen it = make_specimen();
        cr_assert_eq(take_instruction(&it, LATCH, move)->opcode, OPCODE_MOVE);
        expect_fault(&it, "does not hold its operand");
    }
}

Test(allocation_checker, catches_a_dropped_instruction) {
    specimen it = make_specimen();
    take_instruction(&it, AFTER, 0);
    expect_fault(&it, "block 3 lost an instruction");
}

Test(allocation_checker, catches_a_slot_where_a_register_is_needed) {
    specimen it = make_specimen();
    it.reloading->uses[0] = take_instruction(&it, AFTER, 1)->uses[0];
    expect_fault(&it, "needs its operand in a register");
}

Test(allocation_checker, catches_an_early_clobber_that_clashes) {
    specimen it = make_specimen();
    value_of(it.function, it.early_clobber->result)->location =
        value_of(it.function, it.early_clobber->uses[1])->location;
    expect_fault(&it, "overwrites an operand too early");
}
