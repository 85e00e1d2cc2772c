#include "tests/model/gpu/decode.h"

#include "tests/model/gpu/listing.h"

#include <assert.h>
#include <llvm-c/Disassembler.h>
#include <llvm-c/Target.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_TEXT = 192
};

/* Guards LLVM's disassemblers, every allocation's table, and the encodings met so far. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

const operation *numbered_operation(size_t number) {
    static const operation_table *const tables[] = {
        &control_operations, &memory_operations, &lane_operations,
        &scalar_operations,  &vector_operations, &vector_comparisons,
    };
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        if (number < tables[i]->count) {
            return &tables[i]->rows[number];
        }
        number -= tables[i]->count;
    }
    return NULL;
}

void prepare_for_execution(allocation *code) {
    pthread_mutex_lock(&lock);
    if (!code->instructions) {
        code->instructions = calloc(code->bytes / sizeof(uint32_t) + 1, sizeof *code->instructions);
        assert(code->instructions);
    }
    pthread_mutex_unlock(&lock);
}

/* Returns the instruction's size, or zero if the bytes are not one. */
static size_t disassemble(const processor *target, uint8_t *code, uint64_t bytes, char *text) {
    static LLVMDisasmContextRef disassemblers[2];
    pthread_mutex_lock(&lock);
    LLVMDisasmContextRef *disassembler = &disassemblers[target->is_cdna3];
    if (!*disassembler) {
        LLVMInitializeAMDGPUTargetInfo();
        LLVMInitializeAMDGPUTargetMC();
        LLVMInitializeAMDGPUDisassembler();
        *disassembler = LLVMCreateDisasmCPU("amdgcn-amd-amdhsa", target->name, NULL, 0, NULL, NULL);
        assert(*disassembler);
    }
    size_t size = LLVMDisasmInstruction(*disassembler, code, bytes, 0, text, MAX_TEXT);
    pthread_mutex_unlock(&lock);
    return size;
}

static bool find_operation(instruction *decoded, char *mnemonic) {
    char *suffix = strrchr(mnemonic, '_');
    if (suffix &&
        (!strcmp(suffix, "_e32") || !strcmp(suffix, "_e64") || !strcmp(suffix, "_sdwa"))) {
        *suffix = '\0';
    }
    for (size_t number = 0; (decoded->operation = numbered_operation(number)); number++) {
        if (strcmp(decoded->operation->mnemonic, mnemonic) == 0) {
            assert(number < MAX_OPERATIONS);
            decoded->operation_number = number;
            return true;
        }
    }
    return false;
}

/* An operand that the listing leaves out comes after those that it shows. */
static void add_implicit_source(instruction *decoded) {
    operand *next = decoded->sources;
    while (next < decoded->sources + 3 && next->kind != OPERAND_OFF) {
        next++;
    }
    if (decoded->operation->traits & READS_RESULT) {
        *next = decoded->results[0];
    } else if (decoded->operation->traits & READS_VCC) {
        *next = (operand){.kind = OPERAND_SCALAR, .first = VCC, .count = 2};
    }
}

static void list_registers(instruction *decoded, const operand *each, scalar_set *scalars,
                           register_list *vectors) {
    unsigned end = each->first + each->count;
    if (each->kind == OPERAND_SCALAR) {
        *scalars |= scalar_range(each->first, each->count);
        if (each->first < GENERAL_SCALARS && end > decoded->scalar_end) {
            decoded->scalar_end = end;
        }
    } else if (each->kind == OPERAND_VECTOR) {
        for (unsigned number = each->first; number < end; number++) {
            vectors->numbers[vectors->count++] = number;
        }
        if (end > decoded->vector_end) {
            decoded->vector_end = end;
        }
    }
}

static void summarise(instruction *decoded) {
    for (unsigned i = 0; i < 2; i++) {
        list_registers(decoded, &decoded->results[i], &decoded->scalar_writes,
                       &decoded->vector_writes);
    }
    for (unsigned i = 0; i < 4; i++) {
        list_registers(decoded, &decoded->sources[i], &decoded->scalar_reads,
                       &decoded->vector_reads);
    }
    uint32_t traits = decoded->operation->traits;
    decoded->scalar_reads |= traits & READS_SCC ? scalar_range(SCC, 1) : 0;
    decoded->scalar_writes |= traits & WRITES_SCC ? scalar_range(SCC, 1) : 0;
    decoded->scalar_writes |= traits & WRITES_EXEC ? scalar_range(EXEC, 2) : 0;
}

static bool is_misaligned(const operand *each) {
    return each->kind == OPERAND_VECTOR && each->count > 1 && each->first % 2 != 0;
}

