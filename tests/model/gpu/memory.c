/* Loads, stores and atomics, with the rules about where they may reach and what they may see.
 *
 * The sources of a vector memory instruction are its vector address, its data if it has any, and
 * its scalar address. */
#include "tests/model/gpu/numbers.h"
#include "tests/model/gpu/wave.h"

#include <inttypes.h>

enum {
    DWORD = sizeof(uint32_t)
};

/* ---- Finding an address ---- */

static bool contains(const allocation *memory, uint64_t address, uint32_t bytes) {
    uint64_t offset = address - memory->address;
    return offset < memory->bytes && bytes <= memory->bytes - offset;
}

static allocation *find_allocation(dispatch *owner, uint64_t address) {
    for (unsigned i = 0; i < RECENT_ALLOCATIONS && owner->recent[i]; i++) {
        if (contains(owner->recent[i], address, 1)) {
            return owner->recent[i];
        }
    }
    allocation *found = retain_allocation(address);
    if (found) {
        allocation **slot = &owner->recent[owner->evictions++ % RECENT_ALLOCATIONS];
        if (*slot) {
            release_allocation(*slot);
        }
        *slot = found;
    }
    return found;
}

static allocation *reach(wave *self, uint64_t address, uint32_t bytes) {
    dispatch *owner = self->dispatch;
    allocation *found = find_allocation(owner, address);
    bool is_inside = found && contains(found, address, bytes);
    if (!is_inside || !is_mapped(found, owner->request->node)) {
        owner->result.fault_address = address;
        violate(self,
                is_inside ? "access to memory not given to this GPU"
                          : "access outside an allocation",
                "%u bytes at 0x%" PRIx64, bytes, address);
    }
    return found;
}

static void find_addresses(const wave *self, const instruction *current,
                           uint64_t addresses[restrict LANES]) {
    const operand *vector = &current->sources[0];
    bool has_data = current->operation->traits & (IS_STORE | IS_ATOMIC);
    uint64_t base = read_scalar(self, &current->sources[1 + has_data]) + current->offset;
    static const lanes zeros;
    const lanes *low = vector->count >= 1 ? &self->vectors[vector->first] : &zeros;
    const lanes *high = vector->count == 2 ? low + 1 : &zeros;
    for (unsigned lane = 0; lane < LANES; lane++) {
        addresses[lane] = base + (low->of[lane] | (uint64_t)high->of[lane] << 32);
    }
}

/* The lanes, active or not, whose whole access lies in an allocation. */
static uint64_t lanes_inside(const allocation *memory, const uint64_t addresses[LANES],
                             uint32_t bytes) {
    uint64_t inside = 0;
    for (uint64_t lane = 0; lane < LANES; lane++) {
        inside |= (uint64_t)(addresses[lane] - memory->address <= memory->bytes - bytes) << lane;
    }
    return inside;
}

typedef void lane_access(wave *self, const instruction *current, const allocation *memory,
                         const uint64_t addresses[LANES], uint64_t mask);

/* Calls `access` for each allocation that the active lanes touch, which is nearly always one. */
static inline void for_each_allocation(wave *self, const instruction *current,
                                       lane_access *access) {
    uint64_t addresses[LANES];
    find_addresses(self, current, addresses);
    uint32_t bytes = current->operation->bytes;
    for (uint64_t left = active_lanes(self); left;) {
        const allocation *memory = reach(self, addresses[__builtin_ctzll(left)], bytes);
        uint64_t mask = left & lanes_inside(memory, addresses, bytes);
        access(self, current, memory, addresses, mask);
        left &= ~mask;
    }
}

static uint8_t *contents_at(const allocation *memory, uint64_t address) {
    return memory->contents + (address - memory->address);
}

/* ---- Caches ---- */

/* A cached load may go on giving its first answer, so a wave must not poll the host with one. */
static void check_staleness(wave *self, const instruction *current, const allocation *memory,
                            uint64_t address) {
    if (memory->kind == ALLOCATION_DEVICE || current->is_system_coherent ||
        current->operation->bytes < DWORD) {
        return;
    }
    wave_history *history = &self->history;
    uint32_t value;
    memcpy(&value, contents_at(memory, address), sizeof value);
    if (address == history->cached_address && value != history->cached_value) {
        violate(self, "stale cache",
                "the host has changed 0x%" PRIx64 ", which a cached load "
                "might never see",
                address);
    }
    history->cached_address = address;
    history->cached_value = value;
}

static void invalidate_caches(wave *self, const instruction *current) {
    (void)current;
    self->history.cached_address = 0;
}

