#include "daemon/supervisor/control.h"

#include "daemon/supervisor/listener.h"
#include "protocol/limits.h"
#include "protocol/memory.h"

#include <unistd.h>

typedef struct control_connection {
    rpc_connection connection;
    control_server *server;
} control_connection;

/* A `selftest` request. Those that come while a test is in progress share its result. */
typedef struct awaited_test {
    LIST_ENTRY(awaited_test) link;
    control_connection *asker; /* NULL once it has hung up */
    rpc_ticket ticket;
} awaited_test;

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
    put_devices(result, pool->devices);
    rpc_put_unsigned(result, "clients", pool->client_count);
    rpc_put_unsigned(result, "total_clients", pool->last_client);
    rpc_put_unsigned(result, "failed_workers", pool->failed_workers);
    for (counter which = 0; which < COUNTER_COUNT; which++) {
        rpc_put_unsigned(result, counter_names[which], pool_total(pool, which));
    }
    rpc_send_result(&self->connection, request->ticket);
}

static void send_test_results(rpc_connection *connection, rpc_ticket ticket,
                              const device_list *list) {
    bool all_passed = true;
    rpc_writer *result = rpc_begin_result(connection, ticket);
    rpc_write_map(result, 2);
    rpc_put_array(result, "devices", list->count);
    for (uint32_t index = 0; index < list->count; index++) {
        const device_info *info = &list->devices[index];
        const char *verdict = info->failed_self_test ? "failed" : "passed";
        all_passed &= !info->failed_self_test;
        rpc_write_map(result, *info->problem ? 3 : 2);
        rpc_put_string(result, "name", info->name);
        rpc_put_string(result, "result", device_can_be_tested(info) ? verdict : "skipped");
        if (*info->problem) {
            rpc_put_string(result, "problem", info->problem);
        }
    }
    rpc_put_boolean(result, "passed", all_passed);
    rpc_send_result(connection, ticket);
}

static void on_tested(void *context) {
    control_server *self = context;
    awaited_test *next = LIST_FIRST(&self->awaited_tests);
    LIST_INIT(&self->awaited_tests);
    for (awaited_test *each = next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (each->asker) {
            send_test_results(&each->asker->connection, each->ticket, &self->inventory->devices);
        }
        free(each);
    }
}

static void handle_selftest(control_connection *self, rpc_request *request) {
    control_server *server = self->server;
    bool is_in_progress = !LIST_EMPTY(&server->awaited_tests);
    awaited_test *awaited = allocate(1, sizeof *awaited);
    *awaited = (awaited_test){.asker = self, .ticket = request->ticket};
    LIST_INSERT_HEAD(&server->awaited_tests, awaited, link);
    if (!is_in_progress) {
        inventory_test(server->inventory, on_tested, server);
    }
}

static const struct control_method {
    const char *name;
    void (*handle)(control_connection *self, rpc_request *request);
} methods[] = {
    {"status", handle_status},
    {"selftest", handle_selftest},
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

static void on_end(rpc_connection *connection) {
    control_connection *self = CONTAINER_OF(connection, control_connection, connection);
    for (awaited_test *each = LIST_FIRST(&self->server->awaited_tests); each;
         each = LIST_NEXT(each, link)) {
        if (each->asker == self) {
            each->asker = NULL;
        }
    }
    connection_close(connection);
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
        self->connection.on_end = on_end;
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

bool control_start(control_server *self, const worker_pool *pool, inventory *devices,
                   const struct sockaddr_un *address, rpc_error *error) {
    self->pool = pool;
    self->inventory = devices;
    return listener_start(&self->listener, address, true, on_connection, error);
}

void control_stop(control_server *self) {
    uv_close((uv_handle_t *)&self->listener, NULL);
}
