#include "daemon/ledger.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define COPY_TEXT(to, from) strncpy(to, from, sizeof(to) - 1)

/* It is sealed, so that a worker cannot shrink it and fault the reader. */
bool ledger_file_create(ledger_file *self) {
    int file = memfd_create("gpujit-ledger", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (file < 0) {
        return false;
    }
    if (ftruncate(file, sizeof(ledger)) == 0 &&
        fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0) {
        void *mapped = mmap(NULL, sizeof(ledger), PROT_READ, MAP_SHARED, file, 0);
        if (mapped != MAP_FAILED) {
            *self = (ledger_file){mapped, file};
            return true;
        }
    }
    close(file);
    return false;
}

void ledger_file_close(ledger_file *self) {
    if (self->pages) {
        munmap((void *)self->pages, sizeof(ledger));
        close(self->descriptor);
        self->pages = NULL;
    }
}

ledger *ledger_map(int descriptor) {
    void *mapped = mmap(NULL, sizeof(ledger), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    return mapped == MAP_FAILED ? NULL : mapped;
}

static size_t slot_of(uint64_t kernel) {
    return (kernel - 1) % LEDGER_KERNELS;
}

const ledger_kernel *ledger_find_kernel(const ledger *self, uint64_t number) {
    const ledger_kernel *entry = &self->kernels[slot_of(number)];
    return number > 0 && number <= self->last_kernel && entry->number == number ? entry : NULL;
}

const uint8_t *ledger_stored(const ledger *self, ledger_span span) {
    bool is_inside = (uint64_t)span.offset + span.bytes <= LEDGER_STORE_BYTES;
    return span.bytes && is_inside ? self->store + span.offset : NULL;
}

ledger_span ledger_store(ledger *self, const void *bytes, size_t size) {
    if (size > LEDGER_STORE_BYTES - self->store_bytes) {
        return (ledger_span){0};
    }
    ledger_span span = {self->store_bytes, size};
    memcpy(self->store + span.offset, bytes, size);
    self->store_bytes += size;
    return span;
}

static ledger_place place_of(const char *class_name, const char *method_name, uint32_t line) {
    ledger_place place = {.line = line};
    COPY_TEXT(place.class_name, class_name);
    COPY_TEXT(place.method_name, method_name);
    return place;
}

ledger_kernel *ledger_add_kernel(ledger *self, uint64_t number, const compile_request *request,
                                 const compiled_kernel *kernel) {
    const class_method *method =
        class_file_method(request->kernel_class, request->method_name, request->descriptor);
    ledger_kernel *entry = &self->kernels[slot_of(number)];
    *entry = (ledger_kernel){.number = number,
                             .code_bytes = kernel->code_bytes,
                             .vector_registers = kernel->vector_registers,
                             .scalar_registers = kernel->scalar_registers,
                             .spills = kernel->spills,
                             .scratch_bytes = kernel->scratch_bytes,
                             .occupancy = kernel->occupancy,
                             .place = place_of(request->kernel_class->name, request->method_name,
                                               method ? class_method_line(method, 0) : 0)};
    COPY_TEXT(entry->descriptor, request->descriptor);
    self->last_kernel = number;
    return entry;
}

void ledger_add_run(ledger *self, uint64_t kernel, uint64_t work_items, uint64_t microseconds) {
    if (ledger_find_kernel(self, kernel)) {
        ledger_kernel *entry = &self->kernels[slot_of(kernel)];
        entry->calls++;
        entry->work_items += work_items;
        entry->run_us += microseconds;
    }
}

static bool is_in_library(const source_position *position) {
    static const char *const packages[] = {"java/", "jdk/", "gpujit/library/"};
    for (size_t index = 0; index < sizeof packages / sizeof *packages; index++) {
        if (strncmp(position->class_name, packages[index], strlen(packages[index])) == 0) {
            return true;
        }
    }
    return false;
}

/* The line that the kernel's author could change. */
static ledger_place place_to_blame(const source_position *position) {
    while (position->caller && (position->line == 0 || is_in_library(position))) {
        position = position->caller;
    }
    return place_of(position->class_name, position->method_name, position->line);
}

static ledger_site *find_site(ledger *self, const deopt_site *site) {
    ledger_place place = place_to_blame(site->position);
    uint32_t count = self->site_count;
    ledger_site *least = self->sites;
    for (ledger_site *each = self->sites; each < self->sites + count; each++) {
        if (each->place.line == place.line && each->reason == site->reason &&
            memcmp(&each->place, &place, sizeof place) == 0) {
            return each;
        }
        least = each->deopts < least->deopts ? each : least;
    }
    ledger_site *entry = count < LEDGER_SITES ? &self->sites[count] : least;
    *entry = (ledger_site){.reason = site->reason, .place = place};
    COPY_TEXT(entry->detail, site->detail);
    self->site_count += count < LEDGER_SITES;
    return entry;
}

void ledger_add_deopts(ledger *self, uint64_t kernel, const deopt_site *site, uint64_t count) {
    ledger_site *entry = find_site(self, site);
    entry->deopts += count;
    entry->kernel = kernel;
    if (ledger_find_kernel(self, kernel)) {
        self->kernels[slot_of(kernel)].deopts += count;
    }
}
