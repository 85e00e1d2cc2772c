/* The kernels that clang compiles for the GPUs. Each takes an output and an input. */
#include "tests/model/checks/functions.h"

#ifdef __AMDGCN__

#define GLOBAL __attribute__((address_space(1)))
#define KERNEL __attribute__((amdgpu_kernel, visibility("protected"))) void
#define GROUP __builtin_amdgcn_workgroup_id_x()
#define LANE __builtin_amdgcn_workitem_id_x()
#define ITEM (GROUP * 64 + LANE)

/* With an input for each work item clang uses the vector unit. With one for each wave it uses the
 * scalar unit where it can. */
#define DEFINE_KERNELS(name, input, output, value)                                                 \
    KERNEL vector_##name(GLOBAL uint64_t *restrict out, GLOBAL const uint64_t *restrict in) {      \
        out[ITEM] = name((pattern){in[2 * ITEM]}, (pattern){in[2 * ITEM + 1]});                    \
    }                                                                                              \
    KERNEL scalar_##name(GLOBAL uint64_t *restrict out, GLOBAL const uint64_t *restrict in) {      \
        out[GROUP] = name((pattern){in[2 * GROUP]}, (pattern){in[2 * GROUP + 1]});                 \
    }
FUNCTIONS(DEFINE_KERNELS)

#define DEFINE_COPY(name, from, to)                                                                \
    KERNEL name(GLOBAL to *out, GLOBAL const from *in) {                                           \
        out[ITEM] = in[ITEM];                                                                      \
    }
DEFINE_COPY(widen_bytes, int8_t, int32_t)
DEFINE_COPY(widen_shorts, int16_t, int32_t)
DEFINE_COPY(widen_chars, uint16_t, int32_t)
DEFINE_COPY(narrow_to_bytes, int32_t, int8_t)
DEFINE_COPY(narrow_to_shorts, int32_t, int16_t)

/* A polynomial in the item's number, whose coefficients come by one wide scalar load. */
#define DEFINE_POLYNOMIAL(count)                                                                   \
    KERNEL polynomial_##count(GLOBAL uint32_t *restrict out, GLOBAL const uint32_t *restrict in) { \
        uint32_t sum = 0;                                                                          \
        for (int i = 0; i < (count); i++) {                                                        \
            sum = sum * ITEM + in[i];                                                              \
        }                                                                                          \
        out[ITEM] = sum;                                                                           \
    }
DEFINE_POLYNOMIAL(4)
DEFINE_POLYNOMIAL(8)
DEFINE_POLYNOMIAL(16)

KERNEL take_tickets(GLOBAL uint32_t *out, GLOBAL uint32_t *counter) {
    out[__atomic_fetch_add(counter, 1, __ATOMIC_RELAXED)] = ITEM;
}

/* Each item adds to element 0, swaps its number into element 1, and tries to claim element 2 for
 * itself. It gives back the three values that it found. */
#define DEFINE_UPDATES(name, type)                                                                 \
    KERNEL name(GLOBAL type *out, GLOBAL type *shared) {                                           \
        type own = (type)0x100000001 * (ITEM + 1);                                                 \
        type expected = 0;                                                                         \
        out[3 * ITEM] = __atomic_fetch_add(shared, (type)0x180000001, __ATOMIC_RELAXED);           \
        out[3 * ITEM + 1] = __atomic_exchange_n(shared + 1, own, __ATOMIC_RELAXED);                \
        __atomic_compare_exchange_n(shared + 2, &expected, own, 0, __ATOMIC_RELAXED,               \
                                    __ATOMIC_RELAXED);                                             \
        out[3 * ITEM + 2] = expected;                                                              \
    }
DEFINE_UPDATES(update_words, uint32_t)
DEFINE_UPDATES(update_pairs, uint64_t)

/* Every kind of fence and of access that has the device's scope. ordering.c has it as our IR. */
KERNEL order_accesses(GLOBAL uint32_t *out, GLOBAL uint32_t *in) {
    uint32_t value = __scoped_atomic_load_n(in + ITEM, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "agent");
    out[ITEM] = value;
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent");
    __scoped_atomic_store_n(in + ITEM, 7, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
    __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent");
    out[ITEM] =
        __scoped_atomic_exchange_n(in + ITEM, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

int write_lane(int value, int lane, int old) __asm("llvm.amdgcn.writelane.i32");

KERNEL cross_lanes(GLOBAL int32_t *out, GLOBAL const int32_t *in) {
    int32_t own = in[ITEM];
    int32_t sum = __builtin_amdgcn_readfirstlane(own) + __builtin_amdgcn_readlane(own, 37);
    out[ITEM] = write_lane(sum, 5, own);
}

KERNEL number_grid(GLOBAL uint32_t *out, GLOBAL const uint32_t *width) {
    uint32_t y = __builtin_amdgcn_workgroup_id_y();
    out[y * *width + ITEM] = y << 16 | ITEM;
}

KERNEL approximate(GLOBAL double *out, GLOBAL const double *in) {
    out[2 * ITEM] = __builtin_amdgcn_rcp(in[ITEM]);
    out[2 * ITEM + 1] = __builtin_amdgcn_sqrtf((float)in[ITEM]);
}

KERNEL await_host(GLOBAL uint32_t *has_started, GLOBAL uint32_t *flag) {
    __atomic_store_n(has_started, 1, __ATOMIC_RELAXED);
    while (!__atomic_load_n(flag, __ATOMIC_RELAXED)) {
    }
}

#endif
