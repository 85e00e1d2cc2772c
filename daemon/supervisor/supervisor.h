/* The supervisor: the daemon's one lasting process. It listens, hands each connection to a worker,
 * and answers gpuctl. It reads nothing that a client sends and opens no device. */
#pragma once

#include "config/load.h"

/* Serves until it is told to end, and then exits. A private daemon ends with its standard input. */
_Noreturn void supervisor_main(const settings_source *source, bool is_private);
