#include "tests/model/gpu/listing.h"

#include "tests/model/gpu/decode.h"
#include "tests/model/gpu/numbers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_WORDS = 16,
    NO_WAIT = UINT8_MAX,
};

static const struct {
    const char *name;
    uint8_t first;
    uint8_t count;
} special_scalars[] = {
    {"vcc", VCC, 2},
    {"vcc_lo", VCC, 1},
    {"vcc_hi", VCC + 1, 1},
    {"exec", EXEC, 2},
    {"exec_lo", EXEC, 1},
    {"exec_hi", EXEC + 1, 1},
    {"flat_scratch", FLAT_SCRATCH, 2},
    {"flat_scratch_lo", FLAT_SCRATCH, 1},
    {"flat_scratch_hi", FLAT_SCRATCH + 1, 1},
    {"m0", M0, 1},
    {"src_scc", SCC, 1},
};

enum {
    SPECIAL_SCALARS = sizeof special_scalars / sizeof *special_scalars
};

register_name scalar_name(unsigned number) {
    register_name name;
    snprintf(name.text, sizeof name.text, "s%u", number);
    for (size_t i = 0; i < SPECIAL_SCALARS; i++) {
        if (special_scalars[i].first == number && special_scalars[i].count == 1) {
            snprintf(name.text, sizeof name.text, "%s", special_scalars[i].name);
        }
    }
    return name;
}

/* Moves past the prefix, if the text has it. */
static bool skip(char **text, const char *prefix) {
    size_t length = strlen(prefix);
    bool matches = strncmp(*text, prefix, length) == 0;
    *text += matches ? length : 0;
    return matches;
}

/* Strips a modifier that surrounds its operand. */
static bool unwrap(char **text, const char *opening) {
    if (!skip(text, opening)) {
        return false;
    }
    (*text)[strlen(*text) - 1] = '\0';
    return true;
}

static bool parse_register(operand *parsed, char *text) {
    for (size_t i = 0; i < SPECIAL_SCALARS; i++) {
        if (strcmp(text, special_scalars[i].name) == 0) {
            parsed->kind = OPERAND_SCALAR;
            parsed->first = special_scalars[i].first;
            parsed->count = special_scalars[i].count;
            return true;
        }
    }
    if (*text != 's' && *text != 'v') {
        return false;
    }
    parsed->kind = *text++ == 's' ? OPERAND_SCALAR : OPERAND_VECTOR;
    bool is_range = unwrap(&text, "[");
    unsigned long first = strtoul(text, &text, 10);
    unsigned long last = is_range && skip(&text, ":") ? strtoul(text, &text, 10) : first;
    parsed->first = first;
    parsed->count = last - first + 1;
    return *text == '\0' &&
           (parsed->kind == OPERAND_SCALAR || last - first < MAX_OPERAND_REGISTERS);
}

/* LLVM prints an inline constant in decimal and a literal's 32 bits in hexadecimal. */
static bool parse_constant(operand *parsed, const char *text, value_type type) {
    char *end;
    parsed->kind = OPERAND_CONSTANT;
    if (strchr(text, '.')) {
        double value = strtod(text, &end);
        bool is_double = is_wide(type) && type != TYPE_f32x2;
        parsed->bits = is_double ? bits_of_double(value) : bits_of_float((float)value);
        return *end == '\0';
    }
    parsed->bits = strtoll(text, &end, 0);
    bool is_literal = strncmp(text, "0x", 2) == 0;
    if (is_literal && type == TYPE_f64) {
        parsed->bits <<= 32;
    } else if (is_literal && type == TYPE_i64) {
        parsed->bits = (int32_t)parsed->bits;
    }
    return end != text && *end == '\0';
}

static bool parse_operand(operand *parsed, char *text, value_type type) {
    if (strcmp(text, "off") == 0) {
        return true;
    }
    bool is_negative_number = text[0] == '-' && text[1] >= '0' && text[1] <= '9';
    parsed->is_negated = unwrap(&text, "neg(") || (!is_negative_number && skip(&text, "-"));
    parsed->is_absolute = unwrap(&text, "|");
    parsed->is_sign_extended = unwrap(&text, "sext(");
    parsed->is_modified = parsed->is_negated || parsed->is_absolute;
    return parse_register(parsed, text) || parse_constant(parsed, text, type);
}

