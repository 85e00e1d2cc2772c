/* Finding classes, and which are subtypes of which. */
#include "compiler/build/world.h"
#include "compiler/classfile/call_site.h"
#include "compiler/library/library.h"

enum {
    MAX_SUPERCLASSES = 256,
    MAX_SUPERTYPES = 4096
};

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_library_only(const char *name) {
    return starts_with(name, "gpujit/library/") || strcmp(name, "java/lang/Object") == 0;
}

static class_origin origin_of(const compile_request *request, const char *name) {
    static const char *const packages[] = {"java/", "jdk/", "sun/"};
    if (request->opens_jdk) {
        bool is_open = !is_library_only(name) || strcmp(name, request->kernel_class->name) == 0;
        return is_open ? FROM_USER : FROM_JDK;
    }
    for (size_t i = 0; i < COUNT_OF(packages); i++) {
        if (starts_with(name, packages[i])) {
            return FROM_JDK;
        }
    }
    return is_library_only(name) ? FROM_JDK : FROM_USER;
}

java_class *class_named(java_world *world, const char *name) {
    uint64_t hash = hash_string(name);
    for (java_class *known = *table_entry(&world->classes, &hash); known;
         known = known->same_hash) {
        if (strcmp(known->name, name) == 0) {
            return known;
        }
    }
    java_class *self = arena_new(world->memory, java_class);
    self->name = name;
    self->origin = origin_of(world->request, name);
    self->element = is_array_class(self) ? class_of_type(world, name + 1) : NULL;
    void **bucket = table_entry(&world->classes, &hash);
    self->same_hash = *bucket;
    *bucket = self;
    return self;
}

java_class *class_of_type(java_world *world, const char *descriptor) {
    if (ir_type_of_letter(*descriptor) != TYPE_REF) {
        return NULL;
    }
    int skip = *descriptor == 'L';
    int length = (int)(descriptor_next(descriptor) - descriptor) - 2 * skip;
    return class_named(world, arena_format(world->memory, "%.*s", length, descriptor + skip));
}

java_class *array_class_of(java_world *world, const java_class *element) {
    const char *format = is_array_class(element) ? "[%s" : "[L%s;";
    return class_named(world, arena_format(world->memory, format, element->name));
}

const class_file *library_version(java_world *world, java_class *self) {
    if (self->origin == FROM_JDK && !self->has_sought_overlay) {
        const library_entry *entry = library_find(self->name);
        compile_error unused;
        self->has_sought_overlay = true;
        self->overlay =
            entry ? class_file_parse_in(world->memory, entry->bytes, entry->size, &unused) : NULL;
    }
    return self->overlay;
}

static const class_file *find_file(java_world *world, java_class *self) {
    const compile_request *request = world->request;
    const class_file *overlay = library_version(world, self);
    if (self->origin == FROM_JDK && is_library_only(self->name)) {
        return overlay;
    }
    const class_file *file = strcmp(self->name, request->kernel_class->name) == 0
                                 ? request->kernel_class
                                 : request->find_class(request->context, self->name);
    const class_constant *site =
        file && strstr(self->name, "$$Lambda") ? only_call_site(file) : NULL;
    const class_file *spun = site ? spin_call_site(world->memory, file, site, self->name) : NULL;
    if (spun) {
        self->origin = FROM_CALL_SITE;
        return spun;
    }
    return file ? file : overlay;
}

/* A subclass of one of the library's concrete classes has none of its fields. */
static uint32_t layout_super(const java_class *self) {
    const java_class *super = self->super;
    bool inherits = super && (!super->overlay || (super->overlay->flags & ACC_ABSTRACT));
    return inherits ? super->number : 0;
}

