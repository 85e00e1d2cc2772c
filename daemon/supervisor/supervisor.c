#include "daemon/supervisor/supervisor.h"

#include "daemon/log.h"
#include "daemon/sandbox/sandbox.h"
#include "daemon/supervisor/control.h"
#include "daemon/supervisor/listener.h"
#include "daemon/supervisor/shared_files.h"
#include "daemon/supervisor/systemd.h"
#include "protocol/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sodium/core.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

static const int handled_signals[] = {SIGHUP, SIGINT, SIGTERM};

typedef struct supervisor {
    uv_loop_t *loop;
    service service;
    passed_sockets passed;
    control_server control;
    uv_pipe_t listener;
    uv_signal_t signals[sizeof handled_signals / sizeof *handled_signals];
    uv_timer_t watchdog;
    uv_poll_t input;
    int exit_status;
} supervisor;

static void fail(supervisor *self, const rpc_error *error) {
    log_say(LEVEL_ERROR, "%s", error->message);
    self->exit_status = EXIT_FAILURE;
    uv_stop(self->loop);
}

/* A socket that systemd passed stays, and those who connect to it wait for the next daemon. Any
 * other is removed. */
static void stop_listening(supervisor *self) {
    if (!self->service.is_ending) {
        self->service.is_ending = true;
        uv_close((uv_handle_t *)&self->listener, NULL);
    }
}

static void on_drained(worker_pool *pool) {
    supervisor *self = CONTAINER_OF(pool, supervisor, service.pool);
    control_report_drain(&self->control);
    if (self->service.is_ending) {
        uv_stop(self->loop);
    }
}

static void on_signal(uv_signal_t *handle, int number) {
    supervisor *self = handle->data;
    if (number == SIGHUP) {
        service_reload(&self->service, &(reload_report){0}, &(rpc_error){0});
    } else if (number == SIGTERM) {
        sd_notifyf(false, "STOPPING=1\nSTATUS=Letting calls finish\nEXTEND_TIMEOUT_USEC=%" PRIu64,
                   self->service.settings.drain_time + UINT64_C(2000) * CANCEL_GRACE_MS);
        stop_listening(self);
        pool_drain(&self->service.pool);
    } else {
        uv_stop(self->loop);
    }
}

/* Whatever is written to standard input is discarded. */
static bool input_has_ended(void) {
    char discarded[4096];
    ssize_t size = read(STDIN_FILENO, discarded, sizeof discarded);
    return size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR);
}

static void on_input(uv_poll_t *handle, int status, int events) {
    (void)events;
    if (status < 0 || input_has_ended()) {
        uv_stop(handle->loop);
    }
}

/* What cannot be polled, such as a file or /dev/null, has no end to wait for. */
static void stop_with_input(supervisor *self) {
    int flags = fcntl(STDIN_FILENO, F_GETFL);
    if (uv_poll_init(self->loop, &self->input, STDIN_FILENO) < 0) {
        uv_stop(self->loop);
        return;
    }
    /* libuv has made it non-blocking, which would reach whoever shares it, such as a shell. */
    fcntl(STDIN_FILENO, F_SETFL, flags);
    uv_poll_start(&self->input, UV_READABLE, on_input);
}

static void on_client(uv_stream_t *listener, int status) {
    supervisor *self = CONTAINER_OF(listener, supervisor, listener);
    if (status < 0) {
        log_say(LEVEL_ERROR, "cannot accept a client: %s", uv_strerror(status));
    } else {
        pool_accept(&self->service.pool, listener);
    }
}

static void announce(supervisor *self, const device_info *default_device) {
    if (self->service.is_private) {
        puts("ready");
        fflush(stdout);
        stop_with_input(self);
        return;
    }
    if (sandbox_landlock_version() == 0) {
        log_say(LEVEL_WARNING,
                "this kernel has no Landlock, so a worker can open any file that the "
                "daemon's user can, the cache's included");
    }
    log_say(LEVEL_INFO, "version " GPUJIT_VERSION ", listening at %s, default device %s (%s)",
            self->service.addresses.clients.sun_path, default_device->name,
            default_device->description);
    sd_notifyf(false, "READY=1\nSTATUS=Default device %s", default_device->name);
}

