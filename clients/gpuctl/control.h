/* Asks a running daemon something, on its control socket. */
#pragma once

#include "clients/gpuctl/command.h"

#include <jansson.h>

/* How long to wait. */
enum {
    QUICK_ANSWER_SECONDS = 10,
    SLOW_ANSWER_SECONDS = 60,
    AS_LONG_AS_IT_TAKES = 0
};

/* Takes `params`, which may be NULL, or else holds strings, booleans and whole numbers. Returns
 * the result, for the caller to release, or else says why not and exits. Its text is printable, and
 * each object that has a `uid` gets that user's name as `user`. */
json_t *ask_daemon(const command_line *line, const char *method, json_t *params,
                   int patience_seconds);
