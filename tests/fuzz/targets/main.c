/* With $GPUJIT_SEED_FOLDER set, a target writes its seeds there before libFuzzer looks. */
#include "compiler/support/vector.h"
#include "tests/fuzz/targets/target.h"

#include <assert.h>
#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    const char *name;
    uint64_t count;
} outcomes[32];

void count_outcome(const char *name) {
    size_t index = 0;
    while (outcomes[index].name && strcmp(outcomes[index].name, name) != 0) {
        index++;
    }
    assert(index + 1 < COUNT_OF(outcomes));
    outcomes[index].name = name;
    outcomes[index].count++;
}

static void print_outcomes(void) {
    for (size_t index = 0; outcomes[index].name; index++) {
        fprintf(stderr, "outcome::%s: %ju\n", outcomes[index].name, outcomes[index].count);
    }
}

void add_seed(const void *bytes, size_t size) {
    static unsigned count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seed-%03u", getenv("GPUJIT_SEED_FOLDER"), count++);
    FILE *file = fopen(path, "wbe");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) {
        err(1, "cannot write %s", path);
    }
}

int LLVMFuzzerInitialize(const int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    if (getenv("GPUJIT_SEED_FOLDER")) {
        make_seeds();
    }
    return atexit(print_outcomes);
}
