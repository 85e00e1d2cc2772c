/* What the daemon has from systemd, and owes it. Without systemd all of this does nothing. The rest
 * of the supervisor reports its state with sd_notify. */
#pragma once

#include "protocol/socket.h"

#include <uv.h>

/* Each is -1 if it was not passed. */
typedef struct passed_sockets {
    int clients;
    int control;
} passed_sockets;

/* For a daemon that a service has started, and that has inherited what was meant for that one. */
void systemd_ignore(void);

/* A clients' socket that was passed replaces `addresses` with its own. */
bool systemd_take_sockets(passed_sockets *sockets, socket_addresses *addresses, rpc_error *error);

/* The loop feeds the watchdog, so it bites if the supervisor stops answering. */
void systemd_feed_watchdog(uv_loop_t *loop, uv_timer_t *timer);
