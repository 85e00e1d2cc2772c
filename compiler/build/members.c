/* Resolving fields and methods, and selecting methods (JVMS 5.4.3 and 5.4.6). Access is not
 * checked: a client can hide nothing from itself, and the library is safe from whatever calls it.
 */
#include "compiler/build/world.h"

static java_field *new_field(java_world *world, java_class *owner, field_name name,
                             uint16_t flags) {
    java_field *field = arena_new(world->memory, java_field);
    uint32_t holder = flags & ACC_STATIC ? HEAP_GLOBALS : owner->number;
    *field = (java_field){owner, add_field(world->model, holder, name), .flags = flags};
    vector_push(world->memory, &world->fields, field);
    return field;
}

java_field *literal_field(java_world *world, const char *text, const char *descriptor) {
    /* No class has such a name, and the table of classes makes it unique. */
    const java_class *key =
        class_named(world, arena_format(world->memory, "%s%s", descriptor, text));
    void **entry = table_entry(&world->members, (const void *)&key);
    if (!*entry) {
        *entry = new_field(world, NULL, (field_name){"", text, descriptor}, ACC_STATIC | ACC_FINAL);
    }
    return *entry;
}

static java_field *field_in(java_world *world, java_class *owner, const class_field *declared) {
    void **entry = table_entry(&world->members, (const void *)&declared);
    if (!*entry) {
        field_name name = {owner->name, declared->name, declared->descriptor};
        *entry = new_field(world, owner, name, declared->flags);
    }
    return *entry;
}

static const class_field *declared_field(const class_file *file, const class_constant *member) {
    return file ? class_file_field(file, member->name, member->descriptor) : NULL;
}

/* Of the JDK's own fields, a client can read only the public constants. */
static java_field *open_field(java_world *world, java_class *owner, const class_constant *member) {
    const class_field *declared = class_file_field(owner->file, member->name, member->descriptor);
    const unsigned constant = ACC_PUBLIC | ACC_STATIC | ACC_FINAL;
    bool is_open = owner->origin != FROM_JDK ||
                   ((declared->flags & constant) == constant && (owner->file->flags & ACC_PUBLIC));
    return is_open ? field_in(world, owner, declared) : NULL;
}

/* The constant of an interface that `named` has and `super` has not, which would hide its field. */
static java_class *interface_with(java_world *world, java_class *named, java_class *super,
                                  const class_constant *member) {
    const class_vector *supertypes = supertypes_of(world, named);
    for_each_value (type, supertypes) {
        if (declared_field(type->file, member) && (type->file->flags & ACC_INTERFACE) &&
            (!super || is_subtype(world, super, type) == VERDICT_NO)) {
            return type;
        }
    }
    return super;
}

java_field *resolve_field(java_world *world, const class_file *asker,
                          const class_constant *member) {
    java_class *named = class_named(world, member->class_name);
    load_class(world, named);
    bool in_library = class_named(world, asker->name)->overlay == asker;
    const class_field *declared = in_library ? declared_field(named->overlay, member) : NULL;
    if (declared) {
        java_field *field = field_in(world, named, declared);
        field->is_written |= !(declared->flags & (ACC_FINAL | ACC_STATIC)); /* by Device, perhaps */
        return field;
    }
    java_class *owner = named;
    while (owner && !declared_field(owner->file, member)) {
        owner = owner->super;
    }
    if (!owner || (owner != named && (declared_field(owner->file, member)->flags & ACC_STATIC))) {
        owner = interface_with(world, named, owner, member);
    }
    return owner ? open_field(world, owner, member) : NULL;
}

java_method *method_in(java_world *world, java_class *owner, const class_file *file,
                       const class_method *declared) {
    void **entry = table_entry(&world->members, (const void *)&declared);
    if (!*entry) {
        java_method method = {owner, file, declared, NULL};
        *entry = arena_copy(world->memory, &method, sizeof method);
    }
    return *entry;
}

