/* The directives of a module, and the statements of its entries. */
#include "tests/cuda_model/ptx/handlers.h"
#include "tests/cuda_model/ptx/parser.h"
#include "tests/cuda_model/results.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_LOCAL_BYTES = 512 * 1024
};

static const type *take_type(parser *self) {
    const char *name = take(self);
    const type *found = *name == '.' ? type_named(name + 1) : NULL;
    if (!found) {
        reject(self, "unknown type %s", name);
    }
    return found;
}

static uint32_t take_count(parser *self, uint32_t most) {
    uint64_t count = parse_integer(self, take(self));
    if (count > most) {
        reject(self, "%s is above the limit of %u", self->next[-1].text, most);
    }
    return (uint32_t)count;
}

/* Places the variable at the end of its space, which then ends at `*end`, and returns its offset.
 */
static uint32_t declare_variable(parser *self, symbol_kind kind, uint32_t *end, uint32_t most) {
    uint32_t alignment = accept(self, ".align") ? take_count(self, 16) : 0;
    const type *element = take_type(self);
    char *name = take(self);
    uint32_t count = 1;
    if (accept(self, "[")) {
        count = take_count(self, most);
        expect(self, "]");
    }
    alignment = alignment ? alignment : element->bytes;
    uint32_t offset = (*end + alignment - 1) / alignment * alignment;
    *end = offset + count * element->bytes;
    if (*end > most) {
        reject(self, "%s ends beyond the limit of %u bytes", name, most);
    }
    declare(self, name, (symbol){kind, element, offset});
    return offset;
}

static void declare_registers(parser *self) {
    const type *held = take_type(self);
    do {
        char *name = take(self);
        if (accept(self, "<")) {
            declare(self, name, (symbol){SYMBOL_FAMILY, held, take_count(self, UINT32_MAX)});
            expect(self, ">");
        } else {
            declare(self, name, (symbol){SYMBOL_REGISTER, held, add_register(self, JUNK)});
        }
    } while (accept(self, ","));
    expect(self, ";");
}

static void declare_special_registers(parser *self) {
    static char *const names[SPECIAL_REGISTERS] = {
        "%tid.x",   "%tid.y",   "%tid.z",   "%ntid.x",   "%ntid.y",   "%ntid.z",
        "%ctaid.x", "%ctaid.y", "%ctaid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z"};
    for (int i = 0; i < SPECIAL_REGISTERS; i++) {
        declare(self, names[i], (symbol){SYMBOL_SPECIAL, type_named("u32"), add_register(self, 0)});
    }
}

static void skip_statement(parser *self) {
    while (!accept(self, ";")) {
        take(self);
    }
}

static void read_label(parser *self) {
    char *name = take(self);
    expect(self, ":");
    if (accept(self, ".branchtargets")) {
        declare(self, name, (symbol){SYMBOL_TARGETS, NULL, (uint32_t)(self->next - self->tokens)});
        skip_statement(self);
    } else {
        declare(self, name, (symbol){SYMBOL_LABEL, NULL, self->program->code_count});
    }
}

/* NVIDIA's compiler puts temporaries in blocks such as { .reg .b32 t; mov.b64 {t, %r1}, %d1; } */
static void read_inner_block(parser *self) {
    symbol *first = &self->symbols[self->symbol_count];
    while (accept(self, ".reg")) {
        declare_registers(self);
    }
    const symbol *end = &self->symbols[self->symbol_count];
    while (!accept(self, "}")) {
        decode_instruction(self);
    }
    for (symbol *each = first; each < end; each++) {
        each->kind = SYMBOL_FORGOTTEN;
    }
}

