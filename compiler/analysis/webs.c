#include "compiler/analysis/webs.h"

enum {
    MAX_ELEMENTS = 32,
    MAX_CLASSES = 4, /* each escape allocates any of them */
    MAX_ESCAPES = 8
};

typedef struct web_finder {
    const ir_function *function;
    web_scope scope;
    web_choice result;
    node_vector *assigned; /* by variable: the references that it is set to */
    VECTOR(object_web *) webs;
    uint32_t *uses;         /* by node id: how many */
    bool *may_change;       /* by field */
    uint64_t *shared_since; /* by the id of an allocation: where it first has another name */
} web_finder;

static uint32_t representative(uint32_t *parents, uint32_t id) {
    while (parents[id] != id) {
        id = parents[id] = parents[parents[id]];
    }
    return id;
}

/* The references that a node chooses among, or NULL if it does not. */
static const node_vector *sources_of(const web_finder *self, const ir_node *node) {
    if (node->type != TYPE_REF) {
        return NULL;
    }
    if (node->operation == IR_GET && self->scope == WEBS_ACROSS_CALLS) {
        return &self->assigned[node->immediate];
    }
    return node->operation == IR_PHI ? &node->inputs : NULL;
}

static void survey(web_finder *self) {
    for_each_value (block, &self->function->blocks) {
        for_each_node (node, block) {
            for_each_value (operand, &node->inputs) {
                self->uses[operand->id]++;
            }
            if (node->operation == IR_SET && input(node, 0)->type == TYPE_REF) {
                vector_push(self->function->memory, &self->assigned[node->immediate],
                            input(node, 0));
            } else if (node->operation == IR_GET && self->scope == WEBS_ACROSS_CALLS) {
                self->result.getter[node->immediate] = node;
            }
        }
    }
}

/* Members have a parent, and other nodes have zero. Returns whether it learned anything. */
static bool join_phi(web_finder *self, uint32_t *parents, const ir_node *phi) {
    bool *may_be_null = self->result.may_be_null;
    bool was_member = parents[phi->id + 1];
    bool was_nullable = may_be_null[phi->id];
    bool has_recruited = false;
    const node_vector *sources = sources_of(self, phi);
    for_each_value (value, sources) {
        /* An object in memory is best read where it is found, which may be the same for all lanes.
         */
        if (was_member && !parents[value->id + 1] && value->operation == IR_PHI &&
            self->uses[value->id] == 1) {
            parents[value->id + 1] = value->id + 1;
            has_recruited = true;
        }
        if (parents[value->id + 1]) {
            parents[phi->id + 1] = parents[phi->id + 1] ? parents[phi->id + 1] : phi->id + 1;
            parents[representative(parents, value->id + 1)] = representative(parents, phi->id + 1);
        }
        may_be_null[phi->id] |=
            sources_of(self, value) ? may_be_null[value->id] : !known_class(self->function, value);
    }
    return has_recruited || was_member != (parents[phi->id + 1] != 0) ||
           was_nullable != may_be_null[phi->id];
}

static uint32_t *join_members(web_finder *self) {
    const ir_function *function = self->function;
    uint32_t *parents = arena_array(function->memory, uint32_t, function->node_count + 1);
    for (bool changed = true; changed;) {
        changed = false;
        for_each_value (block, &function->blocks) {
            for_each_node (node, block) {
                if (sources_of(self, node)) {
                    changed |= join_phi(self, parents, node);
                } else if (node->operation == IR_ALLOCATE && !parents[node->id + 1] &&
                           !(node->access & ALLOCATION_IS_PLACED)) {
                    parents[node->id + 1] = node->id + 1;
                    changed = true;
                }
            }
        }
    }
    return parents;
}

static void add_once(arena *memory, id_vector *ids, uint32_t id) {
    if (id_vector_find(ids, id) == ids->count) {
        vector_push(memory, ids, id);
    }
}

static void add_member(web_finder *self, object_web *web, ir_node *member) {
    const ir_function *function = self->function;
    self->result.web_of[member->id] = web;
    vector_push(function->memory, &web->members, member);
    const node_vector *sources = sources_of(self, member);
    if (sources) {
        web->has_phis = true;
        web->crosses_calls |= member->operation == IR_GET;
        for_each_value (value, sources) {
            /* It carries the identity of an object that is scalars already. */
            web->is_stuck |= is_constant(value) && value->immediate != 0;
            if (value->operation == IR_LOAD) {
                vector_push(function->memory, &web->contacts, input(value, ELEMENT_ARRAY));
            }
        }
        return;
    }
    add_once(function->memory, &web->classes, member->subject);
    if (class_at(function->objects, member->subject)->is_device_only) {
        web->device_only = member->site->position;
    }
    const ir_node *length = input(member, 0);
    web->is_stuck |= !is_constant(length) || (uint64_t)length->immediate > MAX_ELEMENTS;
    web->length = web->is_stuck ? 0 : (uint32_t)length->immediate;
}