static void note_written(wave *self, const allocation *memory, const uint64_t addresses[LANES],
                         uint64_t mask) {
    const dispatch *owner = self->dispatch;
    self->history.cached_address = 0;
    if (!memory->writers || owner->is_runtime_kernel) {
        return;
    }
    uint32_t number = owner->number;
    uint32_t bytes = self->current->operation->bytes;
    while (mask) {
        uint64_t offset = addresses[take_lane(&mask)] - memory->address;
        for (uint64_t dword = offset / DWORD; dword * DWORD < offset + bytes; dword++) {
            memory->writers[dword] = number;
        }
    }
}

/* ---- Scalar loads ---- */

static void load_scalars(wave *self, const instruction *current) {
    uint64_t address = read_scalar(self, &current->sources[0]) +
                       read_scalar(self, &current->sources[1]) + current->offset;
    uint32_t bytes = current->operation->bytes;
    if (address % DWORD != 0) {
        violate(self, "misaligned access", "a scalar load drops the low bits of 0x%" PRIx64,
                address);
    }
    const allocation *memory = reach(self, address, bytes);
    for (uint32_t i = 0; memory->writers && i < bytes / DWORD; i++) {
        if (memory->writers[(address - memory->address) / DWORD + i] == self->dispatch->number) {
            violate(self, "stale cache",
                    "a scalar load might not see this dispatch's write to "
                    "0x%" PRIx64,
                    address + i * DWORD);
        }
    }
    check_staleness(self, current, memory, address);
    memcpy(&self->scalars[current->results[0].first], contents_at(memory, address), bytes);
}

/* ---- Global memory ---- */

static uint32_t extend(const operation *meaning, uint32_t value) {
    return meaning->traits & IS_SIGNED
               ? (uint32_t)signed_field((int32_t)value, 0, 8 * meaning->bytes)
               : value;
}

static void load_lanes(wave *self, const instruction *current, const allocation *memory,
                       const uint64_t addresses[LANES], uint64_t mask) {
    const operation *meaning = current->operation;
    const allocation place = {.address = memory->address, .contents = memory->contents};
    lanes *result = &self->vectors[current->results[0].first];
    check_staleness(self, current, memory, addresses[__builtin_ctzll(mask)]);
    for (unsigned word = 0; word < meaning->bytes / DWORD; word++) {
        for (uint64_t left = mask; left;) {
            unsigned lane = take_lane(&left);
            memcpy(&result[word].of[lane], contents_at(&place, addresses[lane]) + word * DWORD,
                   DWORD);
        }
    }
    while (meaning->bytes < DWORD && mask) {
        unsigned lane = take_lane(&mask);
        const uint8_t *from = contents_at(&place, addresses[lane]);
        result->of[lane] = extend(meaning, meaning->bytes == 1 ? from[0] : from[0] | from[1] << 8);
    }
}

static void store_lanes(wave *self, const instruction *current, const allocation *memory,
                        const uint64_t addresses[LANES], uint64_t mask) {
    uint32_t bytes = current->operation->bytes;
    const allocation place = {.address = memory->address, .contents = memory->contents};
    const lanes *data = &self->vectors[current->sources[1].first];
    note_written(self, memory, addresses, mask);
    for (unsigned word = 0; word < bytes / DWORD; word++) {
        for (uint64_t left = mask; left;) {
            unsigned lane = take_lane(&left);
            memcpy(contents_at(&place, addresses[lane]) + word * DWORD, &data[word].of[lane],
                   DWORD);
        }
    }
    while (bytes < DWORD && mask) {
        unsigned lane = take_lane(&mask);
        uint8_t *to = contents_at(&place, addresses[lane]);
        to[0] = (uint8_t)data->of[lane];
        to[bytes - 1] = (uint8_t)(data->of[lane] >> 8 * (bytes - 1));
    }
}

static void load_global(wave *self, const instruction *current) {
    for_each_allocation(self, current, load_lanes);
}

static void store_global(wave *self, const instruction *current) {
    for_each_allocation(self, current, store_lanes);
}

/* ---- Atomics: the three that PCIe carries ---- */

typedef enum atomic_kind {
    ATOMIC_ADD,
    ATOMIC_SWAP,
    ATOMIC_COMPARE_AND_SWAP,
} atomic_kind;

static uint64_t lane_value(const lanes *first, unsigned lane, uint32_t bytes) {
    return first[0].of[lane] | (bytes > DWORD ? (uint64_t)first[1].of[lane] << 32 : 0);
}