static void give_number(java_world *world, java_class *self) {
    if (is_array_class(self) && !self->element) {
        self->number = heap_class_of_descriptor(self->name);
    } else {
        self->number = add_class(world->model, self->name, self->element ? FORM_ARRAY : FORM_OBJECT,
                                 layout_super(self));
    }
    while (world->numbered.count <= self->number) {
        vector_push(world->memory, &world->numbered, NULL);
    }
    world->numbered.items[self->number] = self;
}

/* A class whose superclasses go around in a circle, or on too long, is as good as missing. */
static void load_within(java_world *world, java_class *self, uint32_t depth) {
    self->is_loaded = true;
    if (!self->file && !is_array_class(self)) {
        self->file = find_file(world, self);
    }
    const char *super_name = self->file ? self->file->super_name : NULL;
    super_name = is_array_class(self) ? "java/lang/Object" : super_name;
    java_class *super = super_name ? class_named(world, super_name) : NULL;
    if (super && !super->is_loaded && depth < MAX_SUPERCLASSES) {
        load_within(world, super, depth + 1);
    }
    if (super && !super->number) {
        self->file = NULL;
    } else {
        self->super = super;
    }
    give_number(world, self);
}

const class_file *load_class(java_world *world, java_class *self) {
    if (!self->is_loaded) {
        load_within(world, self, 0);
    }
    return self->file;
}

java_class *link_call_site(java_world *world, const class_file *owner, const class_constant *site,
                           const source_position *position) {
    const char *name =
        arena_format(world->memory, "%s$$Lambda;%td", owner->name, site - owner->constants);
    java_class *self = class_named(world, name);
    if (!self->is_loaded) {
        self->origin = FROM_CALL_SITE;
        self->file = spin_call_site(world->memory, owner, site, name);
        if (!self->file) {
            return NULL;
        }
        load_class(world, self);
        class_at(world->model, self->number)->form = FORM_LAMBDA;
        class_at(world->model, self->number)->origin = position;
    }
    return self;
}

static bool holds(const class_vector *classes, const java_class *wanted) {
    for_each_value (member, classes) {
        if (member == wanted) {
            return true;
        }
    }
    return false;
}

static void add_supertype(java_world *world, java_class *self, java_class *supertype) {
    if (self->supertypes.count == MAX_SUPERTYPES) {
        self->is_complete = false;
    } else if (supertype && !holds(&self->supertypes, supertype)) {
        vector_push(world->memory, &self->supertypes, supertype);
    }
}

const class_vector *supertypes_of(java_world *world, java_class *self) {
    if (self->supertypes.count > 0) {
        return &self->supertypes;
    }
    self->is_complete = true;
    add_supertype(world, self, self);
    for_each_value (type, &self->supertypes) {
        const class_file *file = load_class(world, type);
        self->is_complete &= file != NULL;
        add_supertype(world, self, type->super);
        for (uint32_t i = 0; file && i < file->interface_count; i++) {
            add_supertype(world, self, class_named(world, file->interfaces[i]));
        }
    }
    return &self->supertypes;
}

static verdict extends(const java_class *self, const java_class *wanted) {
    while (self != wanted && self->super) {
        self = self->super;
    }
    return self == wanted ? VERDICT_YES : self->file ? VERDICT_NO : VERDICT_UNKNOWN;
}

/* Only an interface needs the class's interfaces. `wanted` is loaded only if the answer depends on
 * what it is, since the client initialises each class that it is asked for. */
static verdict inherits(java_world *world, java_class *self, java_class *wanted) {
    const compile_request *request = world->request;
    load_class(world, self);
    if (!wanted->is_loaded) {
        supertypes_of(world, self);
    }
    if (!wanted->is_loaded && self->is_complete) {
        return VERDICT_NO;
    }
    if (!request->will_ask_again || !request->will_ask_again(request->context)) {
        load_class(world, wanted);
    }
    if (wanted->file && !(wanted->file->flags & ACC_INTERFACE)) {
        return extends(self, wanted);
    }
    if (holds(supertypes_of(world, self), wanted)) {
        return VERDICT_YES;
    }
    return self->is_complete ? VERDICT_NO : VERDICT_UNKNOWN;
}

