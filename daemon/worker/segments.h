/* The methods that manage shared memory: segments, and the arrays in them that a device keeps. */
#pragma once

#include "daemon/worker/session.h"

method_handler handle_segment_create;
method_handler handle_segment_opened;
method_handler handle_segment_release;

method_handler handle_array_keep;
method_handler handle_array_send;
method_handler handle_array_fetch;
method_handler handle_array_drop;
