/* Runs and times one kernel of kernels.ispc on every core, as PeerFiles.java describes. */
#include <dlfcn.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum command_line {
    KERNEL = 1,
    RUNS,
    ITEMS,
    SIZE,
    FIRST_ARRAY
};

enum {
    EXIT_USAGE = 2,
    MOST_ARRAYS = 5,
    CACHE_LINE = 64,
    /* Enough to balance uneven work. Each workload's chunks are whole rows. */
    CHUNKS = 256,
};

/* A kernel with fewer arrays ignores the rest, as the System V convention lets it. */
typedef void kernel_function(int begin, int end, int size, void *, void *, void *, void *, void *);

int lane_count(void);

typedef struct contents {
    void *bytes;
    size_t size;
} contents;

static int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

static contents read_file(const char *path) {
    FILE *file = fopen(path, "rb");
    struct stat status;
    if (!file || fstat(fileno(file), &status) < 0) {
        err(EXIT_FAILURE, "%s", path);
    }
    contents read = {.size = (size_t)status.st_size};
    read.bytes = aligned_alloc(CACHE_LINE, (read.size / CACHE_LINE + 1) * CACHE_LINE);
    if (!read.bytes || fread(read.bytes, 1, read.size, file) != read.size) {
        errx(EXIT_FAILURE, "%s: cannot read all of it", path);
    }
    fclose(file);
    return read;
}

static void write_file(const char *path, contents written) {
    FILE *file = fopen(path, "r+b");
    if (!file || fwrite(written.bytes, 1, written.size, file) != written.size || fclose(file)) {
        err(EXIT_FAILURE, "%s", path);
    }
}

static long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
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
        arrays[at] = read_file(arguments[FIRST_ARRAY + at]);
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
