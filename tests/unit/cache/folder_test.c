#include "daemon/supervisor/cache_folder.h"
#include "protocol/limits.h"
#include "tests/unit/harness/programs.h"

#include <glob.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    USER = 7,
    BLOCK = 4 * KIB
};

static cache_folder folder;
static rpc_error error;

static void start(void) {
    make_folder();
    folder = (cache_folder){.path = in_folder("cache"), .max_bytes = 16 * BLOCK};
}

TestSuite(cache_folder, .init = start, .fini = remove_folder);

static int contents_of(off_t size) {
    int file = memfd_create("entry", MFD_CLOEXEC);
    cr_assert_eq(ftruncate(file, size), 0);
    return file;
}

static bool store(uint8_t name, int contents) {
    return cache_folder_store(&folder, USER, &(entry_name){{name}}, contents, &error);
}

/* Zero if there is no such entry. Looking counts as a use. */
static off_t size_of(uint8_t name) {
    int file = cache_folder_find(&folder, USER, &(entry_name){{name}});
    return file < 0 ? 0 : lseek(file, 0, SEEK_END);
}

static size_t file_count(void) {
    glob_t found = {0};
    glob(in_folder("cache/kernels/*"), 0, NULL, &found);
    return found.gl_pathc;
}

Test(cache_folder, stays_within_its_size_by_removing_the_least_recently_used) {
    for (uint8_t name = 0; name < 60; name++) {
        cr_assert(store(name, contents_of(100)));
        cr_assert_eq(size_of(0), 100);
        cr_assert(file_count() <= 16 && folder.usage.entries == file_count());
        cr_assert_eq(folder.usage.bytes, file_count() * BLOCK);
    }
    for (uint8_t name = 1; name < 60; name++) {
        cr_assert_eq(size_of(name) > 0, name > 60 - file_count(), "entry %d", name);
    }
    cr_assert_geq(file_count(), 14);
}

Test(cache_folder, counts_a_replaced_entry_once_and_drops_one_that_could_never_fit) {
    cr_assert(store(1, contents_of(3 * BLOCK)) && store(1, contents_of(BLOCK + 1)));
    cr_assert(store(2, contents_of(16 * BLOCK + 1)));
    cr_assert(size_of(1) == BLOCK + 1 && size_of(2) == 0);
    cr_assert(folder.usage.entries == 1 && folder.usage.bytes == 2 * BLOCK);
}

/* A limit on a file's size fails a write halfway, as a full disk does. */
Test(cache_folder, keeps_the_old_entry_whole_when_a_write_fails) {
    cr_assert(store(1, contents_of(100)));
    int larger = contents_of(8 * BLOCK);
    signal(SIGXFSZ, SIG_IGN);
    cr_assert_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){2 * BLOCK, RLIM_INFINITY}), 0);
    bool is_stored = store(1, larger);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){RLIM_INFINITY, RLIM_INFINITY});
    cr_assert_not(is_stored);
    assert_contains(error.message, "File too large");
    cr_assert(size_of(1) == 100 && file_count() == 1 && folder.usage.bytes == BLOCK);
}
