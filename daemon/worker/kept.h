/* The arrays that a device keeps, and the methods that move them.
 *
 * Copying takes as long as the array is large, so it is a job. A kept array is held by its segment
 * until it is dropped, and by each run and job that uses it. Its place on the device and in the
 * heap lasts until the last lets go. */
#pragma once

#include "daemon/worker/session.h"

typedef struct kept_array {
    session *session;
    segment *segment; /* held */
    device_array *on_device;
    uint32_t holders;
} kept_array;

/* NULL unless the object is a kept array. */
kept_array *kept_array_find(const heap_object *object);
void kept_array_let_go(kept_array *self);

void drop_kept_arrays_in(segment *home);

method_handler handle_array_keep;
method_handler handle_array_send;
method_handler handle_array_fetch;
method_handler handle_array_drop;
