#include "config/settings.h"

#include "config/values.h"

#include <assert.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

static const setting_row rows[] = {
#define X(member, name, type, fallback, effect, least, most)                                       \
    {name,                                                                                         \
     &type##_type,                                                                                 \
     fallback,                                                                                     \
     EFFECT_##effect,                                                                              \
     least,                                                                                        \
     most,                                                                                         \
     offsetof(settings, member),                                                                   \
     sizeof(type##_setting)},
    SETTINGS(X)
#undef X
};

const char *setting_name(setting which) {
    return rows[which].name;
}

setting_effect setting_effect_of(setting which) {
    return rows[which].effect;
}

const char *setting_effect_name(setting_effect effect) {
    static const char *const names[] = {
#define X(name, text) text,
        SETTING_EFFECTS(X)
#undef X
    };
    return names[effect];
}

bool setting_is_list(setting which) {
    return rows[which].type->is_list;
}

static char *value_in(const settings *self, setting which) {
    return (char *)self + rows[which].offset;
}

void settings_init(settings *self) {
    memset(self, 0, sizeof *self);
    for (setting which = 0; which < SETTING_COUNT; which++) {
        bool is_valid = setting_parse(self, which, &(setting_input){.text = rows[which].fallback});
        assert(is_valid);
    }
}

/* Whatever a value leaves unused is zero, so that two can be compared as bytes. */
bool setting_parse(settings *self, setting which, setting_input *input) {
    const setting_row *row = &rows[which];
    if (!row->type->is_list) {
        memset(value_in(self, which), 0, row->size);
    }
    return (row->type->is_list && !*input->text) ||
           row->type->parse(row, value_in(self, which), input);
}

setting_text setting_print(const settings *self, setting which) {
    setting_text result = {""};
    rows[which].type->print(&rows[which], value_in(self, which), &result);
    return result;
}

setting_text setting_cite(setting which, uint64_t amount) {
    setting_text result;
    snprintf(result.text, sizeof result.text, "%s (%s)",
             quantity_exactly(rows[which].type->quantity, amount).text, rows[which].name);
    return result;
}

bool setting_differs(const settings *left, const settings *right, setting which) {
    return memcmp(value_in(left, which), value_in(right, which), rows[which].size) != 0;
}

void setting_copy(settings *to, const settings *from, setting which) {
    memcpy(value_in(to, which), value_in(from, which), rows[which].size);
}