static bool parse_field(operand *selected, char *text) {
    if (skip(&text, "BYTE_")) {
        selected->field_width = 8;
    } else if (skip(&text, "WORD_")) {
        selected->field_width = 16;
    } else {
        return strcmp(text, "DWORD") == 0;
    }
    selected->field_shift = selected->field_width * (*text - '0');
    selected->is_modified = true;
    return true;
}

/* "[0,1,0]" has a flag for each source. */
static bool parse_packing(instruction *parsed, char *word) {
    bool is_selection = skip(&word, "op_sel");
    if (!is_selection && !skip(&word, "neg")) {
        return false;
    }
    unsigned half = skip(&word, "_hi");
    skip(&word, "_lo");
    if (!skip(&word, ":") || parsed->operation->results[0] != TYPE_f32x2) {
        return false;
    }
    for (operand *source = parsed->sources; *word != ']'; source++, word += 2) {
        unsigned flag = word[1] == '1';
        if (is_selection) {
            source->takes_other_half[half] = flag != half;
        } else {
            source->is_half_negated[half] = flag;
        }
        source->is_modified = true;
    }
    return true;
}

/* What the cache bits have said so far. */
typedef struct scope {
    bool glc;
    bool sc0;
    bool sc1;
} scope;

static bool parse_modifier(instruction *parsed, char *word, scope *bits) {
    if (skip(&word, "offset:")) {
        parsed->offset = (int32_t)strtol(word, NULL, 0);
    } else if (skip(&word, "vmcnt(")) {
        parsed->vector_wait = strtoul(word, NULL, 10);
    } else if (skip(&word, "lgkmcnt(")) {
        parsed->scalar_wait = strtoul(word, NULL, 10);
    } else if (strcmp(word, "glc") == 0) {
        bits->glc = true;
    } else if (strcmp(word, "sc0") == 0) {
        bits->sc0 = true;
    } else if (strcmp(word, "sc1") == 0) {
        bits->sc1 = true;
    } else if (skip(&word, "dst_sel:")) {
        return parse_field(&parsed->results[0], word);
    } else if (skip(&word, "src0_sel:")) {
        return parse_field(&parsed->sources[0], word);
    } else if (skip(&word, "src1_sel:")) {
        return parse_field(&parsed->sources[1], word);
    } else {
        return skip(&word, "expcnt(") || strcmp(word, "slc") == 0 || strcmp(word, "nt") == 0 ||
               strcmp(word, "dst_unused:UNUSED_PAD") == 0 || parse_packing(parsed, word);
    }
    return true;
}

static size_t split(char *text, char *words[MAX_WORDS]) {
    size_t count = 0;
    char *rest;
    for (char *word = strtok_r(text, " ", &rest); word && count < MAX_WORDS;
         word = strtok_r(NULL, " ", &rest)) {
        word[strlen(word) - (word[strlen(word) - 1] == ',')] = '\0';
        words[count++] = word;
    }
    return count;
}

bool parse_operands(instruction *parsed, char *text) {
    const operation *meaning = parsed->operation;
    /* An atomic instruction names a result only if it is asked for the old value. */
    bool has_results = !(meaning->traits & IS_ATOMIC) || strstr(text, "glc") || strstr(text, "sc0");
    char *words[MAX_WORDS];
    size_t count = split(text, words);
    size_t next = 0;
    bool is_understood = true;
    for (unsigned i = 0; has_results && i < 2 && meaning->results[i] && next < count; i++) {
        is_understood &= parse_operand(&parsed->results[i], words[next++], meaning->results[i]);
    }
    for (unsigned i = 0; i < 4 && meaning->sources[i] && next < count; i++) {
        is_understood &= parse_operand(&parsed->sources[i], words[next++], meaning->sources[i]);
    }

    scope bits = {0};
    parsed->vector_wait = NO_WAIT;
    parsed->scalar_wait = NO_WAIT;
    while (next < count) {
        is_understood &= parse_modifier(parsed, words[next++], &bits);
    }
    parsed->is_system_coherent = bits.glc || (bits.sc0 && bits.sc1);
    return is_understood;
}
