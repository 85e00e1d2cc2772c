/* Instructions and their operands, with the ISA's rules for types. */
#include "tests/cuda_model/ptx/handlers.h"
#include "tests/cuda_model/ptx/parser.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef enum leniency {
    EXACTLY = 0,
    OR_WIDER = 1 << 0,   /* in ld, st and cvt */
    OR_SPECIAL = 1 << 1, /* in mov and cvt */
} leniency;

static bool fits(const type *held, const type *wanted, leniency allowed) {
    if (held->family == 'p' || wanted->family == 'p') {
        return held == wanted;
    }
    bool may_be_wider = (allowed & OR_WIDER) && wanted->family != 'f' && held->family != 'f';
    return (held->family == wanted->family || held->family == 'b' || wanted->family == 'b') &&
           (may_be_wider ? held->bytes >= wanted->bytes : held->bytes == wanted->bytes);
}

static uint32_t take_register(parser *self, const type *wanted, leniency allowed) {
    char *name = take(self);
    const symbol *found = find_symbol(self, name);
    if (!found) {
        reject(self, "undeclared register %s", name);
    }
    if (found->kind != SYMBOL_REGISTER &&
        !(found->kind == SYMBOL_SPECIAL && (allowed & OR_SPECIAL))) {
        reject(self, "%s cannot be used here", name);
    }
    if (!fits(found->type, wanted, allowed)) {
        reject(self, "%s is .%s, where .%s is needed", name, found->type->name, wanted->name);
    }
    return found->value;
}

/* 0f and 0d give a float's bits. */
static uint64_t take_constant(parser *self, const type *wanted) {
    bool is_negative = accept(self, "-");
    const char *text = take(self);
    char letter = text[0] == '0' ? (char)tolower(text[1]) : '\0';
    if (letter == 'f' || letter == 'd') {
        const type *given = type_of_letter(letter);
        char *end;
        uint64_t bits = strtoull(text + 2, &end, 16);
        if (is_negative || *end || end != text + 2 + 2 * given->bytes ||
            !fits(given, wanted, EXACTLY)) {
            reject(self, "%s is no constant of .%s", text, wanted->name);
        }
        return bits;
    }
    if (wanted->family == 'f') {
        reject(self, "%s is no constant of .%s", text, wanted->name);
    }
    uint64_t value = parse_integer(self, text);
    return wanted->family == 'p' ? value != 0 : is_negative ? -value : value;
}

static uint32_t take_source(parser *self, const type *wanted, leniency allowed) {
    char first = *self->next->text;
    if (first == '-' || isdigit((unsigned char)first)) {
        return add_register(self, take_constant(self, wanted));
    }
    return take_register(self, wanted, allowed);
}

/* A variable's address is its offset in its space. */
static const symbol *accept_variable(parser *self) {
    const symbol *found = find_symbol(self, self->next->text);
    if (!found || (found->kind != SYMBOL_PARAMETER && found->kind != SYMBOL_LOCAL)) {
        return NULL;
    }
    take(self);
    return found;
}

static void take_address(parser *self, access_kind kind, instruction *access) {
    expect(self, "[");
    const symbol *variable = accept_variable(self);
    if (variable &&
        (variable->kind == SYMBOL_PARAMETER ? kind != LOAD_PARAMETER
                                            : kind != LOAD_LOCAL && kind != STORE_LOCAL)) {
        reject(self, "%s is in another state space", self->next[-1].text);
    }
    access->a = variable ? add_register(self, variable->value)
                         : take_register(self, type_of_letter('l'), EXACTLY);
    if (accept(self, "+")) {
        int64_t offset = (int64_t)take_constant(self, type_of_letter('l'));
        if (offset != (int32_t)offset) {
            reject(self, "an address's offset must fit in 32 bits");
        }
        access->offset = (int32_t)offset;
    }
    expect(self, "]");
}

/* Takes a modifier off the front of what is left of a mnemonic. */
static bool has(const char **rest, const char *modifier) {
    size_t length = strlen(modifier);
    bool matches = strncmp(*rest, modifier, length) == 0 && strchr(".", (*rest)[length]);
    *rest += matches ? length : 0;
    return matches;
}

/* A block's scope is left out: work items in different blocks share everything. */
static bool has_scope(const char **rest) {
    return has(rest, ".gpu") || has(rest, ".sys");
}

static const type *last_type(const char *rest) {
    const type *found = *rest == '.' ? type_named(rest + 1) : NULL;
    return found && found->family != 'p' ? found : NULL;
}

enum {
    MAX_VECTOR = 4
};

