#include "daemon/worker/kernels.h"

#include "daemon/worker/layouts.h"

static void put_term(rpc_writer *result, const char *key, argument_term term) {
    rpc_put_array(result, key, 3);
    rpc_write_signed(result, (int32_t)term.constant);
    rpc_write_signed(result, (int32_t)term.factor);
    rpc_write_unsigned(result, term.argument);
}

static void write_cover(rpc_writer *result, array_cover cover) {
    if (!cover.step) {
        rpc_write_nil(result);
        return;
    }
    rpc_write_map(result, 5);
    put_term(result, "first", cover.first);
    rpc_put_unsigned(result, "step", cover.step);
    put_term(result, "pitch", cover.pitch);
    rpc_put_boolean(result, "read", cover.is_read);
    rpc_put_boolean(result, "partial", cover.is_partial);
}

void put_kernel(rpc_writer *result, const compiled_kernel *compiled) {
    rpc_put_unsigned(result, "code_bytes", compiled->code_bytes);
    rpc_put_unsigned(result, "vector_registers", compiled->vector_registers);
    rpc_put_unsigned(result, "scalar_registers", compiled->scalar_registers);
    rpc_put_unsigned(result, "spills", compiled->spills);
    rpc_put_unsigned(result, "scratch_bytes", compiled->scratch_bytes);
    rpc_put_unsigned(result, "occupancy", compiled->occupancy);
    rpc_put_array(result, "access", compiled->argument_count);
    for (uint32_t index = 0; index < compiled->argument_count; index++) {
        rpc_write_string(result, array_access_name(compiled->arguments[index].access));
    }
    rpc_put_array(result, "covers", compiled->argument_count);
    for (uint32_t index = 0; index < compiled->argument_count; index++) {
        write_cover(result, compiled->arguments[index].cover);
    }
    put_layout(result, compiled);
}
