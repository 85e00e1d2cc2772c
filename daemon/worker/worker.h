/* A worker: the process that probes or tests devices, or that serves one client. It alone reads
 * bytecode and opens a device, so whatever goes wrong with either ends no one else's work. */
#pragma once

#include "protocol/connection.h"

#include "daemon/channel.h"

/* Waits for the supervisor's orders. Returns an exit status, unless it exits first. */
int worker_main(void);

/* Hands a request to its method. The connection is a session's. */
void worker_on_request(rpc_connection *connection, rpc_request *request);
