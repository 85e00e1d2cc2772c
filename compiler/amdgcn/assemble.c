/* Encodes an instruction, and prints it as LLVM's assembler reads it. */
#include "compiler/amdgcn/program.h"

#include <assert.h>
#include <stdlib.h>

const gcn_form gcn_forms[GCN_INSTRUCTION_COUNT] = {
#define X(name, mnemonic, format, opcode, operands, flags)                                         \
    [name] = {mnemonic, GCN_FORMAT_##format, opcode, sizeof(operands) - sizeof "-:", operands,     \
              flags},
    GCN_INSTRUCTIONS(X)
#undef X
};

enum {
    CODE_ZERO = 128,
    CODE_MINUS_ONE = 193,
    CODE_FIRST_FLOAT = 240,
    CODE_LITERAL = 255,
    NO_SCALAR_ADDRESS = 0x7f
};

static const double inline_floats[] = {0.5, -0.5, 1, -1, 2, -2, 4, -4};

unsigned inline_code(int64_t bits, bool wide) {
    bits = wide ? bits : (int32_t)bits;
    if (bits >= MIN_INLINE_INT && bits <= MAX_INLINE_INT) {
        return (unsigned)(bits >= 0 ? CODE_ZERO + bits : CODE_MINUS_ONE - 1 - bits);
    }
    for (unsigned i = 0; i < COUNT_OF(inline_floats); i++) {
        float single = (float)inline_floats[i];
        if (memcmp(&bits, wide ? (const void *)&inline_floats[i] : &single, wide ? 8 : 4) == 0) {
            return CODE_FIRST_FLOAT + i;
        }
    }
    return 0;
}

typedef struct encoded {
    uint32_t words[2];
    unsigned count;
} encoded;

/* Also adds the literal to `out`, if the source is one. */
static uint32_t source_code(const gcn_instruction *instruction, unsigned position, encoded *out) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    gcn_operand source = instruction->sources[position];
    if (source.count) {
        return source.first;
    }
    unsigned code = inline_code(source.bits, is_wide_source(form, position));
    if (code) {
        return code;
    }
    assert(out->count == 1 && !is_wide_source(form, position));
    out->words[out->count++] = (uint32_t)source.bits;
    return CODE_LITERAL;
}

/* A counter at its greatest value waits for nothing. The vector count's top bits lie apart. */
static uint32_t wait_field(const gcn_instruction *wait) {
    return (wait->vector_count & 0xfU) | 0x70 | (wait->scalar_count & 0xfU) << 8 |
           (wait->vector_count & 0x30U) << 10;
}

/* Bits of a memory instruction. What gfx90a calls glc is sc0 where there are scope bits. */
enum {
    BIT_SC0 = 1 << 16,
    BIT_SC1 = 1 << 25,
    BUFFER_BIT_SC1 = 1 << 15
};

/* Atomics happen in the level-two cache, so they have the device's scope without asking. So has a
 * store, where one such cache serves the whole device. */
static uint32_t cache_bits(const amdgcn_processor *processor, const gcn_instruction *instruction) {
    unsigned flags = gcn_forms[instruction->opcode].flags;
    uint32_t bits = flags & (RETURNS_OLD | FROM_HOST) ? BIT_SC0 : 0;
    if (processor->has_scope_bits) {
        return bits | (instruction->is_device_wide || (flags & FROM_HOST) ? BIT_SC1 : 0);
    }
    return bits | (instruction->is_device_wide && instruction->result.count ? BIT_SC0 : 0);
}

static encoded encode_memory(const amdgcn_processor *processor,
                             const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    bool is_global = form->format == GCN_FORMAT_GLOBAL;
    uint32_t address = instruction->sources[0].first & 0xff;
    uint32_t caching = cache_bits(processor, instruction);
    assert(instruction->offset >= 0 && instruction->offset <= MAX_MEMORY_OFFSET);
    return (encoded){{0xdc000000 | form->opcode << 18 | caching | (is_global ? 0x8000 : 0x4000) |
                          (uint32_t)instruction->offset,
                      (is_global ? address | NO_SCALAR_ADDRESS << 16 : address << 16) |
                          (instruction->sources[1].first & 0xffU) << 8 |
                          (instruction->result.first & 0xffU) << 24},
                     2};
}

/* A short encoding has no modifiers, its second source is a vector register, and any mask is vcc.
 */
