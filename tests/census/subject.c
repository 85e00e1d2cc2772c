#include "tests/census/subject.h"

#include "compiler/classfile/verifier.h"
#include "tests/census/driver.h"

#include <stdio.h>

typedef VECTOR(const char *) name_vector;

/* Says that the graph has an object of each type that the method calls, be it only an interface. */
static name_vector receivers_in(arena *memory, const verified_method *code) {
    name_vector names = {0};
    vector_push(memory, &names, code->owner->name);
    for_each (instruction, &code->instructions) {
        if (instruction->opcode == BC_INVOKEVIRTUAL || instruction->opcode == BC_INVOKEINTERFACE) {
            vector_push(memory, &names, instruction->constant->class_name);
        }
    }
    return names;
}

static void note_failure(subject *self, outcome outcome, const compile_error *error) {
    /* A reason for declining is counted without the name of the method that it starts with. */
    const char *reason = error->message;
    size_t word = strcspn(reason, " ");
    if (outcome == OUTCOME_DECLINED && reason[word] && memchr(reason, '/', word)) {
        reason += word + 1;
    }
    self->outcome = outcome;
    snprintf(self->reason, sizeof self->reason, "%s: %.200s", compile_status_name(error->status),
             reason);
}

static void compile(subject *self, arena *memory, const verified_method *code,
                    class_list *classes) {
    name_vector instances = receivers_in(memory, code);
    compile_request request = {
        .target = target_find(self->target),
        .kernel_class = add_driver(memory, self->owner, self->method, self->stores_first,
                                   classes->max_callee_bytes),
        .method_name = DRIVER_METHOD,
        .dimensions = 1,
        .instances = instances.items,
        .instance_count = instances.count,
        .find_class = find_in_list,
        .context = classes,
        .opens_jdk = true,
        .check = true,
    };
    compile_error error;
    compiled_kernel *kernel = compile_kernel(&request, &error);
    if (kernel) {
        self->outcome = driver_may_return(kernel) ? OUTCOME_COMPILED : OUTCOME_ONLY_DEOPTIMIZES;
        compiled_kernel_free(kernel);
    } else if (error.status == COMPILE_UNSUPPORTED || error.status == COMPILE_TOO_LARGE) {
        note_failure(self, OUTCOME_DECLINED, &error);
    } else {
        note_failure(
            self, error.status == COMPILE_INTERNAL ? OUTCOME_MISCOMPILED : OUTCOME_FALSELY_REJECTED,
            &error);
    }
}

void examine(subject *self, class_list *classes) {
    arena memory = arena_make(SIZE_MAX);
    compile_error error;
    const verified_method *code = verify_method(&memory, self->owner, self->method, &error);
    if (!code) {
        note_failure(self, OUTCOME_FALSELY_REJECTED, &error);
    } else if (self->target) {
        compile(self, &memory, code, classes);
    }
    arena_release(&memory);
}
