/* A command's findings, as one JSON object that is printed for scripts or for people. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Takes the report. For people, each field is an aligned line, and the end of its key gives its
 * unit: `_s`, `_us` or none. */
void print_report(json_t *report, bool as_json);

/* Text that is not UTF-8, as a name in a class file may not be, loses what is not ASCII. */
json_t *report_string(const char *text);
