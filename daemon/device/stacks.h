/* The work items' stacks, as compiler/layout.h describes them: where each one is, and which part of
 * it goes with a deopt record. */
#pragma once

#include "compiler/compiler.h"

enum {
    /* With the hidden ones. */
    MAX_LAUNCH_ARGUMENTS = MAX_KERNEL_ARGUMENTS + HIDDEN_ARGUMENT_COUNT
};

/* The hidden arguments that place the stacks. Zeros if the kernel needs none. */
typedef struct stack_plan {
    uint32_t base;
    uint32_t units;
    uint32_t pitch;
    uint32_t mask;
} stack_plan;

/* One of the two ends of a stack that are in use. */
typedef struct stack_part {
    uint32_t reference;
    uint32_t units;
    const uint8_t *bytes; /* where the host can read it */
} stack_part;

enum {
    STACK_OBJECTS,
    STACK_FRAMES,
    STACK_PART_COUNT
};

typedef struct item_stack {
    stack_part parts[STACK_PART_COUNT];
} item_stack;

/* Writes the hidden arguments after the kernel's own, if it takes them. */
void append_hidden_arguments(uint64_t *arguments, const compiled_kernel *kernel, uint32_t globals,
                             stack_plan stacks);

/* Finds what one lane of a record has on its stack, which is nothing unless the site has_stack, and
 * leaves `bytes` to the caller. Returns false if the record points outside that stack. */
bool item_stack_find(item_stack *self, stack_plan plan, const deopt_site *site,
                     const deopt_record *record, uint32_t lane, uint32_t y);
