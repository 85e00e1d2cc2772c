/* One function for each structure both writes and reads it, so the two directions cannot drift
 * apart. Numbers are LEB128. Sites share their strings and positions, which are therefore numbered:
 * zero is NULL, and the next unused number is followed by the thing itself. */
#include "daemon/worker/kernel_codec.h"

#include "compiler/support/table.h"
#include "compiler/support/vector.h"
#include "protocol/limits.h"
#include "protocol/memory.h"

#include <assert.h>
#include <stdlib.h>

/* A member that is new in one of these must be coded in this file. It then lacks its zero here,
 * which the compiler notices even if the member fits in padding. */
#pragma GCC diagnostic error "-Wmissing-field-initializers"
#define ALL_CODED(type, ...) static_assert(sizeof((type){__VA_ARGS__}), #type)
ALL_CODED(compiled_kernel, 0, 0, {0}, {0}, {0}, {0}, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, {0});
ALL_CODED(kernel_version, 0, 0);
ALL_CODED(kernel_argument, 0, {0, 0, 0}, 0, {0, {0, 0, 0}, {0, 0, 0}, 0, 0});
ALL_CODED(heap_layout, 0, 0, 0, 0, {{0, 0}}, 0, 0, 0, 0);
ALL_CODED(layout_field, {0, 0, 0}, 0, 0, {0}, {0, 0});
ALL_CODED(layout_class, 0, 0, 0, 0, 0, 0, {0});
ALL_CODED(deopt_site, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, {0, 0, 0});
ALL_CODED(deopt_frame, 0, 0, 0, 0, 0);
ALL_CODED(deopt_object, 0, 0, 0);
ALL_CODED(deopt_column, 0, 0, 0, 0, 0);
ALL_CODED(source_position, 0, 0, 0, 0, 0, 0);
ALL_CODED(class_binding, 0, 0, {{0}});

#define ONE_MORE(...) +1
enum {
    ACCESS_COUNT = 0 ARRAY_ACCESSES(ONE_MORE),
    FORM_COUNT = 0 LAYOUT_FORMS(ONE_MORE),
    SOURCE_COUNT = 0 DEOPT_SOURCES(ONE_MORE)
};

typedef struct shared_things {
    table numbers; /* when writing: from address to number */
    VECTOR(const void *) all;
} shared_things;

typedef struct codec {
    bool is_reading;
    bool has_failed; /* from then on, all that is read is zero */
    byte_string data;
    size_t offset; /* `data.size` is the capacity while writing */
    arena scratch;
    shared_things strings;
    shared_things positions;
    compiled_kernel *kernel; /* changed only when reading */
    class_bindings *dependencies;
} codec;

static void require(codec *self, bool condition) {
    self->has_failed |= self->is_reading && !condition;
}

static void code_bytes(codec *self, void *bytes, size_t size) {
    require(self, size <= self->data.size - self->offset);
    if (self->has_failed) {
        return;
    }
    if (self->is_reading) {
        memcpy(bytes, self->data.bytes + self->offset, size);
    } else {
        if (size > self->data.size - self->offset) {
            self->data.size = 2 * (self->offset + size);
            self->data.bytes = reallocate(self->data.bytes, self->data.size);
        }
        memcpy(self->data.bytes + self->offset, bytes, size);
    }
    self->offset += size;
}

/* Returns what it wrote or read. */
static uint64_t code_number(codec *self, uint64_t written, uint64_t most) {
    uint64_t number = 0;
    uint8_t byte = 0x80;
    for (unsigned shift = 0; shift < 64 && byte & 0x80; shift += 7) {
        uint64_t rest = self->is_reading ? 0 : written >> shift;
        byte = (uint8_t)((rest & 0x7F) | (rest > 0x7F ? 0x80 : 0));
        code_bytes(self, &byte, 1);
        number |= (uint64_t)(byte & 0x7F) << shift;
    }
    require(self, number <= most);
    return self->has_failed ? 0 : number;
}

