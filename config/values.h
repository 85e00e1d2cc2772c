/* The types of the settings: how a value of each is read from text, and printed. */
#pragma once

#include "config/settings.h"

#include <stddef.h>

typedef struct setting_row {
    const char *name;
    const struct setting_type *type;
    const char *fallback;
    setting_effect effect;
    uint64_t least;
    uint64_t most;
    size_t offset;
    size_t size;
} setting_row;

typedef struct setting_type {
    bool (*parse)(const setting_row *row, void *value, setting_input *input);
    /* Appends to `text`. */
    void (*print)(const setting_row *row, const void *value, setting_text *text);
    bool is_list;
    quantity_kind quantity; /* of an amount */
} setting_type;

extern const setting_type socket_type;
extern const setting_type folder_type;
extern const setting_type flag_type;
extern const setting_type level_type;
extern const setting_type count_type;
extern const setting_type size_type;
extern const setting_type time_type;
extern const setting_type users_type;
extern const setting_type groups_type;
extern const setting_type devices_type;
