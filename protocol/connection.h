/* The serving end of a msgpack-RPC connection, on a libuv loop.
 *
 * The owner embeds an rpc_connection, initialises and connects its `pipe`, and starts it. After
 * `on_end` the owner closes the pipe, and then releases the connection. */
#pragma once

#include "protocol/framer.h"
#include "protocol/reader.h"
#include "protocol/writer.h"

#include <uv.h>

/* The id of an error that belongs to no request and ends the connection. */
#define RPC_NO_REQUEST UINT32_MAX

/* All that is needed to answer a request later. Answers to a notification are discarded. */
typedef struct rpc_ticket {
    uint32_t id;
    bool notification;
} rpc_ticket;

/* Lasts only until its handler returns. */
typedef struct rpc_request {
    rpc_ticket ticket;
    const char *method;
    rpc_value params; /* a map, whose reader reports to `error` */
    rpc_error error;
} rpc_request;

typedef struct rpc_connection rpc_connection;

struct rpc_connection {
    uv_pipe_t pipe;

    /* Answers now or later, or else sets the request's error, which is then sent for it. */
    void (*on_request)(rpc_connection *self, rpc_request *request);
    /* Called once, when the peer has gone or has been sent the reason for its refusal. */
    void (*on_end)(rpc_connection *self);

    enum {
        CONNECTION_READING,
        CONNECTION_PAUSED, /* until the peer reads what it has been sent */
        CONNECTION_FLUSHING,
        CONNECTION_ENDED
    } state;
    bool refused;
    rpc_framer framer;
    rpc_writer writer;
};

void rpc_connection_start(rpc_connection *self);
void rpc_connection_release(rpc_connection *self);

/* Sends `error` under RPC_NO_REQUEST and ends the connection. It need not have been started. */
void rpc_connection_refuse(rpc_connection *self, const rpc_error *error);

/* To answer: begin, write one value, and send, with no other answer in between. */
rpc_writer *rpc_begin_result(rpc_connection *self, rpc_ticket ticket);
void rpc_send_result(rpc_connection *self, rpc_ticket ticket);

void rpc_send_nil(rpc_connection *self, rpc_ticket ticket);
void rpc_send_error(rpc_connection *self, rpc_ticket ticket, const rpc_error *error);
