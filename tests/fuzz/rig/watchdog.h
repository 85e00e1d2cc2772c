/* Stops kernels that go on for ever, as many a mutant does. */
#pragma once

/* Has another thread call `stop` if the process uses 25 ms of a core before watchdog_end. So a busy
 * machine stops no more than an idle one. */
void watchdog_begin(void (*stop)(void *context), void *context);
void watchdog_end(void);
