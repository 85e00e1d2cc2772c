#include "compiler/error.h"

#include <stdarg.h>
#include <stdio.h>

const char *compile_status_name(compile_status status) {
    static const char *const names[] = {
#define X(name, text) text,
        COMPILE_STATUSES(X)
#undef X
    };
    return names[status];
}

bool compile_fail(compile_error *error, compile_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return false;
}
