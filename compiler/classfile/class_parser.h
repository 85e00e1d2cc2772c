/* What the two halves of the reader share: constant_pool.c and class_file.c.
 *
 * The first failure is the one reported. After it, reads give zeros and look-ups give harmless
 * blanks, so the parser follows the file's layout and tests for failure only where it loops. */
#pragma once

#include "compiler/classfile/byte_reader.h"
#include "compiler/classfile/class_file.h"

/* What a string of the constant pool may be used as. */
typedef enum text_role {
    TEXT_ANY,
    TEXT_CLASS_NAME,
    TEXT_FIELD_NAME,
    TEXT_METHOD_NAME,
    TEXT_FIELD_DESCRIPTOR,
    TEXT_METHOD_DESCRIPTOR,
    TEXT_ROLE_COUNT
} text_role;

typedef struct class_parser {
    byte_reader input;
    arena *memory;
    class_file *file;
    class_constant *constants;  /* the file's, still writable */
    struct pool_entry *entries; /* the constants as the file has them */
    const class_bootstrap *bootstraps;
    uint32_t bootstrap_count;
    const char *part;           /* for messages: what is being read, */
    const class_method *method; /* and in which method, if any */
    int release;                /* of Java, by the file's version */
    compile_error *error;
    bool failed;
} class_parser;

/* Records a failure, unless there was one before. Truncation takes the blame if it came first. */
void parser_fail(class_parser *parser, compile_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Whether nothing has gone wrong so far, truncation included. */
bool parser_ok(class_parser *parser);

/* Fills in the file's constants. */
void read_constant_pool(class_parser *parser);

/* Reads the contents of a BootstrapMethods attribute. */
void read_bootstraps(class_parser *parser);

/* Gives each call site and dynamic constant its bootstrap method, once all attributes are read. */
void link_bootstraps(class_parser *parser);

/* These two fail unless the constant at `index` is what is asked for. */
const class_constant *pool_constant(class_parser *parser, uint32_t index, constant_tag tag);
const char *pool_text(class_parser *parser, uint32_t index, text_role role);
