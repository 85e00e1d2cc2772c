#include "protocol/connection.h"

#include "protocol/limits.h"
#include "protocol/memory.h"

/* A peer that sends requests and reads no answers is not read from beyond this. */
#define MAX_UNSENT_BYTES MAX_MESSAGE_BYTES

typedef struct queued_write {
    uv_write_t request;
    char bytes[];
} queued_write;

static uv_stream_t *stream_of(rpc_connection *self) {
    return (uv_stream_t *)&self->pipe;
}

static size_t unsent_bytes(rpc_connection *self) {
    return uv_stream_get_write_queue_size(stream_of(self));
}

static void end(rpc_connection *self) {
    if (self->state != CONNECTION_ENDED) {
        self->state = CONNECTION_ENDED;
        uv_read_stop(stream_of(self));
        self->on_end(self);
    }
}

static void on_written(uv_write_t *request, int status) {
    rpc_connection *self = CONTAINER_OF(request->handle, rpc_connection, pipe);
    free(CONTAINER_OF(request, queued_write, request));
    bool flushed = unsent_bytes(self) == 0;
    if (status < 0 || (flushed && self->state == CONNECTION_FLUSHING)) {
        end(self);
    } else if (flushed && self->state == CONNECTION_PAUSED) {
        rpc_connection_start(self);
    }
}

void rpc_send_result(rpc_connection *self, rpc_ticket ticket) {
    if (ticket.notification || self->state >= CONNECTION_FLUSHING) {
        return;
    }
    uv_buf_t message = {.base = self->writer.buffer.data, .len = self->writer.buffer.size};
    int result = uv_try_write(stream_of(self), &message, 1);
    size_t sent = result > 0 ? (size_t)result : 0;
    if (sent == message.len) {
        return;
    }

    /* Failures take this path too, so that on_end is never called from inside a handler. */
    size_t size = message.len - sent;
    queued_write *queued = allocate(1, sizeof *queued + size);
    memcpy(queued->bytes, message.base + sent, size);
    uv_buf_t rest = {.base = queued->bytes, .len = size};
    if (uv_write(&queued->request, stream_of(self), &rest, 1, on_written) < 0) {
        free(queued);
    } else if (unsent_bytes(self) > MAX_UNSENT_BYTES) {
        self->state = CONNECTION_PAUSED;
        uv_read_stop(stream_of(self));
    }
}

static rpc_writer *begin_response(rpc_connection *self, rpc_ticket ticket) {
    rpc_writer *writer = &self->writer;
    rpc_writer_clear(writer);
    rpc_write_array(writer, 4);
    rpc_write_unsigned(writer, RPC_RESPONSE);
    rpc_write_unsigned(writer, ticket.id);
    return writer;
}

rpc_writer *rpc_begin_result(rpc_connection *self, rpc_ticket ticket) {
    rpc_writer *writer = begin_response(self, ticket);
    rpc_write_nil(writer);
    return writer;
}

void rpc_send_nil(rpc_connection *self, rpc_ticket ticket) {
    rpc_write_nil(rpc_begin_result(self, ticket));
    rpc_send_result(self, ticket);
}

void rpc_send_error(rpc_connection *self, rpc_ticket ticket, const rpc_error *error) {
    rpc_writer *writer = begin_response(self, ticket);
    rpc_write_map(writer, 2);
    rpc_put_string(writer, "code", rpc_code_name(error->code));
    rpc_put_string(writer, "message", error->message);
    rpc_write_nil(writer);
    rpc_send_result(self, ticket);
}

void rpc_connection_refuse(rpc_connection *self, const rpc_error *error) {
    rpc_send_error(self, (rpc_ticket){.id = RPC_NO_REQUEST}, error);
    self->refused = true;
    self->state = CONNECTION_FLUSHING;
    uv_read_stop(stream_of(self));
    if (unsent_bytes(self) == 0) {
        end(self);
    }
}

static rpc_value named_element(rpc_value array, uint32_t index, const char *name) {
    rpc_value element = rpc_element(array, index);
    element.name = name;
    element.nested = false;
    return element;
}

/* Reads [0, id, method, params] or [2, method, params], leaving the params as their array. */
static bool read_envelope(rpc_value message, rpc_request *request) {
    uint64_t type = rpc_bits(named_element(message, 0, "type"));
    uint32_t size = rpc_array_size(message, UINT32_MAX);
    request->ticket.notification = type == RPC_NOTIFICATION && size == 3;
    if (type == RPC_REQUEST && size == 4) {
        request->ticket.id = rpc_unsigned(named_element(message, 1, "id"), 0, UINT32_MAX);
    } else if (!request->ticket.notification) {
        return rpc_fail(&request->error, RPC_BAD_MESSAGE,
                        "expected [0, id, method, params] or [2, method, params]");
    }
    request->method = rpc_string(named_element(message, size - 2, "method"));
    request->params = named_element(message, size - 1, "params");
    rpc_array_size(request->params, UINT32_MAX);
    return request->error.code == RPC_OK;
}

static bool unwrap_params(rpc_request *request) {
    static const msgpack_object no_params = {.type = MSGPACK_OBJECT_MAP};
    uint32_t count = rpc_array_size(request->params, UINT32_MAX);
    request->params.object = count ? rpc_element(request->params, 0).object : &no_params;
    return (count <= 1 && request->params.object->type == MSGPACK_OBJECT_MAP) ||
           rpc_fail(&request->error, RPC_BAD_REQUEST, "'params' must hold one map");
}

static void serve_received(rpc_connection *self) {
    while (self->state == CONNECTION_READING) {
        rpc_request request = {0};
        const msgpack_unpacked *message = rpc_framer_next(&self->framer, &request.error);
        if (!message) {
            if (request.error.code) {
                rpc_connection_refuse(self, &request.error);
            }
            return;
        }
        if (!read_envelope(rpc_read_message(message, &request.error), &request)) {
            rpc_error error = {0};
            rpc_fail(&error, RPC_BAD_MESSAGE, "not a msgpack-RPC request: %s",
                     request.error.message);
            rpc_connection_refuse(self, &error);
            return;
        }
        if (unwrap_params(&request)) {
            self->on_request(self, &request);
        }
        if (request.error.code) {
            rpc_send_error(self, request.ticket, &request.error);
        }
    }
}

static void on_space_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    rpc_connection *self = CONTAINER_OF(handle, rpc_connection, pipe);
    space->base = rpc_framer_space(&self->framer, &space->len);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *space) {
    (void)space;
    rpc_connection *self = CONTAINER_OF(stream, rpc_connection, pipe);
    if (size < 0) {
        end(self);
        return;
    }
    rpc_framer_received(&self->framer, (size_t)size);
    serve_received(self);
}

void rpc_connection_start(rpc_connection *self) {
    self->state = CONNECTION_READING;
    if (uv_read_start(stream_of(self), on_space_wanted, on_read) < 0) {
        end(self);
    }
    serve_received(self);
}

void rpc_connection_release(rpc_connection *self) {
    rpc_framer_release(&self->framer);
    rpc_writer_release(&self->writer);
}
