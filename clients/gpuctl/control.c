#include "clients/gpuctl/control.h"

#include "clients/gpuctl/report.h"
#include "protocol/client.h"
#include "protocol/socket.h"

#include <err.h>
#include <errno.h>

/* msgpack-c limits how deep this can go. */
static json_t *to_json(rpc_value value) {
    json_t *container = NULL;
    switch (value.object->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(rpc_boolean(value));
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return json_integer((json_int_t)rpc_bits(value));
    case MSGPACK_OBJECT_STR:
        return report_string(rpc_string(value));
    case MSGPACK_OBJECT_ARRAY:
        container = json_array();
        for (uint32_t index = 0; index < rpc_array_size(value, UINT32_MAX); index++) {
            json_array_append_new(container, to_json(rpc_element(value, index)));
        }
        return container;
    case MSGPACK_OBJECT_MAP:
        container = json_object();
        for (uint32_t index = 0; index < rpc_map_size(value, UINT32_MAX); index++) {
            json_object_set_new(container, rpc_string(rpc_map_key(value, index)),
                                to_json(rpc_map_value(value, index)));
        }
        return container;
    default:
        return json_null();
    }
}

static _Noreturn void cannot_connect(const socket_addresses *addresses) {
    if (errno == ENOENT || errno == ECONNREFUSED) {
        errx(EXIT_FAILURE,
             "no daemon is listening at %s; start gpujitd, or name its socket with --socket",
             addresses->clients.sun_path);
    }
    if (errno == EACCES) {
        errx(EXIT_FAILURE, "permission denied: %s is open only to root and the daemon's user",
             addresses->control.sun_path);
    }
    err(EXIT_FAILURE, "cannot connect to %s", addresses->control.sun_path);
}

json_t *ask_daemon(const char *socket_path, const char *method, int patience_seconds) {
    rpc_error error = {0};
    socket_addresses addresses;
    if (!socket_addresses_find(socket_path, &addresses, &error)) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    rpc_client client;
    if (!rpc_client_connect(&client, &addresses.control, patience_seconds)) {
        cannot_connect(&addresses);
    }
    rpc_client_begin(&client, method, 0);
    rpc_response response;
    if (!rpc_client_send(&client, &error) || !rpc_client_receive(&client, &response, &error)) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    json_t *result = response.result.object ? to_json(response.result) : json_null();
    rpc_client_close(&client);
    return result;
}
