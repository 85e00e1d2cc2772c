/* The types of a method's locals and operands at one point, and what each instruction does to them.
 * type_inference.c carries frames along the control-flow graph. */
#pragma once

#include "compiler/classfile/verification.h"
#include "compiler/classfile/word_type.h"

typedef struct type_frame {
    word_type *locals; /* max_locals of them */
    word_type *stack;  /* `depth` of them, from the bottom up */
    uint32_t depth;
} type_frame;

/* Both need a frame whose stack has room for max_stack words. */

/* Puts the receiver and the parameters into a frame that is all unusable. */
bool enter_method(verification *shared, type_frame *frame);

/* Checks the instruction's operands, and turns the frame before it into the frame after it. */
bool apply_instruction(verification *shared, type_frame *frame, bytecode *instruction);
