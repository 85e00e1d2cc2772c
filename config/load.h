/* Gathers the settings. The command line beats the environment, which beats the file, which beats
 * the defaults. */
#pragma once

#include "config/settings.h"

enum {
    MAX_SETTINGS_WARNINGS = 20 /* any more are left out */
};

typedef struct settings_source {
    const char *file;         /* each of these three may be NULL */
    const char *socket;       /* from the command line */
    const char *cache_folder; /* likewise */
    const char *const *drivers;
    void (*on_warning)(void *context, const char *message);
    void *context;
} settings_source;

/* On failure `self` holds nothing of use. An error in the file begins with "FILE:LINE: ". */
bool settings_load(settings *self, const settings_source *source, rpc_error *error);
