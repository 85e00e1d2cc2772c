/* What a client sends, through a socket, the framer and the worker's own handlers.
 *
 * The linker puts this file in the place of the supervisor and of the worker's threads. Jobs wait
 * until a request with an even id comes, or the input ends, so the input decides how calls overlap.
 */
#include "tests/fuzz/targets/rpc.h"

#include "config/settings.h"
#include "daemon/worker/kept.h"
#include "daemon/worker/running.h"
#include "daemon/worker/segments.h"
#include "daemon/worker/worker.h"
#include "protocol/memory.h"
#include "tests/fuzz/rig/image.h"
#include "tests/fuzz/rig/watchdog.h"
#include "tests/fuzz/targets/target.h"

#include <assert.h>
#include <err.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

static session worker;
static STAILQ_HEAD(, job) jobs = STAILQ_HEAD_INITIALIZER(jobs);
static channel_kind asked;
static rpc_writer answers;

#define STANDS_IN_FOR(function, name) __typeof__(function) name __asm__("__wrap_" #function)
STANDS_IN_FOR(executor_submit, queue_job);
STANDS_IN_FOR(session_exit_if_over, stay_alive);
STANDS_IN_FOR(device_open, open_once);
STANDS_IN_FOR(channel_send, hear_worker);
STANDS_IN_FOR(channel_receive, answer_worker);
__typeof__(device_open) open_really __asm__("__real_device_open");

void queue_job(executor *unused, job *work) {
    (void)unused;
    STAILQ_INSERT_TAIL(&jobs, work, link);
}

void stay_alive(const session *self) {
    (void)self;
}

/* A device stays open until its process ends, so all sessions share one. */
device *open_once(const device_info *info, device_host host, rpc_error *error) {
    static device *opened;
    return opened = opened ? opened : open_really(info, host, error);
}

bool hear_worker(int channel, const channel_message *message, int descriptor) {
    (void)channel;
    (void)descriptor;
    asked = message->kind;
    return true;
}

static int create_file(void) {
    heap_header units[SHARED_GRAPH + 3] = {
        [SHARED_ARRAY] = {.class_id = HEAP_INT_ARRAY, .length = SHARED_INTS}};
    heap_globals globals = {{.class_id = HEAP_GLOBALS}, .top = 3, .limit = 32};
    memcpy(&units[SHARED_GRAPH], &globals, sizeof globals);
    int file = memfd_create("segment", MFD_CLOEXEC);
    ssize_t written = write(file, units, sizeof units);
    assert(written == sizeof units);
    return file;
}

bool answer_worker(int channel, channel_message *message, int *descriptor) {
    (void)channel;
    *message = (channel_message){.kind = CHANNEL_ANSWER};
    if (descriptor) {
        *descriptor = asked == CHANNEL_CREATE_FILE ? create_file() : -1;
    }
    return true;
}

static void stop_runs(void *unused) {
    (void)unused;
    cancel_all_runs(&worker, "the kernel ran too long");
}

static void finish_jobs(void) {
    for (job *next = STAILQ_FIRST(&jobs); next; next = STAILQ_FIRST(&jobs)) {
        STAILQ_REMOVE_HEAD(&jobs, link);
        watchdog_begin(stop_runs, NULL);
        next->work(next);
        watchdog_end();
        next->finish(next);
    }
}

static void on_request(rpc_connection *connection, rpc_request *request) {
    if (request->ticket.id % 2 == 0) {
        finish_jobs();
    }
    worker_on_request(connection, request);
}

static void on_end(rpc_connection *connection) {
    (void)connection;
}

static void begin_session(int socket) {
    static ledger pages;
    memset(&pages, 0, offsetof(ledger, kernels));
    worker = (session){.ledger = &pages, .counters = &pages.counters};
    worker.heap.base = rig_heap()->base;
    TAILQ_INIT(&worker.heap.segments);
    worker.assignment.devices = (device_list){1, {*rig_device_info()}};
    worker.assignment.options.check = true;
    worker.assignment.limits = (client_limits){.memory_bytes = 4 * MIB,
                                               .message_bytes = MIB,
                                               .compile_us = UINT32_MAX,
                                               .kernel_us = UNLIMITED};
    class_store_init(&worker.classes);
    code_cache_init(&worker.kernels);
    runs_init(&worker, uv_default_loop());
    worker.connection = (rpc_connection){.on_request = on_request, .on_end = on_end};
    worker.connection.framer.limit = MIB;
    worker.connection.framer.limit_text = "1 MiB";
    uv_pipe_init(uv_default_loop(), &worker.connection.pipe, false);
    uv_pipe_open(&worker.connection.pipe, socket);
    rpc_connection_start(&worker.connection);
}

