/* The model has no caches, so it cannot tell a wrong fence from a right one. Instead, our code for
 * each fence and each access of the device's scope must be what clang gives for the same. */
#include "compiler/compiler.h"
#include "tests/model/checks/client.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_LISTING = 1 << 14
};

/* order_accesses, of kernels/compiled.c. */
static const char source[] = "arguments ref:I, ref:I\n"
                             "b0:\n"
                             " v0 = i32 load I volatile argument1, item_x, true\n"
                             " fence 1\n"
                             " store I argument0, item_x, true, v0\n"
                             " fence 2\n"
                             " store I volatile argument1, item_x, true, 7\n"
                             " fence 3\n"
                             " v1 = i32 atomic_swap I argument1, item_x, true, v0\n"
                             " store I argument0, item_x, true, v1\n"
                             " return\n";

static bool is_kept(const char *word) {
    static const char *const starts[] = {"global_", "buffer_", "vmcnt", "glc", "slc", "sc0", "sc1"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++) {
        if (strncmp(word, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* The vector memory instructions up to the first end of the program, with their cache bits and
 * their waits. */
static void summarise(char *listing, char summary[MAX_LISTING]) {
    size_t length = 0;
    for (const char *word = ""; word && strcmp(word, "s_endpgm") != 0;
         word = strsep(&listing, " \t\n")) {
        if (is_kept(word)) {
            length += snprintf(summary + length, MAX_LISTING - length, "%s ", word);
        }
    }
}

TEST_BOTH(ordering, is_what_clang_emits) {
    static char listing[MAX_LISTING];
    static char theirs[MAX_LISTING];
    static char ours[MAX_LISTING];
    snprintf(listing, sizeof listing, "%s/order_accesses.%s.txt", KERNEL_FOLDER, processor);
    FILE *file = fopen(listing, "r");
    cr_assert(file, "cannot open %s", listing);
    listing[fread(listing, 1, sizeof listing - 1, file)] = '\0';
    fclose(file);
    summarise(listing, theirs);

    compile_request request = {.target = target_find(processor),
                               .dimensions = 1,
                               .ir_source = source,
                               .listing = LISTING_ASM};
    compile_error error;
    compiled_kernel *kernel = compile_kernel(&request, &error);
    cr_assert(kernel, "%s", error.message);
    snprintf(listing, sizeof listing, "%s", kernel->listing);
    summarise(listing, ours);
    cr_expect(strstr(theirs, "buffer_"), "%s", theirs);
    cr_expect_str_eq(ours, theirs, "we emit\n%s\nfor\n%s", ours, theirs);
    compiled_kernel_free(kernel);
}
