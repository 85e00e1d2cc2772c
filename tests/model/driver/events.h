/* The interrupts by which a GPU wakes the runtime's threads. */
#pragma once

#include <stdint.h>

void raise_event(uint32_t id);

/* The runtime then calls its system event handlers, or aborts the process if it has none. */
void raise_memory_fault(uint32_t node, uint64_t address);
