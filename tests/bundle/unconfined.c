/* Replaces sandbox_enter in the daemon that runs under compute-sanitizer. That tool puts a library
 * in each worker, which has to reach the tool's own process, and the sandbox lets it reach none. */
#include "protocol/error.h"

bool stay_unconfined(rpc_error *error) {
    (void)error;
    return true;
}
