#include "protocol/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void exit_out_of_memory(void) {
    fprintf(stderr, "%s: out of memory\n", program_invocation_short_name);
    _exit(EXIT_OUT_OF_MEMORY);
}

void *must_exist(void *allocated) {
    if (!allocated) {
        exit_out_of_memory();
    }
    return allocated;
}

void *allocate(size_t count, size_t size) {
    return must_exist(calloc(count ? count : 1, size));
}

void *reallocate(void *old, size_t size) {
    return must_exist(realloc(old, size));
}

char *copy_string(const char *string) {
    return must_exist(strdup(string));
}
