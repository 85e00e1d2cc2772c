#include "compiler/support/text.h"

#include <stdarg.h>
#include <stdio.h>

void text_append(text *self, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    uint32_t length = (uint32_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    vector_reserve(self->memory, &self->characters, self->characters.count + length + 1);
    va_start(arguments, format);
    vsnprintf(self->characters.items + self->characters.count, length + 1, format, arguments);
    va_end(arguments);
    self->characters.count += length;
}

void text_append_quoted(text *self, const char *string) {
    text_append(self, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        bool plain = *at >= ' ' && *at != '"' && *at != '\\' && *at != 0x7f;
        text_append(self, plain ? "%c" : "\\x%02x", *at);
    }
    text_append(self, "\"");
}

const char *text_string(const text *self) {
    return self->characters.items ? self->characters.items : "";
}
