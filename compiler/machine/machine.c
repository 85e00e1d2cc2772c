#include "compiler/machine/machine.h"

machine_function *machine_function_make(arena *memory, const register_bank *banks) {
    machine_function *function = arena_new(memory, machine_function);
    function->memory = memory;
    memcpy(function->banks, banks, sizeof function->banks);
    machine_value_make(function, BANK_COUNT, IN_CONSTANT); /* "none" belongs to no bank */
    return function;
}

value_id machine_value_make(machine_function *function, unsigned bank, storage where) {
    vector_push(function->memory, &function->values,
                (machine_value){.bank = (uint8_t)bank, .storage = (uint8_t)where});
    return function->values.count - 1;
}

machine_instruction *machine_move(machine_function *function, value_id to, value_id from) {
    machine_instruction *move = arena_new(function->memory, machine_instruction);
    *move = (machine_instruction){to, {from}, OPCODE_MOVE, .memory_uses = 1};
    return move;
}
