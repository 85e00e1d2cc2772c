/* What the two halves of the parser share: module.c reads declarations, decode.c instructions. */
#pragma once

#include "tests/cuda_model/ptx/program.h"

#include <search.h>
#include <setjmp.h>

typedef struct token {
    char *text; /* a word or one mark; empty at the end */
    uint32_t line;
} token;

typedef struct type {
    const char *name;
    char letter; /* as in operations.h */
    char family; /* 'p', 'b', 'f', or 'i' for integers of either sign */
    uint32_t bytes;
} type;

typedef enum symbol_kind {
    SYMBOL_REGISTER,  /* `value` is its index */
    SYMBOL_SPECIAL,   /* likewise */
    SYMBOL_FAMILY,    /* %r<value> */
    SYMBOL_PARAMETER, /* at the offset `value` */
    SYMBOL_LOCAL,     /* likewise */
    SYMBOL_LABEL,     /* of the instruction `value` */
    SYMBOL_TARGETS,   /* a list of labels that starts at the token `value` */
    SYMBOL_FORGOTTEN, /* its scope has ended */
} symbol_kind;

typedef struct symbol {
    symbol_kind kind;
    const type *type;
    uint32_t value;
} symbol;

typedef struct branch {
    uint32_t from;
    const token *label;
} branch;

/* Its arrays have room for whatever the tokens can make, except for program->code. */
typedef struct parser {
    program *program; /* the entry being read, and through it the earlier ones */
    uint32_t code_capacity;
    char *words;
    token *tokens;
    const token *next;
    size_t room;
    struct hsearch_data names;
    symbol *symbols;
    uint32_t symbol_count;
    branch *branches;
    uint32_t branch_count;
    uint32_t line; /* of the statement */
    char *complaint;
    size_t complaint_bytes;
    jmp_buf on_rejection;
} parser;

/* Splits the text, and makes room. */
void parser_open(parser *self, const char *text);
void parser_close(parser *self);

/* Starts a program, with no names declared. */
void parser_start_entry(parser *self);

__attribute__((format(printf, 2, 3))) _Noreturn void reject(parser *self, const char *format, ...);

char *take(parser *self);
bool accept(parser *self, const char *text);
void expect(parser *self, const char *text);
uint64_t parse_integer(parser *self, const char *text);

/* These return NULL if there is none. A type's name has no dot. */
const type *type_named(const char *name);
const type *type_of_letter(char letter);
const symbol *find_symbol(parser *self, char *name);

/* The name must last as long as the parser. */
const symbol *declare(parser *self, char *name, symbol meaning);
uint32_t add_register(parser *self, uint64_t initial);
instruction *emit(parser *self, instruction decoded);

/* Reads through the semicolon. */
void decode_instruction(parser *self);
