/* The device interface: what a worker needs of anything that runs kernels.
 *
 * A new kind of device is a folder with a device_driver, and a row in drivers.c. A driver embeds
 * `device` and `device_program` at the start of its own structures, and owns their memory. */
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
    char problem[160]; /* why it cannot be used; empty if it can */
} device_info;

typedef struct device_list {
    uint32_t count;
    device_info devices[MAX_DEVICES];
} device_list;

typedef struct device {
    const struct device_driver *driver;
} device;

/* A kernel's code, placed where the device can run it. */
typedef struct device_program {
    const compiled_kernel *kernel;
} device_program;

typedef struct device_run {
    device_program *program;
    const uint64_t *arguments; /* raw bits, with every reference validated */
    uint32_t width;
    uint32_t height;
    record_list *records;
    atomic_bool cancelled; /* set by the driver's `cancel` */
} device_run;

/* What happens to a kept array, whose copy on the device is the truth. */
typedef enum device_transfer {
    TRANSFER_KEEP,  /* make that copy from the heap */
    TRANSFER_SEND,  /* overwrite it from the heap */
    TRANSFER_FETCH, /* overwrite the heap from it */
    TRANSFER_DROP,  /* discard it, which cannot fail */
} device_transfer;

typedef struct device_driver {
    const char *name;

    /* Appends the devices that it finds, usable or not. */
    void (*probe)(device_list *list);

    /* `heap` is the base of the client's heap. A device stays open until its process ends. */
    device *(*open)(const device_info *info, uint8_t *heap, rpc_error *error);

    /* The kernel must outlive its program. */
    device_program *(*load)(device *self, const compiled_kernel *kernel, rpc_error *error);
    void (*unload)(device *self, device_program *program);

    /* Returns when every work item has finished or has a record, or the run has stopped. Many
     * threads may call it at once. Everything else is called by one thread at a time. */
    bool (*run)(device *self, device_run *run, rpc_error *error);

    /* Makes a run stop soon, whether or not it has begun, and does not wait for that. */
    void (*cancel)(device *self, device_run *run);

    /* The array, header included, is the `size` bytes at `offset` in the heap. */
    bool (*transfer)(device *self, device_transfer transfer, uint64_t offset, uint64_t size,
                     rpc_error *error);
} device_driver;

/* In order of preference, ending with NULL. */
extern const device_driver *const device_drivers[];

void device_list_probe(device_list *list);

/* The usable device of that name, or the first of the driver of that name. With a NULL name, the
 * first of all. */
const device_info *device_list_choose(const device_list *list, const char *name, rpc_error *error);

device *device_open(const device_info *info, uint8_t *heap, rpc_error *error);