/* What is written may be constant, so it is never assigned. */
#define STORE(member, value)                                                                       \
    do {                                                                                           \
        __typeof__(member) coded = (__typeof__(member))(value);                                    \
        if (self->is_reading) {                                                                    \
            (member) = coded;                                                                      \
        }                                                                                          \
    } while (0)

#define UP_TO(member, most) STORE(member, code_number(self, member, most))
#define NUMBER(member) STORE(member, code_number(self, (uint32_t)(member), UINT32_MAX))
#define FLAG(member) UP_TO(member, 1)
#define STRING(member) STORE(member, code_string(self, member))

/* Every element takes a byte at least, which bounds what a count can make a reader allocate. */
static void *code_array(codec *self, const void *written, uint64_t count, size_t size) {
    require(self, count <= self->data.size - self->offset);
    if (self->has_failed) {
        return NULL;
    }
    return self->is_reading ? arena_allocate(&self->kernel->memory, count, size) : (void *)written;
}

/* Codes each of the `count` elements of the array `member` with `function`. */
#define ARRAY(member, count, function)                                                             \
    do {                                                                                           \
        STORE(member, code_array(self, member, count, sizeof *(member)));                          \
        for (size_t index = 0; index < (count) && !self->has_failed; index++) {                    \
            function(self, (void *)&(member)[index]);                                              \
        }                                                                                          \
    } while (0)

#define OPTIONAL_ARRAY(member, count, function)                                                    \
    do {                                                                                           \
        if (code_number(self, (member) != NULL, 1)) {                                              \
            ARRAY(member, count, function);                                                        \
        }                                                                                          \
    } while (0)

/* Returns the thing's number, which is above the count of `all` if the thing itself follows. */
static uint32_t code_sharing(codec *self, shared_things *things, const void *written) {
    uint32_t next = things->all.count + 1;
    uint32_t **known = NULL;
    if (written && !self->is_reading) {
        known = (uint32_t **)table_entry(&things->numbers, (const void *)&written);
        *known = *known ? *known : arena_copy(&self->scratch, &next, sizeof next);
    }
    return (uint32_t)code_number(self, known ? **known : 0, next);
}

static const char *code_string(codec *self, const char *written) {
    uint32_t number = code_sharing(self, &self->strings, written);
    if (number > self->strings.all.count) {
        size_t length = code_number(self, written ? strlen(written) : 0, UINT32_MAX);
        char *string = code_array(self, written, length + 1, 1);
        code_bytes(self, string, length);
        vector_push(&self->scratch, &self->strings.all, string);
    }
    return number ? self->strings.all.items[number - 1] : NULL;
}

#define NAME(member)                                                                               \
    do {                                                                                           \
        STRING(member);                                                                            \
        require(self, (member) != NULL);                                                           \
    } while (0)

/* A chain of callers can join only an earlier chain, so none is a cycle. */
static void code_position(codec *self, const source_position **link) {
    uint32_t earlier = self->positions.all.count;
    uint32_t number = code_sharing(self, &self->positions, *link);
    while (number > self->positions.all.count) {
        source_position *position = self->is_reading
                                        ? arena_new(&self->kernel->memory, source_position)
                                        : (source_position *)*link;
        assert(position);
        vector_push(&self->scratch, &self->positions.all, position);
        STORE(*link, position);
        NAME(position->class_name);
        NAME(position->method_name);
        NAME(position->descriptor);
        NUMBER(position->bytecode_index);
        NUMBER(position->line);
        link = &position->caller;
        number = code_sharing(self, &self->positions, *link);
    }
    require(self, number <= earlier);
    STORE(*link, number && number <= earlier ? self->positions.all.items[number - 1] : NULL);
}

static void code_slot(codec *self, deopt_slot *slot) {
    UP_TO(slot->source, SOURCE_COUNT - 1);
    UP_TO(slot->type, 'Z');
    UP_TO(slot->payload, UINT64_MAX);
}

static void code_frame(codec *self, deopt_frame *frame) {
    code_position(self, &frame->position);
    require(self, frame->position != NULL);
    NUMBER(frame->local_count);
    NUMBER(frame->stack_count);
    NUMBER(frame->monitor_count);
    uint64_t count = (uint64_t)frame->local_count + frame->stack_count + frame->monitor_count;
    ARRAY(frame->slots, count, code_slot);
}

