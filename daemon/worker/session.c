#include "daemon/worker/session.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

bool session_begin_call(session *self, rpc_error *error) {
    if (self->calls_in_flight == MAX_CALLS_IN_FLIGHT) {
        return rpc_fail(error, RPC_LIMIT_EXCEEDED,
                        "this client has reached the limit of %d calls in flight",
                        MAX_CALLS_IN_FLIGHT);
    }
    self->calls_in_flight++;
    return true;
}

void session_end_call(session *self) {
    self->calls_in_flight--;
    self->ledger->memory_bytes = self->heap.segment_bytes;
}

/* Other jobs may still be at work, so no exit handler may run. */
void session_exit_if_over(const session *self) {
    if (self->connection.state == CONNECTION_ENDED && TAILQ_EMPTY(&self->runs.active)) {
        int status = self->connection.refused ? WORKER_REFUSED_CLIENT : WORKER_FINISHED;
        _exit(self->orders.has_left ? WORKER_LEFT_CLIENT : status);
    }
}

/* Other threads may be stuck, so no request is answered. The supervisor keeps the words for the
 * client, which asks when it meets end of file. */
void exit_with_last_words(const char *format, ...) {
    channel_message message = {.kind = CHANNEL_LAST_WORDS};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.reason, sizeof message.reason, format, arguments);
    va_end(arguments);
    channel_send(CHANNEL_DESCRIPTOR, &message, -1);
    _exit(WORKER_FAILED);
}

bool ask_supervisor(channel_message *message, int *descriptor, rpc_error *error) {
    if (!channel_send(CHANNEL_DESCRIPTOR, message, -1) ||
        !channel_receive(CHANNEL_DESCRIPTOR, message, descriptor)) {
        return rpc_fail(error, RPC_SYSTEM, "cannot reach the supervisor: %s", strerror(errno));
    }
    return message->error.code == RPC_OK ||
           rpc_fail(error, message->error.code, "%s", message->error.message);
}
