/* The model is also a tool in the runtime's sense (HSA_TOOLS_LIB), and so may wrap its calls. It
 * does that for three things which the driver's interface does not carry:
 *
 *   - when a doorbell has rung, so that idle queues can sleep;
 *   - the exact size of device memory;
 *   - gfx942, which Debian's runtime predates. That runtime is told of a gfx908, and the names and
 *     the ELF machine number are translated here. A client sees a gfx942. */
#include "tests/model/driver/allocations.h"
#include "tests/model/driver/queues.h"
#include "tests/model/settings.h"

#include <elf.h>
#include <hsa/hsa_ext_amd.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* The layout is that of hsa_api_trace.h, which is C++. Its tables only ever grow at the end. */
typedef void (*any_function)(void);

typedef struct call_table {
    uint32_t version[4];
    any_function slots[];
} call_table;

typedef struct call_tables {
    uint32_t version[4];
    call_table *core;
    call_table *amd;
} call_tables;

/* The call, our wrapper, the table and the slot. */
#define HOOKS(X)                                                                                   \
    X(hsa_agent_get_info, get_agent_info, core, 6)                                                 \
    X(hsa_memory_copy, copy_memory, core, 35)                                                      \
    X(hsa_signal_store_relaxed, store_relaxed, core, 41)                                           \
    X(hsa_signal_store_screlease, store_release, core, 42)                                         \
    X(hsa_executable_freeze, freeze, core, 86)                                                     \
    X(hsa_isa_get_info_alt, get_isa_info, core, 109)                                               \
    X(hsa_code_object_reader_create_from_memory, create_reader, core, 116)                         \
    X(hsa_code_object_reader_destroy, destroy_reader, core, 117)                                   \
    X(hsa_amd_memory_pool_allocate, allocate, amd, 13)                                             \
    X(hsa_amd_memory_async_copy, start_copy, amd, 15)                                              \
    X(hsa_amd_memory_fill, fill_memory, amd, 22)

static struct {
#define X(call, wrapper, table, slot) __typeof__(call) *wrapper;
    HOOKS(X)
#undef X
} real;

/* ---- Doorbells ---- */

static void store_relaxed(hsa_signal_t signal, hsa_signal_value_t value) {
    real.store_relaxed(signal, value);
    wake_queues();
}

static void store_release(hsa_signal_t signal, hsa_signal_value_t value) {
    real.store_release(signal, value);
    wake_queues();
}

static hsa_status_t start_copy(void *to, hsa_agent_t to_agent, const void *from,
                               hsa_agent_t from_agent, size_t bytes, uint32_t dependency_count,
                               const hsa_signal_t *dependencies, hsa_signal_t completion) {
    hsa_status_t status = real.start_copy(to, to_agent, from, from_agent, bytes, dependency_count,
                                          dependencies, completion);
    wake_queues();
    return status;
}

static hsa_status_t copy_memory(void *to, const void *from, size_t bytes) {
    begin_polling();
    hsa_status_t status = real.copy_memory(to, from, bytes);
    end_polling();
    return status;
}

static hsa_status_t fill_memory(void *to, uint32_t value, size_t count) {
    begin_polling();
    hsa_status_t status = real.fill_memory(to, value, count);
    end_polling();
    return status;
}

static hsa_status_t freeze(hsa_executable_t executable, const char *options) {
    begin_polling();
    hsa_status_t status = real.freeze(executable, options);
    end_polling();
    return status;
}

/* ---- Sizes ---- */

static hsa_status_t allocate(hsa_amd_memory_pool_t pool, size_t bytes, uint32_t flags,
                             void **address) {
    hsa_status_t status = real.allocate(pool, bytes, flags, address);
    if (status == HSA_STATUS_SUCCESS) {
        trim_allocation((uintptr_t)*address, bytes);
    }
    return status;
}

/* ---- Processors that the runtime does not know ---- */

static void restore_name(char *text, size_t bytes) {
    const settings *chosen = model_settings();
    for (uint32_t i = 0; i < chosen->gpu_count; i++) {
        const processor *gpu = chosen->gpus[i];
        size_t length = strlen(gpu->presented_as);
        void *found = memmem(text, bytes, gpu->presented_as, length);
        if (found) {
            memcpy(found, gpu->name, length);
        }
    }
}

