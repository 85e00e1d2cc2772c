/* A configuration file, parsed as YAML. This is where a file that is not YAML gets its message. */
#pragma once

#include "protocol/error.h"

#include <yaml.h>

enum {
    MAX_CONFIG_BYTES = 64 << 10
};

typedef struct config_document {
    const char *path;
    unsigned char bytes[MAX_CONFIG_BYTES + 1];
    size_t size;
    yaml_document_t yaml; /* the caller's to delete, if reading succeeds */
} config_document;

bool config_document_read(config_document *self, const char *path, rpc_error *error);

/* Fails with "PATH:LINE: " and the message. If that line or the one before it has a slip that YAML
 * would misread, such as a tab in its indentation, the message is about that instead, because the
 * rest is only its consequence. `line` counts from zero, as libyaml's do. */
bool config_document_fail(const config_document *self, size_t line, rpc_error *error,
                          const char *format, ...) __attribute__((format(printf, 4, 5)));
