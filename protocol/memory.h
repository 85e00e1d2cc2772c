/* Allocation whose size a limit already bounds. A process that cannot get so little has no way to
 * go on, so these end it rather than return NULL. Release the result with free. */
#pragma once

#include <stddef.h>

enum {
    EXIT_OUT_OF_MEMORY = 71 /* sysexits.h's EX_OSERR */
};

_Noreturn void exit_out_of_memory(void);

/* Zeroed. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *old, size_t size) __attribute__((returns_nonnull));
char *copy_string(const char *string) __attribute__((returns_nonnull));

/* For the results of other libraries' allocators. */
void *must_exist(void *allocated) __attribute__((returns_nonnull));

#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))
