/* The caller's own memory that it has had pinned. Only shared mappings are taken.
 *
 * As with a real driver, copies then go to the pages that were there at the time, whatever is
 * mapped at their addresses later. Kernels cannot reach them. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Another address of the same bytes, or NULL unless one registration holds them all. */
uint8_t *registered_pages(const void *memory, size_t bytes);
