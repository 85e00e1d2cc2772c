/* The supervisor's workers: one for each client, and a spare so that no client waits for a process
 * to start. The pool owns them, does for them what they may not do themselves, and ends them. */
#pragma once

#include "config/settings.h"
#include "daemon/channel.h"
#include "daemon/supervisor/disk_cache.h"
#include "daemon/supervisor/roster.h"

#include <uv.h>

typedef struct worker_pool {
    uv_loop_t *loop;
    const settings *settings;
    const device_list *devices;
    LIST_HEAD(, worker) workers;
    struct worker *spare;
    roster roster;
    disk_cache cache;
    uint64_t failed_workers;
    uint64_t refused_clients;

    bool is_draining;
    bool is_stopping;
    uv_timer_t drain_timer;
    void (*on_drained)(struct worker_pool *self); /* whenever a draining pool has no client left */
} worker_pool;

/* Each client gets `allowed` and `devices` as they are when it connects. */
bool pool_start(worker_pool *self, uv_loop_t *loop, const settings *allowed,
                const device_list *devices, rpc_error *error);

/* Gives the connection that is waiting at `listener` to a worker, or tells it why not. */
void pool_accept(worker_pool *self, uv_stream_t *listener);

/* Each is for a client that is connected. A worker that does not obey the first is killed. */
void pool_cancel_runs(const client *connected);
void pool_disconnect(const client *connected);

/* Refuses new clients, and has each worker leave once its client is between calls. After
 * limits.drain_time, what still runs is cancelled. */
void pool_drain(worker_pool *self);
void pool_resume(worker_pool *self);

/* Run the loop afterwards, until `workers` is empty. */
void pool_kill_all(worker_pool *self);