#define DEFINE_UPDATE(name, type)                                                                  \
    static type name(atomic_kind kind, void *place, type value, type expected) {                   \
        _Atomic type *target = place;                                                              \
        if (kind == ATOMIC_COMPARE_AND_SWAP) {                                                     \
            atomic_compare_exchange_strong(target, &expected, value);                              \
            return expected;                                                                       \
        }                                                                                          \
        return kind == ATOMIC_ADD ? atomic_fetch_add(target, value)                                \
                                  : atomic_exchange(target, value);                                \
    }
DEFINE_UPDATE(update_dword, uint32_t)
DEFINE_UPDATE(update_qword, uint64_t)

static void update_global(wave *self, const instruction *current, atomic_kind kind) {
    uint64_t addresses[LANES];
    find_addresses(self, current, addresses);
    uint32_t bytes = current->operation->bytes;
    const lanes *data = &self->vectors[current->sources[1].first];
    const operand *result = &current->results[0];
    for (uint64_t left = active_lanes(self); left;) {
        unsigned lane = take_lane(&left);
        if (addresses[lane] % bytes != 0) {
            violate(self, "misaligned access", "an atomic at 0x%" PRIx64, addresses[lane]);
        }
        const allocation *memory = reach(self, addresses[lane], bytes);
        note_written(self, memory, addresses, 1ULL << lane);

        void *place = contents_at(memory, addresses[lane]);
        uint64_t value = lane_value(data, lane, bytes);
        uint64_t expected =
            kind == ATOMIC_COMPARE_AND_SWAP ? lane_value(data + bytes / DWORD, lane, bytes) : 0;
        uint64_t old = bytes == DWORD ? update_dword(kind, place, value, expected)
                                      : update_qword(kind, place, value, expected);
        for (unsigned word = 0; word < result->count; word++) {
            self->vectors[result->first + word].of[lane] = (uint32_t)(old >> 32 * word);
        }
    }
}

static void add_atomically(wave *self, const instruction *current) {
    update_global(self, current, ATOMIC_ADD);
}

static void swap_atomically(wave *self, const instruction *current) {
    update_global(self, current, ATOMIC_SWAP);
}

static void compare_and_swap(wave *self, const instruction *current) {
    update_global(self, current, ATOMIC_COMPARE_AND_SWAP);
}

/* ---- Scratch ---- */

/* Takes from `left` the lanes that share its first lane's offset, which for a spill is all. */
static uint64_t take_scratch_lanes(wave *self, const uint64_t offsets[LANES], uint64_t *left,
                                   uint32_t *offset) {
    *offset = (uint32_t)offsets[__builtin_ctzll(*left)];
    uint32_t bytes = self->current->operation->bytes;
    if ((uint64_t)*offset + bytes > self->dispatch->scratch_bytes) {
        violate(self, "scratch beyond the descriptor", "%u bytes at %u, of %u", bytes, *offset,
                self->dispatch->scratch_bytes);
    }
    if (self->history.uninitialised_scalars & scalar_range(FLAT_SCRATCH, 2) ||
        scalar_pair(self, FLAT_SCRATCH) != self->scratch_address) {
        violate(self, "scratch not set up", "flat_scratch must be its base plus the wave's offset");
    }
    uint64_t mask = 0;
    for (uint64_t lane = 0; lane < LANES; lane++) {
        mask |= (uint64_t)((uint32_t)offsets[lane] == *offset) << lane;
    }
    mask &= *left;
    *left &= ~mask;
    return mask;
}

/* Moves one register's bytes of an access, either way. Scratch keeps the lanes' lack of a value. */
static void move_scratch(wave *self, unsigned vector, uint32_t offset, uint64_t mask) {
    const operation *meaning = self->current->operation;
    bool is_store = meaning->traits & IS_STORE;
    uint32_t bytes = LESSER(meaning->bytes, DWORD);
    lanes *scratch = self->dispatch->scratch;
    lanes *data = &self->vectors[vector];

    uint64_t *in_register = &self->history.vectors[vector].initialised;
    for (uint32_t i = 0; i < bytes; i++) {
        uint64_t *in_scratch = &self->dispatch->scratch_initialised[offset + i];
        if (is_store) {
            *in_scratch = (*in_scratch & ~mask) | (*in_register & mask);
        } else {
            *in_register &= *in_scratch | ~mask;
        }
    }

    if (bytes == DWORD && offset % DWORD == 0) {
        lanes *slot = &scratch[offset / DWORD];
        merge_lanes(is_store ? slot : data, is_store ? data : slot, mask);
        return;
    }
    while (mask) {
        unsigned lane = take_lane(&mask);
        uint32_t loaded = 0;
        for (uint32_t i = 0; i < bytes; i++) {
            uint8_t *byte =
                (uint8_t *)&scratch[(offset + i) / DWORD].of[lane] + (offset + i) % DWORD;
            if (is_store) {
                *byte = (uint8_t)(data->of[lane] >> 8 * i);
            }
            loaded |= (uint32_t)*byte << 8 * i;
        }
        if (!is_store) {
            data->of[lane] = extend(meaning, loaded);
        }
    }
}

