#include "tests/model/settings.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DEFAULT_MEMORY_BYTES (16ULL << 30)

static const processor processors[] = {
    {"gfx90a", "gfx90a", 10, 0x3f, 0x3f, .is_interpreted = true},
    {"gfx942", "gfx908", 8, 0x4c, 0x30, .is_interpreted = true, .is_cdna3 = true},
    {"gfx906", "gfx906", 6, 0x2f, 0x2f, .is_interpreted = false},
};

static settings current;

const processor *find_processor(const char *name) {
    for (size_t i = 0; i < sizeof processors / sizeof *processors; i++) {
        if (strcmp(processors[i].name, name) == 0) {
            return &processors[i];
        }
    }
    return NULL;
}

static _Noreturn void reject(const char *variable, const char *expected) {
    fprintf(stderr, "gpujit model: %s=%s: expected %s\n", variable, getenv(variable), expected);
    _exit(2);
}

static const char *value_or(const char *variable, const char *fallback) {
    const char *value = getenv(variable);
    return value && *value ? value : fallback;
}

static bool parse_positive(const char *text, uint64_t *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0 && *number > 0;
}

static void read_gpus(const char *variable) {
    char list[128];
    snprintf(list, sizeof list, "%s", value_or(variable, "gfx90a"));
    for (char *rest = list; rest;) {
        const processor *gpu = find_processor(strsep(&rest, ","));
        if (!gpu || current.gpu_count == MAX_GPUS) {
            reject(variable, "up to eight of gfx90a, gfx942 and gfx906, with commas between");
        }
        current.gpus[current.gpu_count++] = gpu;
    }
}

static void read_memory(const char *variable) {
    const char *text = value_or(variable, NULL);
    current.memory_bytes = DEFAULT_MEMORY_BYTES;
    if (text && !parse_positive(text, &current.memory_bytes)) {
        reject(variable, "a number of bytes");
    }
}

/* Matches "KIND" and "KIND:N". */
static bool names_dispatch(const char *text, const char *kind) {
    size_t length = strlen(kind);
    if (strncmp(text, kind, length) != 0) {
        return false;
    }
    current.faulty_dispatch = 1;
    return text[length] == '\0' ||
           (text[length] == ':' && parse_positive(text + length + 1, &current.faulty_dispatch));
}

static void read_fault(const char *variable) {
    const char *text = value_or(variable, NULL);
    if (!text) {
        current.fault = FAULT_NONE;
    } else if (names_dispatch(text, "memory")) {
        current.fault = FAULT_MEMORY;
    } else if (names_dispatch(text, "queue")) {
        current.fault = FAULT_QUEUE;
    } else if (strcmp(text, "flush_denormals") == 0) {
        current.fault = FAULT_FLUSH_DENORMALS;
    } else {
        reject(variable, "memory[:N], queue[:N] or flush_denormals");
    }
}

static void open_counts(const char *variable) {
    const char *path = value_or(variable, NULL);
    current.counts_file = path ? open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666) : -1;
    if (path && current.counts_file < 0) {
        reject(variable, "a file that can be written");
    }
}

static void read_settings(void) {
    read_gpus("GPUJIT_MODEL_GPUS");
    read_memory("GPUJIT_MODEL_MEMORY");
    read_fault("GPUJIT_MODEL_FAULT");
    open_counts("GPUJIT_MODEL_COUNTS");
}

const settings *model_settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &current;
}
