/* How many registers to use. The waves of a SIMD share its vector registers, so each that a kernel
 * takes may cost it a wave, and with that some of its cover for memory latency. For each possible
 * number of waves this estimates the time from the loop-weighted instructions and spills, and takes
 * the least. The exact version seldom runs, so it makes do with what the optimistic one chose. */
#include "compiler/allocate/allocate.h"
#include "compiler/amdgcn/amdgcn.h"

enum {
    MAX_VGPRS = 256,
    MAX_SGPRS = 90, /* with the six that the hardware adds, the most that cost no wave */
    HEADROOM = 2,   /* for the constants that an instruction needs in registers */
    SPILL_COST = 8, /* of storing and reloading one register, in instructions */
};

/* What a function wants of one register file. */
typedef struct demand {
    const uint32_t *singles; /* by block */
    const uint32_t *pairs;
    uint32_t most_singles;
    uint32_t most_pairs;
    register_bank *single_bank;
    register_bank *pair_bank;
} demand;

static uint32_t peak(const machine_function *function, const uint32_t *pressure) {
    uint32_t most = 0;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        most = pressure[block] > most ? pressure[block] : most;
    }
    return most + HEADROOM;
}

static demand measure(machine_function *function, unsigned singles, unsigned pairs) {
    demand wanted = {register_pressure(function, singles), register_pressure(function, pairs),
                     .single_bank = &function->banks[singles], &function->banks[pairs]};
    wanted.most_singles = peak(function, wanted.singles);
    wanted.most_pairs = peak(function, wanted.pairs);
    return wanted;
}

static uint32_t total_of(const demand *wanted) {
    return wanted->most_singles + 2 * wanted->most_pairs;
}

/* Divides `registers` between the two banks in proportion to their demands. */
static void share(const demand *wanted, uint32_t registers) {
    uint32_t least_singles = wanted->single_bank->minimum;
    uint32_t least_pairs = wanted->pair_bank->minimum;
    uint32_t least = least_singles + 2 * least_pairs;
    registers = registers > least ? registers : least;
    uint32_t pairs = (uint32_t)((uint64_t)registers * wanted->most_pairs / total_of(wanted));
    pairs = pairs < (registers - least_singles) / 2 ? pairs : (registers - least_singles) / 2;
    wanted->pair_bank->allocatable = pairs > least_pairs ? pairs : least_pairs;
    wanted->single_bank->allocatable = registers - 2 * wanted->pair_bank->allocatable;
}

static uint32_t excess(uint32_t wanted, uint32_t available) {
    return wanted > available ? wanted - available : 0;
}

static double estimated_work(const machine_function *function, const demand *wanted) {
    double work = 0;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const machine_block *block = block_of(function, index);
        uint32_t spilled = excess(wanted->singles[index], wanted->single_bank->allocatable) +
                           2 * excess(wanted->pairs[index], wanted->pair_bank->allocatable);
        work += (double)block_weight(block) * (block->instructions.count + SPILL_COST * spilled);
    }
    return work;
}

static uint32_t registers_for(const amdgcn_processor *processor, uint32_t waves) {
    uint32_t registers = processor->register_file / waves / processor->register_granule *
                         processor->register_granule;
    return registers < MAX_VGPRS ? registers : MAX_VGPRS;
}

/* Half the time is taken to be latency, which shrinks in step with the waves that hide it. */
static uint32_t best_vector_budget(const amdgcn_processor *processor,
                                   const machine_function *function, const demand *wanted,
                                   uint32_t reserved) {
    uint32_t best = 0;
    double best_time = 0;
    for (uint32_t waves = processor->max_waves; waves > 0; waves--) {
        share(wanted, registers_for(processor, waves) - reserved);
        double time = estimated_work(function, wanted) * (processor->max_waves + waves) / waves;
        if (best == 0 || time < best_time) {
            best = registers_for(processor, waves);
            best_time = time;
        }
    }
    return best;
}

static uint32_t capped(uint32_t registers, uint32_t max_registers) {
    return max_registers && max_registers < registers ? max_registers : registers;
}

static uint32_t vector_budget_of(const machine_function *function) {
    const register_bank *banks = function->banks;
    return banks[BANK_VECTOR].reserved + banks[BANK_VECTOR].allocatable +
           2 * banks[BANK_VECTOR_PAIR].allocatable;
}

void amdgcn_choose_budget(const machine_target *self, machine_function *const *versions,
                          unsigned version, uint32_t max_registers) {
    machine_function *function = versions[version];
    demand scalars = measure(function, BANK_SCALAR, BANK_SCALAR_PAIR);
    uint32_t scalar_room = excess(capped(MAX_SGPRS, max_registers), RESERVED_SGPRS);
    /* The demand leaves out other constants, and values that pass through a loop. */
    uint32_t pinned =
        amdgcn_pin_constants(function, excess(scalar_room, total_of(&scalars) * 3 / 2));
    function->banks[BANK_SCALAR].reserved = RESERVED_SGPRS + pinned;
    scalar_room -= pinned;
    share(&scalars, scalar_room);

    /* Scalars spill into the lanes of vector registers. */
    uint32_t reserved =
        reserved_vgprs(function) + (excess(total_of(&scalars), scalar_room) + 63) / 64;
    reserved = reserved < MAX_VGPRS / 8 ? reserved : MAX_VGPRS / 8;
    function->banks[BANK_VECTOR].reserved = reserved;
    demand vectors = measure(function, BANK_VECTOR, BANK_VECTOR_PAIR);
    uint32_t budget = version == VERSION_OPTIMISTIC
                          ? best_vector_budget(self->details, function, &vectors, reserved)
                          : vector_budget_of(versions[VERSION_OPTIMISTIC]);
    share(&vectors, excess(capped(budget, max_registers), reserved));
}

uint32_t amdgcn_occupancy(const amdgcn_processor *processor, uint32_t vector_registers) {
    uint32_t waves = processor->max_waves;
    while (waves > 1 && registers_for(processor, waves) < vector_registers) {
        waves--;
    }
    return waves;
}
