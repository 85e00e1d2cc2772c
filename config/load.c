#include "config/load.h"

#include "config/document.h"
#include "protocol/compile_options.h"
#include "protocol/memory.h"
#include "protocol/text.h"

#include <ctype.h>

enum {
    NAME_BYTES = 128
};

typedef struct loader {
    config_document document;
    const settings_source *source;
    settings *settings;
    size_t set_on_line[SETTING_COUNT]; /* from one; zero if not yet */
    int warning_count;
    rpc_error *error;
} loader;

#define FAIL_AT(self, node, ...)                                                                   \
    config_document_fail(&(self)->document, (node)->start_mark.line, (self)->error, __VA_ARGS__)

static void look_for_slip(loader *self, const yaml_node_t *node) {
    config_document_look_for_slip(&self->document, node->start_mark.line, self->error);
}

static yaml_node_t *node_at(loader *self, int index) {
    return yaml_document_get_node(&self->document.yaml, index);
}

static const char *text_of(const yaml_node_t *scalar) {
    return (const char *)scalar->data.scalar.value;
}

static bool is_null(const yaml_node_t *node) {
    return node->type == YAML_SCALAR_NODE && (!*text_of(node) || strcmp(text_of(node), "~") == 0 ||
                                              strcasecmp(text_of(node), "null") == 0);
}

/* Word processors put a non-breaking space between a number and its unit. */
static char *trim(char *text) {
    for (char *gap = text; (gap = strstr(gap, "\xC2\xA0"));) {
        gap[0] = gap[1] = ' ';
    }
    char *end = text + strlen(text);
    while (end > text && isspace((unsigned char)end[-1])) {
        *--end = '\0';
    }
    return text + strspn(text, " \t");
}

/* A name in curly quotes would otherwise only be warned of, as no one's. */
static bool read_text(loader *self, setting which, const yaml_node_t *node, const char *text) {
    setting_input input = {.text = text, .drivers = self->source->drivers};
    if (strstr(text, "\xE2\x80") || strchr(text, '\n')) {
        look_for_slip(self, node);
        return FAIL_AT(self, node, "%s: '%.80s' has a line break or typographic punctuation",
                       setting_name(which), text);
    }
    if (!setting_parse(self->settings, which, &input)) {
        return FAIL_AT(self, node, "%s: '%.80s' %s", setting_name(which), text,
                       input.error.message);
    }
    if (input.warning.code && self->warning_count++ < MAX_SETTINGS_WARNINGS) {
        rpc_error warning = {0};
        rpc_fail(&warning, RPC_BAD_REQUEST, "%s:%zu: %s: '%.80s' %s", self->document.path,
                 node->start_mark.line + 1, setting_name(which), text, input.warning.message);
        self->source->on_warning(self->source->context, warning.message);
    }
    return true;
}

/* A list may also be written without its brackets. */
static bool read_scalar(loader *self, setting which, const yaml_node_t *node) {
    if (node->type != YAML_SCALAR_NODE) {
        return FAIL_AT(self, node, "%s takes %s", setting_name(which),
                       setting_is_list(which) ? "a list of names, such as [one, two]"
                                              : "one value, on the same line");
    }
    if (strlen(text_of(node)) != node->data.scalar.length) {
        return FAIL_AT(self, node, "%s has a zero byte", setting_name(which));
    }
    char *copy = copy_string(text_of(node));
    for (char *rest = copy; rest && !self->error->code;) {
        read_text(self, which, node, trim(strsep(&rest, setting_is_list(which) ? "," : "")));
    }
    free(copy);
    return self->error->code == RPC_OK;
}

static bool read_setting(loader *self, setting which, const yaml_node_t *key,
                         const yaml_node_t *value) {
    if (self->set_on_line[which]) {
        return FAIL_AT(self, key, "%s is already set on line %zu", setting_name(which),
                       self->set_on_line[which]);
    }
    self->set_on_line[which] = key->start_mark.line + 1;
    if (is_null(value)) {
        return setting_is_list(which) ||
               FAIL_AT(self, key, "%s has no value; remove the line for the default, '%s'",
                       setting_name(which), setting_print(self->settings, which).text);
    }
    if (value->type != YAML_SEQUENCE_NODE || !setting_is_list(which)) {
        return read_scalar(self, which, value);
    }
    for (const yaml_node_item_t *item = value->data.sequence.items.start;
         item < value->data.sequence.items.top; item++) {
        if (!read_scalar(self, which, node_at(self, *item))) {
            return false;
        }
    }
    return true;
}