static void access_scratch(wave *self, const instruction *current) {
    bool is_store = current->operation->traits & IS_STORE;
    const operand *data = is_store ? &current->sources[1] : &current->results[0];
    uint64_t offsets[LANES];
    find_addresses(self, current, offsets);
    for (uint64_t left = active_lanes(self); left;) {
        uint32_t offset;
        uint64_t mask = take_scratch_lanes(self, offsets, &left, &offset);
        for (unsigned word = 0; word < data->count; word++) {
            move_scratch(self, data->first + word, offset + word * DWORD, mask);
        }
    }
}

/* ---- The table. An operand's size comes from the listing, so its type only marks its place. ----
 */

#define ANY TYPE_u32

#define SCALAR_LOAD(suffix, size)                                                                  \
    { "s_load_" suffix, load_scalars, UNIT_SCALAR_MEMORY, {ANY}, {ANY, ANY}, .bytes = (size) }

#define LOAD(name, function, base, traits, size)                                                   \
    { name, function, UNIT_VECTOR_MEMORY, {ANY}, {ANY, base}, traits, .bytes = (size) }
#define STORE(name, function, base, traits, size)                                                  \
    {                                                                                              \
        name, function, UNIT_VECTOR_MEMORY, {0}, {ANY, ANY, base}, IS_STORE | (traits),            \
            .bytes = (size)                                                                        \
    }

/* A flat address is taken to be a global one: the model has no LDS, and no aperture for scratch. */
#define LOADS(suffix, traits, size)                                                                \
    LOAD("global_load_" suffix, load_global, ANY, traits, size),                                   \
        LOAD("flat_load_" suffix, load_global, TYPE_none, traits, size),                           \
        LOAD("scratch_load_" suffix, access_scratch, ANY, IN_SCRATCH | (traits), size)
#define STORES(suffix, size)                                                                       \
    STORE("global_store_" suffix, store_global, ANY, 0, size),                                     \
        STORE("flat_store_" suffix, store_global, TYPE_none, 0, size),                             \
        STORE("scratch_store_" suffix, access_scratch, ANY, IN_SCRATCH, size)

#define ATOMIC(name, function, size)                                                               \
    { name, function, UNIT_VECTOR_MEMORY, {ANY}, {ANY, ANY, ANY}, IS_ATOMIC, .bytes = (size) }
#define ATOMICS(name, function)                                                                    \
    ATOMIC("global_atomic_" name, function, 4), ATOMIC("global_atomic_" name "_x2", function, 8)

/* These do not count as vector memory instructions here, which only makes a later wait stricter. */
#define CACHE_CONTROL(name)                                                                        \
    { name, invalidate_caches, .unit = UNIT_SCALAR }

static const operation rows[] = {
    SCALAR_LOAD("dword", 4),
    SCALAR_LOAD("dwordx2", 8),
    SCALAR_LOAD("dwordx4", 16),
    SCALAR_LOAD("dwordx8", 32),
    SCALAR_LOAD("dwordx16", 64),
    LOADS("ubyte", 0, 1),
    LOADS("sbyte", IS_SIGNED, 1),
    LOADS("ushort", 0, 2),
    LOADS("sshort", IS_SIGNED, 2),
    LOADS("dword", 0, 4),
    LOADS("dwordx2", 0, 8),
    LOADS("dwordx3", 0, 12),
    LOADS("dwordx4", 0, 16),
    STORES("byte", 1),
    STORES("short", 2),
    STORES("dword", 4),
    STORES("dwordx2", 8),
    STORES("dwordx3", 12),
    STORES("dwordx4", 16),
    ATOMICS("add", add_atomically),
    ATOMICS("swap", swap_atomically),
    ATOMICS("cmpswap", compare_and_swap),
    CACHE_CONTROL("buffer_inv"),
    CACHE_CONTROL("buffer_invl2"),
    CACHE_CONTROL("buffer_wbinvl1_vol"),
    CACHE_CONTROL("buffer_wbl2"),
};

const operation_table memory_operations = OPERATION_TABLE(rows);
