/* Listening Unix sockets, and the connections that they accept. */
#pragma once

#include "protocol/connection.h"

#include <sys/un.h>

/* Listens at `address` with an initialised pipe, whose closing removes the socket. It replaces a
 * socket that a dead daemon left, and nothing else. If `passed` is not -1, it is a socket that
 * listens already and that stays, so `address` and `mode` do not count. */
bool listener_start(uv_pipe_t *listener, int passed, const struct sockaddr_un *address, mode_t mode,
                    uv_connection_cb on_connection, rpc_error *error);

/* Takes the waiting connection and finds out who made it. Even on failure, the connection is to be
 * ended with connection_close. */
bool listener_accept(uv_stream_t *listener, rpc_connection *connection, struct ucred *peer);

/* Closes and frees a connection that is at the start of an allocation. Fit to be its on_end. */
void connection_close(rpc_connection *connection);
