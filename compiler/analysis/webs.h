/* Which new objects can do without memory.
 *
 * A web is a set of allocations and the phis that they reach. Its objects become scalars together
 * or not at all. One lone allocation that never escapes may change as it likes. Past a phi or an
 * escape an object has other names, so then none of its fields may ever change: it is a plain
 * value, which can be copied, and which a phi may mix with null and with objects in memory.
 *
 * Values may also be copied to and from subroutines, if nothing can tell one copy from another. A
 * variable is then like a phi of all that it is set to, and what gets it is a member. */
#pragma once

#include "compiler/ir/objects.h"

typedef struct object_web {
    node_vector members; /* in the order of their blocks */
    id_vector classes;
    id_vector fields;     /* that are reached through a member */
    uint32_t length;      /* of an array */
    node_vector escapes;  /* the stores and calls that it must be in memory for */
    node_vector contacts; /* the objects that it is stored in, or that a phi's input comes from */
    const source_position *device_only; /* as in a virtual_object */
    bool has_phis;
    bool crosses_calls;
    bool shows_identity;
    bool is_stuck; /* in memory */
    bool is_chosen;
} object_web;

typedef struct web_choice {
    VECTOR(object_web *) chosen;
    object_web **web_of;    /* by node id, whether chosen or not */
    bool *may_be_null;      /* by node id, of a member */
    const ir_node **getter; /* by variable: one node that gets it, if calls are crossed */
    uint32_t node_count;
} web_choice;

typedef enum web_scope {
    WEBS_LONE,         /* allocations that meet no phi and never escape */
    WEBS_LOCAL,        /* any that never escape */
    WEBS_ACROSS_CALLS, /* those that would, but only to subroutines */
    WEBS_ESCAPING
} web_scope;

/* The webs to replace next. Objects go before those that they hold, which are then free in turn.
 * */
web_choice choose_webs(const ir_function *function, web_scope scope);
