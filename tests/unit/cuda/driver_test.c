/* What comes of the ways of NVIDIA's driver: its compiler, its faults, its waits and its limits. */
#include "protocol/limits.h"
#include "tests/unit/gpu/model.h"

TestSuite(driver, .init = use_model, .fini = remove_folder);

Test(driver, an_illegal_address_ends_one_worker) {
    setenv("GPUJIT_CUDA_MODEL_FAULT", "memory:" FAULTY_LAUNCH, true);
    assert_fault_is_explained("the GPU had a memory fault: ");
    assert_contains(daemon_errors(), "CUDA_ERROR_ILLEGAL_ADDRESS");
}

Test(driver, so_does_an_ecc_error) {
    setenv("GPUJIT_CUDA_MODEL_FAULT", "ecc:" FAULTY_LAUNCH, true);
    assert_fault_is_explained("the GPU's hardware failed: ");
}

/* Each variant is another class file, and so another compilation. */
static void begin_variant(peer *client, int variant) {
    given_class kernels = sample_class(KERNELS);
    patch(&kernels, "\x11\x30\x39", (const char[]){0x11, 0x30, (char)(1 + variant), 0});
    put_class(client, kernels);
    begin_compile(client, add_kernel, &kernels, 1);
}

static bool is_hit(peer *client, int variant) {
    begin_variant(client, variant);
    return rpc_boolean(rpc_field(call(client), "cache_hit"));
}

enum {
    /* More than the self-test has. */
    SOUND_COMPILATIONS = 15
};

static void make_last_compilation_fail(void) {
    setenv("GPUJIT_CUDA_MODEL_FAULT", formatted("compiler:%d", SOUND_COMPILATIONS + 1), true);
}

static void use_disk_cache(void) {
    configure(formatted("cache.folder: %s\n", in_folder("cache")));
}

Test(driver, rejected_text_is_an_error_with_the_log_and_is_not_cached) {
    make_last_compilation_fail();
    use_disk_cache();
    peer *client = start_on_gpu();
    for (int variant = 0; variant < SOUND_COMPILATIONS; variant++) {
        cr_assert_not(is_hit(client, variant));
    }
    begin_variant(client, SOUND_COMPILATIONS);
    call_fails(client, "internal", "(CUDA_ERROR_INVALID_PTX, 218): kernel.ptx: a planted fault");
    cr_assert_not(is_hit(client, SOUND_COMPILATIONS));
    assert_served(client);
}

/* Were the hits to compile PTX, the last of them would meet the fault. */
Test(driver, a_restart_compiles_no_ptx_for_what_is_on_disk) {
    use_disk_cache();
    peer *client = start_on_gpu();
    for (int variant = 0; variant <= SOUND_COMPILATIONS; variant++) {
        cr_assert_not(is_hit(client, variant));
    }
    assert_served(client);
    cr_assert_eq(stop_daemon(0), 0);

    make_last_compilation_fail();
    client = start_on_gpu();
    for (int variant = 0; variant <= SOUND_COMPILATIONS; variant++) {
        cr_assert(is_hit(client, variant));
    }
    assert_served(client);
}

Test(driver, a_binary_serves_only_gpus_of_its_architecture) {
    setenv("GPUJIT_CUDA_MODEL_GPUS", "sm_80,sm_90,sm_80", true);
    use_disk_cache();
    cr_assert_not(is_hit(start_on_gpu(), 0));
    cr_assert_not(is_hit(connect_to_device("cuda:1", "cuda:1"), 0));
    cr_assert(is_hit(connect_to_device("cuda:2", "cuda:2"), 0));
}

/* The stand-in says that any kernel has 32 registers, and that 2,048 threads are resident. */
Test(driver, gives_the_figures_of_a_report) {
    peer *client = start_on_gpu();
    begin_variant(client, 0);
    rpc_value compiled = call(client);
    cr_assert_eq(number_in(compiled, "vector_registers"), 32);
    cr_assert_eq(number_in(compiled, "occupancy"), 16);
    cr_assert_eq(number_in(compiled, "spills"), 0);
}

