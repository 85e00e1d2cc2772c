/* The pipeline. docs/compiler.md walks through it. */
#include "compiler/compiler.h"

#include "compiler/analysis/control_dependence.h"
#include "compiler/analysis/memory.h"
#include "compiler/build/build.h"
#include "compiler/compilation.h"
#include "compiler/ir/size.h"
#include "compiler/ir/verify.h"
#include "compiler/lower/lower.h"
#include "compiler/lower/objects.h"
#include "compiler/optimise/passes.h"
#include "compiler/target.h"

#include <stdlib.h>

enum {
    MAX_SCRATCH_BYTES = 1 << 30,
    MAX_KERNEL_BYTES = 1 << 28
};

void verify_after(compilation *self, const char *pass, const ir_function *function) {
    compile_error fault;
    if (self->request->check && !ir_verify(function, &fault)) {
        compile_fail(self->error, fault.status, "after %s: %s", pass, fault.message);
    }
}

static void optimise_objects(compilation *self, ir_function *function) {
    verify_after(self, "build_function", function);
    RUN(relax_frame_states, function);
    RUN(simplify, function);
    limit_size(function, self->error);
    RUN(merge_blocks, function);
    if (self->request->listing == LISTING_DOT && !has_failed(self)) {
        control_dependence graph = find_control_dependence(function);
        self->listing.characters.count = 0;
        text_append(&self->listing, "%s", control_dependence_dot(&graph));
    }
    RUN(lower_control, function);
    RUN(replace_objects, function);
    RUN(flatten_branches, function);
    RUN(simplify, function);
    RUN(unroll_loops, function);
    RUN(replace_lone_objects, function);
    RUN(place_objects, function);
}

/* Only once its objects are placed is it known whether a record that the JVM cannot rebuild might
 * have to go there. If so, the kernel is built again, to deoptimize where it would make one. */
static ir_function *build(compilation *self) {
    if (self->request->ir_source) {
        ir_function *function =
            read_function(&self->memory, self->request, self->kernel, self->error);
        if (function) {
            optimise_objects(self, function);
        }
        return function;
    }
    kernel_builder *builder = kernel_builder_make(&self->memory, self->request, self->error);
    while (!has_failed(self)) {
        ir_function *function = build_function(builder, self->kernel);
        if (function) {
            optimise_objects(self, function);
            RUN(relax_frame_states, function);
        }
        const source_position *stranded =
            has_failed(self) ? NULL : find_stranded_allocation(function);
        if (!stranded) {
            return function;
        }
        refuse_allocation(builder, stranded);
    }
    return NULL;
}

static void lower_objects(compilation *self, ir_function *function) {
    RUN(lay_out_objects, function);
    if (function->objects->allocates || function->objects->needs_stack ||
        function->blocks.items[0]->terminator->operation == IR_ENTER) {
        RUN(lower_allocations, function);
        RUN(lower_calls, function, &self->sites);
        RUN(lower_stack, function);
        RUN(lower_control, function);
        RUN(simplify, function);
    }
    self->kernel->layout = export_layout(function->objects, &self->sites);
}

static void optimise(compilation *self, ir_function *function) {
    RUN(hoist_invariants, function);
    RUN(apply_ranges, function);
    RUN(relax_frame_states, function);
    RUN(flatten_branches, function);
}

static void report_accesses(compilation *self, const ir_function *function) {
    compiled_kernel *kernel = self->kernel;
    kernel_argument *arguments =
        arena_copy(&kernel->memory, kernel->arguments, kernel->argument_count * sizeof *arguments);
    for (uint32_t i = 0; i < kernel->argument_count; i++) {
        if (element_kind(function->objects, arguments[i].fact.class_id) != HEAP_NULL) {
            classify_access(function, self->request->dimensions, &arguments[i]);
        }
    }
    kernel->arguments = arguments;
}

/* No code leaves there. A device does, for the work items that it has no room to start. */
static void add_entry_site(compilation *self) {
    const compile_request *request = self->request;
    const class_method *method = request->kernel_class->methods;
    while (strcmp(method->name, request->method_name) != 0 ||
           (request->descriptor && strcmp(method->descriptor, request->descriptor) != 0)) {
        method++; /* the builder has found it; the request need not give its descriptor */
    }
    source_position entry = {.class_name = request->kernel_class->name,
                             .method_name = method->name,
                             .descriptor = method->descriptor,
                             .line = class_method_line(method, 0)};
    uint32_t site = add_position_site(&self->sites, &entry);
    self->sites.sites.items[site].reason = DEOPT_RECORDS_FULL;
}

static void package(compilation *self) {
    compiled_kernel *kernel = self->kernel;
    if (self->sites.sites.count > 0 && !self->request->ir_source) {
        add_entry_site(self);
    }
    kernel->code = arena_copy(&kernel->memory, self->code.bytes.items, self->code.bytes.count);
    kernel->code_bytes = self->code.bytes.count;
    kernel->sites = self->sites.sites.items;
    kernel->site_count = self->sites.sites.count;
    kernel->max_record_bytes = self->sites.max_record_bytes;
    if (self->request->listing != LISTING_NONE) {
        kernel->listing = arena_string(&kernel->memory, text_string(&self->listing));
    }
}

static void compile(void *context) {
    compilation *self = context;
    self->kernel->memory.on_exhausted = self->memory.on_exhausted;
    uint32_t dimensions = self->request->dimensions;
    if (dimensions != 1 && dimensions != 2) {
        compile_fail(self->error, COMPILE_BAD_REQUEST, "a range has one or two dimensions, not %u",
                     dimensions);
        return;
    }
    ir_function *function = build(self);
    if (has_failed(self)) {
        return;
    }
    lower_objects(self, function);
    limit_size(function, self->error);
    optimise(self, function);
    if (has_failed(self)) {
        return;
    }
    report_accesses(self, function);
    self->request->target->finish(self, function);
    if (!has_failed(self)) {
        package(self);
    }
}

compiled_kernel *compile_kernel(const compile_request *request, compile_error *error) {
    *error = (compile_error){COMPILE_OK, ""};
    compilation self = {request, error, calloc(1, sizeof(compiled_kernel)),
                        .memory = arena_make(MAX_SCRATCH_BYTES)};
    if (self.kernel) {
        self.kernel->memory = arena_make(MAX_KERNEL_BYTES);
        self.listing.memory = &self.memory;
        self.code.memory = &self.memory;
        self.code.listing = request->listing == LISTING_ASM ? &self.listing : NULL;
        self.sites = site_table_make(&self.kernel->memory, &self.memory);
    }
    if (!self.kernel || !arena_try(&self.memory, compile, &self)) {
        compile_fail(
            error, COMPILE_TOO_LARGE,
            "compiling the kernel takes more memory than there is, or than the limit of %d MiB",
            MAX_SCRATCH_BYTES >> 20);
    }
    arena_release(&self.memory);
    if (has_failed(&self)) {
        compiled_kernel_free(self.kernel);
        return NULL;
    }
    self.kernel->memory.on_exhausted = NULL;
    return self.kernel;
}

void compiled_kernel_free(compiled_kernel *kernel) {
    if (kernel) {
        arena_release(&kernel->memory);
        free(kernel);
    }
}

const char *array_access_name(array_access access) {
    static const char *const names[] = {
#define X(name, text) text,
        ARRAY_ACCESSES(X)
#undef X
    };
    return names[access];
}
