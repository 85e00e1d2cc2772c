#include "daemon/supervisor/systemd.h"

#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>

void systemd_ignore(void) {
    unsetenv("NOTIFY_SOCKET");
    unsetenv("LISTEN_FDS");
    unsetenv("WATCHDOG_USEC");
}

static bool is_control_path(const char *path) {
    const char *suffix = strrchr(path, '.');
    return suffix && strcmp(suffix, CONTROL_SUFFIX) == 0;
}

bool systemd_take_sockets(passed_sockets *sockets, socket_addresses *addresses, rpc_error *error) {
    *sockets = (passed_sockets){-1, -1};
    int end = SD_LISTEN_FDS_START + sd_listen_fds(true);
    for (int passed = SD_LISTEN_FDS_START; passed < end; passed++) {
        struct sockaddr_storage storage = {0};
        const char *path = ((struct sockaddr_un *)&storage)->sun_path;
        socklen_t size = sizeof storage;
        if (sd_is_socket_unix(passed, SOCK_STREAM, true, NULL, 0) <= 0 ||
            getsockname(passed, (struct sockaddr *)&storage, &size) < 0 || !*path) {
            return rpc_fail(error, RPC_SYSTEM,
                            "systemd passed something other than a ListenStream with a path");
        }
        int *place = is_control_path(path) ? &sockets->control : &sockets->clients;
        if (*place >= 0) {
            return rpc_fail(error, RPC_SYSTEM, "systemd passed one socket too many: %s", path);
        }
        *place = passed;
        if (place == &sockets->clients && !socket_addresses_find(path, addresses, error)) {
            return false;
        }
    }
    return true;
}

static void on_tick(uv_timer_t *timer) {
    (void)timer;
    sd_notify(false, "WATCHDOG=1");
}

void systemd_feed_watchdog(uv_loop_t *loop, uv_timer_t *timer) {
    uint64_t microseconds = 0;
    if (sd_watchdog_enabled(true, &microseconds) > 0) {
        uint64_t third_ms = microseconds / 3000 + 1;
        uv_timer_init(loop, timer);
        uv_timer_start(timer, on_tick, third_ms, third_ms);
    }
}
