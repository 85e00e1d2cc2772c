/* Copies of what the compiler makes, for people and for checks against other tools. If
 * $GPUJIT_DUMP_DIR names a folder, each kernel leaves there its listing as KEY.s and its code as
 * KEY.co, where KEY is a digest of its cache key. Any thread may call these. */
#pragma once

#include "daemon/worker/code_cache.h"

/* What a compilation must be asked for, if its result is to be dumped. */
compile_listing dump_listing(void);

/* A failure is told on standard error, and does the client no harm. */
void dump_kernel(const kernel_key *key, const char *class_name, const char *method_name,
                 const compiled_kernel *kernel);
