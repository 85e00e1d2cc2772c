/* A recipe: all that one compilation was given, kept in the client's ledger, from which another
 * process can repeat it to make the listings that `gpuctl show` prints. The compiler is
 * deterministic, so they are those of the code that ran. */
#pragma once

#include "daemon/channel.h"

/* `classes` are the files that the compiler was given, which are in the ledger already. */
ledger_span recipe_write(ledger *pages, const char *target_name, const compile_request *request,
                         const ledger_span *classes, uint32_t class_count);

/* Leaves the listings in `own`. For a process that then ends, since it frees nothing. */
bool recipe_follow(const ledger *theirs, ledger_span recipe, ledger *own, kernel_listings *listings,
                   rpc_error *error);
