#include "compiler/support/arena.h"

#include <assert.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    CHUNK_BYTES = 64 * 1024,
    PAGE_BYTES = 4096
};

/* AddressSanitizer sees only the bounds of chunks. */
#ifdef __SANITIZE_ADDRESS__
static const bool PACKS = false;
#else
static const bool PACKS = true;
#endif

typedef struct arena_chunk {
    struct arena_chunk *previous; /* of the same arena */
    struct arena_chunk *older;    /* these two link all that the outermost arena answers for */
    struct arena_chunk *newer;
    size_t size;
    char bytes[];
} arena_chunk;

arena arena_make(size_t limit) {
    return (arena){.limit = limit};
}

static arena *outermost(arena *self) {
    return self->outermost ? self->outermost : self;
}

arena arena_within(arena *outer) {
    return (arena){.outermost = outermost(outer)};
}

static void give_back(arena *owner, arena_chunk *chunk) {
    *(chunk->newer ? &chunk->newer->older : &owner->all_chunks) = chunk->older;
    if (chunk->older) {
        chunk->older->newer = chunk->newer;
    }
    owner->reserved -= chunk->size;
    free(chunk);
}

/* An outermost arena may itself lie in one of its chunks. */
void arena_release(arena *self) {
    arena old = *self;
    *self = (arena){.outermost = old.outermost, .limit = old.limit};
    for (arena_chunk *chunk = old.outermost ? old.chunks : old.all_chunks; chunk;) {
        arena_chunk *next = old.outermost ? chunk->previous : chunk->older;
        give_back(outermost(&old), chunk);
        chunk = next;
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
    if (outermost(self)->on_exhausted) {
        longjmp(*outermost(self)->on_exhausted, 1);
    }
    if (outermost(self)->last_resort) {
        outermost(self)->last_resort();
    }
    abort();
}

static char *add_chunk(arena *self, size_t size) {
    arena *owner = outermost(self);
    arena_chunk *chunk =
        size <= owner->limit - owner->reserved ? malloc(sizeof *chunk + size) : NULL;
    if (!chunk) {
        give_up(self);
    }
    *chunk = (arena_chunk){self->chunks, owner->all_chunks, NULL, size};
    if (chunk->older) {
        chunk->older->newer = chunk;
    }
    self->chunks = chunk;
    owner->all_chunks = chunk;
    owner->reserved += size;
    return chunk->bytes;
}

/* Asking for the pages at once takes half as long as a fault on each. It is only advice. */
static void prefault(char *start, size_t size) {
    size_t offset = (uintptr_t)start % PAGE_BYTES;
    madvise(start - offset, size + offset, MADV_POPULATE_WRITE);
}

void *arena_allocate_in_new_chunk(arena *self, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2) {
        give_up(self);
    }
    if (!PACKS) {
        return memset(add_chunk(self, bytes), 0, bytes);
    }
    if (bytes > CHUNK_BYTES / 4) {
        char *own = add_chunk(self, bytes);
        prefault(own, bytes);
        return memset(own, 0, bytes);
    }
    char *start = add_chunk(self, CHUNK_BYTES);
    if (self->end) { /* most arenas never fill their first chunk */
        prefault(start, CHUNK_BYTES);
    }
    self->next = start + ((bytes + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT);
    self->end = start + CHUNK_BYTES;
    return memset(start, 0, bytes);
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
