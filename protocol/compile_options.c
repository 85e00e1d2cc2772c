#include "protocol/compile_options.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

uint32_t register_cap(uint64_t given) {
    return given == 0 ? 1 : given > INT32_MAX ? INT32_MAX : (uint32_t)given;
}

bool register_cap_parse(const char *text, const char *source, uint32_t *cap, rpc_error *error) {
    char *end = NULL;
    *cap = register_cap(strtoull(text, &end, 10));
    return (isdigit((unsigned char)*text) && *end == '\0') ||
           rpc_fail(error, RPC_BAD_REQUEST, "%s must be a whole number of registers, not '%s'",
                    source, text);
}

static bool add_stress_mode(const char *word, size_t length, stress_set *modes, rpc_error *error) {
    for (stress_mode mode = 0; mode < STRESS_MODE_COUNT; mode++) {
        if (strlen(stress_word(mode)) == length && memcmp(stress_word(mode), word, length) == 0) {
            *modes |= (stress_set)1 << mode;
            return true;
        }
    }
    return rpc_fail(error, RPC_BAD_REQUEST,
                    "GPUJIT_STRESS names '%.*s', which is not among the modes in 'gpujitd --help'",
                    (int)length, word);
}

static bool stress_parse(const char *text, stress_set *modes, rpc_error *error) {
    static const char separators[] = ", ";
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        size_t length = strcspn(text, separators);
        if (!add_stress_mode(text, length, modes, error)) {
            return false;
        }
        text += length;
    }
    return true;
}

bool compile_options_from_environment(compile_options *options, rpc_error *error) {
    *options = (compile_options){0};
    const char *check = getenv("GPUJIT_CHECK");
    if (check && *check && strcmp(check, "0") != 0) {
        if (strcmp(check, "1") != 0) {
            return rpc_fail(error, RPC_BAD_REQUEST, "GPUJIT_CHECK must be 0 or 1, not '%s'", check);
        }
        options->check = true;
    }
    const char *stress = getenv("GPUJIT_STRESS");
    if (stress && !stress_parse(stress, &options->stress, error)) {
        return false;
    }
    const char *cap = getenv("GPUJIT_MAX_REGISTERS");
    return !cap || !*cap ||
           register_cap_parse(cap, "GPUJIT_MAX_REGISTERS", &options->max_registers, error);
}
