/* The IR as text. What is printed parses back to an equal function:
 *
 *     arguments ref:F, i32
 *     b0:
 *         v0 = i32 length argument0
 *         v1 = bool ult item_x, v0
 *         guard v1, bounds_check "" at "K" "run" "([FII)V" 3 17
 *         store F argument0, item_x, true, f32:1.5
 *         branch v1, b1, b2
 *     b1 <- b0: ...
 *
 * A bare number is an i32. A site lists its positions from the outermost call inward, each with
 * its bytecode index and line, and then, unless the work item starts again, [locals | stack].
 * An operation's name may be followed, in this order, by an element's letter or the operation's
 * number, its access flags, and #subject: `load L volatile #6 v0, 1, true`, or `fence 3`.
 *
 * Classes, fields and variables are declared in that order, after the arguments:
 *
 *     class #12 "Point" extends #11
 *     field #6 of #12 "x" F
 *     variable i32
 *
 * A frame may end in `| monitors`. After the frames come, if the site has them, `result I [v0]`, an
 * `object #12 fields #6 [identity, class, values]` for each virtualN, and `stack [v1, v2]`.
 *
 * A line `allocates` may follow the arguments.
 * Comments run from a semicolon to the end of the line. */
#pragma once

#include "compiler/error.h"
#include "compiler/ir/ir.h"
#include "compiler/support/text.h"

/* Numbers the values in order, so that equal functions print alike. */
typedef struct ir_printer {
    text *out;
    uint32_t *numbers; /* by node id */
} ir_printer;

ir_printer ir_printer_make(const ir_function *function, text *out);
/* Without its site, its indentation or a line end. */
void print_node(const ir_printer *printer, const ir_node *node);

const char *ir_print(const ir_function *function);

/* Checks the syntax only; ir_verify checks the rest. NULL on failure. */
ir_function *ir_parse(arena *memory, const char *source, compile_error *error);
