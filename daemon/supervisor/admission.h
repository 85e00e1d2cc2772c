/* Who is at the other end of a connection, and whether they may be. Linux vouches for the
 * credentials, which are those that the process had when it connected. */
#pragma once

#include "config/settings.h"

#include <sys/socket.h>

/* Root and the daemon's own user. */
bool admission_is_operator(const struct ucred *peer);

/* Asks no name service, so it never waits. */
bool admission_check(const settings *allowed, int socket, const struct ucred *peer,
                     rpc_error *error);
