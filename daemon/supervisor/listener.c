#include "daemon/supervisor/listener.h"

#include "protocol/memory.h"
#include "protocol/socket.h"

#include <errno.h>
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

static bool cannot_listen(const char *path, const char *cause, rpc_error *error) {
    return rpc_fail(error, RPC_SYSTEM, "cannot listen at %s: %s", path, cause);
}

/* libuv would report a folder that does not exist as a lack of permission. */
static bool check_folder(const struct sockaddr_un *address, rpc_error *error) {
    struct sockaddr_un copy = *address;
    const char *folder = dirname(copy.sun_path);
    return access(folder, F_OK) == 0 || errno != ENOENT ||
           rpc_fail(error, RPC_SYSTEM, "cannot listen at %s: the folder %s does not exist",
                    address->sun_path, folder);
}

static bool clear_path(const struct sockaddr_un *address, rpc_error *error) {
    const char *path = address->sun_path;
    struct stat status;
    if (lstat(path, &status) < 0) {
        return errno == ENOENT ? check_folder(address, error)
                               : cannot_listen(path, strerror(errno), error);
    }
    if (!S_ISSOCK(status.st_mode)) {
        return cannot_listen(path, "something that is not a socket is there", error);
    }
    int descriptor = socket_connect(address, SOCK_NONBLOCK);
    if (descriptor >= 0 || errno == EAGAIN) {
        if (descriptor >= 0) {
            close(descriptor);
        }
        return cannot_listen(path, "another daemon is listening there", error);
    }
    return (errno == ECONNREFUSED && unlink(path) == 0) ||
           cannot_listen(path, strerror(errno), error);
}

bool listener_start(uv_pipe_t *listener, int passed, const struct sockaddr_un *address, mode_t mode,
                    uv_connection_cb on_connection, rpc_error *error) {
    if (passed < 0 && !clear_path(address, error)) {
        return false;
    }
    const char *path = address->sun_path;
    /* A chmod afterwards could be led to another file, in a folder that others can write to. */
    mode_t usual = umask(~mode & ACCESSPERMS);
    int result = passed < 0 ? uv_pipe_bind(listener, path) : uv_pipe_open(listener, passed);
    umask(usual);
    if (result == 0) {
        result = uv_listen((uv_stream_t *)listener, SOMAXCONN, on_connection);
    }
    return result == 0 || cannot_listen(path, uv_strerror(result), error);
}

bool listener_accept(uv_stream_t *listener, rpc_connection *connection, struct ucred *peer) {
    connection->on_end = connection_close;
    uv_pipe_init(listener->loop, &connection->pipe, false);
    int descriptor = -1;
    socklen_t size = sizeof *peer;
    return uv_accept(listener, (uv_stream_t *)&connection->pipe) == 0 &&
           uv_fileno((uv_handle_t *)&connection->pipe, &descriptor) == 0 &&
           getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, peer, &size) == 0;
}

static void on_closed(uv_handle_t *pipe) {
    rpc_connection *connection = CONTAINER_OF(pipe, rpc_connection, pipe);
    rpc_connection_release(connection);
    free(connection);
}

void connection_close(rpc_connection *connection) {
    uv_close((uv_handle_t *)&connection->pipe, on_closed);
}
