#include "tests/model/checks/client.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define CHECK(call) cr_assert_eq(call, HSA_STATUS_SUCCESS, #call)

enum {
    QUEUE_PACKETS = 64,
    PATIENCE_MILLISECONDS = 20000,
};

static struct {
    hsa_agent_t host;
    hsa_agent_t gpu;
    char names[128];
    hsa_amd_memory_pool_t host_pool;
    hsa_amd_memory_pool_t device_pool;
    hsa_executable_t executable;
    hsa_queue_t *queue;
    hsa_signal_t completion;
    const void **arguments;
    _Atomic run_outcome failure;
    int complaints;
} client;

static hsa_status_t note_agent(hsa_agent_t agent, void *unused) {
    (void)unused;
    hsa_device_type_t type;
    char name[64];
    CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type));
    CHECK(hsa_agent_get_info(agent, HSA_AGENT_INFO_NAME, name));
    if (type == HSA_DEVICE_TYPE_GPU) {
        size_t used = strlen(client.names);
        snprintf(client.names + used, sizeof client.names - used, used ? ",%s" : "%s", name);
    }
    *(type == HSA_DEVICE_TYPE_GPU ? &client.gpu : &client.host) = agent;
    return HSA_STATUS_SUCCESS;
}

static hsa_status_t note_pool(hsa_amd_memory_pool_t pool, void *chosen) {
    uint32_t wanted = chosen == &client.host_pool ? HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_KERNARG_INIT
                                                  : HSA_AMD_MEMORY_POOL_GLOBAL_FLAG_COARSE_GRAINED;
    uint32_t flags = 0;
    CHECK(hsa_amd_memory_pool_get_info(pool, HSA_AMD_MEMORY_POOL_INFO_GLOBAL_FLAGS, &flags));
    if (flags & wanted) {
        *(hsa_amd_memory_pool_t *)chosen = pool;
    }
    return HSA_STATUS_SUCCESS;
}

static hsa_status_t note_memory_fault(const hsa_amd_event_t *event, void *unused) {
    (void)event;
    (void)unused;
    client.failure = RUN_MEMORY_FAULT;
    return HSA_STATUS_SUCCESS;
}

static void note_queue_error(hsa_status_t status, hsa_queue_t *queue, void *unused) {
    (void)status;
    (void)queue;
    (void)unused;
    client.failure = RUN_QUEUE_ERROR;
}

void start_client(const char *gpus) {
    setenv("GPUJIT_MODEL_GPUS", gpus, 1);
    CHECK(hsa_init());
    CHECK(hsa_amd_register_system_event_handler(note_memory_fault, NULL));
    CHECK(hsa_iterate_agents(note_agent, NULL));
    CHECK(hsa_amd_agent_iterate_memory_pools(client.host, note_pool, &client.host_pool));
    CHECK(hsa_amd_agent_iterate_memory_pools(client.gpu, note_pool, &client.device_pool));
    CHECK(hsa_queue_create(client.gpu, QUEUE_PACKETS, HSA_QUEUE_TYPE_SINGLE, note_queue_error, NULL,
                           UINT32_MAX, UINT32_MAX, &client.queue));
    CHECK(hsa_signal_create(0, 0, NULL, &client.completion));
    client.arguments = host_memory(2 * sizeof(void *), true);
}

const char *listed_gpus(void) {
    return client.names;
}

code_image read_code(const char *source, const char *processor) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.%s.co", KERNEL_FOLDER, source, processor);
    FILE *file = fopen(path, "rb");
    cr_assert(file, "cannot open %s", path);
    fseek(file, 0, SEEK_END);
    code_image image = {.bytes = ftell(file)};
    image.words = malloc(image.bytes);
    rewind(file);
    cr_assert_eq(fread(image.words, 1, image.bytes, file), image.bytes);
    fclose(file);
    return image;
}

