/* A region allocator. Everything that one compilation makes lives in one arena and dies with it.
 *
 * Allocation never returns NULL. When the arena's limit or the host's memory runs out, control
 * leaves through the enclosing arena_try, so passes need no error paths for memory. Code under
 * arena_try must therefore own nothing but arena memory. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct arena {
    struct arena_chunk *chunks;
    char *next;
    char *end;
    size_t reserved;
    size_t limit;
    jmp_buf *on_exhausted; /* NULL outside arena_try, where running out aborts */
} arena;

/* An empty arena that will hold at most `limit` bytes. */
arena arena_make(size_t limit);
void arena_release(arena *self);

/* Runs `work`, and returns false if it was abandoned for lack of memory. */
bool arena_try(arena *self, void (*work)(void *context), void *context);

/* Zeroed memory, aligned for any scalar. */
void *arena_allocate(arena *self, size_t count, size_t size);
void *arena_copy(arena *self, const void *bytes, size_t size);
char *arena_string(arena *self, const char *string);
char *arena_format(arena *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define arena_array(self, type, count) ((type *)arena_allocate(self, count, sizeof(type)))
#define arena_new(self, type) arena_array(self, type, 1)
