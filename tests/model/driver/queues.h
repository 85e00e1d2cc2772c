/* The packet processor: one thread for each AQL queue, which takes its packets in order.
 *
 * A doorbell is a plain store, which wakes nobody. So an idle queue sleeps, and runtime_hooks.c
 * tells it when to look. It also looks a few times a second, in case of a path with no hook. */
#pragma once

/* Call after a doorbell may have rung, or a signal that a barrier waits for may have changed. */
void wake_queues(void);

/* Between these calls the queues poll. They go around runtime calls that both ring and wait. */
void begin_polling(void);
void end_polling(void);
