/* Hazards: the dependences that the hardware does not check. Between the two instructions of each
 * there must be some wait states, which any instruction fills, and s_nop if there is nothing else.
 *
 *   First                                    Then                              Wait states
 *   a vector instruction writes an SGPR      vector memory reads it            5
 *   a vector instruction writes vcc          v_div_fmas                        4
 *   a vector instruction writes an SGPR      a vector instruction reads it     by processor
 *   a vector instruction writes a VGPR       v_readlane, v_readfirstlane       by processor
 *   a transcendental writes a VGPR           another kind reads it             by processor
 *   vector memory reads over 64 data bits    a vector instruction writes them  2
 *
 * Also, with xnack the hardware may replay a clause: a run of memory instructions of one kind. So
 * within one, no load may overwrite a source of any, and no store may follow a load. */
#include "compiler/amdgcn/scoreboard.h"

enum {
    SCALAR_RESULT_TO_MEMORY = 5,
    VCC_TO_DIV_FMAS = 4,
    WIDE_DATA_TO_OVERWRITE = 2,
    LONGEST_HAZARD = SCALAR_RESULT_TO_MEMORY
};

/* The run of memory instructions that the last one belongs to. */
typedef struct clause {
    const gcn_form *first; /* NULL if there is none */
    uint64_t sources[REGISTER_LIMIT / 64];
    uint64_t results[REGISTER_LIMIT / 64];
    bool has_results;
    bool clashes; /* with itself, as one load alone may */
} clause;

typedef struct padder {
    scoreboard *written; /* by vector instructions; both keep time in wait states */
    scoreboard *approximated;
    clause clause;
} padder;

padder *padder_make(arena *memory) {
    padder self = {scoreboard_make(memory), .approximated = scoreboard_make(memory)};
    return arena_copy(memory, &self, sizeof self);
}

static bool is_vector_memory(const gcn_form *form) {
    return form->format >= GCN_FORMAT_GLOBAL;
}

static bool is_vector_arithmetic(const gcn_form *form) {
    return form->format == GCN_FORMAT_VOP1 || form->format == GCN_FORMAT_VOP3;
}

static unsigned shortfall(unsigned so_far, unsigned needed, unsigned age) {
    return needed > age && needed - age > so_far ? needed - age : so_far;
}

static unsigned source_shortfall(const gcn_program *program, const gcn_form *form,
                                 gcn_operand source, unsigned so_far) {
    const amdgcn_processor *processor = program->processor;
    const padder *self = program->padder;
    unsigned age = operand_age(self->written, source);
    if (age >= LONGEST_HAZARD) {
        return so_far;
    }
    if (source.first < REGISTER_V0) {
        so_far = shortfall(so_far, is_vector_memory(form) ? SCALAR_RESULT_TO_MEMORY : 0, age);
        return shortfall(so_far,
                         is_vector_arithmetic(form) ? processor->scalar_result_to_vector : 0, age);
    }
    if (is_vector_arithmetic(form) && !(form->flags & TRANSCENDENTAL)) {
        so_far = shortfall(so_far, processor->transcendental_to_vector,
                           operand_age(self->approximated, source));
    }
    return shortfall(so_far, form->flags & READS_LANE ? processor->vector_result_to_lane_read : 0,
                     age);
}

/* Adds the registers to one set, and returns whether any is in the other. */
static bool add_registers(uint64_t *set, const uint64_t *other, gcn_operand operand) {
    bool meets = false;
    for (unsigned number = operand.first; number < operand.first + operand.count; number++) {
        set[number / 64] |= 1ULL << number % 64;
        meets |= other[number / 64] >> number % 64 & 1;
    }
    return meets;
}

static void add_to_clause(clause *self, const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    if (!self->first) {
        *self = (clause){.first = form};
    }
    for (unsigned i = 0; i < form->source_count; i++) {
        self->clashes |= add_registers(self->sources, self->results, instruction->sources[i]);
    }
    self->clashes |= add_registers(self->results, self->sources, instruction->result);
    self->has_results |= instruction->result.count > 0;
}

