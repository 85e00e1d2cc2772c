#include "compiler/classfile/opcodes.h"

#include <assert.h>
#include <stddef.h>

/* A row too many or too few would renumber all that follow it. */
static_assert(BC_ILOAD == 0x15 && BC_IADD == 0x60 && BC_IFEQ == 0x99 && BC_JSR_W == 0xc9,
              "opcodes must have the values that the JVMS gives them");

static const opcode_info opcodes[BYTECODE_OPCODE_COUNT] = {
#define FULL(name, mnemonic, format, flow, effect)                                                 \
    {mnemonic, effect, FORMAT_##format, FLOW_##flow, BC_##name, 0},
#define VARIANT(name, mnemonic, format, regular, implied)                                          \
    {mnemonic, NULL, FORMAT_##format, FLOW_NEXT, BC_##regular, implied},
    BYTECODE_OPCODES(FULL, VARIANT)
#undef FULL
#undef VARIANT
};

const opcode_info *bytecode_info(bytecode_opcode opcode) {
    assert((unsigned)opcode < BYTECODE_OPCODE_COUNT);
    return &opcodes[opcode];
}

const char *bytecode_name(bytecode_opcode opcode) {
    return bytecode_info(opcode)->name;
}
