/* Labels and branches.
 *
 * A branch reaches 128 KiB. Beyond that, it becomes the opposite branch around a computed jump,
 * which moves all that follows. So a program with such a branch is a draft: it shows where each
 * label will be, and the stream is made once more. */
#include "compiler/amdgcn/program.h"

#include "compiler/amdgcn/scoreboard.h"

#include <assert.h>
#include <stdlib.h>

enum {
    FAR_JUMP_WORDS = 5
};

gcn_program *program_make(const amdgcn_processor *processor, code_buffer *code,
                          const gcn_program *draft) {
    arena *memory = code->memory;
    gcn_program program = {memory,
                           processor,
                           code,
                           .loads = scoreboard_make(memory),
                           .padder = padder_make(memory),
                           .draft = draft};
    code->bytes.count = 0;
    if (code->listing) {
        code->listing->characters.count = 0;
    }
    return arena_copy(memory, &program, sizeof program);
}

int32_t program_label(gcn_program *program) {
    vector_push(program->memory, &program->labels, (gcn_label){0});
    return (int32_t)program->labels.count - 1;
}

static uint32_t words_so_far(const gcn_program *program) {
    return program->code->bytes.count / 4;
}

/* The low half of a branch's word counts from the next one. */
static void set_distance(const gcn_program *program, uint32_t word, int64_t distance) {
    int16_t field = (int16_t)distance;
    memcpy(&program->code->bytes.items[4 * (size_t)word], &field, sizeof field);
}

static void add_far_branch(const gcn_program *program, const gcn_branch *branch) {
    gcn_operand address = registers(SGPR_SCRATCH, 2);
    int32_t number = (int32_t)program->branches.count;
    if (branch->opcode != S_BRANCH) {
        gcn_opcode opposite = S_CBRANCH_SCC0 + ((branch->opcode - S_CBRANCH_SCC0) ^ 1);
        assemble_instruction(program, &(gcn_instruction){opposite, .offset = -number});
        set_distance(program, branch->word, FAR_JUMP_WORDS);
    }
    assemble_instruction(program, &(gcn_instruction){S_GETPC_B64, .result = address});
    int64_t target = program->draft->labels.items[branch->label].word;
    gcn_operand distance = literal(4 * (target - words_so_far(program)));
    for (int high = 0; high <= 1; high++) {
        gcn_operand half = half_of(address, high);
        assemble_instruction(program,
                             &(gcn_instruction){high ? S_ADDC_U32 : S_ADD_U32, half,
                                                .sources = {half, half_of(distance, high)}});
    }
    assemble_instruction(program, &(gcn_instruction){S_SETPC_B64, .sources = {address}});
    if (program->code->listing) {
        text_append(program->code->listing, ".Lfar%d:\n", number);
    }
}

static void place_label(gcn_program *program, int32_t number) {
    gcn_label *label = &program->labels.items[number];
    label->is_placed = true;
    label->word = words_so_far(program);
    label->branches_before = program->branches.count;
    assert(!program->draft || program->draft->labels.items[number].word == label->word);
    if (program->code->listing) {
        text_append(program->code->listing, ".L%d:\n", number);
    }
}

void add_assembled(gcn_program *program, const gcn_instruction *instruction) {
    program->falls_through = instruction->opcode != S_BRANCH && instruction->opcode != S_ENDPGM;
    if (instruction->opcode == GCN_LABEL) {
        place_label(program, instruction->offset);
        return;
    }
    if (is_branch(instruction)) {
        bool is_far =
            program->draft && program->draft->branches.items[program->branches.count].is_far;
        gcn_branch branch = {instruction->opcode, instruction->offset, words_so_far(program),
                             is_far};
        vector_push(program->memory, &program->branches, branch);
        if (is_far) {
            add_far_branch(program, &branch);
            return;
        }
    }
    assemble_instruction(program, instruction);
}

static int64_t distance_of(const gcn_program *program, const gcn_branch *branch) {
    return (int64_t)program->labels.items[branch->label].word - branch->word - 1;
}

/* A branch stays near only if it would reach even were all those on its way to become far. */
static void plan_far_branches(gcn_program *draft) {
    uint32_t *growth = arena_array(draft->memory, uint32_t, draft->branches.count + 1);
    for (uint32_t i = 0; i < draft->branches.count; i++) {
        gcn_branch *branch = &draft->branches.items[i];
        int64_t between = (int64_t)draft->labels.items[branch->label].branches_before - i;
        branch->is_far = llabs(distance_of(draft, branch) + between * FAR_JUMP_WORDS) > INT16_MAX;
        growth[i + 1] =
            growth[i] + (branch->is_far ? FAR_JUMP_WORDS - (branch->opcode == S_BRANCH) : 0);
    }
    for_each (label, &draft->labels) {
        label->word += growth[label->branches_before];
    }
}

bool resolve_branches(gcn_program *program) {
    for_each (branch, &program->branches) {
        int64_t distance = distance_of(program, branch);
        if (branch->is_far) {
            continue;
        }
        if (distance != (int16_t)distance) {
            assert(!program->draft);
            plan_far_branches(program);
            return false;
        }
        set_distance(program, branch->word, distance);
    }
    return true;
}
