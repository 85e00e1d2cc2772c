#include "tests/model/gpu/wave.h"

#include "tests/model/gpu/decode.h"
#include "tests/model/gpu/rules.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

void violate(wave *self, const char *rule, const char *format, ...) {
    char detail[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);

    dispatch *owner = self->dispatch;
    fprintf(stderr, "gpujit model: %s: %s\n    in %s on %s, at offset 0x%" PRIx64 ": %s\n", rule,
            detail, owner->is_runtime_kernel ? "the runtime's copy kernel" : "a kernel",
            owner->processor->name, self->address - owner->entry,
            self->current ? self->current->text : "no instruction");
    owner->result.outcome = DISPATCH_FAULTED;
    longjmp(owner->abandon, 1);
}

static const instruction *fetch(wave *self) {
    const allocation *code = self->dispatch->code;
    uint64_t offset = self->address - code->address;
    if (offset >= code->bytes || offset % sizeof(uint32_t) != 0) {
        violate(self, "bad jump", "0x%" PRIx64 " is not in the code object", self->address);
    }
    const instruction *known =
        atomic_load_explicit(&code->instructions[offset / sizeof(uint32_t)], memory_order_acquire);
    return known ? known : decode(self, offset);
}

void run_wave(wave *self) {
    dispatch *owner = self->dispatch;
    const atomic_bool *is_stopping = owner->request->is_stopping;
    while (!self->has_ended) {
        if (atomic_load_explicit(is_stopping, memory_order_relaxed)) {
            owner->result.outcome = DISPATCH_STOPPED;
            longjmp(owner->abandon, 1);
        }
        self->address = self->next_address;
        self->current = NULL;
        const instruction *current = fetch(self);
        self->current = current;
        self->next_address += current->bytes;
        owner->executed[current->operation_number]++;

        check_register_limits(self, current);
        check_waits(self, current);
        check_hazards(self, current);
        check_initialisation(self, current);
        current->operation->execute(self, current);
    }
}
