/* Deoptimization: the sites at which a work item may leave the device, and the records that
 * generated code writes when one does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DEOPT_REASONS(X)                                                                           \
    X(NULL_CHECK, "null_check")                                                                    \
    X(BOUNDS_CHECK, "bounds_check")                                                                \
    X(ZERO_DIVISOR, "zero_divisor")                                                                \
    X(CAST_CHECK, "cast_check")                                                                    \
    X(STORE_CHECK, "store_check")                                                                  \
    X(NEGATIVE_SIZE, "negative_size")                                                              \
    X(HEAP_FULL, "heap_full")                                                                      \
    X(STACK_OVERFLOW, "stack_overflow")                                                            \
    X(MONITOR, "monitor")                                                                          \
    X(THROW, "throw")                                                                              \
    X(CALL, "call")                                                                                \
    X(UNSUPPORTED, "unsupported")                                                                  \
    X(RECORDS_FULL, "records_full") /* never started. Only a kernel's last site has this reason */

typedef enum deopt_reason {
#define X(name, text) DEOPT_##name,
    DEOPT_REASONS(X)
#undef X
    DEOPT_REASON_COUNT
} deopt_reason;

const char *deopt_reason_name(deopt_reason reason);

/* A place in the bytecode. Names are in the class file's form and encoding. */
typedef struct source_position {
    const struct source_position *caller; /* the call that this method was inlined at, or NULL */
    const char *class_name;
    const char *method_name;
    const char *descriptor;
    uint32_t bytecode_index;
    uint32_t line; /* zero if unknown */
} source_position;

/* Where the value of a local or an operand comes from, and what `payload` is. */
#define DEOPT_SOURCES(X)                                                                           \
    X(DEAD, "dead")         /* never read again, or the second word of a long or a double */       \
    X(CONSTANT, "constant") /* its bits */                                                         \
    X(ARGUMENT, "argument") /* which captured argument */                                          \
    X(ITEM, "item")         /* 0 for the work item's x, 1 for its y */                             \
    X(NEW, "new")       /* awaits its constructor: the bytecode index of the `new` that made it */ \
    X(OBJECT, "object") /* which of the site's objects */                                          \
    X(RECORD, "record") /* which of the record's values */

typedef enum deopt_source {
#define X(name, text) DEOPT_SOURCE_##name,
    DEOPT_SOURCES(X)
#undef X
} deopt_source;

const char *deopt_source_name(deopt_source source);

typedef struct deopt_slot {
    deopt_source source;
    char type; /* I, J, F, D or L; zero if dead */
    uint64_t payload;
} deopt_slot;

/* The innermost frame resumes by executing its instruction, whose operands are still on the stack.
 * Each outer one is in the middle of a call, whose arguments are gone from its stack. */
typedef struct deopt_frame {
    const source_position *position;
    uint32_t local_count; /* both counts are in JVM words */
    uint32_t stack_count;
    uint32_t monitor_count;
    const deopt_slot *slots; /* the locals, the stack from the bottom up, the monitors as entered */
} deopt_frame;

/* An object that was replaced by scalars. Its first slot is its identity, a reference. One below
 * REFERENCE_VIRTUAL is null or a real object after all, and then the other slots mean nothing.
 * The second is its class's number. The rest are an array's elements, or else fields. */
typedef struct deopt_object {
    uint32_t value_count;
    const uint32_t *fields; /* among the layout's; NULL for an array. Its class may lack some */
    const deopt_slot *slots;
} deopt_object;

enum {
    OBJECT_IDENTITY,
    OBJECT_CLASS,
    OBJECT_VALUES
};

/* Where one value lies in a record: an element for each lane, or only lane zero's. */
typedef struct deopt_column {
    uint32_t offset; /* from the record's start */
    uint8_t element_bytes;
    uint8_t per_lane;
    bool is_reference;
    int32_t stride; /* what each further lane adds, unless per_lane */
} deopt_column;

typedef struct deopt_site {
    deopt_reason reason;
    uint32_t frame_count; /* zero if the item has had no effect yet: run it afresh */
    uint32_t value_count;
    uint32_t record_bytes;           /* a multiple of eight */
    const char *detail;              /* what the device could not do; may be empty */
    const source_position *position; /* the instruction that failed */
    const deopt_frame *frames;       /* outermost first */
    const deopt_column *columns;     /* NULL if the site only describes a class of the layout */
    uint32_t object_count;
    const deopt_object *objects;

    /* The last two values are references into the work item's stack: to the end of its objects and
     * to its innermost frame. What lies outside those two belongs to the record. */
    bool has_stack;

    /* If this is a descriptor's letter, the innermost frame too is in the middle of a call: of a
     * lambda whose body has returned `result`, which is yet to be converted. */
    char result_type;
    deopt_slot result;
} deopt_site;

/* The lanes of one group that left together at one site. The site's columns follow. */
typedef struct deopt_record {
    uint64_t lanes; /* bit n stands for the work item at first_x + n */
    uint32_t site;
    int32_t first_x;
} deopt_record;

/* The bits of one of a lane's values, zero-extended. */
uint64_t deopt_record_value(const deopt_site *site, const deopt_record *record, uint32_t value,
                            uint32_t lane);
