#include "daemon/device/stacks.h"

void append_hidden_arguments(uint64_t *arguments, const compiled_kernel *kernel, uint32_t globals,
                             stack_plan stacks) {
    if (kernel->layout.needs_graph || kernel->layout.needs_stack) {
        uint64_t *hidden = arguments + kernel->argument_count;
        hidden[HIDDEN_GLOBALS] = globals;
        hidden[HIDDEN_STACK_BASE] = stacks.base;
        hidden[HIDDEN_STACK_UNITS] = stacks.units;
        hidden[HIDDEN_STACK_PITCH] = stacks.pitch;
        hidden[HIDDEN_STACK_MASK] = stacks.mask;
    }
}

bool item_stack_find(item_stack *self, stack_plan plan, const deopt_site *site,
                     const deopt_record *record, uint32_t lane, uint32_t y) {
    *self = (item_stack){0};
    if (!site->has_stack) {
        return true;
    }
    uint32_t x = (uint32_t)record->first_x + lane;
    uint32_t start = plan.base + ((y * plan.pitch + x) & plan.mask) * plan.units;
    uint32_t end = start + plan.units;
    uint32_t objects_end = (uint32_t)deopt_record_value(site, record, site->value_count - 2, lane);
    uint32_t frames = (uint32_t)deopt_record_value(site, record, site->value_count - 1, lane);
    self->parts[STACK_OBJECTS] = (stack_part){.reference = start, .units = objects_end - start};
    self->parts[STACK_FRAMES] = (stack_part){.reference = frames, .units = end - frames};
    return start <= objects_end && objects_end <= frames && frames <= end;
}
