/* The log, which is standard error. A message is always one line of printable text, whatever it
 * quotes. For the journal it starts with its priority, and otherwise with the program's name. */
#pragma once

#include "config/settings.h"

void log_set_level(log_level most_detailed);

void log_say(log_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