/* The disassembler accepts these, though the assembler and the hardware do not. */
static const char *find_illegal_operand(const instruction *decoded) {
    const operand *on_bus = NULL;
    for (unsigned i = 0; i < 4; i++) {
        const operand *source = &decoded->sources[i];
        if (is_misaligned(source) || is_misaligned(&decoded->results[0])) {
            return "a range of vector registers must start at an even one";
        }
        if (decoded->operation->unit == UNIT_VECTOR && source->kind == OPERAND_SCALAR &&
            source->first != M0 && !(decoded->operation->traits & READS_VCC && i == 3)) {
            if (on_bus && on_bus->first != source->first) {
                return "a vector instruction can read only one scalar register";
            }
            on_bus = source;
        }
    }
    return NULL;
}

static instruction *copy_of(const instruction *decoded) {
    size_t bytes = sizeof *decoded + strlen(decoded->text) + 1;
    instruction *kept = malloc(bytes);
    assert(kept);
    return memcpy(kept, decoded, bytes);
}

static const instruction *decode_afresh(wave *self, uint64_t offset) {
    const allocation *code = self->dispatch->code;
    char text[MAX_TEXT];
    size_t size =
        disassemble(self->dispatch->processor, code->contents + offset, code->bytes - offset, text);
    if (size == 0) {
        violate(self, "illegal instruction", "LLVM cannot decode it");
    }

    union {
        instruction head;
        char storage[sizeof(instruction) + MAX_TEXT];
    } room = {.storage = {0}};
    instruction *decoded = &room.head;
    char *rest = text + strspn(text, " \t");
    memcpy(decoded->text, rest, strlen(rest) + 1);
    decoded->bytes = size;
    self->current = decoded;

    char *mnemonic = strsep(&rest, " ");
    char nothing[] = "";
    if (!find_operation(decoded, mnemonic) || !parse_operands(decoded, rest ? rest : nothing)) {
        violate(self, "unknown instruction", "the model lacks it, or one of its operands");
    }
    add_implicit_source(decoded);
    summarise(decoded);
    const char *illegal = find_illegal_operand(decoded);
    if (illegal) {
        violate(self, "illegal instruction", "%s", illegal);
    }
    self->current = NULL;
    return copy_of(decoded);
}

/* Disassembling takes far longer than running, and most instructions recur from kernel to kernel.
 * So what an encoding means is kept for as long as the process lives. */
typedef struct encoding {
    uint64_t bits;
    uint32_t bytes;
    bool is_cdna3;
    const instruction *meaning;
} encoding;

static void *encodings;

static int compare_encodings(const void *left, const void *right) {
    const encoding *one = left;
    const encoding *other = right;
    if (one->bits != other->bits) {
        return one->bits < other->bits ? -1 : 1;
    }
    return (int)(2 * one->bytes + one->is_cdna3) - (int)(2 * other->bytes + other->is_cdna3);
}

static encoding encoding_at(const dispatch *owner, uint64_t offset, uint32_t bytes) {
    encoding found = {.bytes = bytes, .is_cdna3 = owner->processor->is_cdna3};
    assert(bytes <= sizeof found.bits);
    memcpy(&found.bits, owner->code->contents + offset, bytes);
    return found;
}

/* An instruction has one word or two, and its first tells which. */
static const instruction *recall(const dispatch *owner, uint64_t offset) {
    const instruction *meaning = NULL;
    pthread_mutex_lock(&lock);
    for (uint32_t bytes = 8; !meaning && bytes > 0; bytes -= 4) {
        if (bytes <= owner->code->bytes - offset) {
            encoding wanted = encoding_at(owner, offset, bytes);
            encoding *const *found = tfind(&wanted, &encodings, compare_encodings);
            meaning = found ? (*found)->meaning : NULL;
        }
    }
    pthread_mutex_unlock(&lock);
    return meaning;
}

static void remember(const dispatch *owner, uint64_t offset, const instruction *meaning) {
    encoding *kept = malloc(sizeof *kept);
    assert(kept);
    *kept = encoding_at(owner, offset, meaning->bytes);
    kept->meaning = meaning;
    pthread_mutex_lock(&lock);
    tsearch(kept, &encodings, compare_encodings);
    pthread_mutex_unlock(&lock);
}

const instruction *decode(wave *self, uint64_t offset) {
    const instruction *meaning = recall(self->dispatch, offset);
    if (!meaning) {
        meaning = decode_afresh(self, offset);
        remember(self->dispatch, offset, meaning);
    }
    self->dispatch->code->instructions[offset / sizeof(uint32_t)] = meaning;
    return meaning;
}