static void form_webs(web_finder *self) {
    const ir_function *function = self->function;
    uint32_t *parents = join_members(self);
    object_web **by_root = arena_array(function->memory, object_web *, function->node_count + 1);
    for_each_value (block, &function->blocks) {
        for_each_node (node, block) {
            object_web **web = &by_root[representative(parents, parents[node->id + 1])];
            if (parents[node->id + 1] && !*web) {
                *web = arena_new(function->memory, object_web);
                vector_push(function->memory, &self->webs, *web);
            }
            if (parents[node->id + 1]) {
                add_member(self, *web, node);
            }
        }
    }
}

static bool is_identity_slot(const ir_node *node, uint32_t position) {
    uint32_t first = 1 + frame_words(node->site);
    for (uint32_t i = 0; i < node->site->object_count && first < position; i++) {
        first += OBJECT_VALUES + node->site->objects[i].value_count;
    }
    return first == position;
}

static bool reaches_known_place(const web_finder *self, object_web *web, const ir_node *access) {
    if (access->access & ACCESS_IS_VOLATILE) {
        return false;
    }
    if (access->subject) {
        add_once(self->function->memory, &web->fields, access->subject);
        return true;
    }
    const ir_node *index = input(access, ELEMENT_INDEX);
    uint32_t class_id = known_class(self->function, input(access, ELEMENT_ARRAY));
    return is_constant(index) && (uint64_t)index->immediate < web->length &&
           element_kind(self->function->objects, class_id) == access->immediate;
}

typedef enum use_kind {
    USE_LOOKS,   /* at its values or its identity */
    USE_ALIASES, /* in a phi */
    USE_ESCAPES,
    USE_PINS
} use_kind;

static use_kind classify_use(const web_finder *self, const ir_node *user, uint32_t position) {
    if (node_has(user, HAS_ARRAY)) {
        return position == ELEMENT_ARRAY   ? USE_LOOKS
               : position == ELEMENT_VALUE ? USE_ESCAPES
                                           : USE_PINS;
    }
    if (node_has(user, HAS_STATE)) {
        return is_identity_slot(user, position) ? USE_PINS : USE_LOOKS;
    }
    switch (user->operation) {
    case IR_EQ:
    case IR_CLASS_OF:
        return USE_LOOKS;
    case IR_PHI:
        return USE_ALIASES;
    case IR_SET:
        return self->scope == WEBS_ACROSS_CALLS ? USE_ALIASES : USE_ESCAPES;
    default:
        return USE_PINS;
    }
}

/* Places are ordered as the blocks are, and then by position. */
static uint64_t place_of(const ir_block *block, uint32_t position) {
    return (uint64_t)block->index << 32 | position;
}

/* A use in a loop that the allocation is outside of comes before all of that loop. */
static void note_other_name(const web_finder *self, const ir_node *object, const ir_block *block,
                            uint32_t position) {
    uint64_t place = place_of(block, position);
    for (const ir_loop *loop = block->loop; loop && !loop_contains(loop, object->block);
         loop = loop->parent) {
        place = place_of(loop->header, 0);
    }
    uint64_t *since = &self->shared_since[object->id];
    *since = *since && *since <= place ? *since : place + 1;
}

static void note_use(const web_finder *self, ir_node *user, uint32_t at, uint32_t position) {
    const ir_node *object = input(user, position);
    object_web *web = self->result.web_of[object->id];
    use_kind kind = classify_use(self, user, position);
    if (kind != USE_LOOKS && object->operation == IR_ALLOCATE) {
        note_other_name(self, object, block_of_use(user, position),
                        user->operation == IR_PHI ? UINT32_MAX - 1 : at);
    }
    if (!web) {
        return;
    }
    web->is_stuck |= kind == USE_PINS || (kind == USE_LOOKS && node_has(user, HAS_ARRAY) &&
                                          !reaches_known_place(self, web, user));
    web->shows_identity |= node_has(user, HAS_STATE) ||
                           (user->operation == IR_EQ && !is_constant_of(input(user, 1), 0));
    web->crosses_calls |= kind == USE_ALIASES && user->operation == IR_SET;
    if (kind == USE_ESCAPES) {
        web->shows_identity |= web->escapes.count > 0 || user->block->loop ||
                               is_in_subroutine(self->function, user->block);
        vector_push(self->function->memory, &web->escapes, user);
    }
    if (kind == USE_ESCAPES && user->operation != IR_SET) {
        vector_push(self->function->memory, &web->contacts, input(user, ELEMENT_ARRAY));
    }
}