static void take_values(parser *self, const type *each, bool is_load, uint32_t count,
                        uint32_t *values) {
    for (uint32_t i = 0; i < count; i++) {
        if (count > 1) {
            expect(self, i == 0 ? "{" : ",");
        }
        values[i] = (is_load ? take_register : take_source)(self, each, OR_WIDER);
    }
    if (count > 1) {
        expect(self, "}");
    }
}

/* This and its kin return false if the mnemonic is unknown. */
static bool decode_load_or_store(parser *self, const char *rest, bool is_load) {
    bool is_strong = has(&rest, ".volatile");
    if (!is_strong && (has(&rest, ".relaxed") || has(&rest, is_load ? ".acquire" : ".release"))) {
        if (!has_scope(&rest)) {
            return false;
        }
        is_strong = true;
    }
    access_kind kind = is_load ? LOAD_GLOBAL : STORE_GLOBAL;
    if (!is_strong && has(&rest, ".local")) {
        kind = is_load ? LOAD_LOCAL : STORE_LOCAL;
    } else if (is_load && !is_strong && has(&rest, ".param")) {
        kind = LOAD_PARAMETER;
    } else if (has(&rest, ".global") && is_load && !is_strong && has(&rest, ".nc")) {
        kind = LOAD_READ_ONLY;
        self->program->uses_read_only_cache = true;
    }
    uint32_t count = has(&rest, ".v2") ? 2 : has(&rest, ".v4") ? 4 : 1;
    const type *each = last_type(rest);
    if (!each || count * each->bytes > 16) {
        return false;
    }

    instruction access = {.run = find_access(kind, each->bytes, *each->name == 's')};
    uint32_t values[MAX_VECTOR];
    if (is_load) {
        take_values(self, each, is_load, count, values);
        expect(self, ",");
        take_address(self, kind, &access);
    } else {
        take_address(self, kind, &access);
        expect(self, ",");
        take_values(self, each, is_load, count, values);
    }
    if (count > 1) {
        uint32_t address = add_register(self, JUNK);
        emit(self, (instruction){run_vector_address, address, access.a, .c = count * each->bytes,
                                 .offset = access.offset});
        access.a = address;
        access.offset = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        access.d = access.b = values[i];
        emit(self, access)->offset += (int32_t)(i * each->bytes);
    }
    if (is_strong) {
        emit(self, (instruction){.run = run_yield});
    }
    return true;
}

static bool decode_atomic(parser *self, const char *rest, bool has_result) {
    (void)(has(&rest, ".relaxed") || has(&rest, ".release") ||
           (has_result && (has(&rest, ".acquire") || has(&rest, ".acq_rel"))));
    has_scope(&rest);
    has(&rest, ".global");
    access_kind kind = has(&rest, ".add")                  ? ATOMIC_ADD
                       : has_result && has(&rest, ".exch") ? ATOMIC_EXCHANGE
                       : has_result && has(&rest, ".cas")  ? ATOMIC_COMPARE
                                                           : ACCESS_KINDS;
    const type *each = last_type(rest);
    if (kind == ACCESS_KINDS || !each || each->bytes < 4 || strcmp(each->name, "s64") == 0 ||
        each->family != (kind == ATOMIC_ADD ? 'i' : 'b')) {
        return false;
    }
    instruction access = {.run = find_access(kind, each->bytes, false)};
    if (has_result) {
        access.d = take_register(self, each, EXACTLY);
        expect(self, ",");
    } else {
        access.d = add_register(self, JUNK);
    }
    take_address(self, kind, &access);
    expect(self, ",");
    access.b = take_source(self, each, EXACTLY);
    if (kind == ATOMIC_COMPARE) {
        expect(self, ",");
        access.c = take_source(self, each, EXACTLY);
    }
    emit(self, access);
    emit(self, (instruction){.run = run_yield});
    return true;
}

static void emit_branch(parser *self, instruction jump, const token *label) {
    self->branches[self->branch_count++] = (branch){self->program->code_count, label};
    emit(self, jump);
}

static void decode_indexed_branch(parser *self) {
    uint32_t index = take_register(self, type_of_letter('i'), EXACTLY);
    expect(self, ",");
    char *name = take(self);
    const symbol *list = find_symbol(self, name);
    if (!list || list->kind != SYMBOL_TARGETS) {
        reject(self, "%s is no list of branch targets", name);
    }
    uint32_t start = self->program->code_count;
    emit(self, (instruction){run_indexed_jump, .a = index});
    for (const token *label = &self->tokens[list->value];; label += 2) {
        emit_branch(self, (instruction){.run = run_jump}, label);
        self->program->code[start].c++;
        if (*label[1].text != ',') {
            return;
        }
    }
}

