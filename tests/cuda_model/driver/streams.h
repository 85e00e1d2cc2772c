/* Each stream has a thread, which puts its work off until the host asks after it, or until it has
 * waited for long. So a host that forgets to wait sees stale data, or has its own overwritten. */
#pragma once

#include "tests/cuda_model/driver/context.h"

typedef struct task task;

/* The first member of a block from allocate(), which the stream frees. */
struct task {
    cuda_result (*run)(task *self); /* a failure is the context's fault from then on */
    task *next;
};

/* Takes the task even if it fails. There is no default stream. */
cuda_result stream_submit(stream *self, task *added);

/* Waits for what has been submitted to one stream, or to all those of the current context. */
cuda_result stream_drain(stream *self);
cuda_result streams_drain_all(void);
