#include "daemon/worker/disk_entries.h"

#include "protocol/memory.h"

#include <link.h>
#include <poll.h>
#include <sodium/crypto_generichash.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    ENTRY_FORMAT = 1,
    CHECKSUM_BYTES = crypto_generichash_BYTES,
    /* A disk that takes longer is slower than compiling. */
    PATIENCE_MS = 2000
};

/* The linker's build ID is a hash of the whole program, and is among its notes. The program is the
 * first object that dl_iterate_phdr shows. */
static int hash_notes(struct dl_phdr_info *program, size_t size, void *state) {
    (void)size;
    const uint8_t *headers = (const uint8_t *)program->dlpi_phdr;
    for (size_t index = 0; index < program->dlpi_phnum; index++) {
        const ElfW(Phdr) *part = &program->dlpi_phdr[index];
        if (part->p_type == PT_NOTE) {
            ptrdiff_t distance =
                (ptrdiff_t)(program->dlpi_addr + part->p_vaddr - (uintptr_t)headers);
            crypto_generichash_update(state, headers + distance, part->p_memsz);
        }
    }
    return 1;
}

static entry_name name_entry(const device *host, const digest *signature,
                             const digest *kernel_class) {
    entry_name name;
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof name.bytes);
    crypto_generichash_update(&state, &(uint8_t){ENTRY_FORMAT}, 1);
    dl_iterate_phdr(hash_notes, &state);
    crypto_generichash_update(&state, (const uint8_t *)host->binary_format,
                              strlen(host->binary_format) + 1);
    crypto_generichash_update(&state, signature->bytes, sizeof signature->bytes);
    crypto_generichash_update(&state, kernel_class->bytes, sizeof kernel_class->bytes);
    crypto_generichash_final(&state, name.bytes, sizeof name.bytes);
    return name;
}

static void compute_checksum(uint8_t *checksum, const entry_name *name, byte_string entry) {
    crypto_generichash(checksum, CHECKSUM_BYTES, entry.bytes + CHECKSUM_BYTES,
                       entry.size - CHECKSUM_BYTES, name->bytes, sizeof name->bytes);
}

void disk_entry_look_up(disk_entry *self, const device *host, const digest *signature,
                        const digest *kernel_class) {
    *self = (disk_entry){.name = name_entry(host, signature, kernel_class), .lookup = -1};
    channel_message message = {.kind = CHANNEL_FIND_ENTRY, .entry = self->name};
    self->is_wanted = ask_supervisor(&message, &self->lookup, &(rpc_error){0}) && self->lookup >= 0;
}

/* -1 if there is none. */
static int await_file(int lookup) {
    channel_message answer;
    int file = -1;
    if (poll(&(struct pollfd){.fd = lookup, .events = POLLIN}, 1, PATIENCE_MS) == 1) {
        channel_receive(lookup, &answer, &file);
    }
    close(lookup);
    return file;
}

/* Empty unless the file has a size that an entry can have. */
static byte_string read_whole(int file) {
    struct stat status;
    if (fstat(file, &status) < 0 || status.st_size <= CHECKSUM_BYTES ||
        status.st_size > MAX_ENTRY_BYTES) {
        return (byte_string){0};
    }
    uint8_t *bytes = allocate((size_t)status.st_size, 1);
    bool is_whole = read(file, bytes, (size_t)status.st_size) == status.st_size;
    return (byte_string){bytes, is_whole ? (size_t)status.st_size : 0};
}

compiled_kernel *disk_entry_read(disk_entry *self, class_bindings *dependencies) {
    int file = self->is_wanted ? await_file(self->lookup) : -1;
    if (file < 0) {
        return NULL;
    }
    byte_string entry = read_whole(file);
    close(file);
    compiled_kernel *kernel = NULL;
    if (entry.size > 0) {
        uint8_t checksum[CHECKSUM_BYTES];
        compute_checksum(checksum, &self->name, entry);
        if (memcmp(checksum, entry.bytes, sizeof checksum) == 0) {
            kernel = kernel_decode(entry.bytes + CHECKSUM_BYTES, entry.size - CHECKSUM_BYTES,
                                   dependencies);
        }
    }
    free(entry.bytes);
    return kernel;
}

void disk_entry_prepare(disk_entry *self, const compiled_kernel *kernel,
                        class_bindings dependencies) {
    if (self->is_wanted) {
        self->fresh = kernel_encode(kernel, dependencies, CHECKSUM_BYTES);
        compute_checksum(self->fresh.bytes, &self->name, self->fresh);
    }
}

void disk_entry_store(disk_entry *self) {
    channel_message message = {.kind = CHANNEL_DRAFT_ENTRY, .number = self->fresh.size};
    int draft = -1;
    if (self->fresh.bytes && ask_supervisor(&message, &draft, &(rpc_error){0}) && draft >= 0) {
        if (write(draft, self->fresh.bytes, self->fresh.size) == (ssize_t)self->fresh.size) {
            message = (channel_message){.kind = CHANNEL_STORE_ENTRY, .entry = self->name};
            ask_supervisor(&message, NULL, &(rpc_error){0});
        }
        close(draft);
    }
    free(self->fresh.bytes);
    self->fresh = (byte_string){0};
}
