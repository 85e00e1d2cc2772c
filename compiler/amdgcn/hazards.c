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
    WIDE_DATA_TO_OVERWRITE = 2
};

typedef struct padder {
    gcn_program *program;
    scoreboard *written; /* by vector instructions; both keep time in wait states */
    scoreboard *approximated;
    gcn_instructions clause;
} padder;

static bool is_vector_memory(const gcn_form *form) {
    return form->format >= GCN_FORMAT_GLOBAL;
}

static bool is_vector_arithmetic(const gcn_form *form) {
    return form->format == GCN_FORMAT_VOP1 || form->format == GCN_FORMAT_VOP3;
}

static unsigned shortfall(unsigned so_far, unsigned needed, unsigned age) {
    return needed > age && needed - age > so_far ? needed - age : so_far;
}

static unsigned source_shortfall(const padder *self, const gcn_form *form, gcn_operand source,
                                 unsigned so_far) {
    const amdgcn_processor *processor = self->program->processor;
    unsigned age = operand_age(self->written, source);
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

static bool overwrites_source(const gcn_instruction *writer, const gcn_instruction *reader) {
    gcn_operand result = writer->result;
    for (size_t i = 0; i < COUNT_OF(reader->sources); i++) {
        gcn_operand source = reader->sources[i];
        if (source.count && result.count && source.first < result.first + result.count &&
            result.first < source.first + source.count) {
            return true;
        }
    }
    return false;
}

static bool continues_clause(const padder *self, const gcn_form *form) {
    const gcn_form *first = self->clause.count ? &gcn_forms[self->clause.items[0].opcode] : NULL;
    return first &&
           (is_vector_memory(first) ? is_vector_memory(form) : first->format == form->format);
}

static bool spoils_clause(const padder *self, const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    if (!continues_clause(self, form)) {
        return false;
    }
    bool has_results = instruction->result.count > 0;
    bool clashes = form->source_count > 1 || overwrites_source(instruction, instruction);
    for_each (earlier, &self->clause) {
        has_results |= earlier->result.count > 0;
        clashes |= overwrites_source(earlier, instruction) ||
                   overwrites_source(instruction, earlier) || overwrites_source(earlier, earlier);
    }
    return has_results && clashes;
}

static unsigned missing_wait_states(const padder *self, const gcn_instruction *instruction) {
    const gcn_form *form = &gcn_forms[instruction->opcode];
    unsigned missing = spoils_clause(self, instruction);
    for (size_t i = 0; i < COUNT_OF(instruction->sources); i++) {
        missing = source_shortfall(self, form, instruction->sources[i], missing);
    }
    if (form->flags & READS_VCC) {
        missing = shortfall(missing, VCC_TO_DIV_FMAS,
                            operand_age(self->written, registers(REGISTER_VCC, 2)));
    }
    /* A branch backward leaves no hazard open. The branch itself is a wait state, and so closes
     * those on VGPRs. Of the SGPRs that vector instructions write, memory instructions read only
     * one. */
    if (branches_backward(self->written, instruction)) {
        missing = shortfall(missing, self->program->processor->scalar_result_to_vector,
                            scoreboard_age(self->written, 0, REGISTER_V0) + 1);
        missing = shortfall(missing, SCALAR_RESULT_TO_MEMORY,
                            operand_age(self->written, registers(SGPR_SCRATCH, 1)) + 1);
    }
    return missing;
}

static void issue(padder *self, gcn_instruction instruction, unsigned wait_states) {
    const gcn_form *form = &gcn_forms[instruction.opcode];
    program_add(self->program, instruction);
    self->written->now += wait_states;
    self->approximated->now += wait_states;
    if (is_vector_arithmetic(form)) {
        scoreboard_mark(self->written, instruction.result);
        scoreboard_mark(self->written, registers(REGISTER_VCC, form->flags & WRITES_VCC ? 2 : 0));
    }
    if (form->flags & TRANSCENDENTAL) {
        scoreboard_mark(self->approximated, instruction.result);
    }
    if (!continues_clause(self, form)) {
        self->clause.count = 0;
    }
    if (is_vector_memory(form) || form->format == GCN_FORMAT_SMEM) {
        vector_push(self->program->memory, &self->clause, instruction);
    }
}

static void pad(padder *self, unsigned wait_states) {
    if (wait_states > 0) {
        issue(self, (gcn_instruction){S_NOP, .offset = (int32_t)wait_states - 1}, wait_states);
    }
}

void insert_hazard_padding(gcn_program *program) {
    gcn_instructions source = program->instructions;
    padder self = {program, scoreboard_make(program), .approximated = scoreboard_make(program)};
    program->instructions = (gcn_instructions){0};
    vector_reserve(program->memory, &program->instructions, source.count * 5 / 4);
    for_each (instruction, &source) {
        if (instruction->opcode == GCN_LABEL) {
            program_add(program, *instruction);
        } else {
            pad(&self, missing_wait_states(&self, instruction));
            issue(&self, *instruction, 1);
            /* Only an atomic has such data, and beside its latency this costs nothing. */
            pad(&self, instruction->sources[1].count > 2 ? WIDE_DATA_TO_OVERWRITE : 0);
        }
        scoreboard_follow(self.written, instruction);
        scoreboard_follow(self.approximated, instruction);
    }
}
