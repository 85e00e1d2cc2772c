/* Gives memory, modules and pinned ranges back to the driver, at a time when that does not wait.
 *
 * Each may wait for every kernel of the context. On the thread that hears of cancellations, that
 * would be for ever behind an endless one. So while kernels run, what is discarded is put by until
 * the last has ended. Any thread may call these functions. */
#pragma once

#include "cuda/api.h"

#include <stdbool.h>

void cuda_discard_memory(CUdeviceptr memory);
void cuda_discard_module(CUmodule module);
void cuda_discard_pinning(void *start);

/* Around each launch, and the wait for its end. */
void cuda_note_kernel_start(void);
void cuda_note_kernel_end(void);

/* For another call that could wait so. It is made only if no kernel is running, in which case
 * nothing is put by either, and none starts meanwhile. */
void cuda_call_if_idle(void (*call)(void *context), void *context);

/* Gives back what has been put by, even if that waits. Returns whether there was any. */
bool cuda_dispose_now(void);
