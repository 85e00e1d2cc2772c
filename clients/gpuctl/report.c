#include "clients/gpuctl/report.h"

#include "protocol/memory.h"
#include "protocol/quantity.h"
#include "protocol/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <wchar.h>

enum {
    GAP = 2,
    MAX_COLUMNS = 16
};

static const struct unit {
    const char *suffix; /* of a key */
    const char *label_suffix;
    quantity_kind kind;
    uint64_t scale;
} units[] = {
    {"_s", "", QUANTITY_MICROSECONDS, 1000000},
    {"_us", " time", QUANTITY_MICROSECONDS, 1},
    {"_bytes", " size", QUANTITY_BYTES, 1},
    {"", "", QUANTITY_COUNT, 1},
};

typedef struct cell {
    char text[1024];
} cell;

json_int_t number_of(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static const struct unit *unit_of(const char *key) {
    const char *suffix = strrchr(key, '_');
    const struct unit *unit = units;
    while (*unit->suffix && !(suffix && strcmp(suffix, unit->suffix) == 0)) {
        unit++;
    }
    return unit;
}

/* Such as "compile time" for "compile_us". */
static cell label_of(const char *key) {
    const struct unit *unit = unit_of(key);
    cell label;
    snprintf(label.text, sizeof label.text, "%.*s%s", (int)(strlen(key) - strlen(unit->suffix)),
             key, unit->label_suffix);
    for (char *gap = strchr(label.text, '_'); gap; gap = strchr(gap, '_')) {
        *gap = ' ';
    }
    return label;
}

static cell cell_of(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    const struct unit *unit = unit_of(key);
    uint64_t amount = (uint64_t)json_integer_value(value) * unit->scale;
    quantity_text number = (*unit->suffix && amount ? quantity_roughly(unit->kind, amount)
                                                    : quantity_exactly(QUANTITY_COUNT, amount));
    const char *text = json_is_integer(value) ? number.text : text_of(object, key);
    if (json_is_boolean(value)) {
        text = json_is_true(value) ? "yes" : "no";
    }
    cell result;
    snprintf(result.text, sizeof result.text, "%s", text);
    text_make_printable(result.text);
    return result;
}

/* In a terminal's cells, of which a character may take none, one or two. */
static int width_of(const char *text) {
    wchar_t characters[sizeof(cell)];
    size_t count = mbstowcs(characters, text, sizeof(cell));
    int width = 0;
    for (size_t index = 0; count != (size_t)-1 && index < count; index++) {
        width += abs(wcwidth(characters[index]));
    }
    return count == (size_t)-1 ? (int)strlen(text) : width;
}

typedef struct column_layout {
    int width; /* zero if it is left out */
    bool is_numeric;
} column_layout;

static column_layout lay_out(const json_t *rows, const column *wanted) {
    column_layout layout = {0};
    for (size_t index = 0; index < json_array_size(rows); index++) {
        const json_t *row = json_array_get(rows, index);
        int width = width_of(cell_of(row, wanted->key).text);
        layout.width = MAX(layout.width, width);
        layout.is_numeric |= json_is_integer(json_object_get(row, wanted->key));
    }
    layout.width = layout.width ? MAX(layout.width, (int)strlen(wanted->heading)) : 0;
    return layout;
}

/* With no row, it prints the headings. Spaces are held back, so that no line ends in them. */
static void print_row(const json_t *row, const column *columns, const column_layout *layouts) {
    int spaces = 0;
    for (size_t index = 0; columns[index].key; index++) {
        if (layouts[index].width == 0) {
            continue;
        }
        cell value = cell_of(row, columns[index].key);
        const char *text = row ? value.text : columns[index].heading;
        int slack = layouts[index].width - width_of(text);
        spaces += layouts[index].is_numeric ? slack : 0;
        if (*text) {
            printf("%*s%s", spaces, "", text);
            spaces = 0;
        }
        spaces += GAP + (layouts[index].is_numeric ? 0 : slack);
    }
    putchar('\n');
}

void print_table(const json_t *rows, const column *columns) {
    column_layout layouts[MAX_COLUMNS] = {{0}};
    for (size_t index = 0; columns[index].key; index++) {
        layouts[index] = lay_out(rows, &columns[index]);
    }
    print_row(NULL, columns, layouts);
    for (size_t index = 0; index < json_array_size(rows); index++) {
        print_row(json_array_get(rows, index), columns, layouts);
    }
}

static void print_fields(json_t *report) {
    int width = 0;
    for (void *at = json_object_iter(report); at; at = json_object_iter_next(report, at)) {
        int length = (int)strlen(label_of(json_object_iter_key(at)).text);
        width = MAX(width, length + GAP);
    }
    for (void *at = json_object_iter(report); at; at = json_object_iter_next(report, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        if (!json_is_array(value) && !json_is_object(value)) {
            printf("%-*s%s\n", width, label_of(key).text, cell_of(report, key).text);
        }
    }
}

void print_report(json_t *report, bool as_json) {
    if (as_json) {
        json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
        putchar('\n');
    } else {
        print_fields(report);
    }
    json_decref(report);
}

void print_listed(json_t *report, bool as_json, const char *key, const column *columns,
                  const char *if_empty) {
    const json_t *rows = json_object_get(report, key);
    if (as_json) {
        print_report(report, true);
        return;
    }
    if (json_array_size(rows) == 0) {
        puts(if_empty);
    } else {
        print_table(rows, columns);
    }
    json_int_t more = number_of(report, "total") - (json_int_t)json_array_size(rows);
    if (more > 0) {
        printf("and %lld more; see --limit\n", more);
    }
    json_decref(report);
}

json_t *report_string(const char *text) {
    char *clean = copy_string(text);
    char *end = clean;
    while (*text) {
        size_t length = strcspn(text, "\n\t");
        memcpy(end, text, length);
        end[length] = '\0';
        text_make_printable(end);
        end += strlen(end);
        text += length;
        if (*text) {
            *end++ = *text++;
        }
    }
    json_t *string = json_stringn(clean, (size_t)(end - clean));
    free(clean);
    return string;
}
