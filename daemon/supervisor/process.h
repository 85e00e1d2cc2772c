/* One worker process, as the supervisor sees it: its channel, its ledger, and its end.
 *
 * The owner embeds a worker_process, and may free it once `on_closed` has been called. That
 * happens after `on_exit`, or after a failure to start. */
#pragma once

#include "daemon/channel.h"

#include <uv.h>

typedef struct worker_process worker_process;

struct worker_process {
    void (*on_message)(worker_process *self, channel_message *message);
    /* `reason` is a sentence about "the worker". The ledger can still be read. */
    void (*on_exit)(worker_process *self, const char *reason, bool is_failure);
    void (*on_closed)(worker_process *self);

    uv_process_t handle;
    uv_poll_t channel_poll;
    uv_timer_t kill_timer;
    int open_handles;
    int channel;
    int orders;
    ledger_file ledger; /* the owner may take it */
    const char *kill_reason;
    rpc_error last_words;
};

/* Sets everything but the callbacks. */
bool process_start(worker_process *self, uv_loop_t *loop, rpc_error *error);

/* Never waits. A worker that cannot take the message is killed. */
bool process_send(worker_process *self, const channel_message *message, int descriptor);

/* Never waits. */
void process_order(worker_process *self, worker_order order);

/* `reason` completes "the worker was killed because", and must be a constant. */
void process_kill(worker_process *self, const char *reason);

/* Kills the worker if the cancellation that began at uv_hrtime `since` takes too long. Replaces any
 * earlier such order. Zero withdraws it. */
void process_watch_cancellation(worker_process *self, uint64_t since);
