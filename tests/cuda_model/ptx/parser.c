#include "tests/cuda_model/ptx/parser.h"

#include "tests/cuda_model/results.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const type types[] = {
    {"b32", 'I', 'b', 4},  {"b64", 'L', 'b', 8}, {"s32", 'i', 'i', 4}, {"u32", 'i', 'i', 4},
    {"pred", 'p', 'p', 1}, {"s64", 'l', 'i', 8}, {"u64", 'l', 'i', 8}, {"f32", 'f', 'f', 4},
    {"f64", 'd', 'f', 8},  {"b16", 'H', 'b', 2}, {"s16", 'h', 'i', 2}, {"u16", 'h', 'i', 2},
    {"b8", 'C', 'b', 1},   {"s8", 'c', 'i', 1},  {"u8", 'c', 'i', 1},  {0},
};

const type *type_named(const char *name) {
    const type *found = types;
    while (found->name && strcmp(found->name, name) != 0) {
        found++;
    }
    return found->name ? found : NULL;
}

const type *type_of_letter(char letter) {
    const type *found = types;
    while (found->name && found->letter != letter) {
        found++;
    }
    return found->name ? found : NULL;
}

static bool is_in_word(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter == '%' ||
           letter == '.';
}

static size_t split(parser *self, const char *text) {
    char *out = self->words;
    size_t count = 0;
    uint32_t line = 1;
    while (*text) {
        if (isspace((unsigned char)*text)) {
            line += *text++ == '\n';
        } else if (text[0] == '/' && text[1] == '/') {
            text = strchrnul(text, '\n');
        } else {
            self->tokens[count++] = (token){out, line};
            do {
                *out++ = *text++;
            } while (is_in_word(text[-1]) && is_in_word(*text));
            *out++ = '\0';
        }
    }
    *out = '\0';
    self->tokens[count] = (token){out, line};
    return count;
}

void parser_open(parser *self, const char *text) {
    size_t length = strlen(text);
    self->words = allocate(2 * length + 1);
    self->next = self->tokens = allocate((length + 1) * sizeof(token));
    self->room = split(self, text) + SPECIAL_REGISTERS;
    self->symbols = allocate(self->room * sizeof(symbol));
    self->branches = allocate(self->room * sizeof(branch));
}

void parser_start_entry(parser *self) {
    self->program = NEW(program, self->program, .registers = allocate(self->room * sizeof(word)));
    self->code_capacity = self->symbol_count = self->branch_count = 0;
    hdestroy_r(&self->names);
    if (!hcreate_r(self->room, &self->names)) {
        abort();
    }
}

void parser_close(parser *self) {
    hdestroy_r(&self->names);
    free(self->branches);
    free(self->symbols);
    free(self->tokens);
    free(self->words);
}

void reject(parser *self, const char *format, ...) {
    char reason[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    snprintf(self->complaint, self->complaint_bytes, "line %u: %s", self->line, reason);
    longjmp(self->on_rejection, 1);
}

char *take(parser *self) {
    self->line = self->next->line;
    if (!*self->next->text) {
        reject(self, "the text ends too soon");
    }
    return self->next++->text;
}

bool accept(parser *self, const char *text) {
    bool matches = *self->next->text == *text && strcmp(self->next->text, text) == 0;
    self->next += matches;
    return matches;
}

void expect(parser *self, const char *text) {
    if (!accept(self, text)) {
        reject(self, "expected %s before %s", text, take(self));
    }
}

uint64_t parse_integer(parser *self, const char *text) {
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, 0);
    if (!isdigit((unsigned char)*text) || errno != 0 || (*end && strcmp(end, "U") != 0)) {
        reject(self, "expected an integer, not %s", text);
    }
    return value;
}

static const symbol *find_exactly(parser *self, char *name) {
    ENTRY *entry;
    const symbol *found =
        hsearch_r((ENTRY){.key = name}, FIND, &entry, &self->names) ? entry->data : NULL;
    return found && found->kind != SYMBOL_FORGOTTEN ? found : NULL;
}

/* A member of a family gets its register when it is first named, which keeps them dense. */
const symbol *find_symbol(parser *self, char *name) {
    const symbol *found = find_exactly(self, name);
    char stem[32];
    size_t length = strcspn(name, "0123456789");
    if (found || !name[length] || length == 0 || length >= sizeof stem) {
        return found;
    }
    *(char *)mempcpy(stem, name, length) = '\0';
    const symbol *family = find_exactly(self, stem);
    char *end;
    if (!family || family->kind != SYMBOL_FAMILY || (name[length] == '0' && name[length + 1]) ||
        strtoull(name + length, &end, 10) >= family->value || *end) {
        return NULL;
    }
    return declare(self, name, (symbol){SYMBOL_REGISTER, family->type, add_register(self, JUNK)});
}

const symbol *declare(parser *self, char *name, symbol meaning) {
    symbol *added = &self->symbols[self->symbol_count++];
    *added = meaning;
    ENTRY *entry;
    if (find_exactly(self, name) || !hsearch_r((ENTRY){name, added}, ENTER, &entry, &self->names)) {
        reject(self, "%s is declared twice", name);
    }
    return entry->data = added;
}

uint32_t add_register(parser *self, uint64_t initial) {
    self->program->registers[self->program->register_count].u64 = initial;
    return self->program->register_count++;
}

instruction *emit(parser *self, instruction decoded) {
    program *made = self->program;
    if (made->code_count == self->code_capacity) {
        self->code_capacity = 2 * self->code_capacity + 256;
        made->code = reallocate(made->code, self->code_capacity * sizeof(instruction));
    }
    decoded.line = self->line;
    made->code[made->code_count] = decoded;
    return &made->code[made->code_count++];
}
