/* From objects and calls to loads, stores and loops, in the order in which these run. Afterwards a
 * target sees nothing that it does not see in a kernel on arrays, but for atomics and fences. */
#pragma once

#include "compiler/ir/objects.h"
#include "compiler/machine/sites.h"

/* Puts each new object in the heap or on the stack, finds which stores are side effects, and notes
 * what the kernel does to the client's objects. */
void place_objects(ir_function *function);

/* Where an object is made that might have to go to the JVM and could not, or NULL. */
const source_position *find_stranded_allocation(const ir_function *function);

/* Gives room to the fields that are still in use. */
void lay_out_objects(ir_function *function);

void lower_allocations(ir_function *function);

/* Turns the kernel and its subroutines into one loop, with a stack in memory. */
void lower_calls(ir_function *function, site_table *sites);

/* Starts the stack, adds its ends to every state, and promotes all variables. */
void lower_stack(ir_function *function);

/* A copy that lives as long as the sites do. */
heap_layout export_layout(const object_model *model, site_table *sites);

/* Gives these fields offsets from `start` on, and returns where they end. */
uint32_t pack_fields(object_model *model, const id_vector *fields, uint32_t start);

static inline uint32_t units_of(uint32_t bytes) {
    return (bytes + HEAP_ALIGNMENT - 1) / HEAP_ALIGNMENT;
}
