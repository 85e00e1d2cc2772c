/* What the environment asks of the model. docs/model.md describes each variable. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    MAX_GPUS = 8
};

typedef struct processor {
    const char *name;
    const char *presented_as; /* the name that the runtime knows it by */
    uint8_t stepping;         /* of that name, whose major and minor versions are 9 and 0 */
    uint8_t elf_machine;
    uint8_t presented_elf_machine;
    bool is_interpreted; /* otherwise only the runtime's own kernels run on it */
    bool is_cdna3;
} processor;

typedef enum planted_fault {
    FAULT_NONE,
    FAULT_MEMORY,
    FAULT_QUEUE,
    FAULT_FLUSH_DENORMALS,
} planted_fault;

typedef struct settings {
    const processor *gpus[MAX_GPUS];
    uint32_t gpu_count;
    uint64_t memory_bytes; /* of each GPU */
    planted_fault fault;
    uint64_t faulty_dispatch; /* counted from one */
    int counts_file;          /* negative if there is none */
} settings;

/* Reads the environment on the first call. A bad value ends the process with a message: a test
 * that went on without the GPU or the fault that it asked for would pass for the wrong reason. */
const settings *model_settings(void);

/* Returns NULL for a name that the model does not have. */
const processor *find_processor(const char *name);
