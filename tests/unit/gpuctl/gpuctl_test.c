/* gpuctl's commands, exit statuses and output. */
#include "tests/unit/harness/calls.h"

#include <jansson.h>
#include <signal.h>
#include <sys/stat.h>

TestSuite(gpuctl, .init = make_folder, .fini = remove_folder);

#define GPUCTL_WITH(...) run_program(ARGUMENTS(GPUCTL, __VA_ARGS__))
#define COMPILE_IN(path, ...)                                                                      \
    GPUCTL_WITH("compile", "--class-path", path, "--target", "x86-avx2", __VA_ARGS__)
#define COMPILE(...) COMPILE_IN(SAMPLE_CLASSES, __VA_ARGS__)

static const char *output_of(outcome result) {
    cr_assert_eq(result.status, 0, "%s", result.errors);
    cr_assert_str_empty(result.errors);
    return result.output;
}

static json_t *json_of(outcome result) {
    json_error_t error;
    json_t *parsed = json_loads(output_of(result), 0, &error);
    cr_assert(parsed, "%s in %s", error.text, result.output);
    return parsed;
}

static json_int_t integer_in(const json_t *object, const char *key) {
    cr_assert(json_is_integer(json_object_get(object, key)), "no integer '%s'", key);
    return json_integer_value(json_object_get(object, key));
}

static void assert_fails(outcome result, int status, const char *cause) {
    cr_assert_eq(result.status, status, "exit status %d: %s", result.status, result.errors);
    cr_assert_str_empty(result.output);
    assert_contains(result.errors, cause);
}

Test(gpuctl, help_lists_the_commands_and_has_examples) {
    const char *help = output_of(GPUCTL_WITH("--help"));
    assert_contains(help, "  status ");
    assert_contains(help, "  compile ");
    assert_contains(help, "Examples:");
    assert_contains(output_of(GPUCTL_WITH("compile", "--help")), "--emit ir|asm|dot");
    assert_contains(output_of(GPUCTL_WITH("--version")), GPUJIT_VERSION);
}

Test(gpuctl, wrong_usage_exits_with_two) {
    assert_fails(run_program(ARGUMENTS(GPUCTL)), 2, "no command");
    assert_fails(GPUCTL_WITH("stats"), 2, "no command 'stats'");
    assert_fails(GPUCTL_WITH("--jsno", "status"), 2, "--jsno");
    assert_fails(GPUCTL_WITH("--socket", daemon_socket(), "status", "now"), 2, "'now'");
    assert_fails(GPUCTL_WITH("compile", "--target", "x86-avx2", "a.b"), 2, "--class-path");
    assert_fails(GPUCTL_WITH("compile", "--class-path", ".", "a.b"), 2, "--target is required");
    assert_fails(COMPILE("--target", "z80", "a.b"), 2,
                 "no target 'z80'; the targets are: x86-avx2");
    assert_fails(COMPILE("--emit", "elf", "a.b"), 2, "ir, asm or dot");
    assert_fails(COMPILE("--max-registers", "-3", "a.b"), 2, "--max-registers must be");
    assert_fails(COMPILE("Kernels"), 2, "CLASS.METHOD");
    assert_fails(COMPILE("a.b", "c.d"), 2, "one CLASS.METHOD");
    setenv("GPUJIT_CHECK", "please", true);
    assert_fails(COMPILE("sample.Kernels.add"), 2, "GPUJIT_CHECK must be 0 or 1");
}

Test(gpuctl, status_says_when_there_is_no_daemon) {
    setenv("GPUJIT_SOCKET", daemon_socket(), true);
    outcome result = GPUCTL_WITH("status");
    assert_fails(result, 1, "no daemon is listening at");
    assert_contains(result.errors, daemon_socket());
}

Test(gpuctl, status_counts_for_clients_past_and_present) {
    pid_t daemon = start_daemon();
    peer *past = connect_and_greet();
    assert_served(past);
    kill(past->worker, SIGKILL);
    receive_end(past);
    peer *present = connect_and_greet();
    assert_served(present);
    assert_served(present);
    place image = new_image();
    uint32_t short_array = new_ints(&image, 3, 0, 0).reference;
    uint64_t kernel = compile_sample(present, (kernel_name){"offset", "([II)V", "50", 1});
    begin_run(present, kernel, 10, &image, VALUES(short_array), 0);
    call(present);

    json_t *status = json_of(GPUCTL_WITH("--socket", daemon_socket(), "--json", "status"));
    cr_assert_str_eq(json_string_value(json_object_get(status, "version")), GPUJIT_VERSION);
    json_t *first_device = json_array_get(json_object_get(status, "devices"), 0);
    cr_assert_str_eq(json_string_value(json_object_get(first_device, "name")), "cpu");
    cr_assert_eq(integer_in(status, "pid"), daemon);
    cr_assert_eq(integer_in(status, "clients"), 1);
    cr_assert_eq(integer_in(status, "total_clients"), 2);
    cr_assert_eq(integer_in(status, "failed_workers"), 1);
    cr_assert_eq(integer_in(status, "calls"), 4);
    cr_assert_eq(integer_in(status, "work_items"), 3 * 67 + 10);
    cr_assert_eq(integer_in(status, "deopts"), 7);
    cr_assert_eq(integer_in(status, "compiles"), 3);
    cr_assert_eq(integer_in(status, "cache_hits"), 1);

    const char *table = output_of(GPUCTL_WITH("status", "--socket", daemon_socket()));
    assert_contains(table, "\ncpu     x86-avx2        1        0  ");
    assert_contains(table, "\ncache hits       1\n");
}

