#include "daemon/worker/layouts.h"

#include "daemon/worker/sites.h"

static void write_usage(rpc_writer *writer, heap_usage usage) {
    rpc_write_boolean(writer, usage.read);
    rpc_write_boolean(writer, usage.written);
}

static void put_fields(rpc_writer *writer, const heap_layout *layout) {
    rpc_put_array(writer, "fields", layout->field_count);
    for (uint32_t index = 0; index < layout->field_count; index++) {
        const layout_field *field = &layout->fields[index];
        rpc_write_array(writer, 6);
        rpc_write_string(writer, field->name.owner);
        rpc_write_string(writer, field->name.name);
        rpc_write_string(writer, field->name.descriptor);
        rpc_write_unsigned(writer, field->offset);
        write_usage(writer, field->usage);
    }
}

static void put_elements(rpc_writer *writer, const heap_layout *layout) {
    rpc_put_array(writer, "elements", HEAP_REFERENCE - HEAP_NULL);
    for (uint32_t kind = HEAP_NULL + 1; kind <= HEAP_REFERENCE; kind++) {
        rpc_write_array(writer, 2);
        write_usage(writer, layout->elements[kind]);
    }
}

static void write_class(rpc_writer *writer, const compiled_kernel *kernel, uint32_t number) {
    const layout_class *type = &kernel->layout.classes[number];
    bool has_site = type->form == FORM_LAMBDA || type->form == FORM_FRAME;
    rpc_write_map(writer, 5 + has_site);
    rpc_put_unsigned(writer, "number", number);
    rpc_put_string(writer, "name", type->name);
    rpc_put_string(writer, "form", layout_form_name(type->form));
    rpc_put_unsigned(writer, "bytes", type->bytes);
    rpc_put_numbers(writer, "fields", type->fields, type->field_count);
    if (has_site) {
        rpc_write_string(writer, "site");
        write_site(writer, &kernel->sites[type->site]);
    }
}

static void put_classes(rpc_writer *writer, const compiled_kernel *kernel) {
    const heap_layout *layout = &kernel->layout;
    size_t count = 0;
    for (uint32_t number = 0; number < layout->class_count; number++) {
        count += layout->classes[number].name != NULL;
    }
    rpc_put_array(writer, "classes", count);
    for (uint32_t number = 0; number < layout->class_count; number++) {
        if (layout->classes[number].name) {
            write_class(writer, kernel, number);
        }
    }
}

void put_layout(rpc_writer *writer, const compiled_kernel *kernel) {
    rpc_put_array(writer, "argument_classes", kernel->argument_count);
    for (uint32_t index = 0; index < kernel->argument_count; index++) {
        rpc_write_unsigned(writer, kernel->arguments[index].fact.class_id);
    }
    rpc_put_map(writer, "layout", 6);
    rpc_put_boolean(writer, "needs_graph", kernel->layout.needs_graph);
    rpc_put_boolean(writer, "allocates", kernel->layout.allocates);
    rpc_put_boolean(writer, "synchronises", kernel->layout.synchronises);
    put_fields(writer, &kernel->layout);
    put_elements(writer, &kernel->layout);
    put_classes(writer, kernel);
}
