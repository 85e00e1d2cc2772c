/* The methods that manage shared memory: segments. */
#pragma once

#include "daemon/worker/session.h"

method_handler handle_segment_create;
method_handler handle_segment_opened;
method_handler handle_segment_release;