static bool is_short(const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    const gcn_operand *sources = instruction->sources;
    return form->format == GCN_FORMAT_VOP3 && form->opcode < FIRST_WITHOUT_SHORT_FORM &&
           !sources[0].negated && !sources[0].absolute && !sources[1].negated &&
           !sources[1].absolute && (form->source_count < 2 || sources[1].first >= REGISTER_V0) &&
           (form->source_count < 3 || sources[2].first == REGISTER_VCC) &&
           (form->opcode >= FIRST_BINARY || instruction->result.first == REGISTER_VCC);
}

static uint32_t short_word(uint32_t opcode, uint32_t result, const uint32_t *sources) {
    if (opcode >= FIRST_UNARY) {
        return 0x7e000000 | result << 17 | (opcode - FIRST_UNARY) << 9 | sources[0];
    }
    uint32_t operands = (sources[1] & 0xff) << 9 | sources[0];
    return opcode >= FIRST_BINARY ? (opcode - FIRST_BINARY) << 25 | result << 17 | operands
                                  : 0x7c000000 | opcode << 17 | operands;
}

static uint32_t immediate_of(const gcn_instruction *instruction) {
    if (instruction->opcode == S_WAITCNT) {
        return wait_field(instruction);
    }
    return instruction->opcode == S_NOP ? (uint32_t)instruction->offset : 0;
}

static encoded encode(const amdgcn_processor *processor, const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    encoded out = {.count = 1};
    uint32_t opcode = form->opcode;
    uint32_t result = instruction->result.first & 0xff;
    uint32_t sources[3] = {0};
    uint32_t negations = 0;
    uint32_t absolutes = 0;
    for (unsigned i = 0; i < form->source_count; i++) {
        sources[i] = source_code(instruction, i, &out);
        negations |= (uint32_t)instruction->sources[i].negated << i;
        absolutes |= (uint32_t)instruction->sources[i].absolute << i;
    }
    switch (form->format) {
    case GCN_FORMAT_SOP1:
        out.words[0] = 0xbe800000 | result << 16 | opcode << 8 | sources[0];
        return out;
    case GCN_FORMAT_SOP2:
        out.words[0] = 0x80000000 | opcode << 23 | result << 16 | sources[1] << 8 | sources[0];
        return out;
    case GCN_FORMAT_SOPC:
        out.words[0] = 0xbf000000 | opcode << 16 | sources[1] << 8 | sources[0];
        return out;
    case GCN_FORMAT_SOPP:
        out.words[0] = 0xbf800000 | opcode << 16 | immediate_of(instruction);
        return out;
    case GCN_FORMAT_SMEM:
        return (encoded){{0xc0020000 | opcode << 18 | result << 6 | sources[0] / 2,
                          (uint32_t)instruction->offset},
                         2};
    case GCN_FORMAT_VOP1:
        out.words[0] = 0x7e000000 | result << 17 | opcode << 9 | sources[0];
        return out;
    case GCN_FORMAT_VOP3:
        if (is_short(instruction)) {
            out.words[0] = short_word(opcode, result, sources);
            return out;
        }
        assert(out.count == 1 && !(absolutes && (form->flags & WRITES_VCC)));
        return (encoded){{0xd0000000 | opcode << 16 |
                              (form->flags & WRITES_VCC ? REGISTER_VCC : absolutes) << 8 | result,
                          negations << 29 | sources[2] << 18 | sources[1] << 9 | sources[0]},
                         2};
    case GCN_FORMAT_CACHE:
        assert(!(form->flags & (processor->has_scope_bits ? LACKS_SCOPE_BITS : NEEDS_SCOPE_BITS)));
        return (encoded){
            {0xe0000000 | opcode << 18 | (cache_bits(processor, instruction) ? BUFFER_BIT_SC1 : 0)},
            2};
    default:
        return encode_memory(processor, instruction);
    }
}

static void print_registers(text *out, gcn_operand operand) {
    char file = operand.first >= REGISTER_V0 ? 'v' : 's';
    unsigned number = operand.first % REGISTER_V0;
    if (operand.first == REGISTER_VCC || operand.first == REGISTER_EXEC) {
        text_append(out, "%s", operand.first == REGISTER_VCC ? "vcc" : "exec");
    } else if (operand.first / 2 == REGISTER_FLAT_SCRATCH / 2) {
        text_append(out, "flat_scratch_%s", operand.first % 2 ? "hi" : "lo");
    } else if (operand.count == 1) {
        text_append(out, "%c%u", file, number);
    } else {
        text_append(out, "%c[%u:%u]", file, number, number + operand.count - 1);
    }
}

