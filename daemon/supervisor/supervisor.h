/* The supervisor: the daemon's one lasting process. It listens, hands each connection to a worker,
 * and answers gpuctl. It reads nothing that a client sends and opens no device. */
#pragma once

#include "protocol/socket.h"

typedef struct supervisor_options {
    const char *socket_path; /* NULL for the default */
    bool exit_with_stdin;
} supervisor_options;

/* Serves until it is told to end, and returns the exit status. */
int supervisor_main(const supervisor_options *options);
