#include "compiler/x86/assembler.h"

#include <assert.h>
#include <inttypes.h>

enum {
    PREFIX_NONE,
    PREFIX_66,
    PREFIX_F3,
    PREFIX_F2
};

enum {
    MAP_NONE,
    MAP_0F,
    MAP_0F38,
    MAP_0F3A
};

#define LEGACY(prefix, map, opcode, extension)                                                     \
    { false, PREFIX_##prefix, MAP_##map, opcode, extension, false, false }
#define VEX(prefix, map, opcode, extension, length, w)                                             \
    { true, PREFIX_##prefix, MAP_##map, opcode, extension, (length) == 256, w }

const x86_form x86_forms[X86_INSTRUCTION_COUNT] = {
#define X(name, mnemonic, encoding, operands, flags)                                               \
    [X86_##name] = {mnemonic, encoding, operands, flags},
    X86_INSTRUCTIONS(X)
#undef X
};

static const char *const condition_suffixes[] = {
#define X(name, suffix) suffix,
    X86_CONDITIONS(X)
#undef X
        "mp"};

static const uint32_t UNBOUND = UINT32_MAX;

static void put(assembler *self, uint64_t value, unsigned bytes) {
    for (unsigned i = 0; i < bytes; i++) {
        vector_push(self->code->memory, &self->code->bytes, (uint8_t)(value >> 8 * i));
    }
}

static void print_register(text *out, char size, unsigned number) {
    static const char *const stems[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    if (size == 'x' || size == 'y') {
        text_append(out, "%cmm%u", size, number);
    } else if (number >= R8) {
        text_append(out, "r%u%.*s", number, size != 'q', &size);
    } else if (size == 'b') {
        text_append(out, "%.*sl", number < RSP ? 1 : 2, stems[number]);
    } else {
        text_append(out, "%.*s%s", size != 'w', size == 'q' ? "r" : "e", stems[number]);
    }
}

static void print_memory(const assembler *self, const x86_operand *operand, char size) {
    static const char letters[] = "bwdqxy";
    static const char *const names[] = {"byte", "word", "dword", "qword", "xmmword", "ymmword"};
    text *out = self->code->listing;
    if (size != '-') {
        text_append(out, "%s ptr ", names[strchr(letters, size) - letters]);
    }
    if (operand->kind == OPERAND_LABEL) {
        text_append(out, "[rip + .%s_%d]", self->name, operand->value);
        return;
    }
    text_append(out, "[");
    print_register(out, 'q', operand->base);
    if (operand->index != NO_INDEX) {
        text_append(out, " + ");
        print_register(out, 'q', operand->index);
        text_append(out, "*%d", 1 << operand->scale);
    }
    text_append(out, operand->value ? " %c %" PRId64 "]" : "]", operand->value < 0 ? '-' : '+',
                imaxabs(operand->value));
}

static void print_instruction(const assembler *self, const x86_instruction *instruction) {
    text *out = self->code->listing;
    const x86_form *form = &x86_forms[instruction->opcode];
    const x86_operand *operand = instruction->operands;
    text_append(out, "    %s%s", form->mnemonic,
                form->flags & CONDITIONAL ? condition_suffixes[instruction->condition] : "");
    for (const char *spec = form->operands; *spec; spec = next_operand(spec), operand++) {
        char size = (char)(spec[1] != 'g' ? spec[1] : "dq"[instruction->wide]);
        text_append(out, spec == form->operands ? " " : ", ");
        if (operand->kind == OPERAND_REGISTER) {
            print_register(out, size, operand->base);
        } else if (operand->kind == OPERAND_IMMEDIATE) {
            text_append(out, "%d", operand->value);
        } else {
            print_memory(self, operand, (char)(spec[2] > ' ' ? spec[2] : size));
        }
    }
    text_append(out, "\n");
}

/* An instruction's operands, sorted into the fields that they go in. */
typedef struct fields {
    unsigned reg;
    unsigned vvvv;
    const x86_operand *rm;
    int32_t trailer;
    unsigned trailer_bytes;
    bool w;
    bool needs_rex; /* to name the low byte of rsp, rbp, rsi or rdi */
} fields;

static fields sort_operands(const x86_instruction *instruction) {
    const x86_form *form = &x86_forms[instruction->opcode];
    fields sorted = {form->encoding.extension,
                     .w = form->encoding.w || (form->flags & ALWAYS_WIDE)};
    const x86_operand *operand = instruction->operands;
    for (const char *spec = form->operands; *spec; spec = next_operand(spec), operand++) {
        bool is_register = operand->kind == OPERAND_REGISTER;
        assert(is_register ? !strchr("iA", *spec) : !strchr("rvsM", *spec));
        sorted.w |= spec[1] == 'g' && instruction->wide;
        sorted.needs_rex |= spec[1] == 'b' && is_register && operand->base >= RSP;
        if (*spec == 'r') {
            sorted.reg = operand->base;
        } else if (*spec == 'v') {
            sorted.vvvv = operand->base;
        } else if (*spec == 'i' || *spec == 's') {
            sorted.trailer = is_register ? operand->base << 4 : operand->value;
            sorted.trailer_bytes = spec[1] == 'd' ? 4 : 1;
        } else {
            sorted.rm = operand;
        }
    }
    return sorted;
}

static void put_prefixes(assembler *self, const x86_encoding *encoding, const fields *sorted) {
    const x86_operand *rm = sorted->rm;
    unsigned x = rm && rm->kind == OPERAND_MEMORY && rm->index != NO_INDEX ? rm->index >> 3 : 0;
    unsigned rxb = (sorted->reg >> 3) << 2 | x << 1 | (rm ? rm->base >> 3 : 0);
    if (!encoding->is_vex) {
        static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2};
        put(self, prefixes[encoding->prefix], encoding->prefix != PREFIX_NONE);
        put(self, 0x40 | sorted->w << 3 | rxb, sorted->w || rxb || sorted->needs_rex);
        put(self, 0x0f, encoding->map == MAP_0F);
        return;
    }
    unsigned tail = (~sorted->vvvv & 15) << 3 | encoding->is_256 << 2 | encoding->prefix;
    if (encoding->map == MAP_0F && !sorted->w && (rxb & 3) == 0) {
        put(self, 0xc5, 1);
        put(self, (~rxb & 4) << 5 | tail, 1);
    } else {
        put(self, 0xc4, 1);
        put(self, (~rxb & 7) << 5 | encoding->map, 1);
        put(self, (sorted->w ? 0x80 : 0) | tail, 1);
    }
}

static void refer_to(assembler *self, uint32_t label, unsigned bytes_after) {
    uint32_t field = self->code->bytes.count;
    vector_push(self->code->memory, &self->uses,
                (label_use){label, field, field + 4 + bytes_after});
    put(self, 0, 4);
}

static void put_modrm(assembler *self, const fields *sorted) {
    const x86_operand *rm = sorted->rm;
    unsigned reg = (sorted->reg & 7) << 3;
    unsigned base = rm->base & 7;
    if (rm->kind == OPERAND_REGISTER) {
        put(self, 0xc0 | reg | base, 1);
        return;
    }
    if (rm->kind == OPERAND_LABEL) {
        put(self, reg | RBP, 1);
        refer_to(self, (uint32_t)rm->value, sorted->trailer_bytes);
        return;
    }
    /* In ModRM, rsp's number announces a SIB byte, and rbp's cannot go without a displacement. */
    unsigned mode = rm->value == (int8_t)rm->value ? rm->value != 0 || base == RBP : 2;
    bool has_sib = rm->index != NO_INDEX || base == RSP;
    put(self, mode << 6 | reg | (has_sib ? RSP : base), 1);
    put(self, rm->scale << 6 | (rm->index == NO_INDEX ? RSP : rm->index & 7) << 3 | base, has_sib);
    put(self, (uint32_t)rm->value, mode == 2 ? 4 : mode);
}

void assemble(assembler *self, x86_instruction instruction) {
    const x86_form *form = &x86_forms[instruction.opcode];
    fields sorted = sort_operands(&instruction);
    unsigned opcode =
        form->encoding.opcode + (form->flags & CONDITIONAL ? instruction.condition : 0);
    /* These two have a twin that sign-extends a one-byte immediate. */
    if (!form->encoding.is_vex && (opcode == 0x81 || opcode == 0x69) &&
        sorted.trailer == (int8_t)sorted.trailer) {
        opcode += 2;
        sorted.trailer_bytes = 1;
    }
    put(self, 0xf0, (form->flags & LOCKED) != 0);
    put_prefixes(self, &form->encoding, &sorted);
    put(self, opcode, 1);
    if (sorted.rm) {
        put_modrm(self, &sorted);
    }
    put(self, (uint32_t)sorted.trailer, sorted.trailer_bytes);
    if (self->code->listing) {
        print_instruction(self, &instruction);
    }
}

/* Only a jump backward knows its distance, so only it can be short. */
void assemble_jump(assembler *self, x86_condition condition, uint32_t label) {
    int64_t distance = (int64_t)self->labels.items[label] - (self->code->bytes.count + 2);
    if (self->labels.items[label] != UNBOUND && distance >= INT8_MIN) {
        put(self, condition == ALWAYS ? 0xeb : 0x70 + condition, 1);
        put(self, (uint64_t)distance, 1);
    } else {
        put(self, 0x0f, condition != ALWAYS);
        put(self, condition == ALWAYS ? 0xe9 : 0x80 + condition, 1);
        refer_to(self, label, 0);
    }
    if (self->code->listing) {
        text_append(self->code->listing, "    j%s .%s_%u\n", condition_suffixes[condition],
                    self->name, label);
    }
}

void assemble_data(assembler *self, const int64_t *words, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        put(self, (uint64_t)words[i], sizeof *words);
        if (self->code->listing) {
            text_append(self->code->listing, "%s0x%016" PRIx64 "%s", i ? ", " : "    .quad ",
                        (uint64_t)words[i], i + 1 == count ? "\n" : "");
        }
    }
}

void assemble_alignment(assembler *self, uint32_t bytes) {
    /* The recommended no-ops of each length, with the first byte lowest. */
    static const uint64_t no_ops[] = {0,        0x90,       0x9066,   0x1f0f,  0x401f0f,
                                      0x441f0f, 0x441f0f66, 0x801f0f, 0x841f0f};
    while (self->code->bytes.count % bytes) {
        uint32_t missing = bytes - self->code->bytes.count % bytes;
        uint32_t length = missing < COUNT_OF(no_ops) ? missing : COUNT_OF(no_ops) - 1;
        put(self, no_ops[length], length);
    }
    if (self->code->listing) {
        text_append(self->code->listing, "    .balign %u\n", bytes);
    }
}

uint32_t make_label(assembler *self) {
    vector_push(self->code->memory, &self->labels, UNBOUND);
    return self->labels.count - 1;
}

void bind_label(assembler *self, uint32_t label) {
    self->labels.items[label] = self->code->bytes.count;
    if (self->code->listing) {
        text_append(self->code->listing, ".%s_%u:\n", self->name, label);
    }
}

void resolve_labels(assembler *self) {
    for_each (use, &self->uses) {
        assert(self->labels.items[use->label] != UNBOUND);
        uint32_t distance = self->labels.items[use->label] - use->end;
        memcpy(&self->code->bytes.items[use->field], &distance, sizeof distance);
    }
}