/* The stand-in's cuMemFree waits for every kernel, as the real one may. */
Test(driver, a_heap_grows_beside_an_endless_kernel_and_its_old_memory_is_freed_later) {
    use_little_memory();
    peer *client = start_on_gpu();
    place shared = open_segment(client, 72 * MIB);
    int_array first = new_ints(&shared, 4 * MIB, 0, 1);
    int_array second = new_ints(&shared, MIB, 0, 0);
    int_array third = new_ints(&shared, 2 * MIB + MIB / 2, 0, 0);
    transfer_array(client, "array.keep", first);
    uint32_t endless = start_narrow_endless_run(client);
    assert_served(client);
    transfer_array(client, "array.keep", second);
    cancel_run(client, endless);

    /* The kept heap went from 18 MiB to 36. This run's own, of 22, fits only if the 18 are free. */
    begin_add(client, third, new_ints(&shared, 2 * MIB + MIB / 2, 0, 0),
              new_ints(&shared, 8, 0, 0));
    call(client);
    first.elements[7] = -1;
    transfer_array(client, "array.fetch", first);
    assert_ints(first, 0, 1);
}

/* Adds arrays that are large enough to cross in place, and releases their segment. Returns where
 * that was. */
static uint64_t add_in_new_segment(peer *client, int32_t first) {
    enum {
        LENGTH = 40000
    };
    place shared = open_segment(client, MIB);
    int_array sum = new_ints(&shared, LENGTH, 0, 0);
    begin_add(client, new_ints(&shared, LENGTH, first, 1), new_ints(&shared, LENGTH, 0, 2), sum);
    call(client);
    assert_ints(sum, first, 3);
    rpc_put_unsigned(begin(client, "segment.release", 1), "segment", shared.segment);
    call(client);
    return shared.offset;
}

/* The stand-in copies the pages that were pinned, and waits for every kernel to pin or unpin. */
Test(driver, a_segment_takes_a_pinned_ones_place_even_beside_an_endless_kernel) {
    peer *client = start_on_gpu();
    uint64_t offset = add_in_new_segment(client, 1);
    cr_assert_eq(add_in_new_segment(client, 2), offset);

    place pinned = open_segment(client, MIB);
    transfer_array(client, "array.keep", new_ints(&pinned, 100000, 0, 0));
    uint32_t endless = start_narrow_endless_run(client);
    assert_served(client);
    rpc_put_unsigned(begin(client, "segment.release", 1), "segment", pinned.segment);
    call(client);
    cr_assert_eq(add_in_new_segment(client, 3), pinned.offset);
    cancel_run(client, endless);
    add_in_new_segment(client, 4);
    cr_assert_null(strstr(daemon_errors(), "overlaps a registration"));
}

Test(driver, a_segment_that_cannot_be_pinned_is_staged) {
    setenv("GPUJIT_CUDA_MODEL_FAULT", "pinning", true);
    add_in_new_segment(start_on_gpu(), 1);
    assert_contains(daemon_errors(), "a planted fault in pinning");
}

Test(driver, a_range_may_be_taller_than_a_grid) {
    enum {
        HEIGHT = 70000
    };
    peer *client = start_on_gpu();
    uint64_t kernel =
        compile_sample(client, (kernel_name){"gridThenIndex", "([I[IIII)V", "50 51 02", 2});
    place shared = open_segment(client, MIB);
    int_array data = new_ints(&shared, HEIGHT, 0, 1);
    int_array large_enough = new_ints(&shared, 3, 0, 0);
    rpc_put_unsigned(
        begin_run(client, kernel, 1, NULL, VALUES(data.reference, large_enough.reference, 1), 1),
        "height", HEIGHT);
    cr_assert_eq(number_in(call(client), "deopt_count"), 0);
    assert_ints(data, -1, 0);
}
