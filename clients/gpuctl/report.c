#include "clients/gpuctl/report.h"

#include "protocol/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static void print_seconds(json_int_t seconds) {
    if (seconds >= 24 * 3600) {
        printf("%lld d ", seconds / (24 * 3600));
    }
    printf("%lld:%02lld:%02lld", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
}

static void print_microseconds(json_int_t microseconds) {
    if (microseconds < 1000 * 1000) {
        printf("%.3f ms", (double)microseconds / 1e3);
    } else {
        printf("%.3f s", (double)microseconds / 1e6);
    }
}

static const struct unit {
    const char *suffix; /* of a key */
    const char *label_suffix;
    void (*print)(json_int_t amount);
} units[] = {
    {"_s", "", print_seconds},
    {"_us", " time", print_microseconds},
    {0},
};

static const struct unit *unit_of(const char *key) {
    const char *suffix = strrchr(key, '_');
    for (const struct unit *unit = units; suffix && unit->suffix; unit++) {
        if (strcmp(suffix, unit->suffix) == 0) {
            return unit;
        }
    }
    return NULL;
}

/* Such as "compile time" for "compile_us". Returns its length. */
static int make_label(const char *key, char *label, size_t capacity) {
    const struct unit *unit = unit_of(key);
    int stem = (int)(strlen(key) - (unit ? strlen(unit->suffix) : 0));
    int length = snprintf(label, capacity, "%.*s%s", stem, key, unit ? unit->label_suffix : "");
    for (char *gap = strchr(label, '_'); gap; gap = strchr(gap, '_')) {
        *gap = ' ';
    }
    return length;
}

static void print_scalar(const char *key, const json_t *value) {
    const struct unit *unit = unit_of(key);
    if (json_is_string(value)) {
        fputs(json_string_value(value), stdout);
    } else if (json_is_integer(value) && unit) {
        unit->print(json_integer_value(value));
    } else {
        json_dumpf(value, stdout, JSON_ENCODE_ANY);
    }
}

/* A line for each object, with its values in order. */
static void print_rows(const json_t *rows, int indent) {
    for (size_t index = 0; index < json_array_size(rows); index++) {
        if (index > 0) {
            printf("\n%*s", indent, "");
        }
        json_t *row = json_array_get(rows, index);
        for (void *at = json_object_iter(row); at; at = json_object_iter_next(row, at)) {
            fputs(at == json_object_iter(row) ? "" : "  ", stdout);
            print_scalar(json_object_iter_key(at), json_object_iter_value(at));
        }
    }
}

static void print_for_people(json_t *report) {
    char label[64];
    int width = 0;
    for (void *at = json_object_iter(report); at; at = json_object_iter_next(report, at)) {
        int length = make_label(json_object_iter_key(at), label, sizeof label);
        width = MAX(width, length + 2);
    }
    for (void *at = json_object_iter(report); at; at = json_object_iter_next(report, at)) {
        const char *key = json_object_iter_key(at);
        const json_t *value = json_object_iter_value(at);
        make_label(key, label, sizeof label);
        printf("%-*s", width, label);
        if (json_is_array(value)) {
            print_rows(value, width);
        } else {
            print_scalar(key, value);
        }
        putchar('\n');
    }
}

void print_report(json_t *report, bool as_json) {
    if (as_json) {
        json_dumpf(report, stdout, JSON_INDENT(2));
        putchar('\n');
    } else {
        print_for_people(report);
    }
    json_decref(report);
}

json_t *report_string(const char *text) {
    json_t *string = json_string(text);
    if (!string) {
        char *copy = copy_string(text);
        for (char *each = copy; *each; each++) {
            *each = *each & 0x80 ? '?' : *each;
        }
        string = json_string(copy);
        free(copy);
    }
    return string;
}
