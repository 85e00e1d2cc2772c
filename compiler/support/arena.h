/* A region allocator. Everything that one compilation makes lives in one arena and dies with it.
 *
 * Allocation never returns NULL. When the arena's limit or the host's memory runs out, control
 * leaves through the enclosing arena_try, so passes need no error paths for memory. Code under
 * arena_try must therefore own nothing but arena memory. */
#pragma once

#include <setjmp.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct arena {
    char *next;
    char *end;
    struct arena_chunk *chunks;
    struct arena *outermost; /* NULL unless it is within another, which then has the rest */
    struct arena_chunk *all_chunks;
    size_t reserved;
    size_t limit;
    jmp_buf *on_exhausted;     /* NULL outside arena_try */
    void (*last_resort)(void); /* ends the process if it runs out there; NULL for abort */
} arena;

/* An empty arena that will hold at most `limit` bytes. */
arena arena_make(size_t limit);
/* One for tables that die early. Fresh pages cost more than most passes do, so they pay to reuse.
 * It shares the limit of `outer`, which must not move, and is released with it at the latest. */
arena arena_within(arena *outer);
void arena_release(arena *self);

/* Runs `work`, and returns false if it was abandoned for lack of memory. */
bool arena_try(arena *self, void (*work)(void *context), void *context);

enum {
    ARENA_ALIGNMENT = 8
};

void *arena_allocate_in_new_chunk(arena *self, size_t count, size_t size);

/* Zeroed memory, aligned for any scalar. */
static inline void *arena_allocate(arena *self, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes >= (size_t)(self->end - self->next)) {
        return arena_allocate_in_new_chunk(self, count, size);
    }
    char *start = self->next;
    self->next += (bytes + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT;
    return memset(start, 0, bytes);
}

void *arena_copy(arena *self, const void *bytes, size_t size);
char *arena_string(arena *self, const char *string);
char *arena_format(arena *self, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define arena_array(self, type, count) ((type *)arena_allocate(self, count, sizeof(type)))
#define arena_new(self, type) arena_array(self, type, 1)
