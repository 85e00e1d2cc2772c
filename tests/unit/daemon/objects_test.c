/* Objects through the protocol: the compiler's questions, layouts, graphs and stacks. */
#include "protocol/limits.h"
#include "protocol/memory.h"
#include "tests/unit/harness/calls.h"

#define CELL "sample/Cell"

enum {
    MOST = 32
};

/* A `compile` request for a method of CELL with one argument, as a client builds it up. */
typedef struct question {
    const char *method;
    const char *descriptor;
    const char *argument;
    const char *instance; /* may be NULL */
    bool takes_derived;
    uint32_t derived_count;
    struct {
        uint64_t parent;
        const char *names[3];
    } derived[MOST];
    uint32_t class_count;
    given_class classes[MOST];
} question;

static peer *client;

static void start(void) {
    make_folder();
    start_daemon();
    client = connect_and_greet();
}

TestSuite(objects, .init = start, .fini = remove_folder);

static void write_derived(rpc_writer *params, const question *asked, uint32_t index) {
    const char *const *names = asked->derived[index].names;
    rpc_write_array(params, 6);
    if (*names[2] == 'I') {
        rpc_write_unsigned(params, HEAP_NULL);
    } else {
        rpc_write_string(params, *names[2] == '[' ? names[2] : "java/lang/String");
    }
    rpc_write_unsigned(params, 1 + index);
    if (asked->derived[index].parent == UINT64_MAX) {
        rpc_write_nil(params);
    } else {
        rpc_write_unsigned(params, asked->derived[index].parent);
    }
    for (size_t name = 0; name < 3; name++) {
        rpc_write_string(params, names[name]);
    }
}

static void begin_asking(const question *asked) {
    rpc_writer *params = begin(client, "compile", 7 + asked->takes_derived);
    rpc_put_string(params, "class", CELL);
    rpc_put_string(params, "method", asked->method);
    rpc_put_string(params, "descriptor", asked->descriptor);
    rpc_put_unsigned(params, "dimensions", 1);
    rpc_put_array(params, "arguments", 1);
    rpc_write_array(params, 2);
    rpc_write_string(params, asked->argument);
    rpc_write_unsigned(params, 0);
    if (asked->takes_derived) {
        rpc_put_array(params, "derived", asked->derived_count);
    }
    for (uint32_t index = 0; index < asked->derived_count; index++) {
        write_derived(params, asked, index);
    }
    rpc_put_array(params, "instances", asked->instance != NULL);
    if (asked->instance) {
        rpc_write_string(params, asked->instance);
    }
    put_given_classes(params, asked->classes, asked->class_count);
}

static const char *string_at(rpc_value array, uint32_t index) {
    return copy_string(rpc_string(rpc_element(array, index)));
}

static void learn(question *asked, rpc_value answer) {
    rpc_value missing = rpc_field(answer, "missing");
    for (uint32_t index = 0; index < rpc_array_size(missing, MOST - asked->class_count); index++) {
        const char *name = string_at(missing, index);
        asked->classes[asked->class_count++] =
            strcmp(name, CELL) == 0 ? sample_class(CELL) : (given_class){.name = name};
    }
    rpc_value wanted = rpc_field(answer, "wanted");
    for (uint32_t index = 0; index < rpc_array_size(wanted, MOST - asked->derived_count); index++) {
        rpc_value field = rpc_element(wanted, index);
        asked->derived[asked->derived_count].parent =
            rpc_unsigned_or(rpc_element(field, 0), 0, MOST, UINT64_MAX);
        for (uint32_t name = 0; name < 3; name++) {
            asked->derived[asked->derived_count].names[name] = string_at(field, 1 + name);
        }
        asked->derived_count++;
    }
}

static rpc_value compile_fully(question *asked) {
    put_class(client, sample_class(CELL));
    for (;;) {
        begin_asking(asked);
        rpc_value answer = call(client);
        if (!rpc_is_given(rpc_field(answer, "missing"))) {
            return answer;
        }
        learn(asked, answer);
    }
}

static bool flag_in(rpc_value map, const char *key) {
    return rpc_boolean(rpc_field(map, key));
}

static uint32_t number_at(rpc_value array, uint32_t index) {
    return rpc_unsigned(rpc_element(array, index), 0, UINT32_MAX);
}

static rpc_value class_in(rpc_value compiled, const char *key, const char *value) {
    rpc_value classes = rpc_field(rpc_field(compiled, "layout"), "classes");
    uint32_t index = 0;
    while (strcmp(rpc_string(rpc_field(rpc_element(classes, index), key)), value) != 0) {
        cr_assert_lt(++index, rpc_array_size(classes, MOST), "no class has the %s %s", key, value);
    }
    return rpc_element(classes, index);
}

