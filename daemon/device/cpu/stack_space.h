/* Finds each thread of a run the room for its work items' stacks, in the part of the client's heap
 * that is the device's own.
 *
 * An area that is given back stays mapped for the next run, unless it is large. Any thread may call
 * these functions. A space lasts until the process ends. */
#pragma once

#include "daemon/device/device.h"

typedef struct stack_area {
    struct stack_area *next;
    uint64_t offset; /* in the client's heap */
    uint64_t bytes;
    bool is_taken;
} stack_area;

typedef struct stack_space {
    device_host host;
    pthread_mutex_t lock;
    stack_area *areas; /* by offset */
} stack_space;

void stack_space_init(stack_space *self, device_host host);

/* Returns NULL on failure, and with no error if others must give theirs back first. */
stack_area *stack_space_take(stack_space *self, uint64_t bytes, rpc_error *error);
void stack_space_give_back(stack_space *self, stack_area *area);