static void note_uses(const web_finder *self) {
    for_each_value (block, &self->function->blocks) {
        for_each_node (node, block) {
            for (uint32_t i = 0; i < node->inputs.count; i++) {
                if (input(node, i)->type == TYPE_REF && input(node, i)->block) {
                    note_use(self, node, node_position, i);
                }
            }
        }
    }
}

/* A field stays the same if it is only ever stored while its object has one name. */
static void find_changing_fields(const web_finder *self) {
    for_each_value (block, &self->function->blocks) {
        for_each_node (node, block) {
            const ir_node *object = node_has(node, WRITES) ? input(node, ELEMENT_ARRAY) : NULL;
            if (object) {
                uint64_t since = self->shared_since[object->id];
                self->may_change[node->subject] |=
                    object->operation != IR_ALLOCATE ||
                    (since && since <= place_of(block, node_position) + 1);
            }
        }
    }
}

static bool holds_values(const web_finder *self, const object_web *web) {
    bool holds = web->classes.count <= MAX_CLASSES &&
                 web->escapes.count <= (web->device_only ? 0 : MAX_ESCAPES);
    for_each_value (field, &web->fields) {
        holds &= !self->may_change[field];
    }
    for_each_value (number, &web->classes) {
        holds &= element_kind(self->function->objects, number) == HEAP_NULL;
    }
    return holds;
}

/* Nothing is gained by making an object a little later, on the same path. */
static bool may_not_escape(const object_web *web) {
    for_each_value (escape, &web->escapes) {
        if (!web->has_phis && escape->block == web->members.items[0]->block) {
            return false;
        }
    }
    return true;
}

static bool is_candidate(const web_finder *self, const object_web *web) {
    if (web->is_stuck || (web->crosses_calls && web->shows_identity)) {
        return false;
    }
    bool is_lone = !web->has_phis && !web->crosses_calls && web->escapes.count == 0;
    return is_lone || (self->scope != WEBS_LONE && holds_values(self, web) && may_not_escape(web));
}

typedef enum readiness {
    NEVER_ESCAPES,
    ESCAPES_TO_MEMORY,
    ESCAPES_TO_NEW_OBJECT, /* which may yet become scalars, though not at present */
    MUST_WAIT
} readiness;

static readiness readiness_of(const web_finder *self, const object_web *web) {
    readiness ready = web->escapes.count ? ESCAPES_TO_MEMORY : NEVER_ESCAPES;
    for_each_value (object, &web->contacts) {
        const object_web *other = self->result.web_of[object->id];
        if (other && !other->is_stuck) {
            if (is_candidate(self, other)) {
                return MUST_WAIT;
            }
            ready = ESCAPES_TO_NEW_OBJECT;
        }
    }
    return ready;
}

web_choice choose_webs(const ir_function *function, web_scope scope) {
    arena *memory = function->memory;
    web_finder self = {
        function,
        scope,
        {.web_of = arena_array(memory, object_web *, function->node_count),
         .may_be_null = arena_array(memory, bool, function->node_count),
         .getter = arena_array(memory, const ir_node *, function->variables.count),
         .node_count = function->node_count},
        .assigned = arena_array(memory, node_vector, function->variables.count),
        .uses = arena_array(memory, uint32_t, function->node_count),
        .may_change = arena_array(memory, bool, function->objects->fields.count),
        .shared_since = arena_array(memory, uint64_t, function->node_count),
    };
    survey(&self);
    form_webs(&self);
    note_uses(&self);
    find_changing_fields(&self);
    readiness last = scope < WEBS_ACROSS_CALLS ? NEVER_ESCAPES : ESCAPES_TO_NEW_OBJECT;
    for (readiness level = NEVER_ESCAPES; level <= last && !self.result.chosen.count; level++) {
        for_each_value (web, &self.webs) {
            if (web->crosses_calls == (scope == WEBS_ACROSS_CALLS) && is_candidate(&self, web) &&
                readiness_of(&self, web) == level) {
                web->is_chosen = true;
                vector_push(memory, &self.result.chosen, web);
            }
        }
    }
    return self.result;
}
