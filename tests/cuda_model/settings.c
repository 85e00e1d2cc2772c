#include "tests/cuda_model/settings.h"

#include "tests/cuda_model/results.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static settings current;

static _Noreturn void reject(const char *variable, const char *expected) {
    refuse(CUDA_ERROR_INVALID_VALUE, "%s=%s: expected %s", variable, getenv(variable), expected);
    _exit(2);
}

static const char *value_or(const char *variable, const char *fallback) {
    const char *value = getenv(variable);
    return value && *value ? value : fallback;
}

static bool parse_number(const char *text, uint64_t *number) {
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return isdigit((unsigned char)*text) && *end == '\0' && errno == 0;
}

static void read_gpus(const char *variable) {
    char list[128];
    snprintf(list, sizeof list, "%s", value_or(variable, "sm_80"));
    for (char *rest = strcmp(list, "none") == 0 ? NULL : list; rest; current.gpu_count++) {
        const char *name = strsep(&rest, ",");
        uint64_t architecture;
        if (strncmp(name, "sm_", 3) != 0 || !parse_number(name + 3, &architecture) ||
            current.gpu_count == MAX_GPUS) {
            reject(variable, "none, or up to eight names like sm_80 with commas between");
        }
        current.gpus[current.gpu_count].number = current.gpu_count;
        current.gpus[current.gpu_count].architecture = (uint32_t)architecture;
    }
}

/* As with the real driver, the list ends at the first entry that names no GPU. */
static void keep_visible(const char *visible) {
    const settings all = current;
    char list[128];
    snprintf(list, sizeof list, "%s", visible);
    current.gpu_count = 0;
    uint64_t number;
    for (char *rest = list; rest && current.gpu_count < all.gpu_count &&
                            parse_number(strsep(&rest, ","), &number) && number < all.gpu_count;) {
        current.gpus[current.gpu_count++] = all.gpus[number];
    }
}

/* Matches "KIND" and "KIND:N". */
static bool names_turn(const char *text, const char *kind) {
    size_t length = strlen(kind);
    current.faulty_turn = 1;
    return strncmp(text, kind, length) == 0 &&
           (text[length] == '\0' ||
            (text[length] == ':' && parse_number(text + length + 1, &current.faulty_turn) &&
             current.faulty_turn > 0));
}

static void read_fault(const char *variable) {
    const char *text = value_or(variable, NULL);
    if (!text) {
        current.fault = FAULT_NONE;
    } else if (names_turn(text, "memory")) {
        current.fault = FAULT_MEMORY;
    } else if (names_turn(text, "ecc")) {
        current.fault = FAULT_ECC;
    } else if (names_turn(text, "compiler")) {
        current.fault = FAULT_COMPILER;
    } else if (strcmp(text, "flush_denormals") == 0) {
        current.fault = FAULT_FLUSH_DENORMALS;
    } else if (strcmp(text, "pinning") == 0) {
        current.fault = FAULT_PINNING;
    } else {
        reject(variable, "memory[:N], ecc[:N], compiler[:N], flush_denormals or pinning");
    }
}

static void read_memory(const char *variable) {
    if (!parse_number(value_or(variable, "17179869184"), &current.memory_bytes)) {
        reject(variable, "a number of bytes");
    }
}

static void read_settings(void) {
    read_gpus("GPUJIT_CUDA_MODEL_GPUS");
    read_memory("GPUJIT_CUDA_MODEL_MEMORY");
    read_fault("GPUJIT_CUDA_MODEL_FAULT");
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    if (visible) {
        keep_visible(visible);
    }
}

const settings *model_settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_settings);
    return &current;
}
