/* The control socket, on which root and the daemon's own user ask the supervisor about itself.
 * Each connection owns itself, and is freed when its peer hangs up. */
#pragma once

#include "daemon/supervisor/inventory.h"
#include "daemon/supervisor/pool.h"

#include <sys/un.h>

typedef struct control_server {
    uv_pipe_t listener;
    const worker_pool *pool;
    inventory *inventory;
    LIST_HEAD(, awaited_test) awaited_tests;
    uint64_t started_at;
} control_server;

void control_init(control_server *self, uv_loop_t *loop);
bool control_start(control_server *self, const worker_pool *pool, inventory *devices,
                   const struct sockaddr_un *address, rpc_error *error);

/* Removes the socket, if it was started. */
void control_stop(control_server *self);
