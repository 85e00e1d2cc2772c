/* The calling end of a msgpack-RPC connection, with blocking I/O. The client owns its descriptor
 * and the response that it received last. */
#pragma once

#include "protocol/framer.h"
#include "protocol/reader.h"
#include "protocol/writer.h"

#include <sys/un.h>

typedef struct rpc_client {
    int descriptor;
    uint32_t last_id; /* of the request begun last */
    rpc_framer framer;
    rpc_writer writer;
} rpc_client;

typedef struct rpc_response {
    uint32_t id;
    rpc_value result;
} rpc_response;

/* A send or a receive that makes no progress for `patience_seconds` fails. On failure errno holds
 * the cause, and there is nothing to close. */
bool rpc_client_connect(rpc_client *self, const struct sockaddr_un *address, int patience_seconds);
void rpc_client_close(rpc_client *self);

/* To call: begin, write `field_count` parameters, send, and receive. */
rpc_writer *rpc_client_begin(rpc_client *self, const char *method, size_t field_count);
bool rpc_client_send(rpc_client *self, rpc_error *error);

/* False if the connection failed or the response is an error. The result's reader reports to
 * `error` too. */
bool rpc_client_receive(rpc_client *self, rpc_response *response, rpc_error *error);
