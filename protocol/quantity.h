/* Sizes and times as people write them: "1.5 GiB", "250ms", "1h 30m". */
#pragma once

#include "protocol/error.h"

#include <stdint.h>

typedef enum quantity_kind {
    QUANTITY_COUNT,
    QUANTITY_BYTES,
    QUANTITY_MICROSECONDS,
} quantity_kind;

typedef struct quantity_text {
    char text[40];
} quantity_text;

/* The error completes a sentence that begins with the text. */
bool quantity_parse(quantity_kind kind, const char *text, uint64_t *amount, rpc_error *error);

/* In the largest unit that leaves a whole number, so that it parses back. */
quantity_text quantity_exactly(quantity_kind kind, uint64_t amount);

/* To about three digits. */
quantity_text quantity_roughly(quantity_kind kind, uint64_t amount);