static void ask_as_client(method_handler *handle, const char *key, uint64_t number) {
    msgpack_object_kv field = {{MSGPACK_OBJECT_STR, .via.str = {strlen(key), key}},
                               {MSGPACK_OBJECT_POSITIVE_INTEGER, .via.u64 = number}};
    msgpack_unpacked message = {NULL, {MSGPACK_OBJECT_MAP, .via.map = {1, &field}}};
    rpc_request request = {.ticket.notification = true};
    request.params = rpc_read_message(&message, &request.error);
    handle(&worker, &request);
}

static void let_go_of_all(lru *entries) {
    for (lru_entry *each = TAILQ_FIRST(&entries->entries), *next = NULL; each; each = next) {
        next = TAILQ_NEXT(each, link);
        assert(each->holders == 1);
        lru_let_go(each);
    }
}

/* A worker just exits. Here all is freed, so that a wrong count of holders shows. */
static void end_session(void) {
    for (uint64_t number = 1; !TAILQ_EMPTY(&worker.runs.unread); number++) {
        ask_as_client(handle_records_read, "run", 1 + number % worker.runs.last_number);
    }
    for (uint64_t number = 1; number <= worker.heap.last_segment_number; number++) {
        ask_as_client(handle_segment_release, "segment", number);
    }
    assert(worker.heap.segment_count == 0 && worker.kept_array_count == 0);
    assert(worker.calls_in_flight == 0 && worker.runs.record_budget.used == 0);
    let_go_of_all(&worker.kernels.kernels);
    let_go_of_all(&worker.classes.classes);
    uv_close((uv_handle_t *)&worker.runs.deadline_timer, NULL);
    uv_close((uv_handle_t *)&worker.connection.pipe, NULL);
    uv_run(uv_default_loop(), UV_RUN_DEFAULT);
    rpc_connection_release(&worker.connection);
}

static bool take_answers(int socket) {
    static char bytes[1 << 16];
    ssize_t size = read(socket, bytes, sizeof bytes);
    return size > 0 && msgpack_sbuffer_write(&answers.buffer, bytes, size) == 0;
}

const rpc_writer *converse(const uint8_t *bytes, size_t size) {
    int ends[2];
    bool is_sent = socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) == 0 &&
                   write(ends[0], bytes, size) == (ssize_t)size;
    assert(is_sent);
    rpc_writer_clear(&answers);
    begin_session(ends[1]);
    do {
        uv_run(uv_default_loop(), UV_RUN_NOWAIT);
        finish_jobs();
    } while (take_answers(ends[0]));
    end_session();
    close(ends[0]);
    return &answers;
}

static void check_answer(const msgpack_unpacked *message) {
    rpc_error fault = {0};
    rpc_value answer = rpc_read_message(message, &fault);
    rpc_unsigned(rpc_element(answer, 0), RPC_RESPONSE, RPC_RESPONSE);
    rpc_value error = rpc_element(answer, 2);
    rpc_code code = RPC_OK;
    const char *cause = "";
    if (rpc_is_given(error)) {
        code = rpc_code_named(rpc_string(rpc_field(error, "code")));
        cause = rpc_string(rpc_field(error, "message"));
    }
    if (rpc_array_size(answer, 4) != 4 || fault.code || code == RPC_INTERNAL) {
        warnx("a bad answer: %s%s", fault.message, cause);
        abort();
    }
    count_outcome(rpc_code_name(code));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const msgpack_sbuffer *all = &converse(bytes, size)->buffer;
    msgpack_unpacked message = {0};
    for (size_t used = 0; used < all->size;) {
        msgpack_unpack_return status = msgpack_unpack_next(&message, all->data, all->size, &used);
        assert(status > 0);
        check_answer(&message);
    }
    msgpack_unpacked_destroy(&message);
    return 0;
}
