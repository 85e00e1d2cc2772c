/* A command's findings, which are JSON, printed for scripts or for people. For people, the end of a
 * number's key gives its unit: `_s`, `_us`, `_bytes` or none. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

typedef struct column {
    const char *heading;
    const char *key;
} column;

/* Takes the report. For people, each field that is no array or object is an aligned line. */
void print_report(json_t *report, bool as_json);

/* A line for each object. `columns` ends with an empty one. A column that no row has is left out.
 */
void print_table(const json_t *rows, const column *columns);

/* Takes the report. For people it is the table under `key`, or `if_empty`. */
void print_listed(json_t *report, bool as_json, const char *key, const column *columns,
                  const char *if_empty);

/* Keeps line breaks and tabs, and makes the rest printable. */
json_t *report_string(const char *text);

json_int_t number_of(const json_t *object, const char *key);
/* Empty if it is absent. */
const char *text_of(const json_t *object, const char *key);
