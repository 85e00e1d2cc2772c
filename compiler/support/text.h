/* A growing string in an arena. */
#pragma once

#include "compiler/support/vector.h"

typedef struct text {
    arena *memory;
    VECTOR(char) characters;
} text;

void text_append(text *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Appends `string` in double quotes, with \xHH for quotes, backslashes and control characters. */
void text_append_quoted(text *self, const char *string);

const char *text_string(const text *self);
