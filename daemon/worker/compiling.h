/* The methods that take class files and turn them into kernels. */
#pragma once

#include "daemon/worker/session.h"

method_handler handle_class_put;
method_handler handle_compile;
