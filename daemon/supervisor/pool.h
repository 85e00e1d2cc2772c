/* The supervisor's workers: one for each client, and a spare so that no client waits for a process
 * to start. The pool owns them, does for them what they may not do themselves, and remembers how
 * the latest ones ended. */
#pragma once

#include "daemon/channel.h"
#include "daemon/counters.h"

#include <sys/queue.h>
#include <uv.h>

enum {
    REMEMBERED_ENDINGS = 1024
};

typedef struct worker_ending {
    uint64_t client;
    uid_t user;
    char *reason;
} worker_ending;

typedef struct worker_pool {
    uv_loop_t *loop;
    compile_options options;
    const device_list *devices;
    bool is_stopping;

    LIST_HEAD(, worker) workers;
    struct worker *spare;

    uint32_t client_count;
    uint64_t last_client;
    uint64_t failed_workers;
    counters ended_totals;
    uint64_t ending_count;
    worker_ending endings[REMEMBERED_ENDINGS]; /* a ring */
} worker_pool;

/* Each client is offered `devices` as they are when it connects. */
bool pool_start(worker_pool *self, uv_loop_t *loop, compile_options options,
                const device_list *devices, rpc_error *error);

/* Gives the connection that is waiting at `listener` to a worker, or tells it why not. */
void pool_accept(worker_pool *self, uv_stream_t *listener);

/* Over all workers, past and present. */
uint64_t pool_total(const worker_pool *self, counter which);

/* Run the loop afterwards, until `workers` is empty. */
void pool_kill_all(worker_pool *self);
