#include "daemon/worker/session.h"

#include <errno.h>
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
}

/* Other jobs may still be at work, so no exit handler may run. */
void session_exit_if_over(const session *self) {
    if (self->connection.state == CONNECTION_ENDED && TAILQ_EMPTY(&self->runs.active)) {
        _exit(self->connection.refused ? WORKER_REFUSED_CLIENT : WORKER_FINISHED);
    }
}

bool ask_supervisor(channel_message *message, int *descriptor, rpc_error *error) {
    if (!channel_send(CHANNEL_DESCRIPTOR, message, -1) ||
        !channel_receive(CHANNEL_DESCRIPTOR, message, descriptor)) {
        return rpc_fail(error, RPC_SYSTEM, "cannot reach the supervisor: %s", strerror(errno));
    }
    return message->error.code == RPC_OK ||
           rpc_fail(error, message->error.code, "%s", message->error.message);
}
