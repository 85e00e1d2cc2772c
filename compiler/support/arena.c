#include "compiler/support/arena.h"

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 8,
    CHUNK_BYTES = 64 * 1024
};

/* Anything larger gets a chunk to itself. AddressSanitizer sees only the bounds of chunks. */
#ifdef __SANITIZE_ADDRESS__
static const size_t MAX_PACKED_BYTES = 0;
#else
static const size_t MAX_PACKED_BYTES = CHUNK_BYTES / 4;
#endif

struct arena_chunk {
    struct arena_chunk *previous;
    char bytes[];
};

arena arena_make(size_t limit) {
    return (arena){.limit = limit};
}

void arena_release(arena *self) {
    struct arena_chunk *chunk = self->chunks;
    *self = arena_make(self->limit);
    while (chunk) {
        struct arena_chunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

bool arena_try(arena *self, void (*work)(void *context), void *context) {
    jmp_buf exhausted;
    jmp_buf *outer = self->on_exhausted;
    self->on_exhausted = &exhausted;
    if (setjmp(exhausted)) {
        self->on_exhausted = outer;
        return false;
    }
    work(context);
    self->on_exhausted = outer;
    return true;
}

static _Noreturn void give_up(arena *self) {
    if (self->on_exhausted) {
        longjmp(*self->on_exhausted, 1);
    }
    abort();
}

static char *add_chunk(arena *self, size_t bytes) {
    struct arena_chunk *chunk = NULL;
    if (bytes <= self->limit - self->reserved) {
        chunk = malloc(sizeof *chunk + bytes);
    }
    if (!chunk) {
        give_up(self);
    }
    chunk->previous = self->chunks;
    self->chunks = chunk;
    self->reserved += bytes;
    return chunk->bytes;
}

void *arena_allocate(arena *self, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        give_up(self);
    }
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (bytes > MAX_PACKED_BYTES) {
        return memset(add_chunk(self, bytes), 0, bytes);
    }
    if (!self->next || bytes > (size_t)(self->end - self->next)) {
        self->next = add_chunk(self, CHUNK_BYTES);
        self->end = self->next + CHUNK_BYTES;
    }
    self->next += bytes;
    return memset(self->next - bytes, 0, bytes);
}

void *arena_copy(arena *self, const void *bytes, size_t size) {
    void *copy = arena_allocate(self, size, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_string(arena *self, const char *string) {
    return arena_copy(self, string, strlen(string) + 1);
}

char *arena_format(arena *self, const char *format, ...) {
    assert(format); /* else GCC warns about the null path that -fsanitize=undefined adds */
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_allocate(self, size, 1);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}
