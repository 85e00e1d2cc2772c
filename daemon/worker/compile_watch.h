/* Holds one compilation to limits.compile_time. When that is up, the request is refused at once.
 * The compiler cannot be interrupted, so if it does not end soon afterwards, the worker does. */
#pragma once

#include "daemon/worker/session.h"

typedef struct compile_watch compile_watch;

compile_watch *compile_watch_start(session *owner, rpc_ticket ticket);

/* Frees the watch. False if the request has been refused, and so needs no other answer. */
bool compile_watch_stop(compile_watch *self);
