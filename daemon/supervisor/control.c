#include "daemon/supervisor/control.h"

#include "daemon/log.h"
#include "daemon/supervisor/admission.h"
#include "daemon/supervisor/catalogue.h"
#include "daemon/supervisor/errand.h"
#include "daemon/supervisor/listener.h"
#include "daemon/supervisor/reports.h"
#include "protocol/memory.h"

#include <inttypes.h>
#include <sys/param.h>

typedef struct control_connection {
    rpc_connection connection;
    control_server *server;
    struct ucred peer;
} control_connection;

typedef enum awaited_event {
    AWAITS_TEST, /* those that come while a test is in progress share its result */
    AWAITS_DRAIN,
    AWAITS_LISTINGS,
    AWAITS_CLEARING
} awaited_event;

typedef struct pending_answer {
    LIST_ENTRY(pending_answer) link;
    awaited_event awaits;
    control_connection *asker; /* NULL once it has hung up */
    rpc_ticket ticket;
    kernel_copy kernel; /* of a `show` */
} pending_answer;

static pending_answer *defer(control_connection *self, const rpc_request *request,
                             awaited_event awaits) {
    pending_answer *pending = allocate(1, sizeof *pending);
    *pending = (pending_answer){.awaits = awaits, .asker = self, .ticket = request->ticket};
    LIST_INSERT_HEAD(&self->server->pending, pending, link);
    return pending;
}

static void answer(control_connection *self, rpc_ticket ticket, service_report *write) {
    write(rpc_begin_result(&self->connection, ticket), self->server->service);
    rpc_send_result(&self->connection, ticket);
}

static void answer_all(control_server *self, awaited_event event, service_report *write) {
    for (pending_answer *next = LIST_FIRST(&self->pending); next;) {
        pending_answer *each = next;
        next = LIST_NEXT(each, link);
        if (each->awaits == event) {
            if (each->asker) {
                answer(each->asker, each->ticket, write);
            }
            LIST_REMOVE(each, link);
            free(each);
        }
    }
}

static void on_tested(void *context) {
    control_server *self = context;
    self->is_testing = false;
    answer_all(self, AWAITS_TEST, report_self_test);
}

static void handle_selftest(control_connection *self, rpc_request *request) {
    control_server *server = self->server;
    defer(self, request, AWAITS_TEST);
    if (!server->is_testing) {
        server->is_testing = true;
        inventory_test(&server->service->inventory, on_tested, server);
    }
}

static void handle_reload(control_connection *self, rpc_request *request) {
    reload_report report;
    if (service_reload(self->server->service, &report, &request->error)) {
        report_reload(rpc_begin_result(&self->connection, request->ticket), &report);
        rpc_send_result(&self->connection, request->ticket);
    }
}

void control_report_drain(control_server *self) {
    answer_all(self, AWAITS_DRAIN, report_drain);
}

static void handle_drain(control_connection *self, rpc_request *request) {
    defer(self, request, AWAITS_DRAIN);
    pool_drain(&self->server->service->pool);
}

static void handle_resume(control_connection *self, rpc_request *request) {
    service *served = self->server->service;
    if (served->is_ending) {
        rpc_fail(&request->error, RPC_DRAINING, "the daemon is stopping");
        return;
    }
    pool_resume(&served->pool);
    control_report_drain(self->server);
    answer(self, request->ticket, report_drain);
}

static const roster *roster_of(const control_connection *self) {
    return &self->server->service->pool.roster;
}

static void handle_cancel(control_connection *self, rpc_request *request) {
    uint64_t number = rpc_unsigned(rpc_field(request->params, "client"), 0, UINT64_MAX);
    rpc_value kill = rpc_field(request->params, "kill");
    bool kills = rpc_is_given(kill) && rpc_boolean(kill);
    const client *found = roster_find(roster_of(self), number);
    if (request->error.code || !found || !found->worker) {
        rpc_fail(&request->error, RPC_UNKNOWN_CLIENT, "no client %" PRIu64 " is connected", number);
        return;
    }
    rpc_writer *result = rpc_begin_result(&self->connection, request->ticket);
    rpc_write_map(result, 3);
    rpc_put_unsigned(result, "client", number);
    rpc_put_unsigned(result, "cancelled", found->ledger.pages->running);
    rpc_put_boolean(result, "killed", kills);
    if (kills) {
        pool_disconnect(found);
    } else {
        pool_cancel_runs(found);
    }
    rpc_send_result(&self->connection, request->ticket);
}

static void answer_ranking(control_connection *self, rpc_request *request, ranking_report *write) {
    ranking_query query = {
        .client = rpc_unsigned_or(rpc_field(request->params, "client"), 1, UINT64_MAX, 0),
        .limit =
            MIN(rpc_unsigned_or(rpc_field(request->params, "limit"), 1, UINT64_MAX, UINT64_MAX),
                MAX_RANKED_ROWS)};
    if (!request->error.code) {
        write(rpc_begin_result(&self->connection, request->ticket), roster_of(self), query);
        rpc_send_result(&self->connection, request->ticket);
    }
}

