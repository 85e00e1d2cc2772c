#include "compiler/ir/tokens.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

void fail_expecting(ir_parser *self, const char *expected) {
    if (!self->failed) {
        compile_fail(self->error, COMPILE_BAD_REQUEST, "line %u: expected %s, found '%s'",
                     self->line, expected, self->token);
    }
    self->failed = true;
    self->token = "";
}

static size_t token_length(const char *at) {
    if (*at == '"') {
        size_t length = 1 + strcspn(at + 1, "\"\n");
        return length + (at[length] == '"');
    }
    size_t length = strcspn(at, " \t\r\n,:;=[]|");
    return length == 0 && *at ? 1 : length;
}

void next_token(ir_parser *self) {
    self->line += *self->token == '\n';
    self->at += strspn(self->at, " \t\r");
    if (*self->at == ';') {
        self->at += strcspn(self->at, "\n");
    }
    size_t length = self->failed ? 0 : token_length(self->at);
    self->token = arena_format(self->function->memory, "%.*s", (int)length, self->at);
    self->at += length;
}

bool accept_token(ir_parser *self, const char *token) {
    bool found = strcmp(self->token, token) == 0;
    if (found) {
        next_token(self);
    }
    return found;
}

void expect_token(ir_parser *self, const char *token) {
    if (!accept_token(self, token)) {
        fail_expecting(self, token);
    }
}

bool at_line_end(const ir_parser *self) {
    return *self->token == '\n' || *self->token == '\0';
}

void end_line(ir_parser *self) {
    if (!at_line_end(self)) {
        fail_expecting(self, "the end of the line");
    }
    while (accept_token(self, "\n")) {
    }
}

bool at_numbered(const ir_parser *self, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(self->token, prefix, length) == 0 && isdigit((unsigned char)self->token[length]);
}

void end_number(ir_parser *self, const char *start, const char *end) {
    if (*end || end == start) {
        fail_expecting(self, "a number");
    }
    next_token(self);
}

int64_t read_integer(ir_parser *self, size_t skip, ir_type type) {
    char *end = NULL;
    const char *start = self->token + skip;
    errno = 0;
    int64_t value = strtoll(start, &end, 10);
    if (errno == ERANGE || (!type_is_wide(type) && value != (int32_t)value)) {
        fail_expecting(self, "a number that fits its type");
    }
    end_number(self, start, end);
    return value;
}

uint32_t read_numbered(ir_parser *self, const char *prefix, uint32_t limit) {
    if (!at_numbered(self, prefix) || strtoull(self->token + strlen(prefix), NULL, 10) >= limit) {
        fail_expecting(self,
                       arena_format(self->function->memory, "%sN, with N below %u", prefix, limit));
        return 0;
    }
    return (uint32_t)read_integer(self, strlen(prefix), TYPE_I32);
}

const char *read_string(ir_parser *self) {
    size_t length = strlen(self->token);
    if (length < 2 || self->token[0] != '"' || self->token[length - 1] != '"') {
        fail_expecting(self, "a string");
        return "";
    }
    char *string = arena_array(self->function->memory, char, length);
    for (size_t from = 1, to = 0; from < length - 1; from++, to++) {
        string[to] = self->token[from];
        if (string[to] == '\\' && from + 3 < length - 1) {
            char digits[] = {self->token[from + 2], self->token[from + 3], '\0'};
            string[to] = (char)strtoul(digits, NULL, 16);
            from += 3;
        }
    }
    next_token(self);
    return string;
}