static const class_method *declared_method(const class_file *file, const class_constant *member) {
    return file ? class_file_method(file, member->name, member->descriptor) : NULL;
}

/* What the JVM would find in this class, whether or not the device can run it. */
static const class_method *declaration_in(const java_class *owner, const class_constant *member) {
    const class_method *declared = declared_method(owner->overlay, member);
    return declared ? declared : declared_method(owner->file, member);
}

/* The code for a method that `owner` declares. The JDK's comes from the library or not at all. */
static java_method *code_in(java_world *world, java_class *owner, const class_constant *member) {
    const class_file *file =
        owner->origin == FROM_JDK ? library_version(world, owner) : owner->file;
    const class_method *declared = declared_method(file, member);
    bool is_usable = declared && (declared->code || owner->origin != FROM_JDK);
    return is_usable ? method_in(world, owner, file, declared) : NULL;
}

/* The library's fields exist in objects of its exact classes only. */
static bool serves_subclasses(const java_class *owner) {
    return !owner->overlay || !owner->super || (owner->overlay->flags & ACC_ABSTRACT);
}

/* The functions from numbers to numbers in these classes have no effects, and their bytecode gives
 * the same result as whatever the JVM puts in its place. */
static bool is_exact_jdk_function(const class_constant *member) {
    static const char *const classes[] = {
        "java/lang/Math",    "java/lang/StrictMath", "java/lang/Integer", "java/lang/Long",
        "java/lang/Float",   "java/lang/Double",     "java/lang/Short",   "java/lang/Byte",
        "java/lang/Boolean", "java/lang/Character"};
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        if (strcmp(member->class_name, classes[i]) == 0) {
            return !strpbrk(member->descriptor, "L[");
        }
    }
    return false;
}

static java_method *resolve_in_jdk(java_world *world, java_class *owner,
                                   const class_constant *member) {
    java_method *method = code_in(world, owner, member);
    if (method || !is_exact_jdk_function(member)) {
        return method;
    }
    const class_file *file = world->request->find_class(world->request->context, owner->name);
    const class_method *declared = declared_method(file, member);
    return declared ? method_in(world, owner, file, declared) : NULL;
}

/* Whether a method that it does not declare is known to be inherited. */
static bool is_fully_known(const java_class *self) {
    return is_array_class(self) ||
           (self->file && (self->file != self->overlay || serves_subclasses(self)));
}

/* The nearest class that declares it, or might. */
static java_class *declaring_class(java_world *world, java_class *start,
                                   const class_constant *member) {
    load_class(world, start);
    while (start && is_fully_known(start) && !declaration_in(start, member)) {
        start = start->super;
    }
    return start;
}

java_method *resolve_static(java_world *world, const class_constant *member) {
    java_class *owner = class_named(world, member->class_name);
    if (owner->origin == FROM_JDK) {
        return resolve_in_jdk(world, owner, member);
    }
    owner = declaring_class(world, owner, member);
    return owner ? code_in(world, owner, member) : NULL;
}

static bool is_inherited(const class_method *declared) {
    return declared && !(declared->flags & (ACC_PRIVATE | ACC_STATIC));
}

/* The one default among the maximally specific methods of the superinterfaces. */
static java_method *select_default(java_world *world, java_class *receiver,
                                   const class_constant *member) {
    class_vector declaring = {0};
    const class_vector *supertypes = supertypes_of(world, receiver);
    for_each_value (type, supertypes) {
        if (is_inherited(declaration_in(type, member)) && (type->file->flags & ACC_INTERFACE)) {
            vector_push(world->memory, &declaring, type);
        }
    }
    java_class *chosen = NULL;
    uint32_t defaults = 0;
    for_each_value (type, &declaring) {
        bool is_overridden = false;
        for_each_value (other, &declaring) {
            is_overridden |= other != type && is_subtype(world, other, type) == VERDICT_YES;
        }
        if (!is_overridden && !(declaration_in(type, member)->flags & ACC_ABSTRACT)) {
            chosen = type;
            defaults++;
        }
    }
    return defaults == 1 && receiver->is_complete ? code_in(world, chosen, member) : NULL;
}

