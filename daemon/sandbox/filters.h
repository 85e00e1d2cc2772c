/* The seccomp filters that system_calls.c describes. A worker has the first, and one of the others.
 */
#pragma once

#include <linux/filter.h>

enum {
    /* Stands in a filter for the number of the process that loads it. No other constant there is
     * the same. */
    FILTER_OWN_PROCESS = 0x70726F63
};

typedef struct system_call_filter {
    const struct sock_filter *steps;
    unsigned short step_count;
} system_call_filter;

extern const system_call_filter filter_of_exceptions;
extern const system_call_filter filter_without_cuda;
extern const system_call_filter filter_with_cuda;