static void read_body(parser *self) {
    expect(self, "{");
    while (!accept(self, "}")) {
        if (accept(self, ".reg")) {
            declare_registers(self);
        } else if (accept(self, "{")) {
            read_inner_block(self);
        } else if (accept(self, ".local")) {
            declare_variable(self, SYMBOL_LOCAL, &self->program->local_bytes, MAX_LOCAL_BYTES);
            expect(self, ";");
        } else if (accept(self, ".pragma")) {
            skip_statement(self);
        } else if (*self->next->text && *self->next[1].text == ':') {
            read_label(self);
        } else {
            decode_instruction(self);
        }
    }
    emit(self, (instruction){.run = run_exit});
}

static void resolve_branches(parser *self) {
    for (const branch *each = self->branches; each < self->branches + self->branch_count; each++) {
        const symbol *label = find_symbol(self, each->label->text);
        if (!label || label->kind != SYMBOL_LABEL) {
            self->line = each->label->line;
            reject(self, "unknown label %s", each->label->text);
        }
        self->program->code[each->from].offset = (int32_t)(label->value - each->from);
    }
}

static void read_parameters(parser *self) {
    program *made = self->program;
    expect(self, "(");
    while (!accept(self, ")")) {
        if (made->parameter_count > 0) {
            expect(self, ",");
        }
        expect(self, ".param");
        if (made->parameter_count == MAX_PARAMETERS) {
            reject(self, "more than %d parameters", MAX_PARAMETERS);
        }
        uint32_t offset =
            declare_variable(self, SYMBOL_PARAMETER, &made->parameter_bytes, MAX_PARAMETER_BYTES);
        made->parameters[made->parameter_count].offset = offset;
        made->parameters[made->parameter_count++].bytes = made->parameter_bytes - offset;
    }
}

static void read_tuning(parser *self) {
    self->program->max_block_threads = MAX_BLOCK_THREADS;
    for (;;) {
        if (accept(self, ".maxntid")) {
            self->program->max_block_threads = 1;
            do {
                self->program->max_block_threads *= take_count(self, MAX_BLOCK_THREADS);
            } while (accept(self, ","));
        } else if (accept(self, ".maxnreg") || accept(self, ".minnctapersm")) {
            take_count(self, 255);
        } else {
            return;
        }
    }
}

/* Returns the target. */
static uint32_t read_heading(parser *self) {
    expect(self, ".version");
    const char *version = take(self);
    expect(self, ".target");
    const char *name = take(self);
    if (strncmp(name, "sm_", 3) != 0) {
        reject(self, "unknown target %s", name);
    }
    uint32_t target = (uint32_t)parse_integer(self, name + 3);
    if (target >= 80 && strverscmp(version, "7.0") < 0) {
        reject(self, "version %s has no target %s", version, name);
    }
    expect(self, ".address_size");
    expect(self, "64");
    return target;
}

static void read_entry(parser *self, uint32_t target) {
    accept(self, ".visible");
    expect(self, ".entry");
    const char *name = take(self);
    parser_start_entry(self);
    self->program->name = memcpy(allocate(strlen(name) + 1), name, strlen(name) + 1);
    self->program->target = target;
    declare_special_registers(self);
    read_parameters(self);
    read_tuning(self);
    read_body(self);
    resolve_branches(self);
}

static void read_module(parser *self) {
    uint32_t target = read_heading(self);
    while (!self->program || *self->next->text) {
        if (accept(self, ".global")) {
            skip_statement(self); /* so it is an error to use one */
        } else {
            read_entry(self, target);
        }
    }
}

static bool try_to_read(parser *self) {
    if (setjmp(self->on_rejection)) {
        return false;
    }
    read_module(self);
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter)
program *program_parse(const char *text, char *complaint, size_t complaint_bytes) {
    parser self = {.complaint = complaint, .complaint_bytes = complaint_bytes};
    parser_open(&self, text);
    bool is_valid = try_to_read(&self);
    parser_close(&self);
    if (!is_valid) {
        program_free(self.program);
        return NULL;
    }
    return self.program;
}

void program_free(program *entries) {
    while (entries) {
        program *first = entries;
        entries = first->next;
        free(first->name);
        free(first->code);
        free(first->registers);
        free(first);
    }
}
