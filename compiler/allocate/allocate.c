#include "compiler/allocate/allocate.h"

#include "compiler/allocate/next_use.h"

void limit_registers(machine_function *function, uint32_t max_registers) {
    for (register_bank *bank = function->banks; bank < function->banks + BANK_COUNT; bank++) {
        if (max_registers == 0 || max_registers >= bank->allocatable + bank->reserved) {
            continue;
        }
        bool enough = max_registers > bank->minimum + bank->reserved;
        bank->allocatable = enough ? max_registers - bank->reserved : bank->minimum;
    }
}

const uint32_t *register_pressure(const machine_function *function, unsigned bank) {
    liveness live = find_liveness(function, bank, 1 << IN_REGISTER, true);
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        for_each (use, &live.at_entry[block]) {
            bool passes =
                use->distance >= DISTANCE_LOOP_EXIT && block_of(function, block)->loop_depth > 0;
            live.pressure[block] -= passes && live.pressure[block] > 0;
        }
    }
    return live.pressure;
}

void allocate_registers(machine_function *function) {
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        if (function->banks[bank].allocatable == 0) {
            continue;
        }
        spill(function, bank);
        function->usage[bank].registers = assign_locations(function, bank, IN_REGISTER);
        function->usage[bank].slots = assign_locations(function, bank, IN_SLOT);
        resolve_phis(function, bank);
    }
    for_each (block, &function->blocks) {
        block->phis.count = 0;
    }
}
