#include "config/values.h"

#include "protocol/text.h"

#include <grp.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REFUSE(input, ...) rpc_fail(&(input)->error, RPC_BAD_REQUEST, __VA_ARGS__)

/* Words that mean the same have the same value, and the first of them is the one that is shown. */
typedef struct word {
    const char *text;
    int value;
} word;

static const word flag_words[] = {{"no", false},
                                  {"yes", true},
                                  {"false", false},
                                  {"true", true},
                                  {"off", false},
                                  {"on", true},
                                  {"n", false},
                                  {"y", true},
                                  {"0", false},
                                  {"1", true},
                                  {0}};
static const word level_words[] = {
#define X(name, text) {text, LEVEL_##name},
    LOG_LEVELS(X)
#undef X
        {"warn", LEVEL_WARNING},
    {0}};
static const word no_limit_words[] = {{"unlimited", 0}, {"none", 0}, {"infinity", 0}, {0}};

static const word *find_word(const word *words, const char *text) {
    while (words->text && strcasecmp(words->text, text) != 0) {
        words++;
    }
    return words->text ? words : NULL;
}

static const word *parse_word(const word *words, setting_input *input) {
    const word *found = find_word(words, input->text);
    if (!found) {
        nearest_word nearest = {.wanted = input->text};
        for (const word *each = words; each->text; each++) {
            nearest_offer(&nearest, each->text,
                          each->text[1] ? each->text : words[each->value].text);
        }
        REFUSE(input, "is not one of the choices; the nearest is '%s'", nearest.choice);
    }
    return found;
}

/* Adds one to a list of them. */
static void append(setting_text *text, const char *part) {
    size_t used = strlen(text->text);
    snprintf(text->text + used, sizeof text->text - used, "%s%s", used ? ", " : "", part);
}

static bool parse_flag(const setting_row *row, void *value, setting_input *input) {
    (void)row;
    const word *found = parse_word(flag_words, input);
    *(bool *)value = found && found->value;
    return found;
}

static void print_flag(const setting_row *row, const void *value, setting_text *text) {
    (void)row;
    append(text, flag_words[*(const bool *)value].text);
}

static bool parse_level(const setting_row *row, void *value, setting_input *input) {
    (void)row;
    const word *found = parse_word(level_words, input);
    *(log_level *)value = found ? found->value : LEVEL_INFO;
    return found;
}

static void print_level(const setting_row *row, const void *value, setting_text *text) {
    (void)row;
    append(text, level_words[*(const log_level *)value].text);
}

static bool parse_amount(const setting_row *row, void *value, setting_input *input) {
    quantity_kind kind = row->type->quantity;
    uint64_t *amount = value;
    nearest_word nearest = {.wanted = input->text};
    nearest_offer(&nearest, "unlimited", "unlimited");
    if (find_word(no_limit_words, input->text)) {
        *amount = UNLIMITED;
    } else if (nearest.distance <= 3) {
        return REFUSE(input, "is not a number; the nearest choice is 'unlimited'");
    } else if (strcmp(input->text, "0") != 0 &&
               !quantity_parse(kind, input->text, amount, &input->error)) {
        return false;
    }
    if (*amount < row->least) {
        return REFUSE(input, "is too small; the least is %s%s",
                      quantity_exactly(kind, row->least).text,
                      row->most == UNLIMITED ? ", and 'unlimited' lifts the limit" : "");
    }
    return *amount <= row->most ||
           REFUSE(input, "is too large; the most is %s", quantity_exactly(kind, row->most).text);
}

static void print_amount(const setting_row *row, const void *value, setting_text *text) {
    uint64_t amount = *(const uint64_t *)value;
    append(text,
           amount == UNLIMITED ? "unlimited" : quantity_exactly(row->type->quantity, amount).text);
}

/* A service's working folder means nothing to whoever writes its file. */
static bool parse_path(char *path, size_t most, setting_input *input) {
    size_t length = strlen(input->text);
    if (*input->text != '/') {
        return REFUSE(input, "is not a full path: it must start with '/'");
    }
    if (length > most) {
        return REFUSE(input, "is too long: it has %zu bytes, and at most %zu fit", length, most);
    }
    memcpy(path, input->text, length + 1);
    return true;
}

static bool parse_socket(const setting_row *row, void *value, setting_input *input) {
    (void)row;
    return parse_path(value, MAX_SOCKET_PATH_BYTES, input);
}

static bool parse_folder(const setting_row *row, void *value, setting_input *input) {
    return strcasecmp(input->text, "none") == 0 || parse_path(value, row->size - 1, input);
}

static void print_path(const setting_row *row, const void *value, setting_text *text) {
    (void)row;
    append(text, *(const char *)value ? value : "none");
}