java_method *resolve_special(java_world *world, java_class *asker, const class_constant *member) {
    java_class *start = class_named(world, member->class_name);
    if (strcmp(member->name, "<init>") == 0) {
        load_class(world, start);
        return code_in(world, start, member);
    }
    load_class(world, asker);
    bool names_superclass =
        start != asker && member->tag == CONSTANT_METHOD && asker->origin != FROM_CALL_SITE;
    start = names_superclass && asker->super ? asker->super : start;
    java_class *owner = declaring_class(world, start, member);
    if (!owner) {
        return select_default(world, start, member);
    }
    return owner == asker || serves_subclasses(owner) ? code_in(world, owner, member) : NULL;
}

java_method *resolve_private(java_world *world, const class_constant *member) {
    java_class *owner = class_named(world, member->class_name);
    if (owner->origin != FROM_JDK) {
        load_class(world, owner);
    }
    java_method *method = code_in(world, owner, member);
    return method && (method->declared->flags & ACC_PRIVATE) ? method : NULL;
}

static bool share_package(const java_class *one, const java_class *other) {
    const char *slash = strrchr(one->name, '/');
    size_t length = slash ? (size_t)(slash + 1 - one->name) : 0;
    return strncmp(one->name, other->name, length) == 0 && !strchr(other->name + length, '/');
}

/* The class that declares the method that a call names, if only its package can override that. */
static java_class *package_private_owner(java_world *world, const class_constant *member) {
    java_class *named = class_named(world, member->class_name);
    java_class *owner = named->origin == FROM_JDK ? NULL : declaring_class(world, named, member);
    const class_method *declared = owner ? declaration_in(owner, member) : NULL;
    return declared && !(declared->flags & (ACC_PUBLIC | ACC_PROTECTED)) ? owner : NULL;
}

/* A method of another package overrides it only through an open one of its own (JVMS 5.4.5). */
static bool overrides(const java_class *owner, const java_class *closed,
                      const class_constant *member) {
    if (!closed || share_package(owner, closed)) {
        return true;
    }
    for (owner = owner->super; owner && owner != closed; owner = owner->super) {
        const class_method *declared = declaration_in(owner, member);
        if (is_inherited(declared) && (declared->flags & (ACC_PUBLIC | ACC_PROTECTED)) &&
            share_package(owner, closed)) {
            return true;
        }
    }
    return false;
}

static java_method *select_array_clone(java_world *world, const java_class *array) {
    const char *type = array->element ? "[Ljava/lang/Object;" : array->name;
    class_constant clone = {.class_name = "gpujit/library/ArrayMethods",
                            .name = "clone",
                            .descriptor = arena_format(world->memory, "(%s)%s", type, type)};
    return resolve_static(world, &clone);
}

bool is_array_clone(const java_class *receiver, const class_constant *member) {
    return is_array_class(receiver) && strcmp(member->name, "clone") == 0 &&
           strcmp(member->descriptor, "()Ljava/lang/Object;") == 0;
}

java_method *select_virtual(java_world *world, java_class *receiver, const class_constant *member) {
    if (is_array_clone(receiver, member)) {
        return select_array_clone(world, receiver);
    }
    const java_class *closed = package_private_owner(world, member);
    java_class *owner = declaring_class(world, receiver, member);
    while (owner && is_fully_known(owner) &&
           !(is_inherited(declaration_in(owner, member)) && overrides(owner, closed, member))) {
        owner = owner->super ? declaring_class(world, owner->super, member) : NULL;
    }
    if (!owner) {
        return is_array_class(receiver) ? NULL : select_default(world, receiver, member);
    }
    return owner == receiver || serves_subclasses(owner) ? code_in(world, owner, member) : NULL;
}
