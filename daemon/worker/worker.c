#include "daemon/worker/worker.h"

#include "config/settings.h"
#include "daemon/device/guard_pages.h"
#include "daemon/device/self_test.h"
#include "daemon/sandbox/sandbox.h"
#include "daemon/worker/compiling.h"
#include "daemon/worker/kept.h"
#include "daemon/worker/orders.h"
#include "daemon/worker/recipe.h"
#include "daemon/worker/running.h"
#include "daemon/worker/segments.h"
#include "protocol/memory.h"

#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <unistd.h>

static void on_device_lost(const char *reason) {
    exit_with_last_words("lost its device, because %s", reason);
}

static bool open_device(session *self, const char *name, stress_set stress, rpc_error *error) {
    self->device_info = device_list_choose(&self->assignment.devices, name, error);
    if (!self->device_info || (!self->heap.base && !heap_reserve(&self->heap, error))) {
        return false;
    }
    device_host host = {self->heap.base, on_device_lost, HEAP_DEVICE_OFFSET, HEAP_DEVICE_BYTES};
    bool has_guard_pages =
        is_stressed(stress, STRESS_PAGE_BEFORE) || is_stressed(stress, STRESS_PAGE_AFTER);
    self->device = has_guard_pages
                       ? device_open_with_guard_pages(self->device_info, host, stress, error)
                       : device_open(self->device_info, host, error);
    self->heap.driver = self->device ? self->device->driver : NULL;
    return self->device != NULL;
}

static void handle_hello(session *self, rpc_request *request) {
    rpc_error *error = &request->error;
    uint64_t version = rpc_unsigned(rpc_field(request->params, "version"), 0, UINT64_MAX);
    if (version != PROTOCOL_VERSION) {
        rpc_fail(error, RPC_BAD_VERSION,
                 "gpujitd " GPUJIT_VERSION " speaks version %d of the protocol, not %" PRIu64,
                 PROTOCOL_VERSION, version);
    }
    if (self->device) {
        rpc_fail(error, RPC_BAD_REQUEST, "this connection has already said 'hello'");
    }
    compile_options options = self->assignment.options;
    compile_options environment;
    compile_options_from_environment(&environment, error);
    options.stress = environment.stress; /* for tests only, so no setting has it */
    rpc_value cap = rpc_field(request->params, "max_registers");
    if (rpc_is_given(cap)) {
        options.max_registers = register_cap(rpc_unsigned(cap, 0, UINT64_MAX));
    }
    uint64_t record_bytes =
        rpc_unsigned_or(rpc_field(request->params, "record_bytes"), 1, UINT64_MAX, 0);
    rpc_value wanted = rpc_field(request->params, "device");
    const char *device_name = rpc_is_given(wanted) ? rpc_string(wanted) : NULL;
    if (error->code || !open_device(self, device_name, options.stress, error)) {
        return;
    }
    self->options = options;
    self->runs.record_budget.share = record_bytes;
    snprintf(self->ledger->device, sizeof self->ledger->device, "%s", self->device_info->name);

    rpc_writer *result = rpc_begin_result(&self->connection, request->ticket);
    rpc_write_map(result, 5);
    rpc_put_unsigned(result, "version", PROTOCOL_VERSION);
    rpc_put_unsigned(result, "client", self->assignment.client);
    rpc_put_string(result, "device", self->device_info->name);
    rpc_put_unsigned(result, "inline_bytes",
                     MIN(MAX_INLINE_BYTES, self->assignment.limits.message_bytes / 2));
    rpc_put_unsigned(result, "worker_pid", (uint64_t)getpid());
    rpc_send_result(&self->connection, request->ticket);
}

static void handle_exit_reason(session *self, rpc_request *request) {
    channel_message message = {
        .kind = CHANNEL_EXIT_REASON,
        .number = rpc_unsigned(rpc_field(request->params, "client"), 0, UINT64_MAX)};
    if (request->error.code || !ask_supervisor(&message, NULL, &request->error)) {
        return;
    }
    rpc_writer *result = rpc_begin_result(&self->connection, request->ticket);
    rpc_write_map(result, 1);
    rpc_put_string(result, "reason", message.reason);
    rpc_send_result(&self->connection, request->ticket);
}

static const struct method {
    const char *name;
    method_handler *handle;
    bool needs_hello;
    bool begins_call; /* so a worker that is leaving refuses it */
} methods[] = {
    {"run", handle_run, true, true},
    {"compile", handle_compile, true, true},
    {"records.read", handle_records_read, true, false},
    {"cancel", handle_cancel, true, false},
    {"class.put", handle_class_put, true, false},
    {"segment.create", handle_segment_create, true, false},
    {"segment.opened", handle_segment_opened, true, false},
    {"segment.release", handle_segment_release, true, false},
    {"array.keep", handle_array_keep, true, true},
    {"array.send", handle_array_send, true, false},
    {"array.fetch", handle_array_fetch, true, false},
    {"array.drop", handle_array_drop, true, false},
    {"hello", handle_hello, false, false},
    {"exit_reason", handle_exit_reason, false, false},
    {0},
};

