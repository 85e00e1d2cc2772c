#include "compiler/allocate/allocate.h"

void limit_registers(machine_function *function, uint32_t max_registers) {
    for (register_bank *bank = function->banks; bank < function->banks + BANK_COUNT; bank++) {
        if (max_registers == 0 || max_registers >= bank->allocatable + bank->reserved) {
            continue;
        }
        bool enough = max_registers > bank->minimum + bank->reserved;
        bank->allocatable = enough ? max_registers - bank->reserved : bank->minimum;
    }
}

void allocate_registers(machine_function *function) {
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        spill(function, bank);
        function->usage[bank].registers = assign_locations(function, bank, IN_REGISTER);
        function->usage[bank].slots = assign_locations(function, bank, IN_SLOT);
        resolve_phis(function, bank);
    }
    for_each (block, &function->blocks) {
        block->phis.count = 0;
    }
}