static uint32_t offset_of(rpc_value compiled, const char *name) {
    rpc_value fields = rpc_field(rpc_field(compiled, "layout"), "fields");
    uint32_t index = 0;
    while (strcmp(string_at(rpc_element(fields, index), 1), name) != 0) {
        cr_assert_lt(++index, rpc_array_size(fields, MOST), "there is no field %s", name);
    }
    return number_at(rpc_element(fields, index), 3);
}

static uint32_t new_object(place *home, uint32_t class_id, int32_t length, size_t bytes) {
    uint32_t reference = (home->offset + home->used) / HEAP_ALIGNMENT;
    *(heap_header *)(home->bytes + home->used) =
        (heap_header){.class_id = class_id, .length = length};
    home->used += bytes;
    return reference;
}

static uint32_t *word_at(const place *home, uint32_t reference, size_t offset) {
    return (uint32_t *)(home->bytes + ((uint64_t)reference * HEAP_ALIGNMENT - home->offset) +
                        offset);
}

Test(objects, fields_that_no_item_writes_become_arguments_if_the_client_takes_them) {
    question asked = {"shift", "(I)V", CELL, .takes_derived = true};
    rpc_value compiled = compile_fully(&asked);
    cr_assert_eq(asked.derived_count, 2);
    cr_assert_not(flag_in(rpc_field(compiled, "layout"), "needs_graph"));
    bool is_data_first = asked.derived[0].parent == 0;
    cr_assert_str_eq(asked.derived[is_data_first].names[1], "step");
    cr_assert_eq(asked.derived[is_data_first].parent, UINT64_MAX);

    place image = new_image();
    uint32_t cell = new_object(&image, number_at(rpc_field(compiled, "argument_classes"), 0), 0,
                               number_in(class_in(compiled, "name", CELL), "bytes"));
    int_array data = new_ints(&image, 9, 0, 1);
    uint32_t values[3] = {cell, 70, 70};
    values[2 - is_data_first] = data.reference;
    begin_run(client, number_in(compiled, "kernel"), 9, &image, values, 3, 0);
    take_image(&image, call(client));
    cr_assert_eq(data.elements[8], 78);

    question plain = {"shift", "(I)V", .argument = CELL};
    cr_assert(flag_in(rpc_field(compile_fully(&plain), "layout"), "needs_graph"));
    cr_assert_eq(plain.derived_count, 0);
}

Test(objects, every_fact_is_in_the_cache_key) {
    question asked = {"shift", "(I)V", CELL, .takes_derived = true};
    cr_assert_not(flag_in(compile_fully(&asked), "cache_hit"));
    cr_assert(flag_in(compile_fully(&asked), "cache_hit"));
    question changed = asked;
    changed.instance = "[Lsample/Cell;";
    cr_assert_not(flag_in(compile_fully(&changed), "cache_hit"));
    changed = asked;
    changed.derived[0].names[1] = "another";
    cr_assert_not(flag_in(compile_fully(&changed), "cache_hit"));
    changed = asked;
    changed.derived[0].parent = 1;
    begin_asking(&changed);
    call_fails(client, "bad_request", "the parent of argument 1 must be an earlier one");
}

Test(objects, a_string_literal_may_be_empty) {
    question asked = {"literal", "([II)V", "[I", .takes_derived = true};
    cr_assert(rpc_is_given(rpc_field(compile_fully(&asked), "kernel")));
    uint32_t empty = 0;
    for (uint32_t index = 0; index < asked.derived_count; index++) {
        empty += !*asked.derived[index].names[0] && !*asked.derived[index].names[1];
    }
    cr_assert_eq(empty, 1);
}

static void begin_graph_run(uint64_t kernel, uint32_t argument, uint32_t graph,
                            const uint32_t *outside, size_t count) {
    rpc_writer *params = begin_run(client, kernel, 1, NULL, VALUES(argument), 2);
    rpc_put_unsigned(params, "graph", graph);
    rpc_put_numbers(params, "outside", outside, count);
}

