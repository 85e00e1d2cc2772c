/* Kernels that clang compiled give the host's results on the model. */
#include "compiler/amdgcn/instructions.h"
#include "tests/model/checks/client.h"
#include "tests/model/checks/functions.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

enum {
    WAVE = 64,
    VECTOR_CASES = 4096,
    SCALAR_CASES = 256,
    HARD_CASES = 1 << 20,
};

typedef enum number_kind {
    KIND_u32,
    KIND_i32,
    KIND_u64,
    KIND_i64,
    KIND_f32,
    KIND_f64,
} number_kind;

typedef struct function {
    const char *name;
    number_kind input;
    number_kind output;
    uint64_t (*on_host)(pattern, pattern);
} function;

#define FUNCTION_ROW(name, input, output, value) {#name, KIND_##input, KIND_##output, name},
static const function functions[] = {FUNCTIONS(FUNCTION_ROW)};

static uint64_t random_bits(void) {
    static uint64_t state = 0x243f6a8885a308d3;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

/* A field that is often near its least or its greatest value, or has a long run of equal bits. */
static uint64_t awkward_field(unsigned width) {
    uint64_t all = UINT64_MAX >> (64 - width);
    uint64_t value = random_bits() & all;
    uint64_t choice = random_bits();
    if (choice & 1) {
        value = value >> 1 >> random_bits() % width;
    } else if (choice & 2) {
        value = choice & 4 ? 0 : value << random_bits() % width;
    }
    return (choice & 8 ? ~value : value) & all;
}

static uint64_t awkward_float(unsigned exponent_bits, unsigned fraction_bits) {
    uint64_t near_one = (1U << (exponent_bits - 1)) - 8 + random_bits() % 64;
    uint64_t exponent = random_bits() % 4 ? awkward_field(exponent_bits) : near_one;
    uint64_t sign = random_bits() & 1;
    return (sign << exponent_bits | exponent) << fraction_bits | awkward_field(fraction_bits);
}

static uint64_t awkward_input(number_kind kind) {
    if (kind == KIND_f32) {
        return awkward_float(8, 23);
    }
    return kind == KIND_f64 ? awkward_float(11, 52) : awkward_field(64);
}

static bool is_same(number_kind kind, pattern a, pattern b) {
    return a.u64 == b.u64 || (kind == KIND_f32 && isnan(a.f32) && isnan(b.f32)) ||
           (kind == KIND_f64 && isnan(a.f64) && isnan(b.f64));
}

/* Returns a description of the first result that differs from the host's, or NULL. */
static const char *find_difference(const function *tested, bool is_scalar, uint32_t cases) {
    uint64_t *in = host_memory(sizeof *in * 2 * cases, true);
    uint64_t *out = host_memory(sizeof *out * cases, true);
    for (uint32_t i = 0; i < 2 * cases; i++) {
        bool repeats = i % 32 == 1;
        in[i] = repeats ? in[i - 1] : awkward_input(tested->input);
    }
    char kernel[64];
    snprintf(kernel, sizeof kernel, "%s_%s", is_scalar ? "scalar" : "vector", tested->name);
    cr_assert_eq(run(kernel, is_scalar ? cases * WAVE : cases, out, in), RUN_FINISHED, "%s",
                 kernel);

    for (uint32_t i = 0; i < cases; i++) {
        uint64_t expected = tested->on_host((pattern){in[2 * i]}, (pattern){in[2 * i + 1]});
        if (!is_same(tested->output, (pattern){expected}, (pattern){out[i]})) {
            static char text[256];
            snprintf(text, sizeof text,
                     "%s(%#" PRIx64 ", %#" PRIx64 ") is %#" PRIx64 ", not %#" PRIx64, kernel,
                     in[2 * i], in[2 * i + 1], out[i], expected);
            return text;
        }
    }
    return NULL;
}

static void expect_host_results(const function *tested, bool is_scalar, uint32_t cases) {
    const char *difference = find_difference(tested, is_scalar, cases);
    cr_expect_null(difference, "%s", difference);
}

static const function *find_function(const char *name) {
    const function *found = functions;
    while (strcmp(found->name, name) != 0) {
        found++;
    }
    return found;
}

static void check_sizes(void) {
    union {
        int8_t bytes[4 * WAVE];
        int16_t shorts[2 * WAVE];
        uint16_t chars[2 * WAVE];
        int32_t words[WAVE];
    } *in = host_memory(sizeof *in, true), *out = host_memory(5 * sizeof *out, true);
    for (int i = 0; i < WAVE; i++) {
        in->words[i] = (int32_t)random_bits();
    }
    const char *kernels[] = {"widen_bytes", "widen_shorts", "widen_chars", "narrow_to_bytes",
                             "narrow_to_shorts"};
    for (size_t i = 0; i < COUNT(kernels); i++) {
        cr_assert_eq(run(kernels[i], WAVE, &out[i], in), RUN_FINISHED);
    }
    for (int i = 0; i < WAVE; i++) {
        cr_assert_eq(out[0].words[i], in->bytes[i]);
        cr_assert_eq(out[1].words[i], in->shorts[i]);
        cr_assert_eq(out[2].words[i], in->chars[i]);
        cr_assert_eq(out[3].bytes[i], (int8_t)in->words[i]);
        cr_assert_eq(out[4].shorts[i], (int16_t)in->words[i]);
    }
    cr_assert(out[3].bytes[WAVE] == 0 && out[4].shorts[WAVE] == 0, "a store was too wide");
}

static void check_wide_scalar_loads(void) {
    uint32_t *in = host_memory(sizeof *in * WAVE, true);
    uint32_t *out = host_memory(sizeof *out * WAVE, true);
    for (int i = 0; i < WAVE; i++) {
        in[i] = (uint32_t)random_bits();
    }
    const char *kernels[] = {"polynomial_4", "polynomial_8", "polynomial_16"};
    for (size_t i = 0; i < COUNT(kernels); i++) {
        cr_assert_eq(run(kernels[i], WAVE, out, in), RUN_FINISHED);
        for (uint32_t item = 0; item < WAVE; item++) {
            uint32_t sum = 0;
            for (int term = 0; term < 4 << i; term++) {
                sum = sum * item + in[term];
            }
            cr_assert_eq(out[item], sum);
        }
    }
}

static void check_atomics(void) {
    enum {
        ITEMS = 200
    };
    uint32_t *counter = host_memory(sizeof *counter, true);
    uint32_t *holders = host_memory(sizeof *holders * ITEMS, true);
    cr_assert_eq(run("take_tickets", ITEMS, holders, counter), RUN_FINISHED);
    cr_assert_eq(*counter, ITEMS);
    bool has_ticket[ITEMS] = {false};
    for (int i = 0; i < ITEMS; i++) {
        cr_assert(holders[i] < ITEMS && !has_ticket[holders[i]]);
        has_ticket[holders[i]] = true;
    }
}

static uint64_t element_at(const uint8_t *elements, size_t bytes, size_t index) {
    uint64_t value = 0;
    memcpy(&value, elements + index * bytes, bytes);
    return value;
}

/* The model takes the lanes in order. */
static void check_updates(const char *kernel, size_t bytes) {
    const uint64_t all = UINT64_MAX >> (64 - 8 * bytes);
    uint8_t *shared = host_memory(3 * bytes, true);
    uint8_t *found = host_memory(3 * bytes * WAVE, true);
    cr_assert_eq(run(kernel, WAVE, found, shared), RUN_FINISHED);
    for (uint64_t turn = 0; turn <= WAVE; turn++) {
        const uint8_t *before = turn < WAVE ? found + 3 * bytes * turn : shared;
        cr_assert_eq(element_at(before, bytes, 0), turn * 0x180000001 & all);
        cr_assert_eq(element_at(before, bytes, 1), turn * 0x100000001 & all);
        cr_assert_eq(element_at(before, bytes, 2), turn ? 0x100000001 & all : 0);
    }
}

static void check_ordered_accesses(void) {
    uint32_t *in = host_memory(sizeof *in * WAVE, true);
    uint32_t *out = host_memory(sizeof *out * WAVE, true);
    in[3] = 5;
    cr_assert_eq(run("order_accesses", WAVE, out, in), RUN_FINISHED);
    cr_assert(in[3] == 5 && out[3] == 7);
}

static void check_lanes(void) {
    int32_t *in = host_memory(sizeof *in * WAVE, true);
    int32_t *out = host_memory(sizeof *out * WAVE, true);
    for (int i = 0; i < WAVE; i++) {
        in[i] = 1000 + i * i;
    }
    cr_assert_eq(run("cross_lanes", WAVE, out, in), RUN_FINISHED);
    for (int i = 0; i < WAVE; i++) {
        cr_assert_eq(out[i], i == 5 ? in[0] + in[37] : in[i]);
    }
}

/* The counts go to a file with no name. Returns its descriptor. */
static int start_counting(void) {
    char path[64];
    int file = memfd_create("counts", 0);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    setenv("GPUJIT_MODEL_COUNTS", path, 1);
    return file;
}

static uint64_t count_of(int counts, const char *mnemonic) {
    size_t length = strlen(mnemonic);
    length -= strstr(mnemonic, "_e32") || strstr(mnemonic, "_e64") ? strlen("_e32") : 0;
    FILE *lines = fdopen(dup(counts), "r");
    rewind(lines);
    uint64_t total = 0;
    for (char line[128]; fgets(line, sizeof line, lines);) {
        if (strncmp(line, mnemonic, length) == 0 && line[length] == ' ') {
            total += strtoull(line + length, NULL, 10);
        }
    }
    fclose(lines);
    return total;
}

TEST_BOTH(results, match_the_host_and_use_all_that_we_emit) {
    int counts = start_counting();
    start_with("compiled", processor);
    for (size_t i = 0; i < COUNT(functions); i++) {
        expect_host_results(&functions[i], false, VECTOR_CASES);
        expect_host_results(&functions[i], true, SCALAR_CASES);
    }
    check_sizes();
    check_wide_scalar_loads();
    check_atomics();
    check_updates("update_words", sizeof(uint32_t));
    check_updates("update_pairs", sizeof(uint64_t));
    check_ordered_accesses();
    check_lanes();

    unsigned for_others = strcmp(processor, "gfx942") == 0 ? LACKS_SCOPE_BITS : NEEDS_SCOPE_BITS;
    for (const gcn_form *form = gcn_forms + 1; form < gcn_forms + GCN_INSTRUCTION_COUNT; form++) {
        cr_expect((form->flags & for_others) || count_of(counts, form->mnemonic) > 0,
                  "none of clang's kernels ran %s on %s", form->mnemonic, processor);
    }
}

TEST_BOTH(results, of_division_and_roots_are_correctly_rounded) {
    start_with("compiled", processor);
    const char *names[] = {"divide_f32", "divide_f64", "root_f32", "root_f64"};
    for (size_t i = 0; i < COUNT(names); i++) {
        expect_host_results(find_function(names[i]), false, HARD_CASES);
    }
}

TEST_BOTH(results, are_wrong_when_denormals_are_flushed) {
    setenv("GPUJIT_MODEL_FAULT", "flush_denormals", 1);
    start_with("compiled", processor);
    cr_expect_not_null(find_difference(find_function("multiply_f32"), false, VECTOR_CASES));
    cr_expect_not_null(find_difference(find_function("add_f64"), false, VECTOR_CASES));
    expect_host_results(find_function("add_64"), false, VECTOR_CASES);
}

Test(results, of_approximations_err_both_ways_within_their_bounds) {
    start_with("compiled", "gfx90a");
    double *in = host_memory(sizeof *in * VECTOR_CASES, true);
    double *out = host_memory(sizeof *out * 2 * VECTOR_CASES, true);
    for (int i = 0; i < VECTOR_CASES; i++) {
        in[i] = 1 + 3.0 * i / VECTOR_CASES;
    }
    cr_assert_eq(run("approximate", VECTOR_CASES, out, in), RUN_FINISHED);

    double least[2] = {0, 0};
    double most[2] = {0, 0};
    for (int i = 0; i < VECTOR_CASES; i++) {
        double reciprocal = 1 / in[i];
        double shares_of_bound[2] = {
            (out[2 * i] - reciprocal) / ldexp(1, ilogb(reciprocal) - 52 + 29),
            (out[2 * i + 1] - sqrt(in[i])) / 0x1p-23,
        };
        for (int j = 0; j < 2; j++) {
            least[j] = fmin(least[j], shares_of_bound[j]);
            most[j] = fmax(most[j], shares_of_bound[j]);
        }
    }
    for (int j = 0; j < 2; j++) {
        cr_expect(least[j] >= -1 && least[j] < -0.9, "%g", least[j]);
        cr_expect(most[j] <= 1 && most[j] > 0.9, "%g", most[j]);
    }
}

Test(results, are_counted_without_the_runtime_s_copies) {
    int counts = start_counting();
    start_with("compiled", "gfx90a");
    int8_t bytes[3 * WAVE] = {0};
    void *in = on_device(bytes, sizeof bytes);
    void *out = device_memory(sizeof(int32_t) * COUNT(bytes));
    cr_assert_eq(run("widen_bytes", COUNT(bytes), out, in), RUN_FINISHED);
    cr_assert_eq(run("widen_bytes", WAVE, out, in), RUN_FINISHED);
    cr_expect_eq(count_of(counts, "global_load_sbyte"), 4);
    cr_expect_eq(count_of(counts, "s_endpgm"), 4);
}
