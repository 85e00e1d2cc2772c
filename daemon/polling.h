/* Decides whether a thread should poll for a moment before it sleeps.
 *
 * Going to sleep and being woken takes as long as a short call does. But polling is a waste if the
 * wait is long, and a hindrance if the thread that is waited for needs this core. So after each
 * poll that comes to nothing, twice as many waits go straight to sleep. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* One kind of wait, by one thread at a time. A zeroed one is ready. */
typedef struct polling {
    uint32_t waits_to_skip;
    uint32_t penalty;
} polling;

/* Returns true as soon as `is_over` does, and false if it is time to sleep. */
bool poll_briefly(polling *self, bool (*is_over)(void *context), void *context);
