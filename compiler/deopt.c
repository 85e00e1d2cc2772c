#include "compiler/deopt.h"

#include <string.h>

#define X(name, text) text,
static const char *const reason_names[] = {DEOPT_REASONS(X)};
static const char *const source_names[] = {DEOPT_SOURCES(X)};
#undef X

const char *deopt_reason_name(deopt_reason reason) {
    return reason_names[reason];
}

const char *deopt_source_name(deopt_source source) {
    return source_names[source];
}

uint64_t deopt_record_value(const deopt_site *site, const deopt_record *record, uint32_t value,
                            uint32_t lane) {
    const deopt_column *column = &site->columns[value];
    size_t offset = column->offset + (column->per_lane ? lane * column->element_bytes : 0);
    uint64_t bits = 0;
    memcpy(&bits, (const char *)record + offset, column->element_bytes);
    return column->stride ? (uint32_t)(bits + (uint64_t)column->stride * lane) : bits;
}
