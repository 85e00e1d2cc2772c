/* Stops kernels that go on for ever, as many a mutant does. */
#pragma once

/* Has another thread call `stop` every 50 ms, until watchdog_end returns. */
void watchdog_begin(void (*stop)(void *context), void *context);
void watchdog_end(void);
