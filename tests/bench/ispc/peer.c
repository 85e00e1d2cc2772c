/* Runs and times one kernel of kernels.ispc on every core, as PeerFiles.java describes. */
#include "../peer.h"

#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum command_line {
    KERNEL = 1,
    RUNS,
    ITEMS,
    SIZE,
    FIRST_ARRAY
};

enum {
    MOST_ARRAYS = 5,
    CACHE_LINE = 64,
    /* Enough to balance uneven work. Each workload's chunks are whole rows. */
    CHUNKS = 256,
};

/* A kernel with fewer arrays ignores the rest, as the System V convention lets it. */
typedef void kernel_function(int begin, int end, int size, void *, void *, void *, void *, void *);

int lane_count(void);

static contents read_aligned(const char *path) {
    contents read = {.size = file_size(path)};
    read.bytes = aligned_alloc(CACHE_LINE, (read.size / CACHE_LINE + 1) * CACHE_LINE);
    if (!read.bytes) {
        err(EXIT_FAILURE, "%s", path);
    }
    read_file(path, read);
    return read;
}

static void run_once(kernel_function *kernel, long items, int size, const contents *arrays) {
#pragma omp parallel for schedule(dynamic)
    for (int chunk = 0; chunk < CHUNKS; chunk++) {
        kernel((int)(items * chunk / CHUNKS), (int)(items * (chunk + 1) / CHUNKS), size,
               arrays[0].bytes, arrays[1].bytes, arrays[2].bytes, arrays[3].bytes, arrays[4].bytes);
    }
}

int main(int count, char **arguments) {
    int array_count = count - FIRST_ARRAY;
    if (array_count < 1 || array_count > MOST_ARRAYS) {
        errx(EXIT_USAGE, "usage: KERNEL RUNS ITEMS SIZE ARRAY...");
    }
    kernel_function *kernel = dlsym(dlopen(NULL, RTLD_NOW), arguments[KERNEL]);
    if (!kernel) {
        errx(EXIT_FAILURE, "there is no kernel %s", arguments[KERNEL]);
    }
    contents arrays[MOST_ARRAYS] = {0};
    for (int at = 0; at < array_count; at++) {
        arrays[at] = read_aligned(arguments[FIRST_ARRAY + at]);
    }

    printf("x%d", lane_count());
    for (int run = number(arguments[RUNS]); run > 0; run--) {
        long long start = nanoseconds();
        run_once(kernel, number(arguments[ITEMS]), number(arguments[SIZE]), arrays);
        printf(" %lld", nanoseconds() - start);
    }
    putchar('\n');

    for (int at = 0; at < array_count; at++) {
        write_file(arguments[FIRST_ARRAY + at], arrays[at]);
        free(arrays[at].bytes);
    }
    return EXIT_SUCCESS;
}
