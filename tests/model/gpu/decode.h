/* Turns code into instructions. LLVM's disassembler reads the bits and the model reads LLVM's
 * listing, so the model knows no encoding and cannot share a mistake with our encoder. */
#pragma once

#include "tests/model/gpu/wave.h"

/* Gives an allocation its empty table of instructions, unless it has one. */
void prepare_for_execution(allocation *code);

/* Decodes at an offset in the wave's code, and keeps the result in that table. */
const instruction *decode(wave *self, uint64_t offset);

/* Returns NULL past the last operation. */
const operation *numbered_operation(size_t number);

typedef struct register_name {
    char text[24];
} register_name;

register_name scalar_name(unsigned number);
