/* Assembles classes that javac would never write. Each is named Sample, has one method, `run`,
 * and has the same constant pool, so that a test's code can name constants by the indices below. */
#pragma once

#include "compiler/classfile/verifier.h"

enum {
    POOL_INTEGER = 1, /* -7 */
    POOL_FLOAT,       /* 1.5 */
    POOL_LONG,        /* 0x0123456789abcdef */
    POOL_LONG_SECOND,
    POOL_DOUBLE, /* -2.0 */
    POOL_DOUBLE_SECOND,
    POOL_STRING,
    POOL_SAMPLE,     /* the class Sample */
    POOL_OBJECT,     /* the class Object */
    POOL_INTS,       /* the class int[] */
    POOL_INT_ROWS,   /* the class int[][] */
    POOL_FIELD,      /* int[] Sample.values */
    POOL_METHOD,     /* float[] Sample.scale(int[], long) */
    POOL_INTERFACE,  /* void Runnable.run() */
    POOL_INIT,       /* Object.<init>() */
    POOL_CLONE_INTS, /* Object int[].clone() */
    POOL_CALL_SITE,  /* int[] make(float) */
    POOL_DYNAMIC,    /* long big */
    POOL_HANDLE,     /* to POOL_METHOD */
    POOL_FIRST_UNNAMED
};

/* The method. It is static and `()V`, with eight words each of stack and locals, unless told. */
typedef struct sketch {
    const char *descriptor;
    bool has_receiver;
    const uint16_t *limits; /* max_stack, then max_locals */
    const uint8_t *code;
    size_t code_length;
    const exception_handler *handlers;
    size_t handler_count;
    const line_entry *lines;
    size_t line_count;
} sketch;

#define LIST_OF(type, items, count, ...)                                                           \
    .items = (const type[]){__VA_ARGS__},                                                          \
    .count = sizeof((const type[]){__VA_ARGS__}) / sizeof(type)

#define CODE(...) LIST_OF(uint8_t, code, code_length, __VA_ARGS__)
#define HANDLERS(...) LIST_OF(exception_handler, handlers, handler_count, __VA_ARGS__)
#define LINES(...) LIST_OF(line_entry, lines, line_count, __VA_ARGS__)
#define LIMITS(stack, locals) .limits = ((const uint16_t[]){stack, locals})

#define U2(value) (uint8_t)((uint32_t)(value) >> 8), (uint8_t)(value)
#define U4(value) U2((uint32_t)(value) >> 16), U2(value)

typedef VECTOR(uint8_t) byte_vector;

/* What these return lasts as long as the test, which Criterion runs in a process of its own. */
byte_vector assemble(sketch method);
const class_file *parse_sketch(sketch method);
const verified_method *verify_sketch(sketch method, compile_error *error);

/* Fails the test unless the method verifies. */
const verified_method *accept_sketch(sketch method);

#define ACCEPT(...) accept_sketch((sketch){__VA_ARGS__})

/* Expects this status, and a message that contains `text`. */
void expect_error(const compile_error *error, compile_status status, const char *text);
void expect_refusal(sketch method, compile_status status, const char *text);

#define EXPECT_REJECTED(text, ...) expect_refusal((sketch){__VA_ARGS__}, COMPILE_BAD_BYTECODE, text)
