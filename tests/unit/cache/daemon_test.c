/* The code cache on disk, as clients of the real daemon meet it. */
#include "tests/unit/harness/calls.h"

#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MISS,
    HIT,
    /* Numbers that need be no real users'. */
    DAEMON_USER = 61001,
    CLIENT_USER
};

static const kernel_name via_helper = {"viaHelper", "([II)V", "50", 1};

static void configure_cache(const char *size) {
    char yaml[256];
    snprintf(yaml, sizeof yaml, "access.everyone: yes\ncache:\n  folder: %s\n  size: %s\n",
             in_folder("new/cache"), size);
    configure(yaml);
}

static void start(void) {
    make_folder();
    configure_cache("1 MiB");
}

TestSuite(disk_cache, .init = start, .fini = remove_folder);

/* The kernel gives work item i the value factor * i. With a `variant`, its own class differs in a
 * method that it does not call. */
static void assert_compiled_by(peer *client, bool is_hit, int variant, int32_t factor) {
    given_class classes[] = {sample_class(KERNELS), sample_class(HELPER)};
    patch(&classes[0], "\x11\x30\x39", (const char[]){0x11, 0x30, (char)(1 + variant), 0});
    patch(&classes[1], "\x11\x04\x57", (const char[]){0x11, (char)(factor >> 8), (char)factor, 0});
    put_class(client, classes[0]);
    put_class(client, classes[1]);
    begin_compile(client, via_helper, classes, 2);
    rpc_value compiled = call(client);
    cr_assert_eq(rpc_boolean(rpc_field(compiled, "cache_hit")), is_hit, "variant %d: %s", variant,
                 daemon_errors());

    place image = new_image();
    int_array out = new_ints(&image, 20, 0, 0);
    begin_run(client, number_in(compiled, "kernel"), 21, &image, VALUES(out.reference), 0);
    rpc_value result = call(client);
    rpc_value site = rpc_map_value(rpc_field(result, "sites"), 0);
    cr_assert_str_eq(rpc_string(rpc_field(site, "reason")), "bounds_check");
    take_image(&image, result);
    cr_assert_eq(out.elements[19], 19 * factor);
    rpc_client_close(&client->client);
}

/* A new client has nothing in memory. */
static void assert_compiled(bool is_hit, int variant) {
    assert_compiled_by(connect_and_greet(), is_hit, variant, 1111);
}

static glob_t entries(void) {
    glob_t found = {0};
    glob(in_folder("new/cache/kernels/*"), 0, NULL, &found);
    return found;
}

static void restart(void) {
    cr_assert_eq(stop_daemon(0), 0);
    start_daemon();
}

Test(disk_cache, outlives_a_restart_and_misses_when_any_class_has_changed) {
    start_daemon();
    assert_compiled(MISS, 0);
    assert_compiled(HIT, 0);
    restart();
    assert_compiled(HIT, 0);
    outcome shown = run_program(ARGUMENTS(GPUCTL, "--socket", daemon_socket(), "show", "1.1"));
    cr_assert_eq(shown.status, 0, "%s", shown.errors);
    assert_contains(shown.output, "1111");

    assert_compiled(MISS, 1);
    assert_compiled(HIT, 0);
    assert_compiled_by(connect_and_greet(), MISS, 0, 2222);
    assert_compiled_by(connect_and_greet(), HIT, 0, 2222);
    cr_assert_str_empty(daemon_errors());
}

Test(disk_cache, is_not_shared_with_another_build_or_other_options) {
    start_daemon();
    assert_compiled(MISS, 0);
    stop_daemon(0);
    start_daemon_as(OTHER_GPUJITD, geteuid());
    assert_compiled(MISS, 0);
    setenv("GPUJIT_MAX_REGISTERS", "1", true);
    restart();
    assert_compiled(MISS, 0);
    unsetenv("GPUJIT_MAX_REGISTERS");
    restart();
    assert_compiled(HIT, 0);
}

static void assert_mended(const char *path, const char *bytes, size_t size) {
    write_file(path, bytes, size);
    assert_compiled(MISS, 0);
    assert_compiled(HIT, 0);
}

