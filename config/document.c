#include "config/document.h"

#include "protocol/memory.h"

#include <errno.h>
#include <regex.h>
#include <stdarg.h>

enum {
    /* libyaml's time grows with the square of the depth. */
    MAX_DEPTH = 8,
    LINE_BYTES = 256,
    MOST_LINES_BACK = 20
};

/* Each pattern is for a line without its comment, as bytes of UTF-8. */
static const struct slip {
    const char *pattern;
    const char *message;
} slips[] = {
    {"^ *\t", "the line is indented with a tab, which YAML forbids; use spaces"},
    {"\xC2\xA0", "the line has a non-breaking space; use plain spaces"},
    {"\xE2\x80[\x98\x99\x9C\x9D\x9E]", "the line has curly quotes; use straight ones, or none"},
    {"^ *\xE2\x80[\x93\x94\xA2]", "the line starts with a dash or a bullet; use a plain '-'"},
    {"\xE2\x80\x8B|.\xEF\xBB\xBF", "the line has an invisible character; type it again"},
    {"^ *[A-Za-z_.-]+:[^ \t]", "a space must follow the colon"},
    {"^ *[A-Za-z_.-]+ *=", "a setting is written 'name: value', not 'name = value'"},
    {"^```", "the line is a Markdown fence; remove it"},
    {"^ *(//|;)", "a comment starts with '#'"},
};

/* Leaves out the zero bytes, so that what is ASCII in UTF-16 matches too. */
static void copy_line(const config_document *self, size_t line, char text[LINE_BYTES]) {
    size_t used = 0;
    for (size_t index = 0, at = 0; index < self->size && at <= line; index++) {
        unsigned char byte = self->bytes[index];
        if (at == line && byte && byte != '\n' && byte != '\r' && used < LINE_BYTES - 1) {
            text[used++] = (char)byte;
        }
        at += byte == '\n';
    }
    text[used] = '\0';
    text[strcspn(text, "#")] = '\0';
}

static const char *slip_in(const char *text) {
    for (size_t index = 0; index < sizeof slips / sizeof *slips; index++) {
        regex_t pattern;
        must_exist(regcomp(&pattern, slips[index].pattern, REG_EXTENDED) == 0 ? &pattern : NULL);
        bool matches = regexec(&pattern, text, 0, NULL, 0) == 0;
        regfree(&pattern);
        if (matches) {
            return slips[index].message;
        }
    }
    return NULL;
}

void config_document_look_for_slip(const config_document *self, size_t line, rpc_error *error) {
    char text[LINE_BYTES] = "";
    size_t suspects[] = {line, line};
    while (suspects[0] > 0 && line - suspects[0] < MOST_LINES_BACK && !text[strspn(text, " ")]) {
        copy_line(self, --suspects[0], text);
    }
    for (size_t index = 0; index < 2; index++) {
        copy_line(self, suspects[index], text);
        const char *slip = slip_in(text);
        if (slip) {
            config_document_fail(self, suspects[index], error, "%s", slip);
        }
    }
}

bool config_document_fail(const config_document *self, size_t line, rpc_error *error,
                          const char *format, ...) {
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return rpc_fail(error, RPC_BAD_REQUEST, "%s:%zu: %s", self->path, line + 1, message);
}

static bool read_bytes(config_document *self, rpc_error *error) {
    FILE *stream = fopen(self->path, "rbe");
    self->size = stream ? fread(self->bytes, 1, sizeof self->bytes, stream) : 0;
    if (!stream || ferror(stream)) {
        rpc_fail(error, RPC_SYSTEM, "cannot read %s: %s", self->path, strerror(errno));
    } else if (self->size > MAX_CONFIG_BYTES) {
        rpc_fail(error, RPC_LIMIT_EXCEEDED, "%s is larger than the limit of %d KiB", self->path,
                 MAX_CONFIG_BYTES >> 10);
    }
    if (stream) {
        fclose(stream);
    }
    return error->code == RPC_OK;
}

static bool fail_as_parser(const config_document *self, const yaml_parser_t *parser,
                           rpc_error *error) {
    const char *problem = parser->problem;
    if (!problem) {
        return rpc_fail(error, RPC_SYSTEM, "%s: out of memory", self->path);
    }
    if (parser->error == YAML_READER_ERROR) {
        size_t line = 1;
        for (size_t index = 0; index < parser->problem_offset && index < self->size; index++) {
            line += self->bytes[index] == '\n';
        }
        return rpc_fail(error, RPC_BAD_REQUEST, "%s:%zu: %s; save the file as plain text in UTF-8",
                        self->path, line, problem);
    }
    size_t line = parser->problem_mark.line;
    config_document_look_for_slip(self, line, error);
    if (!parser->context) {
        return config_document_fail(self, line, error, "%s; check the indentation and the colons",
                                    problem);
    }
    return config_document_fail(self, line, error, "%s, %s that starts on line %zu%s", problem,
                                parser->context, parser->context_mark.line + 1,
                                strstr(parser->context, "block") ? "; check the indentation" : "");
}

/* An empty document, as after a last "---", loses nothing. */
static bool check_shape(const config_document *self, yaml_parser_t *parser, rpc_error *error) {
    int depth = 0;
    int documents = 0;
    for (yaml_event_type_t type = YAML_NO_EVENT; type != YAML_STREAM_END_EVENT && !error->code;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event)) {
            return fail_as_parser(self, parser, error);
        }
        type = event.type;
        documents += type == YAML_DOCUMENT_START_EVENT;
        depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
        if (depth > MAX_DEPTH) {
            config_document_fail(self, event.start_mark.line, error,
                                 "the file nests deeper than the limit of %d levels", MAX_DEPTH);
        }
        if (documents > 1 &&
            (depth > 0 || (type == YAML_SCALAR_EVENT && event.data.scalar.length))) {
            config_document_fail(self, event.start_mark.line, error,
                                 "a second document starts here; remove the '---' before it");
        }
        yaml_event_delete(&event);
    }
    return error->code == RPC_OK;
}

static void start_parser(const config_document *self, yaml_parser_t *parser) {
    must_exist(yaml_parser_initialize(parser) ? parser : NULL);
    yaml_parser_set_input_string(parser, self->bytes, self->size);
}

bool config_document_read(config_document *self, const char *path, rpc_error *error) {
    self->path = path;
    if (!read_bytes(self, error)) {
        return false;
    }
    yaml_parser_t parser;
    start_parser(self, &parser);
    check_shape(self, &parser, error);
    yaml_parser_delete(&parser);
    if (error->code) {
        return false;
    }
    start_parser(self, &parser);
    if (!yaml_parser_load(&parser, &self->yaml)) {
        fail_as_parser(self, &parser, error);
    }
    yaml_parser_delete(&parser);
    return error->code == RPC_OK;
}
