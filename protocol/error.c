#include "protocol/error.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static const char *const code_names[] = {
#define X(name, text) text,
    RPC_CODES(X)
#undef X
};

const char *rpc_code_name(rpc_code code) {
    return code_names[code];
}

rpc_code rpc_code_named(const char *name) {
    for (rpc_code code = RPC_OK + 1; code < RPC_CODE_COUNT; code++) {
        if (strcmp(code_names[code], name) == 0) {
            return code;
        }
    }
    return RPC_INTERNAL;
}

/* The length of the printable UTF-8 character at `text`, or zero if there is none. */
static size_t printable_length(const uint8_t *text) {
    static const uint32_t least_of_length[] = {[2] = 0xA0, [3] = 0x800, [4] = 0x10000};
    if (text[0] < 0xC0 || text[0] >= 0xF8) {
        return text[0] >= ' ' && text[0] <= '~';
    }
    size_t length = text[0] < 0xE0 ? 2 : text[0] < 0xF0 ? 3 : 4;
    uint32_t character = text[0] & (0x7FU >> length);
    for (size_t index = 1; index < length; index++) {
        if ((text[index] & 0xC0) != 0x80) {
            return 0;
        }
        character = character << 6 | (text[index] & 0x3FU);
    }
    bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    return character < least_of_length[length] || character > 0x10FFFF || surrogate ? 0 : length;
}

static void make_printable(char *text) {
    while (*text) {
        size_t length = printable_length((const uint8_t *)text);
        if (length == 0) {
            *text++ = '?';
        }
        text += length;
    }
}

bool rpc_fail(rpc_error *error, rpc_code code, const char *format, ...) {
    if (error->code == RPC_OK) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        make_printable(error->message);
        error->code = code;
    }
    return false;
}
