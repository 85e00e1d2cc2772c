/* Turns the frame states of a linearised function into the kernel's table of deopt sites. */
#pragma once

#include "compiler/ir/ir.h"
#include "compiler/support/table.h"

typedef struct site_table {
    arena *lasting; /* the kernel's: sites point into nothing else */
    VECTOR(deopt_site) sites;
    uint32_t max_record_bytes;
    table copies; /* of positions and strings, by their address */
} site_table;

site_table site_table_make(arena *lasting, arena *scratch);

/* Adds the site of an IR_RECORD, last in the table, and returns the node for each of its columns.
 * Constants and arguments get no column, and nor does a value that has one already. A record
 * has room for `lanes` work items. With none it is the site of a call, whose values go in a frame.
 */
node_vector add_site(site_table *self, const ir_node *record, uint32_t lanes);

/* Adds a site that only names a place, and returns its number. */
uint32_t add_position_site(site_table *self, const source_position *position);