/* Anyone may connect, so that those who are refused can be told why. */
static void on_surveyed(void *context) {
    supervisor *self = context;
    service *served = &self->service;
    if (served->is_ending) {
        return;
    }
    rpc_error error = {0};
    const struct sockaddr_un *address = &served->addresses.clients;
    if (strcmp(address->sun_path, SYSTEM_SOCKET) == 0) {
        mkdir(SYSTEM_SOCKET_FOLDER, 0755); /* If it matters that this fails, listening will say. */
    }
    const device_info *default_device =
        device_list_choose(&served->inventory.devices, NULL, &error);
    if (default_device &&
        listener_start(&self->listener, self->passed.clients, address, 0666, on_client, &error) &&
        control_start(&self->control, self->passed.control, &error)) {
        announce(self, default_device);
    } else {
        fail(self, &error);
    }
}

static void shut_down(supervisor *self) {
    stop_listening(self);
    control_stop(&self->control);
    pool_kill_all(&self->service.pool);
    const worker_pool *pool = &self->service.pool;
    while (!LIST_EMPTY(&pool->workers) || !disk_cache_is_idle(&pool->cache)) {
        uv_run(self->loop, UV_RUN_ONCE);
    }
    log_say(LEVEL_INFO, "stopped");
}

/* A daemon started with one of them closed would get a socket in its place. */
static void fill_standard_descriptors(void) {
    int descriptor = 0;
    do {
        descriptor = open("/dev/null", O_RDWR);
    } while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0) {
        close(descriptor);
    }
}

/* Each client takes four descriptors here. Workers share this process's user, and being
 * non-dumpable keeps them out of its memory. */
static void prepare_process(void) {
    fill_standard_descriptors();
    struct rlimit descriptors = {0};
    if (getrlimit(RLIMIT_NOFILE, &descriptors) == 0) {
        descriptors.rlim_cur = descriptors.rlim_max;
        setrlimit(RLIMIT_NOFILE, &descriptors);
    }
    prctl(PR_SET_DUMPABLE, 0);
}

_Noreturn void supervisor_main(const settings_source *source, bool is_private) {
    prepare_process();
    if (is_private) {
        systemd_ignore();
    }
    supervisor self = {
        .loop = uv_default_loop(),
        .service = {.source = *source, .is_private = is_private, .started_at = uv_hrtime()}};
    service *served = &self.service;
    rpc_error error = {0};
    if (!self.loop || sodium_init() < 0) {
        rpc_fail(&error, RPC_SYSTEM, "cannot set up libuv and libsodium");
    }
    if (error.code || !service_configure(served, &error) ||
        !systemd_take_sockets(&self.passed, &served->addresses, &error)) {
        log_say(LEVEL_ERROR, "%s", error.message);
        _exit(EXIT_FAILURE);
    }
    shared_files_sweep();
    uv_pipe_init(self.loop, &self.listener, false);
    control_init(&self.control, self.loop, served);
    systemd_feed_watchdog(self.loop, &self.watchdog);
    for (size_t index = 0; index < sizeof self.signals / sizeof *self.signals; index++) {
        uv_signal_init(self.loop, &self.signals[index]);
        self.signals[index].data = &self;
        uv_signal_start(&self.signals[index], on_signal, handled_signals[index]);
    }

    inventory_survey(&served->inventory, self.loop, &served->settings.devices, on_surveyed, &self);
    if (!pool_start(&served->pool, self.loop, &served->settings, &served->inventory.devices,
                    &error)) {
        fail(&self, &error);
    }
    served->pool.on_drained = on_drained;
    uv_run(self.loop, UV_RUN_DEFAULT);
    shut_down(&self);
    /* A signal may come at any time, and libuv's handler reads the handles in this frame. */
    _exit(self.exit_status);
}
