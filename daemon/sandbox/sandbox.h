/* Confines a worker. Clients choose what it compiles and can change its heap under it, so assume
 * that one has taken it over: it must then still reach nothing but that client and its device. */
#pragma once

#include "protocol/error.h"

#include <stdint.h>

/* For a process that has one thread. Those that it starts later are confined alike. */
bool sandbox_enter(rpc_error *error);

/* A backstop for the memory that no request accounts for, given what the client may have. */
void sandbox_limit_memory(uint64_t client_bytes);

/* Zero if the kernel has no Landlock, in which case a worker can open what its user can. */
int sandbox_landlock_version(void);

/* The two parts of sandbox_enter that have files of their own. */
bool sandbox_restrict_files(rpc_error *error);
bool sandbox_filter_system_calls(bool allows_cuda, rpc_error *error);
