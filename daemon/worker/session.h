/* Everything that a worker holds for its one client. It is used on the loop, and lasts until the
 * process ends, which is how all of it is freed. */
#pragma once

#include "daemon/channel.h"
#include "daemon/worker/code_cache.h"
#include "daemon/worker/executor.h"
#include "daemon/worker/heap.h"
#include "protocol/connection.h"

typedef struct session {
    rpc_connection connection;
    assignment assignment;
    ledger *ledger;
    counters *counters; /* the ledger's */
    executor *executor;
    uint32_t calls_in_flight;

    /* From `hello` on. */
    const device_info *device_info;
    device *device;
    compile_options options;
    client_heap heap;
    class_store classes;
    code_cache kernels;
    uint32_t kept_array_count;

    struct {
        TAILQ_HEAD(, run) active;
        TAILQ_HEAD(, run) unread; /* finished, with records left */
        uint64_t last_number;
        uv_timer_t deadline_timer;
        uint64_t reported_cancellation;
        record_budget record_budget;
    } runs;

    struct {
        uv_poll_t poll;
        uv_prepare_t before_waiting;
        bool is_leaving;
        bool is_out_of_time;
        bool has_left;
    } orders;
} session;

/* Each method's handler answers the request, now or from a job, or else sets its error. */
typedef void method_handler(session *self, rpc_request *request);

/* A handler that will submit a job counts it first, and the job's `finish` counts it out. */
bool session_begin_call(session *self, rpc_error *error);
void session_end_call(session *self);

/* Ends the process if the connection has ended and no run is active. */
void session_exit_if_over(const session *self);

/* On any thread. The words follow "the worker", in the reason that the client is given. */
_Noreturn void exit_with_last_words(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Replaces `message` with the supervisor's answer. `descriptor` is as for channel_receive. */
bool ask_supervisor(channel_message *message, int *descriptor, rpc_error *error);
