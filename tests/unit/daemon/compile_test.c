/* Sending classes, compiling them, and the code cache. */
#include "protocol/limits.h"
#include "tests/unit/harness/calls.h"

static peer *client;

static void start(void) {
    make_folder();
    start_daemon();
    client = connect_and_greet();
}

TestSuite(compile, .init = start, .fini = remove_folder);

static const kernel_name via_helper = {"viaHelper", "([II)V", "50", 1};

static void assert_missing(rpc_value result, const char *name) {
    rpc_value missing = rpc_field(result, "missing");
    cr_assert_eq(rpc_array_size(missing, UINT32_MAX), 1);
    cr_assert_str_eq(rpc_string(rpc_element(missing, 0)), name);
}

static uint64_t compile_expecting(bool cache_hit, kernel_name kernel, const given_class *classes,
                                  size_t count) {
    begin_compile(client, kernel, classes, count);
    rpc_value result = call(client);
    cr_assert_eq(rpc_boolean(rpc_field(result, "cache_hit")), cache_hit);
    cr_assert_gt(number_in(result, "code_bytes"), 0);
    return number_in(result, "kernel");
}

/* What work item 1 writes, or -1 if it deoptimizes. */
static int32_t second_element(uint64_t kernel) {
    place image = new_image();
    int_array out = new_ints(&image, 2, 0, 0);
    begin_run(client, kernel, 2, &image, VALUES(out.reference), 0);
    rpc_value result = call(client);
    if (number_in(result, "deopt_count") > 0) {
        return -1;
    }
    take_image(&image, result);
    return out.elements[1];
}

Test(compile, a_class_of_a_later_java_is_no_fault_of_the_daemons) {
    static const uint8_t header[] = {0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 99};
    rpc_put_binary(begin(client, "class.put", 1), "bytes", header, sizeof header);
    call_fails(client, "bad_class", "is for Java 55");
}

Test(compile, a_truncated_class_is_refused) {
    given_class kernels = sample_class(KERNELS);
    for (size_t size = 0; size < kernels.file.size; size += 37) {
        rpc_put_binary(begin(client, "class.put", 1), "bytes", kernels.file.bytes, size);
        call_fails(client, "bad_class", "truncated");
    }
    assert_served(client);
}

Test(compile, an_ill_typed_method_is_refused) {
    given_class kernels = sample_class(KERNELS);
    patch(&kernels, "\x11\x30\x39\x60", "\x11\x30\x39\x62"); /* sipush 12345, then iadd to fadd */
    put_class(client, kernels);
    begin_compile(client, (kernel_name){"offset", "([II)V", "50", 1}, &kernels, 1);
    call_fails(client, "bad_bytecode", "offset");
    assert_served(client);
}

Test(compile, a_request_that_contradicts_the_class_is_refused) {
    given_class kernels = sample_class(KERNELS);
    given_class impostor = {KERNELS, sample_class(HELPER).file};
    put_class(client, kernels);
    put_class(client, impostor);
    begin_compile(client, add_kernel, &impostor, 1);
    call_fails(client, "bad_class", "given as sample/Kernels is that of sample/Helper");
    begin_compile(client, add_kernel, (given_class[]){kernels, kernels}, 2);
    call_fails(client, "bad_request", "twice");
    begin_compile(client, (kernel_name){"subtract", "([II)V", "50", 1}, &kernels, 1);
    call_fails(client, "no_such_method", "subtract");
    begin_compile(client, (kernel_name){"offset", "([II)V", "50 51", 1}, &kernels, 1);
    call_fails(client, "bad_request", "offset");
    begin_compile(client, (kernel_name){"offset", "([II)V", "51", 1}, &kernels, 1);
    call_fails(client, "bad_request", "'arguments' must be from 0 to 0, but is 1");
    begin_compile(client, (kernel_name){"offset", "([II)V", "50", 3}, &kernels, 1);
    call_fails(client, "bad_request", "'dimensions'");
}