static void print_source(text *out, gcn_operand source, bool wide) {
    if (source.count) {
        const char *bar = source.absolute ? "|" : "";
        text_append(out, "%s%s", source.negated ? "-" : "", bar);
        print_registers(out, source);
        text_append(out, "%s", bar);
        return;
    }
    unsigned code = inline_code(source.bits, wide);
    text_append(out, "%s", source.negated ? "neg(" : "");
    if (code >= CODE_FIRST_FLOAT) {
        text_append(out, "%.1f", inline_floats[code - CODE_FIRST_FLOAT]);
    } else {
        text_append(out, code ? "%d" : "0x%x", (int32_t)source.bits);
    }
    text_append(out, "%s", source.negated ? ")" : "");
}

static void print_operands(text *out, const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    const char *separator = " ";
    if (instruction->result.count) {
        text_append(out, " ");
        print_registers(out, instruction->result);
        text_append(out, "%s", form->flags & WRITES_VCC ? ", vcc" : "");
        separator = ", ";
    }
    bool is_scratch = form->format == GCN_FORMAT_SCRATCH; /* whose address comes last */
    for (unsigned i = 0; i < form->source_count; i++, separator = ", ") {
        unsigned position = is_scratch ? form->source_count - 1 - i : i;
        text_append(out, "%s%s", separator, is_scratch && i == 0 ? "off, " : "");
        print_source(out, instruction->sources[position], is_wide_source(form, position));
    }
}

static void print_modifiers(text *out, const amdgcn_processor *processor,
                            const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    if (form->flags & BRANCHES) {
        text_append(out, instruction->offset < 0 ? " .Lfar%d" : " .L%d", abs(instruction->offset));
    } else if (instruction->opcode == S_NOP) {
        text_append(out, " %d", instruction->offset);
    } else if (instruction->opcode == S_WAITCNT) {
        text_append(out, instruction->vector_count == NO_WAIT ? "" : " vmcnt(%u)",
                    instruction->vector_count);
        text_append(out, "%s", instruction->scalar_count == NO_WAIT ? "" : " lgkmcnt(0)");
    } else if (form->format == GCN_FORMAT_SMEM) {
        text_append(out, ", 0x%x", instruction->offset);
    } else if (form->format >= GCN_FORMAT_GLOBAL) {
        text_append(out, "%s", form->format == GCN_FORMAT_GLOBAL ? ", off" : "");
        text_append(out, instruction->offset ? " offset:%d" : "", instruction->offset);
    }
    uint32_t caching = cache_bits(processor, instruction);
    const char *sc0 = processor->has_scope_bits ? " sc0" : " glc";
    text_append(out, "%s%s", caching & BIT_SC0 ? sc0 : "", caching & BIT_SC1 ? " sc1" : "");
}

/* The same instruction with its sources in the order that the short encoding needs, if that helps.
 */
static const gcn_instruction *commuted(const gcn_instruction *instruction, gcn_instruction *room) {
    if (!(gcn_forms[instruction->opcode].flags & COMMUTES) ||
        instruction->sources[1].first >= REGISTER_V0) {
        return instruction;
    }
    *room = *instruction;
    room->sources[0] = instruction->sources[1];
    room->sources[1] = instruction->sources[0];
    return room;
}

void assemble_instruction(const gcn_program *program, const gcn_instruction *instruction) {
    code_buffer *code = program->code;
    gcn_instruction swapped;
    instruction = commuted(instruction, &swapped);
    encoded out = encode(program->processor, instruction);
    vector_reserve(code->memory, &code->bytes, code->bytes.count + (uint32_t)sizeof out.words);
    memcpy(&code->bytes.items[code->bytes.count], out.words, sizeof out.words);
    code->bytes.count += out.count * 4;
    if (code->listing) {
        const gcn_form *form = &gcn_forms[instruction->opcode];
        const char *suffix = is_short(instruction) ? "_e32" : "";
        text_append(code->listing, "    %.*s%s", (int)(strlen(form->mnemonic) - strlen(suffix)),
                    form->mnemonic, suffix);
        print_operands(code->listing, instruction);
        print_modifiers(code->listing, program->processor, instruction);
        text_append(code->listing, "\n");
    }
}
