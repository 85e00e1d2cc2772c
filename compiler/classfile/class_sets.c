#include "compiler/classfile/class_sets.h"

#include "compiler/classfile/verifier.h"

typedef struct known_set {
    class_set_id id;
    const struct known_set *same_key;
} known_set;

class_sets class_sets_make(arena *memory) {
    class_sets self = {memory, .singles = {memory, .key_size = sizeof(uint64_t)},
                       .unions = {memory, .key_size = 2 * sizeof(class_set_id)}};
    vector_push(memory, &self.all, (name_vector){0});
    return self;
}

static bool can_spend(class_sets *self, uint64_t steps) {
    self->steps += self->all.count > UINT16_MAX ? VERIFIER_MAX_STEPS + 1 : steps;
    return self->steps <= VERIFIER_MAX_STEPS;
}

static class_set_id add_set(class_sets *self, name_vector names) {
    vector_push(self->memory, &self->all, names);
    return (class_set_id)(self->all.count - 1);
}

static class_set_id remember(class_sets *self, void **entry, class_set_id id) {
    *entry = arena_copy(self->memory, &(known_set){id, *entry}, sizeof(known_set));
    return id;
}

static class_set_id set_of_name(class_sets *self, const char *text, size_t length) {
    uint64_t hash = length;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (uint8_t)text[i]) * UINT64_C(0x100000001b3);
    }
    void **entry = table_entry(&self->singles, &hash);
    for (const known_set *known = *entry; known && can_spend(self, 1); known = known->same_key) {
        const char *name = self->all.items[known->id].items[0];
        if (strncmp(name, text, length) == 0 && name[length] == '\0') {
            return known->id;
        }
    }
    if (!can_spend(self, length)) {
        return 0;
    }
    const char *name = memcpy(arena_array(self->memory, char, length + 1), text, length);
    name_vector names = {(const char **)arena_copy(self->memory, (void *)&name, sizeof name), 1, 1};
    return remember(self, entry, add_set(self, names));
}

class_set_id set_of_class(class_sets *self, const char *name) {
    size_t length = strlen(name);
    return can_spend(self, length / 8) ? set_of_name(self, name, length) : 0;
}

class_set_id set_of_descriptor(class_sets *self, const char *descriptor) {
    size_t length = (size_t)(descriptor_next(descriptor) - descriptor);
    bool is_unnamed = strncmp(descriptor + strspn(descriptor, "["), "L;", 2) == 0;
    if (length == 1 || is_unnamed || !can_spend(self, length / 8)) {
        return 0;
    }
    return *descriptor == 'L' ? set_of_name(self, descriptor + 1, length - 2)
                              : set_of_name(self, descriptor, length);
}

static bool holds(name_vector names, const char *wanted) {
    for_each_value (name, &names) {
        if (name == wanted) {
            return true;
        }
    }
    return false;
}

class_set_id set_union(class_sets *self, class_set_id one, class_set_id other) {
    if (one == other || !one || !other) {
        return one ? one : other;
    }
    void **entry = table_entry(&self->unions, (class_set_id[]){one, other});
    if (*entry) {
        return ((const known_set *)*entry)->id;
    }
    name_vector first = self->all.items[one];
    name_vector second = self->all.items[other];
    if (!can_spend(self, (uint64_t)(first.count + 1) * (second.count + 1))) {
        return 0;
    }
    name_vector both = {first.items, first.count, first.count}; /* so that a push copies it */
    for_each_value (name, &second) {
        if (!holds(first, name)) {
            vector_push(self->memory, &both, name);
        }
    }
    class_set_id known = both.count == first.count ? one : other;
    bool is_new = both.count > first.count && both.count > second.count;
    return remember(self, entry, is_new ? add_set(self, both) : known);
}

class_set_id set_of_elements(class_sets *self, class_set_id arrays) {
    name_vector names = self->all.items[arrays];
    class_set_id elements = 0;
    for_each_value (name, &names) {
        elements = set_union(self, elements, set_of_descriptor(self, name + 1));
    }
    return elements;
}