static hsa_status_t get_agent_info(hsa_agent_t agent, hsa_agent_info_t attribute, void *value) {
    hsa_status_t status = real.get_agent_info(agent, attribute, value);
    if (status == HSA_STATUS_SUCCESS && attribute == HSA_AGENT_INFO_NAME) {
        restore_name(value, strlen(value));
    }
    return status;
}

static hsa_status_t get_isa_info(hsa_isa_t isa, hsa_isa_info_t attribute, void *value) {
    hsa_status_t status = real.get_isa_info(isa, attribute, value);
    if (status == HSA_STATUS_SUCCESS && attribute == HSA_ISA_INFO_NAME) {
        uint32_t bytes = 0;
        real.get_isa_info(isa, HSA_ISA_INFO_NAME_LENGTH, &bytes);
        restore_name(value, bytes);
    }
    return status;
}

/* A copy of a code object, which must live as long as its reader. */
typedef struct relabelled_object {
    struct relabelled_object *next;
    hsa_code_object_reader_t reader;
    Elf64_Ehdr image[];
} relabelled_object;

static pthread_mutex_t objects_lock = PTHREAD_MUTEX_INITIALIZER;
static relabelled_object *objects;

static const processor *disguised_target(const void *image, size_t bytes) {
    Elf64_Ehdr header;
    if (!image || bytes < sizeof header) {
        return NULL;
    }
    memcpy(&header, image, sizeof header);
    const settings *chosen = model_settings();
    for (uint32_t i = 0; i < chosen->gpu_count; i++) {
        const processor *gpu = chosen->gpus[i];
        if (gpu->elf_machine == (uint8_t)header.e_flags &&
            gpu->elf_machine != gpu->presented_elf_machine) {
            return gpu;
        }
    }
    return NULL;
}

static hsa_status_t create_reader(const void *image, size_t bytes,
                                  hsa_code_object_reader_t *reader) {
    const processor *target = disguised_target(image, bytes);
    if (!target) {
        return real.create_reader(image, bytes, reader);
    }
    relabelled_object *copy = malloc(sizeof *copy + bytes);
    if (!copy) {
        return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    memcpy(copy->image, image, bytes);
    copy->image->e_flags =
        copy->image->e_flags - target->elf_machine + target->presented_elf_machine;
    hsa_status_t status = real.create_reader(copy->image, bytes, reader);
    if (status != HSA_STATUS_SUCCESS) {
        free(copy);
        return status;
    }
    copy->reader = *reader;
    pthread_mutex_lock(&objects_lock);
    copy->next = objects;
    objects = copy;
    pthread_mutex_unlock(&objects_lock);
    return status;
}

static hsa_status_t destroy_reader(hsa_code_object_reader_t reader) {
    pthread_mutex_lock(&objects_lock);
    relabelled_object **link = &objects;
    while (*link && (*link)->reader.handle != reader.handle) {
        link = &(*link)->next;
    }
    relabelled_object *copy = *link;
    if (copy) {
        *link = copy->next;
    }
    pthread_mutex_unlock(&objects_lock);
    hsa_status_t status = real.destroy_reader(reader);
    free(copy);
    return status;
}

/* ---- Installation ---- */

/* The runtime reads these in hsa_init, before its first call to the driver. Its fragment allocator
 * would pack many allocations into one of ours, and hide an overrun from one into the next. */
__attribute__((constructor)) static void configure_runtime(void) {
    setenv("HSA_TOOLS_LIB", "libhsakmt.so.1", 1);
    setenv("HSA_DISABLE_FRAGMENT_ALLOCATOR", "1", 1);
}

bool OnLoad(call_tables *tables, uint64_t version, uint64_t failures, const char *const *failed) {
    (void)version;
    (void)failures;
    (void)failed;
#define X(call, wrapper, table, slot)                                                              \
    real.wrapper = (__typeof__(call) *)tables->table->slots[slot];                                 \
    tables->table->slots[slot] = (any_function)(__typeof__(call) *){wrapper};
    HOOKS(X)
#undef X
    return true;
}
