/* Asks a running daemon something, on its control socket. */
#pragma once

#include <jansson.h>

/* How long to wait. */
enum {
    QUICK_ANSWER_SECONDS = 10,
    SLOW_ANSWER_SECONDS = 60
};

/* Returns the result, for the caller to release, or else says why not and exits. `socket_path` is
 * the clients' socket, or NULL for the default. */
json_t *ask_daemon(const char *socket_path, const char *method, int patience_seconds);