static void code_field_index(codec *self, uint32_t *index) {
    NUMBER(*index);
    require(self, *index < self->kernel->layout.field_count);
}

static void code_object(codec *self, deopt_object *object) {
    NUMBER(object->value_count);
    OPTIONAL_ARRAY(object->fields, object->value_count, code_field_index);
    ARRAY(object->slots, (uint64_t)OBJECT_VALUES + object->value_count, code_slot);
}

static void code_column(codec *self, deopt_column *column) {
    UP_TO(column->offset, self->kernel->max_record_bytes);
    UP_TO(column->element_bytes, sizeof(uint64_t));
    FLAG(column->per_lane);
    FLAG(column->is_reference);
    NUMBER(column->stride);
}

static void code_site(codec *self, deopt_site *site) {
    UP_TO(site->reason, DEOPT_REASON_COUNT - 1);
    NUMBER(site->frame_count);
    NUMBER(site->value_count);
    NUMBER(site->record_bytes);
    NAME(site->detail);
    code_position(self, &site->position);
    ARRAY(site->frames, site->frame_count, code_frame);
    OPTIONAL_ARRAY(site->columns, site->value_count, code_column);
    NUMBER(site->object_count);
    ARRAY(site->objects, site->object_count, code_object);
    UP_TO(site->result_type, 'Z');
    code_slot(self, &site->result);
    FLAG(site->has_stack);
    require(self, !site->columns || (site->record_bytes <= self->kernel->max_record_bytes &&
                                     (!site->has_stack || site->value_count >= STACK_PART_COUNT)));
}

static void code_usage(codec *self, heap_usage *usage) {
    FLAG(usage->read);
    FLAG(usage->written);
}

static void code_class_bits(codec *self, class_bits *set) {
    NUMBER(set->size);
    if (set->size > 0) {
        STORE(set->bytes, code_array(self, set->bytes, set->size, 1));
        code_bytes(self, (void *)set->bytes, set->size);
    }
}

static void code_field(codec *self, layout_field *field) {
    NAME(field->name.owner);
    NAME(field->name.name);
    NAME(field->name.descriptor);
    UP_TO(field->kind, HEAP_REFERENCE);
    NUMBER(field->offset);
    code_usage(self, &field->usage);
    code_class_bits(self, &field->misfits);
}

static void code_class(codec *self, layout_class *type) {
    STRING(type->name);
    if (!type->name) {
        return;
    }
    UP_TO(type->form, FORM_COUNT - 1);
    NUMBER(type->bytes);
    NUMBER(type->site);
    NUMBER(type->field_count);
    ARRAY(type->fields, type->field_count, code_field_index);
    code_class_bits(self, &type->misfits);
    require(self, type->bytes >= sizeof(heap_header));
    require(self, (type->form != FORM_LAMBDA && type->form != FORM_FRAME) ||
                      type->site < self->kernel->site_count);
    for (uint32_t index = 0; index < type->field_count && !self->has_failed; index++) {
        const layout_field *field = &self->kernel->layout.fields[type->fields[index]];
        require(self, field->offset <= type->bytes - (1U << heap_element_shift(field->kind)));
    }
}

static void code_layout(codec *self, heap_layout *layout) {
    NUMBER(layout->field_count);
    ARRAY(layout->fields, layout->field_count, code_field);
    NUMBER(layout->class_count);
    ARRAY(layout->classes, layout->class_count, code_class);
    for (size_t kind = 0; kind < HEAP_CLASS_COUNT; kind++) {
        code_usage(self, &layout->elements[kind]);
    }
    FLAG(layout->needs_graph);
    FLAG(layout->allocates);
    FLAG(layout->needs_stack);
    FLAG(layout->synchronises);
}

static void code_term(codec *self, argument_term *term) {
    NUMBER(term->constant);
    NUMBER(term->factor);
    UP_TO(term->argument, self->kernel->argument_count - 1);
}

