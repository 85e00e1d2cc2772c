#include "daemon/supervisor/admission.h"

#include "protocol/memory.h"

#include <stdlib.h>
#include <unistd.h>

bool admission_is_operator(const struct ucred *peer) {
    return peer->uid == 0 || peer->uid == geteuid();
}

static bool is_listed(const account_list *list, uint32_t id) {
    for (uint32_t index = 0; index < list->count; index++) {
        if (list->ids[index] == id) {
            return true;
        }
    }
    return false;
}

static bool has_listed_group(const account_list *list, int socket) {
    socklen_t size = 0;
    getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, NULL, &size);
    gid_t *groups = allocate(size, 1);
    bool is_found = false;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, groups, &size) == 0) {
        for (size_t index = 0; index < size / sizeof *groups && !is_found; index++) {
            is_found = is_listed(list, groups[index]);
        }
    }
    free(groups);
    return is_found;
}

bool admission_check(const settings *allowed, int socket, const struct ucred *peer,
                     rpc_error *error) {
    return allowed->everyone || admission_is_operator(peer) ||
           is_listed(&allowed->users, peer->uid) || is_listed(&allowed->groups, peer->gid) ||
           has_listed_group(&allowed->groups, socket) ||
           rpc_fail(error, RPC_FORBIDDEN,
                    "user %u may not use this daemon, being neither in %s nor in any of %s",
                    peer->uid, setting_name(SETTING_users), setting_name(SETTING_groups));
}
