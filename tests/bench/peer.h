/* What the peers that are programs of their own have in common: see PeerFiles.java. Any failure
 * ends the program. */
#pragma once

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum {
    EXIT_USAGE = 2
};

/* Each peer has its own kind of memory for the bytes. */
typedef struct contents {
    char *bytes;
    size_t size;
} contents;

static inline int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

static inline size_t file_size(const char *path) {
    struct stat status;
    if (stat(path, &status) < 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    return (size_t)status.st_size;
}

static inline void read_file(const char *path, contents into) {
    FILE *file = fopen(path, "rb");
    if (!file) {
        err(EXIT_FAILURE, "%s", path);
    }
    if (fread(into.bytes, 1, into.size, file) != into.size) {
        errx(EXIT_FAILURE, "%s: cannot read all of it", path);
    }
    fclose(file);
}

static inline void write_file(const char *path, contents written) {
    FILE *file = fopen(path, "r+b");
    if (!file || fwrite(written.bytes, 1, written.size, file) != written.size || fclose(file)) {
        err(EXIT_FAILURE, "%s", path);
    }
}

static inline long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}
