/* The control socket, on which root and the daemon's own user ask the supervisor about itself and
 * give it orders. No answer waits for a client's worker. Each connection owns itself, and is freed
 * when its peer hangs up. */
#pragma once

#include "daemon/supervisor/service.h"
#include "protocol/connection.h"

typedef struct control_server {
    uv_pipe_t listener;
    service *service;
    LIST_HEAD(, pending_answer) pending;
    bool is_testing;
} control_server;

void control_init(control_server *self, uv_loop_t *loop, service *served);

/* `passed` is as for listener_start. */
bool control_start(control_server *self, int passed, rpc_error *error);

/* Answers those who are waiting for a drain, which is over or has been called off. */
void control_report_drain(control_server *self);

/* Removes the socket, if it made one. */
void control_stop(control_server *self);
