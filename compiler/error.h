/* Why the compiler gave up. The message names the class, the method and the cause. */
#pragma once

#include <stdbool.h>

/* The last two are no fault of the input: the kernel is valid Java and should run on the JVM. */
#define COMPILE_STATUSES(X)                                                                        \
    X(OK, "ok")                                                                                    \
    X(BAD_CLASS, "bad_class")       /* truncated or malformed */                                   \
    X(BAD_BYTECODE, "bad_bytecode") /* fails verification */                                       \
    X(NO_SUCH_METHOD, "no_such_method")                                                            \
    X(BAD_REQUEST, "bad_request") /* the facts given contradict the method */                      \
    X(INCOMPLETE, "incomplete")   /* the caller has more to tell: see will_ask_again */            \
    X(INTERNAL, "internal")       /* a checker caught the compiler out */                          \
    X(UNSUPPORTED, "unsupported")                                                                  \
    X(TOO_LARGE, "too_large")

typedef enum compile_status {
#define X(name, text) COMPILE_##name,
    COMPILE_STATUSES(X)
#undef X
} compile_status;

typedef struct compile_error {
    compile_status status;
    char message[512];
} compile_error;

const char *compile_status_name(compile_status status);

/* Fills in `error` and returns false, so that a check can end with `return compile_fail(...)`. */
bool compile_fail(compile_error *error, compile_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
