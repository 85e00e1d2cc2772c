#include "protocol/socket.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

const char *socket_from_environment(void) {
    const char *variable = getenv("GPUJIT_SOCKET");
    return variable && *variable ? variable : NULL;
}

bool socket_addresses_find(const char *path, socket_addresses *addresses, rpc_error *error) {
    if (!path) {
        const char *variable = socket_from_environment();
        path = variable ? variable : SYSTEM_SOCKET;
    }
    size_t length = strlen(path);
    size_t most = MAX_SOCKET_PATH_BYTES;
    if (length == 0) {
        return rpc_fail(error, RPC_BAD_REQUEST, "the socket path is empty");
    }
    if (length > most) {
        return rpc_fail(error, RPC_BAD_REQUEST,
                        "the socket path is too long (%zu bytes, and at most %zu fit): %s", length,
                        most, path);
    }
    addresses->clients = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(addresses->clients.sun_path, path, length + 1);
    addresses->control = addresses->clients;
    memcpy(addresses->control.sun_path + length, CONTROL_SUFFIX, sizeof CONTROL_SUFFIX);
    return true;
}

int socket_connect(const struct sockaddr_un *address, int flags) {
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0);
    if (descriptor >= 0 &&
        connect(descriptor, (const struct sockaddr *)address, sizeof *address) < 0) {
        int cause = errno;
        close(descriptor);
        errno = cause;
        return -1;
    }
    return descriptor;
}