Test(objects, a_graph_is_checked_with_its_arguments_and_the_arrays_outside_it) {
    question asked = {"follow", "([Lsample/Cell;I)V", "[Lsample/Cell;", .instance = CELL};
    place shared = open_segment(client, 4096);
    rpc_value compiled = compile_fully(&asked);
    uint64_t kernel = number_in(compiled, "kernel");
    uint32_t array_class = number_at(rpc_field(compiled, "argument_classes"), 0);
    rpc_value cell_class = class_in(compiled, "name", CELL);

    int_array data = new_ints(&shared, 8, HEAP_INT_ARRAY, 0);
    uint32_t stray = new_object(&shared, array_class, 0, 16);
    size_t start = shared.used;
    uint32_t graph = new_object(&shared, HEAP_GLOBALS, 0,
                                number_in(class_in(compiled, "form", "globals"), "bytes"));
    uint32_t cells = new_object(&shared, array_class, 1, 32);
    uint32_t cell =
        new_object(&shared, number_in(cell_class, "number"), 0, number_in(cell_class, "bytes"));
    *word_at(&shared, cells, sizeof(heap_header)) = cell;
    *word_at(&shared, cell, offset_of(compiled, "next")) = cell;
    *word_at(&shared, cell, offset_of(compiled, "data")) = data.reference;
    heap_globals *globals = (heap_globals *)(shared.bytes + start);
    globals->top = (shared.used - start) / HEAP_ALIGNMENT;
    globals->limit = globals->top + 4;
    uint32_t in_room = new_ints(&shared, 1, 0, 0).reference;

#define REFUSED(cause, argument, graph, ...)                                                       \
    begin_graph_run(kernel, argument, graph, VALUES(__VA_ARGS__));                                 \
    call_fails(client, "bad_reference", cause)

    begin_run(client, kernel, 1, NULL, VALUES(cells), 0);
    call_fails(client, "bad_request", "'graph' is missing");
    begin_graph_run(kernel, cells, graph, NULL, 0);
    call_fails(client, "bad_reference", "field data of");
    REFUSED("no segment", cells, 4, data.reference);
    REFUSED("must be in the graph", stray, graph, data.reference);
    REFUSED("is sample/Cell, but the kernel was compiled for [L", cell, graph, data.reference);
    REFUSED("outside array 1 has the unknown class", cells, graph, data.reference, stray);
    REFUSED("outside array 0 overlaps the graph", cells, graph, in_room);
    data.elements[1] = 0;
    REFUSED("overlap", cells, graph, data.reference, data.reference + 1);

    transfer_array(client, "array.keep", data);
    begin_graph_run(kernel, cells, graph, VALUES(data.reference, data.reference));
    cr_assert_eq(number_in(call(client), "deopt_count"), 0);
    transfer_array(client, "array.fetch", data);
    cr_assert_eq(data.elements[0], HEAP_INT_ARRAY + 100);
}

Test(objects, a_monitor_that_an_item_abandoned_is_free_for_the_next_run) {
    question asked = {"locked", "([II)V", .argument = "[I"};
    place shared = open_segment(client, 4096);
    rpc_value compiled = compile_fully(&asked);
    uint64_t kernel = number_in(compiled, "kernel");
    uint32_t graph = new_object(&shared, HEAP_GLOBALS, 0,
                                number_in(class_in(compiled, "form", "globals"), "bytes"));
    heap_globals *globals = (heap_globals *)shared.bytes;
    globals->top = globals->limit = shared.used / HEAP_ALIGNMENT;
    shared.used += sizeof(heap_header);
    int_array data = new_ints(&shared, 8, 0, 0);
    for (uint32_t width = 9; width >= 8; width--) {
        rpc_put_unsigned(begin_run(client, kernel, width, NULL, VALUES(data.reference), 1), "graph",
                         graph);
        cr_assert_eq(number_in(call(client), "deopt_count") > 0, width == 9);
    }
}

/* Work item i fails i calls deep, so each record has more frames than the one before, or as many.
 */
Test(objects, a_record_comes_with_the_frames_on_its_stack) {
    question asked = {"descend", "([II)V", .argument = "[I"};
    rpc_value compiled = compile_fully(&asked);
    class_in(compiled, "form", "frame");
    place image = new_image();
    int_array data = new_ints(&image, 100, 0, 0);
    rpc_writer *params =
        begin_run(client, number_in(compiled, "kernel"), 100, &image, VALUES(data.reference), 1);
    rpc_put_unsigned(params, "stack_bytes", MIB);
    rpc_value result = call(client);
    cr_assert_eq(number_in(result, "stack_bytes"), MIB);

    rpc_bytes records = rpc_binary(rpc_field(result, "records"), SIZE_MAX);
    rpc_value sites = rpc_field(result, "sites");
    uint64_t frame_bytes = 0;
    size_t offset = 0;
    for (uint64_t item = 0; item < 100; item++) {
        uint64_t words[2 + MOST];
        cr_assert_lt(offset, records.size);
        memcpy(words, records.data + offset, 2 * sizeof *words);
        cr_assert_eq(words[0], item);
        uint32_t index = 0;
        while (rpc_unsigned(rpc_map_key(sites, index), 0, UINT32_MAX) != words[1] >> 32) {
            cr_assert_lt(++index, rpc_map_size(sites, MOST));
        }
        rpc_value site = rpc_map_value(sites, index);
        size_t count = 2 + rpc_unsigned(rpc_field(site, "values"), 2, MOST);
        cr_assert(flag_in(site, "has_stack"));
        memcpy(words, records.data + offset, count * sizeof *words);
        cr_assert_geq(words[count - 1], frame_bytes);
        frame_bytes = words[count - 1];
        offset += count * sizeof *words + words[count - 2] + frame_bytes;
    }
    cr_assert(offset == records.size && frame_bytes > 10 * sizeof(heap_header));
}
