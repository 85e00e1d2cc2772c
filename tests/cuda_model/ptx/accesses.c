/* Loads, stores and atomics. Memory is sequentially consistent, so no missing fence shows. */
#include "tests/cuda_model/ptx/grid.h"
#include "tests/cuda_model/ptx/handlers.h"

#include <inttypes.h>

#define INLINE static inline __attribute__((always_inline))

static void *misaligned(thread *self, const instruction *at, uint64_t address, uint32_t bytes) {
    thread_fault(self, at, CUDA_ERROR_MISALIGNED_ADDRESS,
                 "misaligned access of %u bytes at %#" PRIx64, bytes, address);
    return NULL;
}

static void *outside(thread *self, const instruction *at, uint64_t address, const char *space) {
    thread_fault(self, at, CUDA_ERROR_ILLEGAL_ADDRESS, "access outside %s at %#" PRIx64, space,
                 address);
    return NULL;
}

static void *stale(thread *self, const instruction *at, uint64_t address) {
    thread_fault(self, at, CUDA_ERROR_LAUNCH_FAILED,
                 "the launch both writes %#" PRIx64 " and reads it with ld.global.nc", address);
    return NULL;
}

/* Each of these returns NULL after a fault. */
INLINE void *locate_global(thread *self, const instruction *at, uint64_t address, uint32_t bytes,
                           access_kind kind) {
    const grid *launch = self->grid;
    const region *found = address_space_find(address, bytes);
    if (!found || (found->gpu != launch->gpu && found->gpu != ON_HOST)) {
        return outside(self, at, address, "an allocation");
    }
    uint64_t offset = address - found->address;
    if (kind != LOAD_GLOBAL && launch->written_mark) {
        uint8_t *mark = &found->marks[offset];
        if (*mark == (kind == LOAD_READ_ONLY ? launch->written_mark : launch->cached_mark)) {
            return stale(self, at, address);
        }
        *mark = kind == LOAD_READ_ONLY ? launch->cached_mark : launch->written_mark;
    }
    return found->contents + offset;
}

INLINE void *locate(thread *self, const instruction *at, const word *registers, uint32_t bytes,
                    access_kind kind) {
    uint64_t address = registers[at->a].u64 + (uint64_t)(int64_t)at->offset;
    if (address % bytes != 0) {
        return misaligned(self, at, address, bytes);
    }
    if (kind == LOAD_PARAMETER) {
        return lies_within(address, bytes, self->grid->program->parameter_bytes)
                   ? self->grid->parameters + address
                   : outside(self, at, address, "the parameters");
    }
    if (kind == LOAD_LOCAL || kind == STORE_LOCAL) {
        return lies_within(address, bytes, self->grid->program->local_bytes)
                   ? self->local + address
                   : outside(self, at, address, "local memory");
    }
    return locate_global(self, at, address, bytes, kind);
}

const instruction *run_vector_address(const instruction *at, word *registers, thread *self) {
    uint64_t address = registers[at->a].u64 + (uint64_t)(int64_t)at->offset;
    if (address % at->c != 0) {
        return misaligned(self, at, address, at->c);
    }
    registers[at->d].u64 = address;
    CONTINUE_AT(at + 1);
}

/* Launches on other streams, and the host, run at the same time. */
#define LOAD registers[at->d].u64 = (uint64_t)__atomic_load_n(place, __ATOMIC_RELAXED)
#define STORE __atomic_store_n(place, registers[at->b].u64, __ATOMIC_RELAXED)
#define UPDATE(how) registers[at->d].u64 = how(place, registers[at->b].u64, __ATOMIC_SEQ_CST)
#define COMPARE                                                                                    \
    registers[at->d].u64 =                                                                         \
        __sync_val_compare_and_swap(place, registers[at->b].u64, registers[at->c].u64)

// clang-format off
#define WORDS(X, kind, action) X(kind, uint32_t, action) X(kind, uint64_t, action)
#define SIZES(X, kind, action) X(kind, uint8_t, action) X(kind, uint16_t, action) WORDS(X, kind, action)
#define LOADS(X, kind) SIZES(X, kind, LOAD) X(kind, int8_t, LOAD) X(kind, int16_t, LOAD) X(kind, int32_t, LOAD)
#define ACCESSES(X)                                                                                \
    LOADS(X, LOAD_GLOBAL)                                                                          \
    LOADS(X, LOAD_READ_ONLY)                                                                       \
    LOADS(X, LOAD_PARAMETER)                                                                       \
    LOADS(X, LOAD_LOCAL)                                                                           \
    SIZES(X, STORE_GLOBAL, STORE)                                                                  \
    SIZES(X, STORE_LOCAL, STORE)                                                                   \
    WORDS(X, ATOMIC_ADD, UPDATE(__atomic_fetch_add))                                               \
    WORDS(X, ATOMIC_EXCHANGE, UPDATE(__atomic_exchange_n))                                         \
    WORDS(X, ATOMIC_COMPARE, COMPARE)
// clang-format on

#define X(kind, type, action)                                                                      \
    static const instruction *kind##_##type(const instruction *at, word *registers,                \
                                            thread *self) {                                        \
        type *place = locate(self, at, registers, sizeof(type), kind);                             \
        if (!place) {                                                                              \
            return NULL;                                                                           \
        }                                                                                          \
        action;                                                                                    \
        CONTINUE_AT(at + 1);                                                                       \
    }
ACCESSES(X) // NOLINT(bugprone-signed-char-misuse,cert-str34-c,readability-non-const-parameter)
#undef X

handler *find_access(access_kind kind, uint32_t bytes, bool is_signed) {
    static handler *const accesses[ACCESS_KINDS][sizeof(uint64_t) + 1][2] = {
#define X(kind, type, action) [kind][sizeof(type)][(type)-1 < 1] = kind##_##type,
        ACCESSES(X)
#undef X
    };
    /* The sign matters only to a load that is narrower than a register can be. */
    handler *const *forms = accesses[kind][bytes];
    return is_signed && forms[1] ? forms[1] : forms[0];
}
