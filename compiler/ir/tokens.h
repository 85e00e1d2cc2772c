/* The words, numbers and strings of the IR's text. After an error every token is the end of the
 * text, so the parser winds down without further checks. */
#pragma once

#include "compiler/error.h"
#include "compiler/ir/ir.h"

typedef struct ir_parser {
    ir_function *function;
    compile_error *error;
    const char *at;
    const char *token; /* empty at the end of the text */
    uint32_t line;
    bool failed;
    node_vector values;  /* by number; a value used before its definition has no block yet */
    block_vector labels; /* by number */
    block_vector order;
} ir_parser;

void fail_expecting(ir_parser *self, const char *expected);
void next_token(ir_parser *self);
bool accept_token(ir_parser *self, const char *token);
void expect_token(ir_parser *self, const char *token);
bool at_line_end(const ir_parser *self);
void end_line(ir_parser *self);
bool at_numbered(const ir_parser *self, const char *prefix);
/* `end` is where the conversion of the token from `start` stopped. */
void end_number(ir_parser *self, const char *start, const char *end);
int64_t read_integer(ir_parser *self, size_t skip, ir_type type);
uint32_t read_numbered(ir_parser *self, const char *prefix, uint32_t limit);
const char *read_string(ir_parser *self);
