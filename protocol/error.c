#include "protocol/error.h"

#include "protocol/text.h"

#include <stdarg.h>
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

bool rpc_fail(rpc_error *error, rpc_code code, const char *format, ...) {
    if (error->code == RPC_OK) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        text_make_printable(error->message);
        error->code = code;
    }
    return false;
}
