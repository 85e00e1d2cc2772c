/* Lets the GPU's copy engines reach a client's shared memory, which spares the host a copy.
 *
 * A range is pinned when a copy first asks for it, and stays so until it is withdrawn. The driver
 * holds the pages themselves, so a client that truncates the file stalls nothing. Any thread may
 * call these functions. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Takes whole pages, which overlap no other range on offer. */
void cuda_offer_range(uint8_t *start, size_t bytes);
/* No copy may be using it. The caller may unmap it at once. */
void cuda_withdraw_range(uint8_t *start);

/* Whether the range with that address is now pinned. It does not wait for any kernel. */
bool cuda_pin_range_at(const uint8_t *address);
