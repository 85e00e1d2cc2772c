/* The device interface: what a worker needs of anything that runs kernels.
 *
 * A new kind of device is a folder with a device_driver, and a row in drivers.c. A driver embeds
 * `device`, `device_program` and `device_array` at the start of its own structures, and owns their
 * memory. */
#pragma once

#include "compiler/compiler.h"
#include "daemon/device/records.h"
#include "protocol/error.h"

#include <stdatomic.h>

enum {
    MAX_DEVICES = 32,
    /* What a thread that calls `run` must have, since some devices run kernels on it. */
    DEVICE_THREAD_STACK_BYTES = 8 << 20
};

/* Plain data, so that one process can probe for all the others. */
typedef struct device_info {
    char driver[16];
    char name[24];   /* the driver's, or that and a number: "cpu", "hsa:1" */
    char target[16]; /* of the compiler */
    char description[96];
    char problem[256]; /* why it cannot be used; empty if it can */
    bool failed_self_test;

    /* How its driver finds it again in another process. */
    uint32_t node;
    char uuid[24];
} device_info;

typedef struct device_list {
    uint32_t count;
    device_info devices[MAX_DEVICES];
} device_list;

/* Ends the process, whose device has failed beyond repair. It may be called on any thread. */
typedef void device_loss_handler(const char *reason);

/* What a device needs of the process that opens it. */
typedef struct device_host {
    uint8_t *heap; /* the base of the client's heap */
    device_loss_handler *on_loss;

    /* A part of that heap, reserved and inaccessible, for the device to map as it likes. */
    uint64_t own_offset;
    uint64_t own_bytes;
} device_host;

typedef struct device {
    const struct device_driver *driver;
    /* What a kernel's `binary` depends on, besides its code. Empty if the driver makes none. */
    char binary_format[128];
} device;

/* A kernel's code, placed where the device can run it. */
typedef struct device_program {
    const compiled_kernel *kernel;
} device_program;

/* A kept array, whose copy on the device is the truth. */
typedef struct device_array {
    uint64_t offset;    /* in the client's heap */
    uint64_t bytes;     /* header included */
    heap_header header; /* as it was checked: the client may have changed the heap's since */
} device_array;

/* An object that a run can reach, and that is not in its graph. Nothing in it is a reference. */
typedef struct device_object {
    uint32_t reference;
    uint32_t class_id;
    uint64_t bytes; /* header included */
    array_access access;
    bool is_unsent;     /* so its elements in the client's heap mean nothing before the run */
    device_array *kept; /* NULL if the object in the client's heap is the truth */
} device_object;

/* Zeros if the run has none. `top` and `limit` are what its heap_globals had before the run. */
typedef struct device_graph {
    uint32_t globals;
    uint32_t top;
    uint32_t limit;
    bool is_written; /* whether work items may change what is below `top` */
} device_graph;

typedef struct device_run {
    device_program *program;
    const uint64_t *arguments;    /* raw bits, with every reference validated */
    const device_object *objects; /* by rising reference */
    uint32_t object_count;
    device_graph graph;
    uint32_t stack_bytes; /* the least for each work item; `run` raises it to what it gave */
    uint32_t width;
    uint32_t height;
    record_list *records;
    atomic_bool cancelled; /* set by the driver's `cancel` */
} device_run;

typedef enum device_transfer {
    TRANSFER_SEND,  /* overwrite the device's copy from the heap */
    TRANSFER_FETCH, /* overwrite the heap from it */
} device_transfer;

/* `load`, `run`, `keep` and `transfer` may wait for the device, and many threads may call them at
 * once. `unload`, `cancel` and `drop` do not wait, and may be called meanwhile. */
typedef struct device_driver {
    const char *name;
    uint32_t patience_seconds; /* for a probe, and for a self-test */
    bool is_tested_at_start;

    /* Appends the devices that it finds, usable or not. */
    void (*probe)(device_list *list, device_loss_handler *on_loss);

    /* A device stays open until its process ends. */
    device *(*open)(const device_info *info, device_host host, rpc_error *error);

    /* The kernel must outlive its program. A driver that compiles the code further gives the kernel
     * its `binary`, unless it has one, and the figures that describe that. */
    device_program *(*load)(device *self, compiled_kernel *kernel, rpc_error *error);
    void (*unload)(device *self, device_program *program);

    /* Returns when every work item has finished or has a record, or the run has stopped. What
     * items wrote is then in the client's heap, unless it is in a kept array, and every reference
     * there and in the records is the client's. */
    bool (*run)(device *self, device_run *run, rpc_error *error);

    /* Makes a run stop soon, whether or not it has begun, and does not wait for that. */
    void (*cancel)(device *self, device_run *run);

    /* Makes the device's copy from the heap. Nothing may be using an array that is dropped. */
    device_array *(*keep)(device *self, device_array wanted, rpc_error *error);
    bool (*transfer)(device *self, device_array *array, device_transfer direction,
                     rpc_error *error);
    void (*drop)(device *self, device_array *array);

    /* Both or neither are NULL. They tell of a shared file that has been mapped in the client's
     * heap, and of one that nothing uses any more. They wait for no kernel. */
    void (*attach)(uint8_t *start, size_t bytes);
    void (*detach)(uint8_t *start);
} device_driver;

/* In order of preference, ending with NULL. */
extern const device_driver *const device_drivers[];

const device_driver *device_driver_of(const device_info *info);

/* Appends an unusable device, which stands for all those that the driver could not list. */
void device_list_add_failure(device_list *list, const device_driver *driver, const char *problem);

/* The usable device of that name, or the first of the driver of that name. With a NULL name, the
 * first of all. */
const device_info *device_list_choose(const device_list *list, const char *name, rpc_error *error);

device *device_open(const device_info *info, device_host host, rpc_error *error);
