/* The methods that run kernels, stop them, and deliver their deopt records.
 *
 * A run is active from its request to its answer. If its records take more than one page, it then
 * stays, holding its kernel, until the last is read. */
#pragma once

#include "daemon/worker/session.h"

void runs_init(session *self, uv_loop_t *loop);

/* `why` is their error's message, and must be a constant. */
void cancel_all_runs(session *self, const char *why);

method_handler handle_run;
method_handler handle_records_read;
method_handler handle_cancel;
