/* PTX text, checked and decoded for the interpreter.
 *
 * Every operand is an index into a thread's registers: constants and special registers have places
 * there too. Each instruction's handler ends by calling that of the next. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A value is in the low bits, and the rest are arbitrary. A predicate is zero or one. */
typedef union word {
    uint64_t u64, b64, pred;
    int64_t s64;
    double f64;
    uint32_t u32, b32;
    int32_t s32;
    float f32;
    uint16_t u16, b16;
    int16_t s16;
    uint8_t u8;
    int8_t s8;
} word;

#define JUNK 0xdbdbdbdbdbdbdbdbULL

typedef struct thread thread;
typedef struct instruction instruction;

/* Returns where the thread goes on once others have had a turn, or NULL if it has ended. */
typedef const instruction *handler(const instruction *at, word *registers, thread *self);

struct instruction {
    handler *run;
    uint32_t d, a, b, c;
    int32_t offset; /* from an address in bytes, or from this instruction to a branch's target */
    uint32_t line;
};

/* The first registers. Each name has three, for x, y and z. */
enum {
    REGISTER_TID = 0,
    REGISTER_NTID = 3,
    REGISTER_CTAID = 6,
    REGISTER_NCTAID = 9,
    SPECIAL_REGISTERS = 12
};

enum {
    MAX_PARAMETERS = 64,
    MAX_PARAMETER_BYTES = 4096,
    MAX_BLOCK_THREADS = 1024,
};

typedef struct program {
    struct program *next; /* another entry of the module */
    char *name;
    instruction *code;
    uint32_t code_count;
    word *registers; /* as each thread starts */
    uint32_t register_count;
    struct {
        uint32_t offset, bytes;
    } parameters[MAX_PARAMETERS];
    uint32_t parameter_count;
    uint32_t parameter_bytes;
    uint32_t local_bytes;
    uint32_t max_block_threads;
    uint32_t target; /* 80 for sm_80 */
    bool uses_read_only_cache;
} program;

/* Returns a module's entries, or NULL with the line and the reason in `complaint`. */
program *program_parse(const char *text, char *complaint, size_t complaint_bytes);
void program_free(program *entries);
