/* Register allocation on SSA form. Each stage takes all the banks in one walk. */
#pragma once

#include "compiler/machine/machine.h"

/* Caps each bank at `max_registers` in all, or at its minimum. Zero leaves them whole. */
void limit_registers(machine_function *function, uint32_t max_registers);

/* By block: the most registers of the bank that are wanted at once, were there no limit. In a
 * loop, the values that only pass through do not count, since they can wait in slots for free.
 * The first call measures all the banks. */
const uint32_t *register_pressure(machine_function *function, unsigned bank);

/* Gives every value a location, and replaces the phis by moves. It runs the three stages below. */
void allocate_registers(machine_function *function);

/* Adds slots and moves until no point has more values in registers than a bank has room for. */
void spill(machine_function *function);

/* Numbers the registers and the slots, and sets the banks' usage of them. */
void assign_locations(machine_function *function);

/* The last step of that: numbers the slots that are not coloured, after those that are. */
void assign_other_slots(machine_function *function, const bool *is_coloured);

/* Appends to each predecessor the moves that the bank's phis stand for. */
void resolve_phis(machine_function *function, unsigned bank);

/* Adds these phis, listed by block, but for those that only pass one register value around. */
void add_needed_phis(machine_function *function, phi_vector *phis);
