/* AMD's HSA runtime, opened with dlopen so that one binary serves hosts with and without it.
 *
 * The runtime is one to a process, and so is what this module holds. The names that it exports
 * start with hsa_, so this folder's start with gpu_. */
#pragma once

#include "protocol/error.h"

#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

/* Every call that we make. ROCm 5.2 has them all, and later versions have kept them. */
#define RUNTIME_FUNCTIONS(X)                                                                       \
    X(init)                                                                                        \
    X(shut_down)                                                                                   \
    X(status_string)                                                                               \
    X(system_get_info)                                                                             \
    X(amd_register_system_event_handler)                                                           \
    X(iterate_agents)                                                                              \
    X(agent_get_info)                                                                              \
    X(amd_agent_iterate_memory_pools)                                                              \
    X(amd_memory_pool_get_info)                                                                    \
    X(amd_memory_pool_allocate)                                                                    \
    X(amd_memory_pool_free)                                                                        \
    X(amd_agents_allow_access)                                                                     \
    X(amd_memory_async_copy)                                                                       \
    X(signal_create)                                                                               \
    X(signal_destroy)                                                                              \
    X(signal_store_relaxed)                                                                        \
    X(signal_store_screlease)                                                                      \
    X(signal_wait_scacquire)                                                                       \
    X(code_object_reader_create_from_memory)                                                       \
    X(code_object_reader_destroy)                                                                  \
    X(executable_create_alt)                                                                       \
    X(executable_load_agent_code_object)                                                           \
    X(executable_freeze)                                                                           \
    X(executable_get_symbol_by_name)                                                               \
    X(executable_symbol_get_info)                                                                  \
    X(executable_destroy)                                                                          \
    X(queue_create)                                                                                \
    X(queue_add_write_index_relaxed)

typedef struct gpu_runtime {
#define X(name) __typeof__(hsa_##name) *name;
    RUNTIME_FUNCTIONS(X)
#undef X
    uint64_t ticks_per_second; /* the unit of a wait's timeout */
} gpu_runtime;

/* Good between a start and a stop. */
extern gpu_runtime hsa;

/* After a memory fault or a queue error, work in flight never completes, and calls into the runtime
 * may wait for it for ever. So the handler must end the process. It may be called on any thread. */
typedef void gpu_fault_handler(const char *description);

/* With a `uuid` the runtime opens that GPU alone, or none if several have that UUID. Fails on a
 * host without the kernel driver. */
bool gpu_runtime_start(const char *uuid, gpu_fault_handler *on_fault, rpc_error *error);
void gpu_runtime_stop(void);

/* Whether the host has AMD's kernel driver, so that a failure to start is worth telling. */
bool gpu_driver_is_present(void);

/* Turns a failure into "cannot `action`: ...". */
bool gpu_check(hsa_status_t status, const char *action, rpc_error *error);

/* Describes it as "`what`: ..." to the fault handler. */
_Noreturn void gpu_fault(const char *what, hsa_status_t status);
