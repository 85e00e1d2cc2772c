/* $GPUJIT_DUMP_DIR, which is how the oracles get the kernels of the conformance suite. */
#include "tests/unit/harness/calls.h"

#include <glob.h>
#include <stdlib.h>
#include <sys/stat.h>

TestSuite(dump, .init = make_folder, .fini = remove_folder);

static peer *start_dumping(void) {
    setenv("GPUJIT_DUMP_DIR", in_folder("dump"), true);
    start_daemon();
    return connect_and_greet();
}

static glob_t files_matching(const char *pattern) {
    glob_t found = {0};
    glob(in_folder(pattern), 0, NULL, &found);
    return found;
}

Test(dump, a_kernel_leaves_its_listing_and_its_code) {
    cr_assert_eq(mkdir(in_folder("dump"), S_IRWXU), 0);
    peer *client = start_dumping();
    given_class kernels = sample_class(KERNELS);
    put_class(client, kernels);
    begin_compile(client, add_kernel, &kernels, 1);
    uint64_t code_bytes = number_in(call(client), "code_bytes");

    cr_assert_eq(files_matching("dump/*").gl_pathc, 2);
    glob_t code = files_matching("dump/*.co");
    glob_t listing = files_matching("dump/*.s");
    cr_assert(code.gl_pathc == 1 && listing.gl_pathc == 1);
    cr_assert_eq(read_file(code.gl_pathv[0]).size, code_bytes);
    assert_contains(read_file(listing.gl_pathv[0]).bytes, "// " KERNELS ".add\n");
    assert_contains(read_file(listing.gl_pathv[0]).bytes, "ret");
}

Test(dump, only_different_kernels_get_different_names) {
    cr_assert_eq(mkdir(in_folder("dump"), S_IRWXU), 0);
    compile_sample(start_dumping(), add_kernel);
    peer *second = connect_and_greet();
    compile_sample(second, add_kernel);
    cr_assert_eq(files_matching("dump/*").gl_pathc, 2);
    compile_sample(second, endless_kernel);
    cr_assert_eq(files_matching("dump/*").gl_pathc, 4);
}

Test(dump, a_missing_folder_is_told_and_the_client_is_served) {
    assert_served(start_dumping());
    assert_contains(daemon_errors(), "cannot write");
}
