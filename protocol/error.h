/* Errors as they go on the wire: a code for programs, and a sentence that gives the cause. */
#pragma once

#include <stdbool.h>

/* docs/protocol.md says what each means. */
#define RPC_CODES(X)                                                                               \
    X(OK, "ok")                                                                                    \
    X(BAD_MESSAGE, "bad_message")                                                                  \
    X(UNKNOWN_METHOD, "unknown_method")                                                            \
    X(BAD_REQUEST, "bad_request")                                                                  \
    X(BAD_VERSION, "bad_version")                                                                  \
    X(LIMIT_EXCEEDED, "limit_exceeded")                                                            \
    X(NO_SUCH_DEVICE, "no_such_device")                                                            \
    X(DEVICE_MEMORY, "device_memory")                                                              \
    X(BAD_CLASS, "bad_class")                                                                      \
    X(BAD_BYTECODE, "bad_bytecode")                                                                \
    X(NO_SUCH_METHOD, "no_such_method")                                                            \
    X(BAD_REFERENCE, "bad_reference")                                                              \
    X(UNKNOWN_KERNEL, "unknown_kernel")                                                            \
    X(UNKNOWN_SEGMENT, "unknown_segment")                                                          \
    X(UNKNOWN_RUN, "unknown_run")                                                                  \
    X(UNKNOWN_CLIENT, "unknown_client")                                                            \
    X(TIMEOUT, "timeout")                                                                          \
    X(CANCELLED, "cancelled")                                                                      \
    X(FORBIDDEN, "forbidden")                                                                      \
    X(DRAINING, "draining")                                                                        \
    X(SYSTEM, "system")                                                                            \
    X(INTERNAL, "internal")

typedef enum rpc_code {
#define X(name, text) RPC_##name,
    RPC_CODES(X)
#undef X
    RPC_CODE_COUNT
} rpc_code;

/* A zeroed one is no error. */
typedef struct rpc_error {
    rpc_code code;
    char message[768];
} rpc_error;

const char *rpc_code_name(rpc_code code);

/* RPC_INTERNAL for a name that is not in the table. */
rpc_code rpc_code_named(const char *name);

/* Fills in `error` unless it already holds an earlier one, and returns false, so that a check can
 * end with `return rpc_fail(...)`. Messages quote what clients sent, so whatever is not printable
 * UTF-8 becomes a question mark. */
bool rpc_fail(rpc_error *error, rpc_code code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
