/* Where the daemon's sockets are, and how to reach one. */
#pragma once

#include "protocol/error.h"

#include <sys/un.h>

#define SYSTEM_SOCKET_FOLDER "/run/gpujit"
#define SYSTEM_SOCKET SYSTEM_SOCKET_FOLDER "/gpujit.sock"
#define CONTROL_SUFFIX ".control"
#define MAX_SOCKET_PATH_BYTES (sizeof(struct sockaddr_un){0}.sun_path - sizeof CONTROL_SUFFIX)

typedef struct socket_addresses {
    struct sockaddr_un clients;
    struct sockaddr_un control;
} socket_addresses;

/* $GPUJIT_SOCKET, or NULL if it is unset or empty. */
const char *socket_from_environment(void);

/* From `path`, or if that is NULL from $GPUJIT_SOCKET, or else the system socket. */
bool socket_addresses_find(const char *path, socket_addresses *addresses, rpc_error *error);

/* A connected descriptor, or -1 with errno set. `flags` may be SOCK_NONBLOCK. */
int socket_connect(const struct sockaddr_un *address, int flags);
