/* What the supervisor may order at any moment: to cancel the client's runs, or to leave it. */
#pragma once

#include "daemon/worker/session.h"

void orders_listen(session *self, uv_loop_t *loop);

/* For a request that would begin a call. It fails if the worker is leaving, unless the client has
 * kept arrays, which it would lose with this worker. */
bool orders_allow_new_call(const session *self, rpc_error *error);