/* "Kernel-Time" under "limits" is "limits.kernel_time". */
static void make_name(const char *section, const char *key, char name[NAME_BYTES]) {
    snprintf(name, NAME_BYTES, "%.32s%s%.80s", section, *section ? "." : "", key);
    for (char *letter = name; *letter; letter++) {
        *letter = *letter == '-' || *letter == ' ' ? '_' : tolower((unsigned char)*letter);
    }
}

static const char *last_part(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

/* The last parts are compared too, for a key that is in the wrong section or not indented. */
static bool fail_as_unknown(loader *self, const yaml_node_t *key, const char *name,
                            bool is_section) {
    nearest_word whole = {.wanted = name};
    nearest_word part = {.wanted = last_part(name)};
    for (setting which = 0; which < SETTING_COUNT; which++) {
        char known[NAME_BYTES];
        snprintf(known, sizeof known, "%s", setting_name(which));
        nearest_offer(&part, last_part(known), known);
        if (is_section) {
            known[strcspn(known, ".")] = '\0';
        }
        nearest_offer(&whole, known, known);
    }
    look_for_slip(self, key);
    bool is_misplaced = !is_section && part.distance < whole.distance && part.distance <= 2;
    return FAIL_AT(self, key, "there is no %s '%s'; the nearest is '%s'%s",
                   is_section ? "section" : "setting", name,
                   is_misplaced ? part.choice : whole.choice,
                   is_misplaced ? ", so check the indentation" : "");
}

/* It calls itself only for a section, and those do not nest. */
static bool read_section(loader *self, const char *section, const yaml_node_t *mapping);

static bool read_pair(loader *self, const char *section, const yaml_node_t *key,
                      const yaml_node_t *value) {
    if (key->type != YAML_SCALAR_NODE) {
        return FAIL_AT(self, key, "expected a setting's name");
    }
    char name[NAME_BYTES];
    make_name(section, text_of(key), name);
    size_t length = strlen(name);
    for (setting which = 0; which < SETTING_COUNT; which++) {
        const char *known = setting_name(which);
        if (strcmp(known, name) == 0) {
            return read_setting(self, which, key, value);
        }
        if (strncmp(known, name, length) == 0 && known[length] == '.') {
            return read_section(self, name, value);
        }
    }
    return fail_as_unknown(self, key, name, !*section && value->type == YAML_MAPPING_NODE);
}

static bool read_section(loader *self, const char *section, const yaml_node_t *mapping) {
    if (is_null(mapping)) {
        return true;
    }
    if (mapping->type != YAML_MAPPING_NODE) {
        look_for_slip(self, mapping);
        return FAIL_AT(self, mapping, "expected lines of 'name: value'%s%s",
                       *section ? ", indented under " : "", section);
    }
    for (const yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        if (!read_pair(self, section, node_at(self, pair->key), node_at(self, pair->value))) {
            return false;
        }
    }
    return true;
}

static bool read_file(settings *loaded, const settings_source *source, rpc_error *error) {
    loader *self = allocate(1, sizeof *self);
    self->source = source;
    self->settings = loaded;
    self->error = error;
    if (config_document_read(&self->document, source->file, error)) {
        const yaml_node_t *root = yaml_document_get_root_node(&self->document.yaml);
        if (root) {
            read_section(self, "", root);
        }
        yaml_document_delete(&self->document.yaml);
    }
    free(self);
    return error->code == RPC_OK;
}

/* Unlike the file's, these paths may be relative. */
static bool override_path(char path[PATH_MAX], const char *given, const char *what,
                          rpc_error *error) {
    if (!given) {
        return true;
    }
    strncpy(path, given, PATH_MAX - 1);
    return (*given && strlen(given) < PATH_MAX) ||
           rpc_fail(error, RPC_BAD_REQUEST, "the %s is %s", what, *given ? "too long" : "empty");
}

bool settings_load(settings *self, const settings_source *source, rpc_error *error) {
    settings_init(self);
    compile_options environment;
    if ((source->file && !read_file(self, source, error)) ||
        !compile_options_from_environment(&environment, error)) {
        return false;
    }
    if (getenv("GPUJIT_CHECK")) {
        self->check = environment.check;
    }
    if (environment.max_registers) {
        self->max_registers = environment.max_registers;
    }
    const char *socket = source->socket ? source->socket : socket_from_environment();
    return override_path(self->socket, socket, "socket path", error) &&
           override_path(self->cache_folder, source->cache_folder, "cache folder's path", error);
}
