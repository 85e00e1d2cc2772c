/* All that a client can be told of a kernel's classes and sites, as one message. */
#pragma once

#include "daemon/worker/layouts.h"
#include "daemon/worker/sites.h"

/* The caller releases the writer. */
static inline rpc_writer describe(const compiled_kernel *kernel) {
    rpc_writer writer = {0};
    rpc_write_map(&writer, 3);
    put_layout(&writer, kernel);
    rpc_put_array(&writer, "sites", kernel->site_count);
    for (uint32_t site = 0; site < kernel->site_count; site++) {
        write_site(&writer, &kernel->sites[site]);
    }
    return writer;
}
