/* A worker: the process that probes or tests devices, or that serves one client. It alone reads
 * bytecode and opens a device, so whatever goes wrong with either ends no one else's work. */
#pragma once

#include "daemon/channel.h"

/* Waits for the supervisor's orders. Returns an exit status, unless it exits first. */
int worker_main(void);
