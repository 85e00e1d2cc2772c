/* The verifier's driver, and the error reports and step count that its stages share. */
#include "compiler/classfile/verifier.h"

#include "compiler/classfile/verification.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

const verified_method *verify_method(arena *memory, const class_file *owner,
                                     const class_method *method, compile_error *error) {
    assert(method->code);
    verified_method *result = arena_new(memory, verified_method);
    result->owner = owner;
    result->method = method;
    verification self = {
        .memory = memory, .result = result, .error = error, .sets = class_sets_make(memory)};
    bool verified = decode_instructions(&self) && find_blocks(&self) && infer_types(&self) &&
                    find_live_locals(&self);
    return verified ? result : NULL;
}

bool verification_fail(verification *self, compile_status status, const char *format, ...) {
    char cause[160];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);

    const class_method *method = self->result->method;
    uint8_t opcode = method->code[self->index];
    /* Names are cut short so that the cause always fits. */
    return compile_fail(self->error, status, "%.100s.%.100s%.100s, bytecode %u (%s): %s",
                        self->result->owner->name, method->name, method->descriptor, self->index,
                        opcode < BYTECODE_OPCODE_COUNT ? bytecode_name(opcode) : "?", cause);
}

bool spend_steps(verification *self, uint64_t steps) {
    self->steps += steps;
    return self->steps + self->sets.steps <= VERIFIER_MAX_STEPS ||
           verification_fail(self, COMPILE_TOO_LARGE, "takes more than %d steps to verify",
                             VERIFIER_MAX_STEPS);
}

const char *moved_type(bytecode_opcode opcode) {
    const opcode_info *info = bytecode_info(opcode);
    return info->effect + (info->format == FORMAT_LOAD ? 2 : 1);
}
