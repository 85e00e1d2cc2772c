#include "clients/gpuctl/control.h"

#include "clients/gpuctl/report.h"
#include "protocol/client.h"
#include "protocol/memory.h"
#include "protocol/socket.h"

#include <err.h>
#include <errno.h>
#include <pwd.h>

/* The daemon leaves this to us, since a name service may be slow. */
static void add_user_name(json_t *object) {
    static uid_t last_id;
    static json_t *last_name;
    uid_t id = (uid_t)number_of(object, "uid");
    if (!last_name || id != last_id) {
        const struct passwd *user = getpwuid(id);
        json_decref(last_name);
        last_name = user ? report_string(user->pw_name) : json_sprintf("%u", id);
        last_id = id;
    }
    json_object_set(object, "user", last_name);
}

static json_t *text_in(rpc_bytes bytes) {
    char *text = must_exist(strndup((const char *)bytes.data, bytes.size));
    json_t *string = report_string(text);
    free(text);
    return string;
}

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
    case MSGPACK_OBJECT_BIN:
        return text_in(rpc_binary(value, SIZE_MAX));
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
        if (json_object_get(container, "uid")) {
            add_user_name(container);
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

static void write_params(rpc_writer *writer, json_t *params) {
    for (void *at = json_object_iter(params); at; at = json_object_iter_next(params, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        if (json_is_string(value)) {
            rpc_put_string(writer, key, json_string_value(value));
        } else if (json_is_boolean(value)) {
            rpc_put_boolean(writer, key, json_is_true(value));
        } else {
            rpc_put_unsigned(writer, key, (uint64_t)json_integer_value(value));
        }
    }
}

json_t *ask_daemon(const command_line *line, const char *method, json_t *params,
                   int patience_seconds) {
    rpc_error error = {0};
    socket_addresses addresses;
    if (!socket_addresses_find(line->common.socket_path, &addresses, &error)) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    rpc_client client;
    if (!rpc_client_connect(&client, &addresses.control, patience_seconds)) {
        cannot_connect(&addresses);
    }
    write_params(rpc_client_begin(&client, method, json_object_size(params)), params);
    json_decref(params);
    rpc_response response;
    if (!rpc_client_send(&client, &error) || !rpc_client_receive(&client, &response, &error)) {
        errx(EXIT_FAILURE, "%s", error.message);
    }
    json_t *result = response.result.object ? to_json(response.result) : json_null();
    rpc_client_close(&client);
    return result;
}
