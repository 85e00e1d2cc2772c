/* The compiler's public face: from class files to machine code.
 *
 * The library does no I/O and has no mutable globals, so any number of compilations may run at
 * once. A result owns everything that it points to, and outlives the classes it was made from. */
#pragma once

#include "compiler/classfile/class_file.h"
#include "compiler/deopt.h"
#include "compiler/error.h"
#include "compiler/layout.h"
#include "compiler/stress.h"

#include <stddef.h>
#include <stdint.h>

typedef struct target target;

/* NULL if there is no target of that name. */
const target *target_find(const char *name);
/* The name of each target in turn, then NULL. */
const char *target_name_at(size_t index);

enum {
    MAX_KERNEL_ARGUMENTS = 255 /* captured and derived together */
};

/* What the code may assume of an argument. Every launch must honour it. */
typedef struct argument_fact {
    uint32_t class_id;      /* HEAP_NULL for null, and for a primitive */
    uint32_t same_as;       /* the first argument that is this object: its own index if none is */
    const char *class_name; /* in a request, goes with HEAP_REFERENCE; a result has its number */
} argument_fact;

#define NO_PARENT UINT32_MAX

/* A derived argument: a field of an earlier argument, or a static one, that no work item writes.
 * The client reads it, so the code gets `this.data` just as it would a captured array. */
typedef struct argument_origin {
    uint32_t parent; /* NO_PARENT for a static field */
    field_name field;
} argument_origin;

typedef enum compile_listing {
    LISTING_NONE,
    LISTING_IR, /* the optimised SSA */
    LISTING_ASM,
    LISTING_DOT, /* the control dependence graph, for Graphviz */
} compile_listing;

typedef struct compile_request {
    const target *target;
    const class_file *kernel_class;
    const char *method_name;
    const char *descriptor; /* NULL if the name alone tells the method */

    /* The method's last one or two parameters are the work item's x and y. The others are its
     * captured arguments, of which the receiver, if it has one, is the first. */
    uint32_t dimensions;

    /* Of the captured arguments, then of the derived ones. NULL stands for distinct objects of the
     * declared types, and lets the compiler derive what it likes. */
    const argument_fact *facts;
    uint32_t fact_count;
    const argument_origin *derived;
    uint32_t derived_count;

    /* The classes of the graph's other objects. Those of the arguments may be left out, and so may
     * arrays of primitives. */
    const char *const *instances;
    uint32_t instance_count;

    /* Gives a class that the kernel calls into, by its internal name. On NULL those calls
     * deoptimize and compilation goes on, so one attempt asks for many classes. */
    const class_file *(*find_class)(void *context, const char *name);
    /* Offered a field that is not among `derived` and could be. It is loaded from the graph, unless
     * the client asks again. The origin lasts only for the call. May be NULL. */
    void (*want_argument)(void *context, const argument_origin *origin);
    /* Asked once all has been looked for. True ends the compilation in COMPILE_INCOMPLETE, before
     * its costly stages. May be NULL. */
    bool (*will_ask_again)(void *context);
    void *context;

    /* If set, the kernel is this text (see ir/text.h), and of the above only the target and the
     * dimensions count. Nothing checks its accesses, so it must not come from a client. */
    const char *ir_source;

    /* For the census of tests/census: the JDK's classes are compiled as if they were the user's,
     * but for Object and gpujit/library. No client could supply the objects of such code. */
    bool opens_jdk;

    uint32_t max_registers; /* per register file; zero for all of them */
    bool check;             /* verify the IR after every pass, and the register allocation */
    stress_set stress;
    compile_listing listing;
} compile_request;

/* What the work items may do to the elements of a captured array. Aliases have the same. */
#define ARRAY_ACCESSES(X)                                                                          \
    X(NONE, "none")                                                                                \
    X(READ, "read")                                                                                \
    X(WRITE, "write") /* may read and write any element */                                         \
    X(FILL, "fill")   /* item x writes element x alone, unless it deoptimizes; none reads */

typedef enum array_access {
#define X(name, text) ACCESS_##name,
    ARRAY_ACCESSES(X)
#undef X
} array_access;

const char *array_access_name(array_access access);

/* `constant + factor * argument` in Java's wrapping arithmetic, where the argument is an int. */
typedef struct argument_term {
    uint32_t constant;
    uint32_t factor;
    uint32_t argument; /* zero if the factor is */
} argument_term;

/* Work item (x, y) writes no element but the `step` from `first + step * x + pitch * y` on. Unless
 * it deoptimizes, it writes them all. */
typedef struct array_cover {
    uint32_t step; /* zero if the array has no cover */
    argument_term first;
    argument_term pitch;
    bool is_read;    /* anywhere */
    bool is_partial; /* an item that deoptimizes may have written some */
} array_cover;

typedef struct kernel_argument {
    char type; /* Z, B, C, S, I, J, F, D, or L for any reference */
    argument_fact fact;
    array_access access; /* ACCESS_NONE unless it is an array */
    array_cover cover;
} kernel_argument;

typedef struct kernel_version {
    uint32_t entry; /* an offset into the code */
    uint32_t lanes; /* work items in a group; zero if the kernel has no such version */
} kernel_version;

typedef struct compiled_kernel {
    const uint8_t *code;
    size_t code_bytes;
    kernel_version exact;      /* handles any work items */
    kernel_version optimistic; /* faster, and declines the groups that it cannot handle */
    kernel_version scalar;     /* optimistic too, with one lane, which may be faster still */

    heap_layout layout;
    uint32_t argument_count; /* without the hidden ones */
    const kernel_argument *arguments;
    uint32_t site_count;
    const deopt_site *sites;
    uint32_t max_record_bytes;

    uint32_t vector_registers; /* the most that either version uses */
    uint32_t scalar_registers;
    uint32_t spills;        /* values that were given a spill slot, in both versions */
    uint32_t scratch_bytes; /* of a GPU's private memory, for each work item */
    uint32_t occupancy;     /* waves that fit on one SIMD of a GPU; zero for a CPU */

    const uint8_t *binary; /* what a device's driver has made of code that is text, or NULL */
    size_t binary_bytes;

    const char *listing; /* NULL unless one was asked for */
    arena memory;
} compiled_kernel;

/* Returns NULL, with the reason in `error`, on failure. */
compiled_kernel *compile_kernel(const compile_request *request, compile_error *error);
void compiled_kernel_free(compiled_kernel *kernel);
