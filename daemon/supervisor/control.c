#include "daemon/supervisor/control.h"

#include "daemon/supervisor/listener.h"
#include "protocol/limits.h"
#include "protocol/memory.h"

#include <unistd.h>

typedef struct control_connection {
    rpc_connection connection;
    const control_server *server;
} control_connection;

static void put_devices(rpc_writer *result, const device_list *list) {
    rpc_put_array(result, "devices", list->count);
    for (uint32_t index = 0; index < list->count; index++) {
        const device_info *info = &list->devices[index];
        rpc_write_map(result, *info->problem ? 4 : 3);
        rpc_put_string(result, "name", info->name);
        rpc_put_string(result, "target", info->target);
        rpc_put_string(result, "description", info->description);
        if (*info->problem) {
            rpc_put_string(result, "problem", info->problem);
        }
    }
}

static void handle_status(control_connection *self, rpc_request *request) {
    static const char *const counter_names[] = {
#define X(name, text) text,
        COUNTERS(X)
#undef X
    };
    const worker_pool *pool = self->server->pool;
    rpc_writer *result = rpc_begin_result(&self->connection, request->ticket);
    rpc_write_map(result, 8 + COUNTER_COUNT);
    rpc_put_string(result, "version", GPUJIT_VERSION);
    rpc_put_unsigned(result, "protocol", PROTOCOL_VERSION);
    rpc_put_unsigned(result, "pid", (uint64_t)getpid());
    rpc_put_unsigned(result, "uptime_s", (uv_hrtime() - self->server->started_at) / 1000000000);
    put_devices(result, &pool->devices);
    rpc_put_unsigned(result, "clients", pool->client_count);
    rpc_put_unsigned(result, "total_clients", pool->last_client);
    rpc_put_unsigned(result, "failed_workers", pool->failed_workers);
    for (counter which = 0; which < COUNTER_COUNT; which++) {
        rpc_put_unsigned(result, counter_names[which], pool_total(pool, which));
    }
    rpc_send_result(&self->connection, request->ticket);
}

static const struct control_method {
    const char *name;
    void (*handle)(control_connection *self, rpc_request *request);
} methods[] = {
    {"status", handle_status},
    {0},
};

static void on_request(rpc_connection *connection, rpc_request *request) {
    for (const struct control_method *method = methods; method->name; method++) {
        if (strcmp(method->name, request->method) == 0) {
            method->handle(CONTAINER_OF(connection, control_connection, connection), request);
            return;
        }
    }
    rpc_fail(&request->error, RPC_UNKNOWN_METHOD, "the control socket has no method '%s'",
             request->method);
}

/* The socket's mode keeps others out, and this check holds even if someone changes the mode. */
static void on_connection(uv_stream_t *listener, int status) {
    if (status < 0) {
        return;
    }
    control_connection *self = allocate(1, sizeof *self);
    self->server = CONTAINER_OF(listener, control_server, listener);
    self->connection.on_request = on_request;
    struct ucred peer;
    if (!listener_accept(listener, &self->connection, &peer)) {
        connection_close(&self->connection);
    } else if (peer.uid == 0 || peer.uid == geteuid()) {
        rpc_connection_start(&self->connection);
    } else {
        rpc_error error = {0};
        rpc_fail(&error, RPC_FORBIDDEN,
                 "the control socket is open only to root and the daemon's user");
        rpc_connection_refuse(&self->connection, &error);
    }
}

void control_init(control_server *self, uv_loop_t *loop) {
    *self = (control_server){.started_at = uv_hrtime()};
    uv_pipe_init(loop, &self->listener, false);
}

bool control_start(control_server *self, const worker_pool *pool, const struct sockaddr_un *address,
                   rpc_error *error) {
    self->pool = pool;
    return listener_start(&self->listener, address, true, on_connection, error);
}

void control_stop(control_server *self) {
    uv_close((uv_handle_t *)&self->listener, NULL);
}
