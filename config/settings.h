/* The daemon's settings, as plain data. gpujitd.yaml, beside this file, explains each. */
#pragma once

#include "protocol/limits.h"
#include "protocol/quantity.h"
#include "protocol/socket.h"

#include <linux/limits.h>

#define SYSTEM_CONFIG "/etc/gpujit/gpujitd.yaml"

/* No amount that can be written is as large. */
#define UNLIMITED UINT64_MAX

/* When a change takes effect. */
#define SETTING_EFFECTS(X)                                                                         \
    X(AT_ONCE, "at once")                                                                          \
    X(NEW_CLIENTS, "for new clients")                                                              \
    X(RESTART, "after a restart")

#define YEAR_US (UINT64_C(365) * 86400 * 1000000)

/* Member, name, type, default, effect, and for an amount its range. */
#define SETTINGS(X)                                                                                \
    X(socket, "socket", socket, SYSTEM_SOCKET, RESTART, 0, 0)                                      \
    X(everyone, "access.everyone", flag, "no", NEW_CLIENTS, 0, 0)                                  \
    X(users, "access.users", users, "", NEW_CLIENTS, 0, 0)                                         \
    X(groups, "access.groups", groups, "", NEW_CLIENTS, 0, 0)                                      \
    X(devices, "devices", devices, "all", RESTART, 0, 0)                                           \
    X(cache_folder, "cache.folder", folder, "none", RESTART, 0, 0)                                 \
    X(cache_size, "cache.size", size, "1 GiB", AT_ONCE, KIB, 1024 * GIB)                           \
    X(max_registers, "compiler.max_registers", count, "unlimited", NEW_CLIENTS, 1, UNLIMITED)      \
    X(check, "compiler.check", flag, "no", NEW_CLIENTS, 0, 0)                                      \
    X(log_level, "log.level", level, "info", AT_ONCE, 0, 0)                                        \
    X(clients, "limits.clients", count, "256", NEW_CLIENTS, 1, 16384)                              \
    X(clients_per_user, "limits.clients_per_user", count, "unlimited", NEW_CLIENTS, 1, UNLIMITED)  \
    X(memory_per_client, "limits.memory_per_client", size, "unlimited", NEW_CLIENTS, MIB,          \
      UNLIMITED)                                                                                   \
    X(message_size, "limits.message_size", size, "32 MiB", NEW_CLIENTS, KIB, GIB)                  \
    X(compile_time, "limits.compile_time", time, "1 min", NEW_CLIENTS, 1, UNLIMITED)               \
    X(kernel_time, "limits.kernel_time", time, "unlimited", NEW_CLIENTS, 1, UNLIMITED)             \
    X(drain_time, "limits.drain_time", time, "30 s", AT_ONCE, 0, YEAR_US)

#define LOG_LEVELS(X) X(ERROR, "error") X(WARNING, "warning") X(INFO, "info") X(DEBUG, "debug")

typedef enum log_level {
#define X(name, text) LEVEL_##name,
    LOG_LEVELS(X)
#undef X
} log_level;

typedef enum setting_effect {
#define X(name, text) EFFECT_##name,
    SETTING_EFFECTS(X)
#undef X
} setting_effect;

typedef enum setting {
#define X(member, ...) SETTING_##member,
    SETTINGS(X)
#undef X
    SETTING_COUNT
} setting;

enum {
    MAX_ACCOUNTS = 1024,
    MAX_DEVICE_NAMES = 32
};

typedef struct account_list {
    uint32_t count;
    uint32_t ids[MAX_ACCOUNTS];
} account_list;

/* Each is a device's name or a driver's. None stands for all. */
typedef struct device_names {
    uint32_t count;
    char names[MAX_DEVICE_NAMES][24];
} device_names;

typedef char socket_setting[PATH_MAX];
typedef char folder_setting[PATH_MAX]; /* empty for none */
typedef bool flag_setting;
typedef account_list users_setting;
typedef account_list groups_setting;
typedef device_names devices_setting;
typedef log_level level_setting;
typedef uint64_t count_setting;
typedef uint64_t size_setting; /* bytes */
typedef uint64_t time_setting; /* microseconds */

typedef struct settings {
#define X(member, name, type, ...) type##_setting member;
    SETTINGS(X)
#undef X
} settings;

const char *setting_name(setting which);
setting_effect setting_effect_of(setting which);
const char *setting_effect_name(setting_effect effect);
bool setting_is_list(setting which);

void settings_init(settings *self);

/* One value on its way into a setting. */
typedef struct setting_input {
    const char *text;
    const char *const *drivers; /* the names of those that the daemon has, then NULL */
    rpc_error error;            /* these two each complete a sentence that begins with the text */
    rpc_error warning;
} setting_input;

/* Sets it or, if it is a list, adds to it. */
bool setting_parse(settings *self, setting which, setting_input *input);

typedef struct setting_text {
    char text[256]; /* a longer value is cut short */
} setting_text;

setting_text setting_print(const settings *self, setting which);

/* Such as "2 s (limits.kernel_time)", for a refusal. */
setting_text setting_cite(setting which, uint64_t amount);

bool setting_differs(const settings *left, const settings *right, setting which);
void setting_copy(settings *to, const settings *from, setting which);
