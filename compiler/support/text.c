#include "compiler/support/text.h"

#include <stdarg.h>
#include <stdio.h>

void text_append(text *self, const char *format, ...) {
    va_list arguments;
    uint32_t count = self->characters.count;
    uint32_t length = 0;
    uint32_t room = 0;
    do {
        vector_reserve(self->memory, &self->characters, count + length + 1);
        room = self->characters.capacity - count;
        va_start(arguments, format);
        length = (uint32_t)vsnprintf(self->characters.items + count, room, format, arguments);
        va_end(arguments);
    } while (length >= room);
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