void worker_on_request(rpc_connection *connection, rpc_request *request) {
    session *self = CONTAINER_OF(connection, session, connection);
    const struct method *method = methods;
    while (method->name && strcmp(method->name, request->method) != 0) {
        method++;
    }
    if (!method->name) {
        rpc_fail(&request->error, RPC_UNKNOWN_METHOD, "there is no method '%s'", request->method);
    } else if (method->needs_hello && !self->device) {
        rpc_fail(&request->error, RPC_BAD_REQUEST, "'hello' must come before '%s'", method->name);
    } else if (!method->begins_call || orders_allow_new_call(self, &request->error)) {
        method->handle(self, request);
    }
}

/* Runs are stopped first, so that no device is left in the middle of a kernel. */
static void on_end(rpc_connection *connection) {
    session *self = CONTAINER_OF(connection, session, connection);
    cancel_all_runs(self, "the client hung up");
    session_exit_if_over(self);
}

static ledger *map_ledger(int descriptor) {
    ledger *pages = ledger_map(descriptor);
    if (!pages) {
        err(WORKER_FAILED, "a worker cannot map a ledger");
    }
    return pages;
}

static int serve(const assignment *given, int client_socket) {
    session *self = allocate(1, sizeof *self);
    self->assignment = *given;
    self->ledger = map_ledger(LEDGER_DESCRIPTOR);
    self->counters = &self->ledger->counters;
    sandbox_limit_memory(given->limits.memory_bytes);
    static setting_text message_limit;
    message_limit = setting_cite(SETTING_message_size, given->limits.message_bytes);
    self->connection.framer.limit = given->limits.message_bytes;
    self->connection.framer.limit_text = message_limit.text;
    uv_loop_t *loop = uv_default_loop();
    if (!loop || uv_pipe_init(loop, &self->connection.pipe, false) < 0 ||
        uv_pipe_open(&self->connection.pipe, client_socket) < 0) {
        errx(WORKER_FAILED, "a worker cannot take over its client's socket");
    }
    self->executor = executor_create(loop, DEVICE_THREAD_STACK_BYTES);
    class_store_init(&self->classes);
    code_cache_init(&self->kernels);
    runs_init(self, loop);
    orders_listen(self, loop);

    self->connection.on_request = worker_on_request;
    self->connection.on_end = on_end;
    rpc_connection_start(&self->connection);
    executor_run(self->executor);
    errx(WORKER_FAILED, "a worker cannot start its threads");
}

/* A device's runtime may have threads at work, so no exit handler may run. */
static _Noreturn void run_errand(const channel_message *orders, int descriptor) {
    channel_message answer = {.kind = CHANNEL_ANSWER};
    if (orders->kind == CHANNEL_PROBE) {
        device_drivers[orders->number]->probe(&answer.devices, on_device_lost);
    } else if (orders->kind == CHANNEL_LIST) {
        recipe_follow(map_ledger(descriptor), orders->recipe, map_ledger(LEDGER_DESCRIPTOR),
                      &answer.listings, &answer.error);
    } else {
        device_self_test(&orders->device, on_device_lost, &answer.error);
    }
    _exit(channel_send(CHANNEL_DESCRIPTOR, &answer, -1) ? WORKER_FINISHED : WORKER_FAILED);
}

/* A terminal signals the whole process group, but ending the workers is the supervisor's
 * business. The spare confines itself before any client waits for it. */
static void confine(void) {
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    prctl(PR_SET_NAME, "gpujitd-worker");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    closefrom(ORDERS_DESCRIPTOR + 1); /* whatever the daemon itself was started with */
    rpc_error error = {0};
    if (!sandbox_enter(&error)) {
        exit_with_last_words("cannot confine itself: %s", error.message);
    }
}

static void *allocate_bytes(size_t size) {
    return allocate(1, size);
}

int worker_main(void) {
    /* Left to itself, libuv aborts when it is refused memory, which tells the client nothing. */
    uv_replace_allocator(allocate_bytes, reallocate, allocate, free);
    struct ucred creator;
    socklen_t size = sizeof creator;
    if (getsockopt(CHANNEL_DESCRIPTOR, SOL_SOCKET, SO_PEERCRED, &creator, &size) < 0) {
        errx(WORKER_FAILED, "only the daemon itself can start a worker");
    }
    confine();
    /* The supervisor may have died before its death was set to end this process. */
    channel_message orders;
    int descriptor = -1;
    if (getppid() != creator.pid || !channel_receive(CHANNEL_DESCRIPTOR, &orders, &descriptor)) {
        return WORKER_FINISHED;
    }
    if (orders.kind != CHANNEL_SERVE) {
        run_errand(&orders, descriptor);
    }
    return serve(&orders.assignment, descriptor);
}