Test(compile, asks_for_each_class_as_it_is_needed) {
    given_class classes[] = {sample_class(KERNELS), sample_class(HELPER)};
    for (size_t known = 0; known < 2; known++) {
        begin_compile(client, via_helper, classes, known);
        assert_missing(call(client), classes[known].name);
        begin_compile(client, via_helper, classes, known + 1);
        assert_missing(call(client), classes[known].name);
        put_class(client, classes[known]);
    }
    cr_assert_eq(second_element(compile_expecting(false, via_helper, classes, 2)), 1111);
}

Test(compile, declines_a_kernel_whose_class_is_not_to_be_had) {
    begin_compile(client, add_kernel, &(given_class){.name = KERNELS}, 1);
    const char *reason = rpc_string(rpc_field(call(client), "declined"));
    assert_contains(reason, KERNELS);
}

Test(compile, the_cache_key_covers_the_facts_but_not_unread_classes) {
    given_class classes[] = {sample_class(KERNELS), sample_class(HELPER)};
    put_class(client, classes[0]);
    uint64_t first = compile_expecting(false, add_kernel, classes, 1);
    cr_assert_eq(compile_expecting(true, add_kernel, classes, 1), first);
    cr_assert_eq(compile_expecting(true, add_kernel, classes, 2), first);
    kernel_name aliased = add_kernel;
    aliased.facts = "50 51 50";
    cr_assert_neq(compile_expecting(false, aliased, classes, 1), first);
}

Test(compile, the_cache_key_covers_every_class_that_was_asked_for) {
    given_class original[] = {sample_class(KERNELS), sample_class(HELPER)};
    given_class changed[] = {original[0], sample_class(HELPER)};
    given_class absent[] = {original[0], {.name = HELPER}};
    patch(&changed[1], "\x11\x04\x57", "\x11\x08\xAE"); /* sipush 1111 to sipush 2222 */
    put_class(client, original[0]);
    put_class(client, original[1]);
    put_class(client, changed[1]);
    for (int again = 0; again < 2; again++) {
        cr_assert_eq(second_element(compile_expecting(again, via_helper, absent, 2)), -1);
        cr_assert_eq(second_element(compile_expecting(again, via_helper, original, 2)), 1111);
        cr_assert_eq(second_element(compile_expecting(again, via_helper, changed, 2)), 2222);
    }
}

Test(compile, a_full_cache_drops_the_least_recently_used_kernel) {
    const kernel_name offset = {"offset", "([II)V", "50", 1};
    uint64_t unused = compile_sample(client, add_kernel);
    uint64_t used = compile_sample(client, offset);
    for (int variant = 0; variant < CODE_CACHE_ENTRIES - 1; variant++) {
        given_class changed = sample_class(KERNELS);
        const char sipush[] = {0x11, (char)(1 + variant / 100), (char)(1 + variant % 100), 0};
        patch(&changed, "\x11\x30\x39", sipush);
        put_class(client, changed);
        compile_expecting(false, offset, &changed, 1);
    }
    cr_assert_eq(second_element(used), 12346);
    begin_run(client, unused, 1, NULL, NULL, 0, 0);
    call_fails(client, "unknown_kernel", "compile it again");
    assert_served(client);
}

static uint64_t spills_with_cap(uint64_t cap) {
    client = connect_only();
    rpc_writer *params = begin(client, "hello", cap ? 2 : 1);
    rpc_put_unsigned(params, "version", 1);
    if (cap) {
        rpc_put_unsigned(params, "max_registers", cap);
    }
    call(client);
    given_class kernels = sample_class(KERNELS);
    put_class(client, kernels);
    begin_compile(client, (kernel_name){"crowded", "([II)V", "50", 1}, &kernels, 1);
    return number_in(call(client), "spills");
}

Test(compile, the_register_cap_is_the_clients_or_else_the_daemons) {
    uint64_t uncapped = spills_with_cap(0);
    uint64_t capped = spills_with_cap(1);
    cr_assert_gt(capped, uncapped);
    stop_daemon(0);
    setenv("GPUJIT_MAX_REGISTERS", "1", true);
    setenv("GPUJIT_CHECK", "1", true);
    start_daemon();
    cr_assert_eq(spills_with_cap(0), capped);
    cr_assert_eq(spills_with_cap(1000), uncapped);
}