static void code_argument(codec *self, kernel_argument *argument) {
    UP_TO(argument->type, 'Z');
    NUMBER(argument->fact.class_id);
    UP_TO(argument->fact.same_as, (uint64_t)(argument - self->kernel->arguments));
    UP_TO(argument->access, ACCESS_COUNT - 1);
    NUMBER(argument->cover.step);
    code_term(self, &argument->cover.first);
    code_term(self, &argument->cover.pitch);
    FLAG(argument->cover.is_read);
    FLAG(argument->cover.is_partial);
    require(self, argument->fact.class_id < HEAP_REFERENCE ||
                      layout_class_of(&self->kernel->layout, argument->fact.class_id));
}

static void code_version(codec *self, kernel_version *version) {
    UP_TO(version->entry, self->kernel->code_bytes);
    NUMBER(version->lanes);
}

static void code_dependency(codec *self, class_binding *binding) {
    NAME(binding->name);
    FLAG(binding->available);
    code_bytes(self, &binding->digest, sizeof binding->digest);
}

/* Whatever bounds a number comes before it. */
static void code_all(void *context) {
    codec *self = context;
    compiled_kernel *kernel = self->kernel;
    NUMBER(self->dependencies->count);
    ARRAY(self->dependencies->items, self->dependencies->count, code_dependency);
    NUMBER(kernel->code_bytes);
    STORE(kernel->code, code_array(self, kernel->code, kernel->code_bytes, 1));
    code_bytes(self, (void *)kernel->code, kernel->code_bytes);
    NUMBER(kernel->binary_bytes);
    if (kernel->binary_bytes > 0) {
        STORE(kernel->binary, code_array(self, kernel->binary, kernel->binary_bytes, 1));
        code_bytes(self, (void *)kernel->binary, kernel->binary_bytes);
    }
    code_version(self, &kernel->exact);
    code_version(self, &kernel->optimistic);
    code_version(self, &kernel->scalar);
    NUMBER(kernel->site_count);
    NUMBER(kernel->max_record_bytes);
    code_layout(self, &kernel->layout);
    UP_TO(kernel->argument_count, MAX_KERNEL_ARGUMENTS);
    ARRAY(kernel->arguments, kernel->argument_count, code_argument);
    ARRAY(kernel->sites, kernel->site_count, code_site);
    NUMBER(kernel->vector_registers);
    NUMBER(kernel->scalar_registers);
    NUMBER(kernel->spills);
    NUMBER(kernel->scratch_bytes);
    NUMBER(kernel->occupancy);
}

static void codec_begin(codec *self) {
    self->scratch = arena_make(SIZE_MAX);
    self->scratch.last_resort = exit_out_of_memory;
    self->strings.numbers = (table){&self->scratch, .key_size = sizeof(void *)};
    self->positions.numbers = self->strings.numbers;
}

byte_string kernel_encode(const compiled_kernel *kernel, class_bindings dependencies,
                          size_t reserved) {
    codec self = {.data = {allocate(reserved, 1), reserved},
                  .offset = reserved,
                  .kernel = (compiled_kernel *)kernel,
                  .dependencies = &dependencies};
    codec_begin(&self);
    code_all(&self);
    arena_release(&self.scratch);
    return (byte_string){self.data.bytes, self.offset};
}

compiled_kernel *kernel_decode(const uint8_t *bytes, size_t size, class_bindings *dependencies) {
    *dependencies = (class_bindings){0};
    compiled_kernel *kernel = allocate(1, sizeof *kernel);
    kernel->memory = arena_make(CODE_CACHE_BYTES);
    codec self = {.is_reading = true,
                  .data = {(uint8_t *)bytes, size},
                  .kernel = kernel,
                  .dependencies = dependencies};
    codec_begin(&self);
    bool is_whole =
        arena_try(&kernel->memory, code_all, &self) && !self.has_failed && self.offset == size;
    arena_release(&self.scratch);
    if (!is_whole) {
        compiled_kernel_free(kernel);
        return NULL;
    }
    return kernel;
}
