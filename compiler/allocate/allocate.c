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

static void measure_pressure(machine_function *function) {
    liveness *live = find_next_uses(function, false);
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        function->pressure[bank] = arena_array(function->memory, uint32_t, function->blocks.count);
        for (uint32_t block = 0; block < function->blocks.count; block++) {
            function->pressure[bank][block] = live->blocks[block].pressure[bank];
        }
    }
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        if (block_of(function, block)->loop_depth == 0) {
            continue;
        }
        for_each (use, &live->blocks[block].at_entry) {
            uint32_t *pressure = &function->pressure[value_of(function, use->value)->bank][block];
            *pressure -= use->distance >= DISTANCE_LOOP_EXIT && *pressure > 0;
        }
    }
    arena_release(&live->memory);
}

const uint32_t *register_pressure(machine_function *function, unsigned bank) {
    if (!function->pressure[bank]) {
        measure_pressure(function);
    }
    return function->pressure[bank];
}

void allocate_registers(machine_function *function) {
    spill(function);
    assign_locations(function);
    for (unsigned bank = 0; bank < BANK_COUNT; bank++) {
        if (function->usage[bank].registers + function->usage[bank].slots > 0) {
            resolve_phis(function, bank);
        }
    }
    for_each (block, &function->blocks) {
        block->phis.count = 0;
    }
}