Test(disk_cache, compiles_a_damaged_or_misplaced_entry_again) {
    start_daemon();
    assert_compiled(MISS, 0);
    assert_compiled(HIT, 0);
    const char *path = entries().gl_pathv[0];
    file_contents sound = read_file(path);
    const size_t places[] = {0, 40, sound.size / 2, sound.size - 1};
    for (size_t index = 0; index < sizeof places / sizeof *places; index++) {
        assert_mended(path, sound.bytes, places[index]);
        sound.bytes[places[index]] ^= 1;
        assert_mended(path, sound.bytes, sound.size);
        sound.bytes[places[index]] ^= 1;
    }

    /* Another cap's entry has the same classes, so only its name tells it apart. */
    unlink(path);
    setenv("GPUJIT_MAX_REGISTERS", "1", true);
    restart();
    assert_compiled(MISS, 0);
    assert_compiled(HIT, 0);
    assert_mended(entries().gl_pathv[0], sound.bytes, sound.size);
}

static void share_folder(void) {
    if (geteuid() != 0 || chown(in_folder(""), DAEMON_USER, (gid_t)-1) < 0) {
        cr_skip_test("only root can act as other users");
    }
    cr_assert_eq(chmod(in_folder(""), 0755), 0);
    cr_assert_eq(chmod(in_folder("gpujitd.yaml"), 0644), 0);
}

static void assert_compiled_as(uid_t user, bool is_hit) {
    cr_assert_eq(seteuid(user), 0);
    peer *client = connect_and_greet();
    cr_assert_eq(seteuid(0), 0);
    assert_compiled_by(client, is_hit, 0, 1111);
}

Test(disk_cache, keeps_each_users_kernels_apart) {
    share_folder();
    start_daemon_as(GPUJITD, DAEMON_USER);
    assert_compiled_as(CLIENT_USER, MISS);
    assert_compiled_as(CLIENT_USER + 1, MISS);
    assert_compiled_as(CLIENT_USER, HIT);
    cr_assert_eq(entries().gl_pathc, 2);
}

Test(disk_cache, that_is_read_only_still_serves_what_it_has) {
    share_folder();
    start_daemon_as(GPUJITD, DAEMON_USER);
    assert_compiled(MISS, 0);
    assert_compiled(HIT, 0);
    cr_assert_eq(chmod(in_folder("new/cache/kernels"), 0500), 0);
    assert_compiled(MISS, 1);
    assert_compiled(MISS, 1);
    assert_compiled(HIT, 0);
    await_log("kernels are not being cached on disk: cannot write to");
    cr_assert_eq(strchr(daemon_errors(), '\n')[1], '\0', "it is said once: %s", daemon_errors());
}

Test(disk_cache, that_others_could_write_to_is_not_used) {
    start_daemon();
    assert_compiled(MISS, 0);
    assert_compiled(HIT, 0);
    cr_assert_eq(chmod(in_folder("new/cache/kernels"), 0777), 0);
    assert_compiled(MISS, 0);
    await_log("is not safe from other users");
}

Test(disk_cache, that_cannot_be_made_costs_only_the_caching) {
    write_file(in_folder("new"), "", 0);
    start_daemon();
    await_log("Not a directory");
    assert_compiled(MISS, 0);
    assert_compiled(MISS, 0);
    outcome cleared = run_program(ARGUMENTS(GPUCTL, "--socket", daemon_socket(), "cache", "clear"));
    cr_assert_eq(cleared.status, 1);
    assert_contains(cleared.errors, "Not a directory");

    unlink(in_folder("new"));
    assert_compiled(MISS, 0);
    assert_compiled(HIT, 0);
}

Test(disk_cache, is_emptied_by_gpuctl_and_shrunk_by_a_reload) {
    start_daemon();
    for (int variant = 0; variant < 3; variant++) {
        assert_compiled(MISS, variant);
    }
    assert_compiled(HIT, 0);
    configure_cache("8 KiB");
    cr_assert_eq(run_gpuctl("reload").status, 0);
    assert_compiled(HIT, 0);
    assert_contains(run_gpuctl("metrics").output, "\ngpujit_disk_entries 2\n");

    write_file(in_folder("new/cache/kernels/notes.txt"), "", 0);
    outcome cleared =
        run_program(ARGUMENTS(GPUCTL, "--json", "--socket", daemon_socket(), "cache", "clear"));
    assert_contains(cleared.output, "\"removed_entries\": 2");
    cr_assert_eq(entries().gl_pathc, 1, "a file that is no entry stays");
    assert_compiled(MISS, 0);
    cr_assert_eq(run_program(ARGUMENTS(GPUCTL, "cache", "fill")).status, 2);
}