static void handle_kernels(control_connection *self, rpc_request *request) {
    answer_ranking(self, request, catalogue_write_kernels);
}

static void handle_deopts(control_connection *self, rpc_request *request) {
    answer_ranking(self, request, catalogue_write_deopts);
}

static void on_listed(void *context, const channel_message *listed, const ledger *pages) {
    pending_answer *pending = context;
    if (pending->asker) {
        rpc_connection *connection = &pending->asker->connection;
        catalogue_write_listings(rpc_begin_result(connection, pending->ticket), &pending->kernel,
                                 listed, pages);
        rpc_send_result(connection, pending->ticket);
    }
    LIST_REMOVE(pending, link);
    free(pending);
}

/* Listings would slow every compilation, so a fresh worker makes them when they are wanted. */
static void handle_show(control_connection *self, rpc_request *request) {
    const service *served = self->server->service;
    const char *name = rpc_string(rpc_field(request->params, "kernel"));
    kernel_copy kernel;
    const client *owner = catalogue_find(roster_of(self), name, &kernel, &request->error);
    if (owner) {
        pending_answer *pending = defer(self, request, AWAITS_LISTINGS);
        pending->kernel = kernel;
        channel_message orders = {.kind = CHANNEL_LIST, .recipe = kernel.entry.recipe};
        errand_start(served->pool.loop, &orders, owner->ledger.descriptor, LISTING_PATIENCE_SECONDS,
                     on_listed, pending);
    }
}

static void on_cleared(void *context, cache_usage removed, const rpc_error *error) {
    pending_answer *pending = context;
    if (pending->asker && error->code) {
        rpc_send_error(&pending->asker->connection, pending->ticket, error);
    } else if (pending->asker) {
        rpc_writer *result = rpc_begin_result(&pending->asker->connection, pending->ticket);
        rpc_write_map(result, 2);
        rpc_put_unsigned(result, "removed_entries", removed.entries);
        rpc_put_unsigned(result, "removed_bytes", removed.bytes);
        rpc_send_result(&pending->asker->connection, pending->ticket);
    }
    LIST_REMOVE(pending, link);
    free(pending);
}

static void handle_cache_clear(control_connection *self, rpc_request *request) {
    disk_cache_clear(&self->server->service->pool.cache, on_cleared,
                     defer(self, request, AWAITS_CLEARING));
}

/* Each has a report or a handler. */
static const struct control_method {
    const char *name;
    service_report *report;
    void (*handle)(control_connection *self, rpc_request *request);
} methods[] = {
    {"status", .report = report_status},
    {"devices", .report = report_devices},
    {"clients", .report = report_clients},
    {"kernels", .handle = handle_kernels},
    {"show", .handle = handle_show},
    {"deopts", .handle = handle_deopts},
    {"cancel", .handle = handle_cancel},
    {"reload", .handle = handle_reload},
    {"drain", .handle = handle_drain},
    {"resume", .handle = handle_resume},
    {"selftest", .handle = handle_selftest},
    {"cache.clear", .handle = handle_cache_clear},
    {0},
};

static void on_request(rpc_connection *connection, rpc_request *request) {
    control_connection *self = CONTAINER_OF(connection, control_connection, connection);
    log_say(LEVEL_DEBUG, "user %u, process %d asks for '%s'", self->peer.uid, self->peer.pid,
            request->method);
    const struct control_method *method = methods;
    while (method->name && strcmp(method->name, request->method) != 0) {
        method++;
    }
    if (method->report) {
        answer(self, request->ticket, method->report);
    } else if (method->handle) {
        method->handle(self, request);
    } else {
        rpc_fail(&request->error, RPC_UNKNOWN_METHOD, "the control socket has no method '%s'",
                 request->method);
    }
}

static void on_end(rpc_connection *connection) {
    control_connection *self = CONTAINER_OF(connection, control_connection, connection);
    for (pending_answer *each = LIST_FIRST(&self->server->pending); each;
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
    if (!listener_accept(listener, &self->connection, &self->peer)) {
        connection_close(&self->connection);
    } else if (admission_is_operator(&self->peer)) {
        self->connection.on_end = on_end;
        rpc_connection_start(&self->connection);
    } else {
        rpc_error error = {0};
        rpc_fail(&error, RPC_FORBIDDEN,
                 "the control socket is open only to root and the daemon's user");
        log_say(LEVEL_WARNING, "refused user %u, group %u, process %d: %s", self->peer.uid,
                self->peer.gid, self->peer.pid, error.message);
        rpc_connection_refuse(&self->connection, &error);
    }
}

void control_init(control_server *self, uv_loop_t *loop, service *served) {
    *self = (control_server){.service = served};
    uv_pipe_init(loop, &self->listener, false);
}

bool control_start(control_server *self, int passed, rpc_error *error) {
    return listener_start(&self->listener, passed, &self->service->addresses.control, 0600,
                          on_connection, error);
}

void control_stop(control_server *self) {
    uv_close((uv_handle_t *)&self->listener, NULL);
}
