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

/* Fails with "PATH:LINE: " and the message. `line` counts from zero, as libyaml's do. */
bool config_document_fail(const config_document *self, size_t line, rpc_error *error,
                          const char *format, ...) __attribute__((format(printf, 4, 5)));

/* For a place that makes no sense. Sets the error if that line, or the last before it with anything
 * on it, has a slip that YAML misreads, such as a tab in its indentation. */
void config_document_look_for_slip(const config_document *self, size_t line, rpc_error *error);