hsa_status_t load_code(code_image image) {
    hsa_code_object_reader_t reader;
    CHECK(hsa_code_object_reader_create_from_memory(image.words, image.bytes, &reader));
    CHECK(hsa_executable_create_alt(HSA_PROFILE_BASE, HSA_DEFAULT_FLOAT_ROUNDING_MODE_DEFAULT, NULL,
                                    &client.executable));
    hsa_status_t status =
        hsa_executable_load_agent_code_object(client.executable, client.gpu, reader, NULL, NULL);
    if (status == HSA_STATUS_SUCCESS) {
        CHECK(hsa_executable_freeze(client.executable, NULL));
    }
    CHECK(hsa_code_object_reader_destroy(reader));
    free(image.words);
    return status;
}

void start_with(const char *source, const char *processor) {
    start_client(processor);
    CHECK(load_code(read_code(source, processor)));
}

hsa_status_t try_device_memory(size_t bytes, void **address) {
    return hsa_amd_memory_pool_allocate(client.device_pool, bytes, 0, address);
}

void *device_memory(size_t bytes) {
    void *address;
    CHECK(try_device_memory(bytes, &address));
    return address;
}

void *host_memory(size_t bytes, bool is_given_to_gpu) {
    void *address;
    CHECK(hsa_amd_memory_pool_allocate(client.host_pool, bytes, 0, &address));
    if (is_given_to_gpu) {
        CHECK(hsa_amd_agents_allow_access(1, &client.gpu, NULL, address));
    }
    return address;
}

void copy(void *to, const void *from, size_t bytes) {
    CHECK(hsa_memory_copy(to, from, bytes));
}

void *on_device(const void *contents, size_t bytes) {
    void *address = device_memory(bytes);
    copy(address, contents, bytes);
    return address;
}

void submit_with(const char *kernel, uint32_t width, uint32_t height, void *arguments) {
    char name[128];
    hsa_executable_symbol_t symbol;
    snprintf(name, sizeof name, "%s.kd", kernel);
    CHECK(hsa_executable_get_symbol_by_name(client.executable, name, &client.gpu, &symbol));

    uint64_t index = hsa_queue_add_write_index_relaxed(client.queue, 1);
    hsa_kernel_dispatch_packet_t *packet = client.queue->base_address;
    packet += index % client.queue->size;
    *packet = (hsa_kernel_dispatch_packet_t){
        .header = HSA_PACKET_TYPE_INVALID,
        .setup = 2,
        .workgroup_size_x = 64,
        .workgroup_size_y = 1,
        .workgroup_size_z = 1,
        .grid_size_x = width,
        .grid_size_y = height,
        .grid_size_z = 1,
        .kernarg_address = arguments,
        .completion_signal = client.completion,
    };
    CHECK(hsa_executable_symbol_get_info(symbol, HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT,
                                         &packet->kernel_object));
    CHECK(hsa_executable_symbol_get_info(symbol,
                                         HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_PRIVATE_SEGMENT_SIZE,
                                         &packet->private_segment_size));
    hsa_signal_store_relaxed(client.completion, 1);
    __atomic_store_n(&packet->header, HSA_PACKET_TYPE_KERNEL_DISPATCH, __ATOMIC_RELEASE);
    hsa_signal_store_screlease(client.queue->doorbell_signal, (hsa_signal_value_t)index);
}

void submit(const char *kernel, uint32_t width, uint32_t height, void *out, const void *in) {
    client.arguments[0] = out;
    client.arguments[1] = in;
    submit_with(kernel, width, height, (void *)client.arguments);
}

run_outcome await_run(uint32_t milliseconds) {
    for (uint32_t i = 0; i < 10 * milliseconds; i++) {
        if (client.failure || hsa_signal_load_scacquire(client.completion) == 0) {
            return client.failure;
        }
        usleep(100);
    }
    return RUN_UNFINISHED;
}

run_outcome run(const char *kernel, uint32_t width, void *out, const void *in) {
    submit(kernel, width, 1, out, in);
    return await_run(PATIENCE_MILLISECONDS);
}

void destroy_queue(void) {
    CHECK(hsa_queue_destroy(client.queue));
}

void keep_complaints(void) {
    client.complaints = memfd_create("complaints", 0);
    cr_assert_eq(dup2(client.complaints, STDERR_FILENO), STDERR_FILENO);
}

const char *complaints(void) {
    static char text[1024];
    ssize_t bytes = pread(client.complaints, text, sizeof text - 1, 0);
    cr_assert_geq(bytes, 0);
    text[bytes] = '\0';
    return text;
}
