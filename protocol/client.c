#include "protocol/client.h"

#include "protocol/socket.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

bool rpc_client_connect(rpc_client *self, const struct sockaddr_un *address, int patience_seconds) {
    *self = (rpc_client){.descriptor = socket_connect(address, 0)};
    if (self->descriptor < 0) {
        return false;
    }
    struct timeval patience = {.tv_sec = patience_seconds};
    setsockopt(self->descriptor, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(self->descriptor, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    return true;
}

void rpc_client_close(rpc_client *self) {
    close(self->descriptor);
    rpc_framer_release(&self->framer);
    rpc_writer_release(&self->writer);
}

rpc_writer *rpc_client_begin(rpc_client *self, const char *method, size_t field_count) {
    rpc_writer *writer = &self->writer;
    rpc_writer_clear(writer);
    rpc_write_array(writer, 4);
    rpc_write_unsigned(writer, RPC_REQUEST);
    rpc_write_unsigned(writer, ++self->last_id);
    rpc_write_string(writer, method);
    rpc_write_array(writer, 1);
    rpc_write_map(writer, field_count);
    return writer;
}

static bool fail_with_errno(rpc_error *error) {
    if (errno == EAGAIN) {
        return rpc_fail(error, RPC_SYSTEM, "the daemon does not answer");
    }
    return rpc_fail(error, RPC_SYSTEM, "lost the connection to the daemon: %s", strerror(errno));
}

bool rpc_client_send(rpc_client *self, rpc_error *error) {
    const msgpack_sbuffer *message = &self->writer.buffer;
    for (size_t sent = 0; sent < message->size;) {
        ssize_t size = TEMP_FAILURE_RETRY(
            send(self->descriptor, message->data + sent, message->size - sent, MSG_NOSIGNAL));
        if (size < 0 && errno == EPIPE) {
            return true; /* The daemon may have said why it hung up, and receiving will tell. */
        }
        if (size < 0) {
            return fail_with_errno(error);
        }
        sent += (size_t)size;
    }
    return true;
}

static bool receive_more(rpc_client *self, rpc_error *error) {
    size_t capacity = 0;
    void *space = rpc_framer_space(&self->framer, &capacity);
    ssize_t size = TEMP_FAILURE_RETRY(recv(self->descriptor, space, capacity, 0));
    if (size == 0 || (size < 0 && errno == ECONNRESET)) {
        return rpc_fail(error, RPC_SYSTEM, "the daemon closed the connection");
    }
    if (size < 0) {
        return fail_with_errno(error);
    }
    rpc_framer_received(&self->framer, (size_t)size);
    return true;
}

bool rpc_client_receive(rpc_client *self, rpc_response *response, rpc_error *error) {
    const msgpack_unpacked *unpacked = rpc_framer_next(&self->framer, error);
    while (!unpacked) {
        if (error->code || !receive_more(self, error)) {
            return false;
        }
        unpacked = rpc_framer_next(&self->framer, error);
    }

    rpc_value message = rpc_read_message(unpacked, error);
    rpc_unsigned(rpc_element(message, 0), RPC_RESPONSE, RPC_RESPONSE);
    response->id = rpc_unsigned(rpc_element(message, 1), 0, UINT32_MAX);
    response->result = rpc_element(message, 3);
    rpc_value failure = rpc_element(message, 2);
    if (rpc_is_given(failure)) {
        rpc_code code = rpc_code_named(rpc_string(rpc_field(failure, "code")));
        rpc_fail(error, code, "%s", rpc_string(rpc_field(failure, "message")));
    }
    return error->code == RPC_OK;
}