verdict is_subtype(java_world *world, java_class *self, java_class *wanted) {
    while (self->element && wanted->element) {
        self = self->element;
        wanted = wanted->element;
    }
    if (self == wanted || strcmp(wanted->name, "java/lang/Object") == 0) {
        return VERDICT_YES;
    }
    if (is_array_class(self) || is_array_class(wanted)) {
        bool every_array_is = strcmp(wanted->name, "java/lang/Cloneable") == 0 ||
                              strcmp(wanted->name, "java/io/Serializable") == 0;
        return every_array_is ? VERDICT_YES : VERDICT_NO;
    }
    if (library_version(world, self) && origin_of(world->request, wanted->name) != FROM_JDK) {
        return VERDICT_NO; /* which spares the client sending their interfaces */
    }
    return inherits(world, self, wanted);
}

void instantiate(java_world *world, java_class *self) {
    if (self->is_instantiated) {
        return;
    }
    load_class(world, self);
    self->is_instantiated = true;
    class_at(world->model, self->number)->is_instantiated = true;
    vector_push(world->memory, &world->instantiated, self);
    for_each_value (type, &world->queried) {
        world->is_stale |= may_be(world, self, type);
    }
}

class_vector instances_of(java_world *world, java_class *type) {
    if (!type->is_queried) {
        type->is_queried = true;
        vector_push(world->memory, &world->queried, type);
    }
    class_vector found = {0};
    for_each_value (candidate, &world->instantiated) {
        if (may_be(world, candidate, type)) {
            vector_push(world->memory, &found, candidate);
        }
    }
    return found;
}

/* A client's stand-in for a closed class has none. */
static bool has_constructor(const java_class *self) {
    for (uint32_t i = 0; self->file && i < self->file->method_count; i++) {
        if (self->file->methods[i].code && strcmp(self->file->methods[i].name, "<init>") == 0) {
            return self->super != NULL;
        }
    }
    return false;
}

/* The JVM makes an object without its constructor, so no superclass may need one to have run. */
bool can_allocate(java_world *world, java_class *self) {
    if (self->origin == FROM_JDK && !library_version(world, self)) {
        return false;
    }
    const class_file *file = load_class(world, self);
    if (!file || (file->flags & (ACC_ABSTRACT | ACC_INTERFACE))) {
        return false;
    }
    const java_class *base = self;
    while (base->origin != FROM_JDK && has_constructor(base)) {
        base = base->super;
    }
    if (strcmp(base->name, "java/lang/Record") == 0) {
        if (!self->is_record) {
            self->is_record = true;
            class_at(world->model, self->number)->is_device_only =
                !record_is_rebuildable(world->memory, file);
        }
        return true;
    }
    return (base == self && self->origin == FROM_JDK) ||
           strcmp(base->name, "java/lang/Object") == 0 ||
           strcmp(base->name, "java/lang/Number") == 0;
}

void world_init(java_world *world, arena *memory, const compile_request *request) {
    *world = (java_world){memory,
                          request,
                          object_model_make(memory),
                          .classes = {memory, .key_size = sizeof(uint64_t)},
                          .members = {memory, .key_size = sizeof(void *)},
                          .claims_by_types = {memory, .key_size = 3 * sizeof(uintptr_t)}};
    for (heap_class kind = HEAP_BOOLEAN_ARRAY; kind < HEAP_REFERENCE; kind++) {
        instantiate(world,
                    class_named(world, arena_format(memory, "[%c", heap_element_letter(kind))));
    }
}

void world_begin_attempt(java_world *world) {
    world->is_stale = false;
    while (world->queried.count > 0) {
        vector_pop(&world->queried)->is_queried = false;
    }
    for_each_value (field, &world->fields) {
        field->is_promoted = false;
        field->is_loaded = false;
    }
}
