/* Dominators by Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". */
#include "compiler/support/graph.h"

graph graph_make(arena *memory, uint32_t count) {
    return (graph){memory, count, arena_array(memory, id_vector, count),
                   arena_array(memory, id_vector, count)};
}

void graph_connect(graph *self, uint32_t from, uint32_t to) {
    vector_push(self->memory, &self->successors[from], to);
    vector_push(self->memory, &self->predecessors[to], from);
}

static id_vector reverse_postorder(const graph *self, uint32_t root) {
    uint32_t *order = arena_array(self->memory, uint32_t, self->count);
    uint32_t *path = arena_array(self->memory, uint32_t, self->count);
    uint32_t *tried = arena_array(self->memory, uint32_t, self->count);
    bool *seen = arena_array(self->memory, bool, self->count);
    uint32_t start = self->count;
    uint32_t depth = 0;
    path[depth++] = root;
    seen[root] = true;
    while (depth > 0) {
        uint32_t vertex = path[depth - 1];
        const id_vector *successors = &self->successors[vertex];
        if (tried[vertex] == successors->count) {
            order[--start] = vertex;
            depth--;
            continue;
        }
        uint32_t next = successors->items[successors->count - ++tried[vertex]];
        if (!seen[next]) {
            seen[next] = true;
            path[depth++] = next;
        }
    }
    return (id_vector){order + start, self->count - start, self->count - start};
}

static uint32_t common_ancestor(const dominator_tree *tree, uint32_t left, uint32_t right) {
    while (left != right) {
        if (tree->rank[left] > tree->rank[right]) {
            left = tree->parent[left];
        } else {
            right = tree->parent[right];
        }
    }
    return left;
}

static bool refine_parents(const graph *self, dominator_tree *tree) {
    bool changed = false;
    for (uint32_t rank = 1; rank < tree->order.count; rank++) {
        uint32_t vertex = tree->order.items[rank];
        const id_vector *predecessors = &self->predecessors[vertex];
        uint32_t parent = NO_VERTEX;
        /* Latest first: a long chain of exits to one join then climbs the chain only once. */
        for (uint32_t i = predecessors->count; i-- > 0;) {
            uint32_t from = predecessors->items[i];
            if (tree->rank[from] == 0 || tree->parent[from] != NO_VERTEX) {
                parent = parent == NO_VERTEX ? from : common_ancestor(tree, parent, from);
            }
        }
        changed |= tree->parent[vertex] != parent;
        tree->parent[vertex] = parent;
    }
    return changed;
}

static void number_subtrees(const graph *self, dominator_tree *tree) {
    const uint32_t *order = tree->order.items;
    for (uint32_t rank = tree->order.count; rank-- > 0;) {
        tree->size[order[rank]]++;
        if (rank > 0) {
            tree->size[tree->parent[order[rank]]] += tree->size[order[rank]];
        }
    }
    uint32_t *given = arena_array(self->memory, uint32_t, self->count);
    for (uint32_t rank = 1; rank < tree->order.count; rank++) {
        uint32_t parent = tree->parent[order[rank]];
        tree->first[order[rank]] = tree->first[parent] + 1 + given[parent];
        given[parent] += tree->size[order[rank]];
    }
}

dominator_tree graph_dominators(const graph *self, uint32_t root) {
    dominator_tree tree = {
        .order = reverse_postorder(self, root),
        .rank = arena_array(self->memory, uint32_t, self->count),
        .parent = arena_array(self->memory, uint32_t, self->count),
        .first = arena_array(self->memory, uint32_t, self->count),
        .size = arena_array(self->memory, uint32_t, self->count),
    };
    for (uint32_t vertex = 0; vertex < self->count; vertex++) {
        tree.rank[vertex] = NO_VERTEX;
        tree.parent[vertex] = NO_VERTEX;
    }
    for (uint32_t rank = 0; rank < tree.order.count; rank++) {
        tree.rank[tree.order.items[rank]] = rank;
    }
    while (refine_parents(self, &tree)) {
    }
    number_subtrees(self, &tree);
    return tree;
}