Test(gpuctl, compile_summarises) {
    assert_contains(output_of(COMPILE("sample.Kernels.add")), "\nvector registers  ");
    json_t *summary = json_of(COMPILE("--json", "sample.Kernels.add"));
    cr_assert_eq(json_object_size(summary), 7);
    cr_assert_geq(integer_in(summary, "compile_us"), 0);
    cr_assert_gt(integer_in(summary, "vector_registers"), 0);
    cr_assert_gt(integer_in(summary, "scalar_registers"), 0);
    cr_assert_eq(integer_in(summary, "spills"), 0);
    cr_assert_eq(integer_in(summary, "occupancy"), 0);

    cr_assert_str_empty(output_of(COMPILE("-o", in_folder("code"), "sample.Kernels.add")));
    cr_assert_eq((json_int_t)read_file(in_folder("code")).size, integer_in(summary, "code_bytes"));
}

Test(gpuctl, compile_emits_each_listing_wherever_it_is_wanted) {
    const char *cases[][2] = {{"ir", "store"}, {"asm", "vpaddd"}, {"dot", "digraph"}};
    for (size_t index = 0; index < 3; index++) {
        const char *kind = cases[index][0];
        const char *listing = output_of(COMPILE("--emit", kind, "sample.Kernels.add"));
        assert_contains(listing, cases[index][1]);

        json_t *summary = json_of(COMPILE("--json", "--emit", kind, "sample.Kernels.add"));
        cr_assert_str_eq(json_string_value(json_object_get(summary, "listing")), listing);
        summary =
            json_of(COMPILE("--json", "--emit", kind, "-o", in_folder(kind), "sample.Kernels.add"));
        cr_assert_null(json_object_get(summary, "listing"));
        cr_assert_str_eq(read_file(in_folder(kind)).bytes, listing);
    }
}

static json_int_t spills_of(outcome result) {
    return integer_in(json_of(result), "spills");
}

Test(gpuctl, compile_caps_the_registers_by_option_or_environment) {
    const char *method = "sample.Kernels.crowded";
    setenv("GPUJIT_CHECK", "1", true);
    json_int_t uncapped = spills_of(COMPILE("--json", method));
    json_int_t capped = spills_of(COMPILE("--json", "--max-registers", "0", method));
    cr_assert_gt(capped, uncapped);
    setenv("GPUJIT_MAX_REGISTERS", "1", true);
    cr_assert_eq(spills_of(COMPILE("--json", method)), capped);
    cr_assert_eq(spills_of(COMPILE("--json", "--max-registers", "1000", method)), uncapped);
}

Test(gpuctl, compile_tells_overloads_apart_by_descriptor) {
    assert_fails(COMPILE("sample.Kernels.clear"), 1, "clear");
    cr_assert_str_neq(output_of(COMPILE("--emit", "asm", "sample.Kernels.clear([II)V")),
                      output_of(COMPILE("--emit", "asm", "sample.Kernels.clear([DI)V")));
}

static void install_kernels(size_t size) {
    mkdir(in_folder("sample"), 0700);
    file_contents file = sample_class(KERNELS).file;
    write_file(in_folder(KERNELS ".class"), file.bytes, size ? size : file.size);
}

Test(gpuctl, compile_searches_each_folder_and_names_the_classes_that_it_lacks) {
    install_kernels(0);
    outcome result = COMPILE_IN(in_folder(""), "sample.Kernels.viaHelper");
    cr_assert_eq(result.status, 0);
    assert_contains(result.errors, "sample.Helper is not in the class path");
    output_of(COMPILE_IN(in_folder(":" SAMPLE_CLASSES), "sample.Kernels.viaHelper"));
}

Test(gpuctl, compile_names_a_class_of_the_jdk_once_and_only_if_it_is_missed) {
    cr_assert_str_empty(COMPILE("sample.Cell.literal").errors);
    cr_assert_str_eq(COMPILE("sample.Cell.bits").errors,
                     "gpuctl: java.lang.Integer is not in the class path, so calls into it will "
                     "deoptimize\n");
}

Test(gpuctl, compile_exits_with_one_on_bad_input) {
    assert_fails(COMPILE("sample.Absent.add"), 1, "no sample/Absent.class");
    assert_fails(COMPILE("sample.Kernels.subtract"), 1, "subtract");
    assert_fails(COMPILE_IN(in_folder("absent"), "sample.Kernels.add"), 1, "in the class path");
    const char *inside_the_package = SAMPLE_CLASSES "/sample";
    assert_fails(COMPILE_IN(inside_the_package, "Kernels.add"), 1, "holds sample/Kernels");
    assert_fails(COMPILE("-o", in_folder("absent/code"), "sample.Kernels.add"), 1, "cannot write");
    install_kernels(100);
    assert_fails(COMPILE_IN(in_folder(""), "sample.Kernels.add"), 1, "truncated");
}