static bool continues_clause(const clause *self, const gcn_form *form) {
    return self->first && (is_vector_memory(self->first) ? is_vector_memory(form)
                                                         : self->first->format == form->format);
}

static bool spoils_clause(const clause *self, const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    if (!continues_clause(self, form)) {
        return false;
    }
    clause longer = *self;
    add_to_clause(&longer, instruction);
    return longer.has_results && (longer.clashes || form->source_count > 1);
}

static unsigned missing_wait_states(const gcn_program *program,
                                    const gcn_instruction *instruction) {
    const padder *self = program->padder;
    const gcn_form *form = &gcn_forms[instruction->opcode];
    unsigned missing = spoils_clause(&self->clause, instruction);
    bool is_vector = is_vector_arithmetic(form) || is_vector_memory(form);
    for (unsigned i = 0; is_vector && i < form->source_count; i++) {
        missing = source_shortfall(program, form, instruction->sources[i], missing);
    }
    if (form->flags & READS_VCC) {
        missing = shortfall(missing, VCC_TO_DIV_FMAS,
                            operand_age(self->written, registers(REGISTER_VCC, 2)));
    }
    /* A branch backward leaves no hazard open. The branch itself is a wait state, and so closes
     * those on VGPRs. Of the SGPRs that vector instructions write, memory instructions read only
     * one. */
    if (branches_backward(program, instruction)) {
        missing = shortfall(missing, program->processor->scalar_result_to_vector,
                            scoreboard_age(self->written, 0, REGISTER_V0) + 1);
        missing = shortfall(missing, SCALAR_RESULT_TO_MEMORY,
                            operand_age(self->written, registers(SGPR_SCRATCH, 1)) + 1);
    }
    return missing;
}

static void issue(gcn_program *program, const gcn_instruction *instruction, unsigned wait_states) {
    padder *self = program->padder;
    const gcn_form *form = &gcn_forms[instruction->opcode];
    add_assembled(program, instruction);
    self->written->now += wait_states;
    self->approximated->now += wait_states;
    if (is_vector_arithmetic(form)) {
        scoreboard_mark(self->written, instruction->result);
        scoreboard_mark(self->written, registers(REGISTER_VCC, form->flags & WRITES_VCC ? 2 : 0));
    }
    if (form->flags & TRANSCENDENTAL) {
        scoreboard_mark(self->approximated, instruction->result);
    }
    if (form->flags & BRANCHES) { /* so that little is left at its label */
        scoreboard_expire(self->written, 0, REGISTER_LIMIT, LONGEST_HAZARD);
        scoreboard_expire(self->approximated, 0, REGISTER_LIMIT, LONGEST_HAZARD);
    }
    if (!continues_clause(&self->clause, form)) {
        self->clause.first = NULL;
    }
    if (is_vector_memory(form) || form->format == GCN_FORMAT_SMEM) {
        add_to_clause(&self->clause, instruction);
    }
}

static void pad(gcn_program *program, unsigned wait_states) {
    if (wait_states > 0) {
        issue(program, &(gcn_instruction){S_NOP, .offset = (int32_t)wait_states - 1}, wait_states);
    }
}

void add_with_padding(gcn_program *program, const gcn_instruction *instruction) {
    if (instruction->opcode == GCN_LABEL) {
        add_assembled(program, instruction);
    } else {
        pad(program, missing_wait_states(program, instruction));
        issue(program, instruction, 1);
        /* Only an atomic has such data, and beside its latency this costs nothing. */
        pad(program, instruction->sources[1].count > 2 ? WIDE_DATA_TO_OVERWRITE : 0);
    }
    scoreboard_follow(program->padder->written, instruction);
    scoreboard_follow(program->padder->approximated, instruction);
}
