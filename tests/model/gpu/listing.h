/* Reads one line of LLVM's listing. */
#pragma once

#include "tests/model/gpu/instruction.h"

/* Fills in the operands and modifiers, given the operation. `text` follows the mnemonic, and is
 * overwritten. Returns false for anything that the model does not implement. */
bool parse_operands(instruction *parsed, char *text);