/* The forms of a 64-bit mov that take an address, or join or part two halves. */
static bool decode_unusual_move(parser *self, const operation *move) {
    const type *half = type_of_letter('I');
    const type *whole = type_of_letter(*move->types);
    uint32_t halves[2];
    if (whole->letter == 'L' && *self->next->text == '{') {
        take_values(self, half, true, 2, halves);
        expect(self, ",");
        uint32_t source = take_source(self, whole, EXACTLY);
        emit(self, (instruction){move->run, halves[0], .a = source});
        emit(self, (instruction){run_high_half, halves[1], .a = source});
        return true;
    }
    const token *start = self->next;
    uint32_t destination = take_register(self, whole, EXACTLY);
    expect(self, ",");
    if (whole->letter == 'L' && *self->next->text == '{') {
        take_values(self, half, false, 2, halves);
        emit(self, (instruction){run_pack, destination, halves[0], .b = halves[1]});
        return true;
    }
    const symbol *variable = accept_variable(self);
    if (variable) {
        emit(self, (instruction){move->run, destination, .a = add_register(self, variable->value)});
        return true;
    }
    self->next = start;
    return false;
}

static bool decode_operation(parser *self, const char *mnemonic) {
    const operation *found = find_operation(mnemonic);
    if (!found) {
        return false;
    }
    bool is_move = strncmp(mnemonic, "mov.", 4) == 0;
    if (is_move && tolower(*found->types) == 'l' && decode_unusual_move(self, found)) {
        return true;
    }
    leniency width = strncmp(mnemonic, "cvt.", 4) == 0 ? OR_WIDER : EXACTLY;
    leniency allowed = is_move || width == OR_WIDER ? width | OR_SPECIAL : EXACTLY;
    uint32_t operands[4] = {take_register(self, type_of_letter(*found->types), width)};
    for (int i = 1; found->types[i]; i++) {
        expect(self, ",");
        operands[i] = take_source(self, type_of_letter(found->types[i]), allowed);
    }
    emit(self, (instruction){found->run, operands[0], operands[1], operands[2], .c = operands[3]});
    return true;
}

static bool decode_bare(parser *self, handler *run, bool is_known) {
    emit(self, (instruction){.run = run});
    return is_known;
}

static bool decode_unguarded(parser *self, const char *mnemonic) {
    const char *rest = mnemonic;
    if (has(&rest, "ld") || has(&rest, "st")) {
        return decode_load_or_store(self, rest, *mnemonic == 'l');
    }
    if (has(&rest, "atom") || has(&rest, "red")) {
        return decode_atomic(self, rest, *mnemonic == 'a');
    }
    if (has(&rest, "fence")) {
        (void)(has(&rest, ".sc") || has(&rest, ".acq_rel"));
        return decode_bare(self, run_yield, has_scope(&rest) && !*rest);
    }
    if (has(&rest, "membar.gl") || has(&rest, "membar.sys")) {
        return decode_bare(self, run_yield, !*rest);
    }
    if (has(&rest, "nanosleep.u32")) {
        take_source(self, type_of_letter('i'), EXACTLY);
        return decode_bare(self, run_yield, !*rest);
    }
    if (has(&rest, "ret") || has(&rest, "exit")) {
        return decode_bare(self, run_exit, !*rest);
    }
    if (has(&rest, "trap")) {
        return decode_bare(self, run_trap, !*rest);
    }
    if (has(&rest, "brx.idx")) {
        decode_indexed_branch(self);
        return !*rest;
    }
    return decode_operation(self, mnemonic);
}

void decode_instruction(parser *self) {
    bool is_guarded = accept(self, "@");
    bool is_negated = is_guarded && accept(self, "!");
    uint32_t guard = is_guarded ? take_register(self, type_of_letter('p'), EXACTLY) : 0;
    const char *mnemonic = take(self);
    if (strcmp(mnemonic, "bra") == 0 || strcmp(mnemonic, "bra.uni") == 0) {
        handler *run = !is_guarded ? run_jump : is_negated ? run_jump_unless : run_jump_if;
        emit_branch(self, (instruction){run, .a = guard}, self->next);
        take(self);
    } else {
        uint32_t start = self->program->code_count;
        if (is_guarded) {
            emit(self, (instruction){is_negated ? run_jump_if : run_jump_unless, .a = guard});
        }
        if (!decode_unguarded(self, mnemonic)) {
            reject(self, "unknown instruction %s", mnemonic);
        }
        if (is_guarded) {
            self->program->code[start].offset = (int32_t)(self->program->code_count - start);
        }
    }
    expect(self, ";");
}