static bool parse_id(const char *text, uint32_t *id) {
    unsigned long long number = strtoull(text, NULL, 10);
    *id = (uint32_t)number;
    return *text && text[strspn(text, "0123456789")] == '\0' && number < UINT32_MAX;
}

static bool add_account(account_list *list, uint32_t id, setting_input *input) {
    if (list->count == MAX_ACCOUNTS) {
        return REFUSE(input, "is one more than the %d that fit; use a group", MAX_ACCOUNTS);
    }
    list->ids[list->count++] = id;
    return true;
}

/* Only a warning, so that removing an account does not keep the daemon from starting. */
static bool pass_over_account(const char *kind, const nearest_word *nearest, setting_input *input) {
    rpc_fail(&input->warning, RPC_BAD_REQUEST,
             "is no %s on this host, so it admits no one; the nearest is '%s'", kind,
             nearest->choice);
    return true;
}

static bool parse_user(const setting_row *row, void *value, setting_input *input) {
    (void)row;
    uint32_t id = 0;
    const struct passwd *user = getpwnam(input->text);
    if (user || parse_id(input->text, &id)) {
        return add_account(value, user ? user->pw_uid : id, input);
    }
    nearest_word nearest = {.wanted = input->text};
    for (setpwent(); (user = getpwent());) {
        nearest_offer(&nearest, user->pw_name, user->pw_name);
    }
    endpwent();
    return pass_over_account("user", &nearest, input);
}

static bool parse_group(const setting_row *row, void *value, setting_input *input) {
    (void)row;
    uint32_t id = 0;
    const struct group *group = getgrnam(input->text);
    if (group || parse_id(input->text, &id)) {
        return add_account(value, group ? group->gr_gid : id, input);
    }
    nearest_word nearest = {.wanted = input->text};
    for (setgrent(); (group = getgrent());) {
        nearest_offer(&nearest, group->gr_name, group->gr_name);
    }
    endgrent();
    return pass_over_account("group", &nearest, input);
}

static void print_accounts(const setting_row *row, const void *value, setting_text *text) {
    (void)row;
    const account_list *list = value;
    for (uint32_t index = 0; index < list->count; index++) {
        append(text, quantity_exactly(QUANTITY_COUNT, list->ids[index]).text);
    }
    if (list->count == 0) {
        append(text, "none");
    }
}

/* Whether there is such a device is known only once its driver has been probed. */
static bool parse_device(const setting_row *row, void *value, setting_input *input) {
    (void)row;
    device_names *list = value;
    const char *text = input->text;
    if (strcasecmp(text, "all") == 0) {
        return true;
    }
    if (list->count == MAX_DEVICE_NAMES) {
        return REFUSE(input, "is one more than the %d that fit", MAX_DEVICE_NAMES);
    }
    size_t stem = strcspn(text, ":");
    uint32_t number = 0;
    bool is_numbered = text[stem] && parse_id(text + stem + 1, &number);
    nearest_word nearest = {.wanted = text};
    for (const char *const *driver = input->drivers; *driver; driver++) {
        if (strlen(*driver) == stem && strncasecmp(*driver, text, stem) == 0 &&
            (is_numbered || !text[stem])) {
            snprintf(list->names[list->count++], sizeof *list->names, is_numbered ? "%s:%u" : "%s",
                     *driver, number);
            return true;
        }
        nearest_offer(&nearest, *driver, *driver);
    }
    nearest_offer(&nearest, "all", "all");
    return REFUSE(input,
                  "is not a driver, or a driver and a number as in 'hsa:1'; the nearest is '%s'",
                  nearest.choice);
}

static void print_devices(const setting_row *row, const void *value, setting_text *text) {
    (void)row;
    const device_names *list = value;
    for (uint32_t index = 0; index < list->count; index++) {
        append(text, list->names[index]);
    }
    if (list->count == 0) {
        append(text, "all");
    }
}

const setting_type socket_type = {.parse = parse_socket, .print = print_path};
const setting_type folder_type = {.parse = parse_folder, .print = print_path};
const setting_type flag_type = {.parse = parse_flag, .print = print_flag};
const setting_type level_type = {.parse = parse_level, .print = print_level};
const setting_type count_type = {parse_amount, print_amount, .quantity = QUANTITY_COUNT};
const setting_type size_type = {parse_amount, print_amount, .quantity = QUANTITY_BYTES};
const setting_type time_type = {parse_amount, print_amount, .quantity = QUANTITY_MICROSECONDS};
const setting_type users_type = {parse_user, print_accounts, .is_list = true};
const setting_type groups_type = {parse_group, print_accounts, .is_list = true};
const setting_type devices_type = {parse_device, print_devices, .is_list = true};
