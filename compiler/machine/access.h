/* A read, a write or an atomic update of the heap, as an instruction selector wants to see it. */
#pragma once

#include "compiler/ir/ir.h"

/* The address is the array's, plus the index << `shift`, plus `offset`. */
typedef struct element_access {
    const ir_node *array;
    const ir_node *index; /* NULL if the offset is all there is */
    const ir_node *mask;  /* NULL if all lanes are active */
    heap_class class_id;
    uint8_t shift;
    int32_t offset;
    uint8_t flags; /* for the machine instruction */
} element_access;

/* Takes a node that has an array, or one that reads a header. */
element_access describe_access(const ir_node *node, int32_t max_offset);
