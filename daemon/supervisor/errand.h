/* A worker that is sent to do one thing, and to answer in good time. However it ends,
 * the supervisor goes on. An errand owns itself, and its worker dies with the supervisor. */
#pragma once

#include "daemon/channel.h"

#include <uv.h>

/* Called once. If the worker crashed, hung or never started, the answer's error says so.
 * `pages` is the worker's ledger, for the time of the call. */
typedef void errand_callback(void *context, const channel_message *answer, const ledger *pages);

/* Never calls back before it returns. `descriptor` goes with the orders, unless it is -1. */
void errand_start(uv_loop_t *loop, const channel_message *orders, int descriptor,
                  uint32_t patience_seconds, errand_callback *on_answer, void *context);
