#include "daemon/supervisor/supervisor.h"

#include "daemon/supervisor/control.h"
#include "daemon/supervisor/listener.h"
#include "daemon/supervisor/pool.h"
#include "protocol/memory.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <sodium/core.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct supervisor {
    const supervisor_options *options;
    uv_loop_t *loop;
    socket_addresses addresses;
    inventory inventory;
    worker_pool pool;
    control_server control;
    uv_pipe_t listener;
    uv_signal_t terminate;
    uv_signal_t interrupt;
    uv_poll_t input;
    int exit_status;
} supervisor;

static void fail(supervisor *self, const rpc_error *error) {
    warnx("%s", error->message);
    self->exit_status = EXIT_FAILURE;
    uv_stop(self->loop);
}

static void on_signal(uv_signal_t *handle, int number) {
    (void)number;
    uv_stop(handle->loop);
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
        warnx("cannot accept a client: %s", uv_strerror(status));
    } else {
        pool_accept(&self->pool, listener);
    }
}

static void announce(supervisor *self, const device_info *default_device) {
    if (self->options->exit_with_stdin) {
        puts("ready");
        fflush(stdout);
        stop_with_input(self);
    } else {
        warnx("version " GPUJIT_VERSION ", listening at %s, default device %s (%s)",
              self->addresses.clients.sun_path, default_device->name, default_device->description);
    }
}

static void on_surveyed(void *context) {
    supervisor *self = context;
    if (self->pool.is_stopping) {
        return;
    }
    rpc_error error = {0};
    const char *path = self->addresses.clients.sun_path;
    if (strcmp(path, SYSTEM_SOCKET) == 0) {
        mkdir(SYSTEM_SOCKET_FOLDER, 0755); /* If it matters that this fails, listening will say. */
    }
    const device_info *default_device = device_list_choose(&self->inventory.devices, NULL, &error);
    if (default_device &&
        listener_start(&self->listener, &self->addresses.clients, false, on_client, &error) &&
        control_start(&self->control, &self->pool, &self->inventory, &self->addresses.control,
                      &error)) {
        announce(self, default_device);
    } else {
        fail(self, &error);
    }
}

/* Closing a listener removes its socket. */
static void shut_down(supervisor *self) {
    uv_close((uv_handle_t *)&self->listener, NULL);
    control_stop(&self->control);
    pool_kill_all(&self->pool);
    while (!LIST_EMPTY(&self->pool.workers)) {
        uv_run(self->loop, UV_RUN_ONCE);
    }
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

int supervisor_main(const supervisor_options *options) {
    fill_standard_descriptors();
    supervisor self = {.options = options, .loop = uv_default_loop()};
    if (!self.loop || sodium_init() < 0) {
        errx(EXIT_FAILURE, "cannot set up libuv and libsodium");
    }
    rpc_error error = {0};
    compile_options compiling;
    if (!socket_addresses_find(options->socket_path, &self.addresses, &error) ||
        !compile_options_from_environment(&compiling, &error)) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    uv_pipe_init(self.loop, &self.listener, false);
    control_init(&self.control, self.loop);
    uv_signal_init(self.loop, &self.terminate);
    uv_signal_init(self.loop, &self.interrupt);
    uv_signal_start(&self.terminate, on_signal, SIGTERM);
    uv_signal_start(&self.interrupt, on_signal, SIGINT);

    inventory_survey(&self.inventory, self.loop, on_surveyed, &self);
    if (!pool_start(&self.pool, self.loop, compiling, &self.inventory.devices, &error)) {
        fail(&self, &error);
    }
    uv_run(self.loop, UV_RUN_DEFAULT);
    shut_down(&self);
    return self.exit_status;
}
