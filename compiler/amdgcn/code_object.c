/* The ELF file: a shared object with no relocations, in which an address equals its file offset.
 *
 * Every section's size is known at the start, so the file is laid out first and then filled in.
 * The HSA runtime's loader decides what must be there. It finds the descriptor through .symtab, or
 * through .dynsym if $LOADER_USE_DYNSYM is set, and it skips the table of section names when it
 * looks for the symbols' names. The hash table and .dynamic are for other readers of ELF. */
#include "compiler/amdgcn/code_object.h"

#include "compiler/amdgcn/descriptor.h"
#include "compiler/amdgcn/launch.h"
#include "compiler/amdgcn/metadata.h"

#include <assert.h>
#include <elf.h>
#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "structures are copied as they are");

enum {
    OS_ABI_HSA = 64,
    ABI_CODE_OBJECT_V4 = 2,
    FLAG_XNACK_ANY = 0x100,
    FLAG_SRAMECC_ANY = 0x400,
    NOTE_METADATA = 32,
    NOTE_ALIGNMENT = 4,

    DESCRIPTOR_ALIGNMENT = 64,
    ENTRY_ALIGNMENT = 256,

    /* Instruction fetch runs up to 16 cache lines ahead, and must not leave the code's memory. */
    CACHE_LINE_BYTES = 64,
    PREFETCH_BYTES = 16 * CACHE_LINE_BYTES,
};

static const uint32_t no_operation = 0xbf800000; /* s_nop 0 */
static const char note_owner[] = "AMDGPU";
static const char symbol_names[] = "\0" AMDGCN_KERNEL "\0" AMDGCN_DESCRIPTOR;

/* Identifier, name, type, flags, alignment, entry size and linked section, in the file's order. */
#define SECTIONS(X)                                                                                \
    X(NULL, "", SHT_NULL, 0, 0, 0, NULL)                                                           \
    X(NOTE, ".note", SHT_NOTE, SHF_ALLOC, NOTE_ALIGNMENT, 0, NULL)                                 \
    X(EXPORTS, ".dynsym", SHT_DYNSYM, SHF_ALLOC, 8, sizeof(Elf64_Sym), EXPORT_NAMES)               \
    X(HASH, ".hash", SHT_HASH, SHF_ALLOC, 4, sizeof(Elf64_Word), EXPORTS)                          \
    X(EXPORT_NAMES, ".dynstr", SHT_STRTAB, SHF_ALLOC, 1, 0, NULL)                                  \
    X(DYNAMIC, ".dynamic", SHT_DYNAMIC, SHF_ALLOC, 8, sizeof(Elf64_Dyn), EXPORT_NAMES)             \
    X(DESCRIPTOR, ".rodata", SHT_PROGBITS, SHF_ALLOC, DESCRIPTOR_ALIGNMENT, 0, NULL)               \
    X(TEXT, ".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, ENTRY_ALIGNMENT, 0, NULL)            \
    X(SYMBOLS, ".symtab", SHT_SYMTAB, 0, 8, sizeof(Elf64_Sym), SYMBOL_NAMES)                       \
    X(SYMBOL_NAMES, ".strtab", SHT_STRTAB, 0, 1, 0, NULL)                                          \
    X(SECTION_NAMES, ".shstrtab", SHT_STRTAB, 0, 1, 0, NULL)

typedef enum section {
#define X(identifier, ...) SECTION_##identifier,
    SECTIONS(X)
#undef X
    SECTION_COUNT
} section;

#define X(identifier, name, ...) name "\0"
static const char section_names[] = SECTIONS(X);
#undef X

static const Elf64_Shdr section_templates[SECTION_COUNT] = {
#define X(identifier, name, type, flags, alignment, entry_size, link)                              \
    {.sh_type = type,                                                                              \
     .sh_flags = flags,                                                                            \
     .sh_addralign = alignment,                                                                    \
     .sh_entsize = entry_size,                                                                     \
     .sh_link = SECTION_##link},
    SECTIONS(X)
#undef X
};

enum {
    SYMBOL_KERNEL = 1,
    SYMBOL_DESCRIPTOR,
    SYMBOL_COUNT,
    SEGMENT_COUNT = 4,
    DYNAMIC_TAG_COUNT = 6,
};

/* With one bucket, every name hashes to the one chain. */
static const struct {
    Elf64_Word bucket_count;
    Elf64_Word symbol_count;
    Elf64_Word first;
    Elf64_Word next[SYMBOL_COUNT];
} hash_table = {1, SYMBOL_COUNT, SYMBOL_KERNEL, {[SYMBOL_KERNEL] = SYMBOL_DESCRIPTOR}};

typedef struct elf_writer {
    const kernel_image *image;
    const uint8_t *metadata;
    size_t metadata_bytes;
    Elf64_Shdr sections[SECTION_COUNT];
    size_t section_table; /* its offset */
    uint8_t *file;
} elf_writer;

static size_t round_up(size_t value, size_t alignment) {
    return (value + alignment - 1) / alignment * alignment;
}

static size_t note_header_bytes(void) {
    return sizeof(Elf64_Nhdr) + round_up(sizeof note_owner, NOTE_ALIGNMENT);
}

static void lay_out(elf_writer *self) {
    const size_t sizes[SECTION_COUNT] = {
        [SECTION_NOTE] = note_header_bytes() + round_up(self->metadata_bytes, NOTE_ALIGNMENT),
        [SECTION_EXPORTS] = SYMBOL_COUNT * sizeof(Elf64_Sym),
        [SECTION_HASH] = sizeof hash_table,
        [SECTION_EXPORT_NAMES] = sizeof symbol_names,
        [SECTION_DYNAMIC] = DYNAMIC_TAG_COUNT * sizeof(Elf64_Dyn),
        [SECTION_DESCRIPTOR] = sizeof(kernel_descriptor),
        [SECTION_TEXT] =
            round_up(self->image->instruction_bytes, CACHE_LINE_BYTES) + PREFETCH_BYTES,
        [SECTION_SYMBOLS] = SYMBOL_COUNT * sizeof(Elf64_Sym),
        [SECTION_SYMBOL_NAMES] = sizeof symbol_names,
        [SECTION_SECTION_NAMES] = sizeof section_names,
    };
    size_t end = sizeof(Elf64_Ehdr) + SEGMENT_COUNT * sizeof(Elf64_Phdr);
    size_t name = 0;
    for (section index = SECTION_NULL + 1; index < SECTION_COUNT; index++) {
        name += strlen(section_names + name) + 1;
        Elf64_Shdr *header = &self->sections[index];
        *header = section_templates[index];
        header->sh_name = name;
        header->sh_offset = round_up(end, header->sh_addralign);
        header->sh_addr = header->sh_flags & SHF_ALLOC ? header->sh_offset : 0;
        header->sh_size = sizes[index];
        end = header->sh_offset + header->sh_size;
    }
    /* A symbol table's header names its first global. */
    self->sections[SECTION_EXPORTS].sh_info = SYMBOL_KERNEL;
    self->sections[SECTION_SYMBOLS].sh_info = SYMBOL_KERNEL;
    self->section_table = round_up(end, _Alignof(Elf64_Shdr));
}

static size_t start_of(const elf_writer *self, section index) {
    return self->sections[index].sh_offset;
}

static size_t end_of(const elf_writer *self, section index) {
    return start_of(self, index) + self->sections[index].sh_size;
}

static void fill(elf_writer *self, section index, const void *contents) {
    memcpy(self->file + start_of(self, index), contents, self->sections[index].sh_size);
}

static Elf64_Phdr segment(const elf_writer *self, uint32_t type, section first, section last) {
    size_t start = start_of(self, first);
    size_t size = end_of(self, last) - start;
    return (Elf64_Phdr){
        .p_type = type,
        .p_flags = self->sections[last].sh_flags & SHF_EXECINSTR ? PF_R | PF_X : PF_R,
        .p_offset = start,
        .p_vaddr = start,
        .p_paddr = start,
        .p_filesz = size,
        .p_memsz = size,
        .p_align = self->sections[last].sh_addralign,
    };
}

static void write_headers(elf_writer *self) {
    const Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT,
                    OS_ABI_HSA, ABI_CODE_OBJECT_V4},
        .e_type = ET_DYN,
        .e_machine = EM_AMDGPU,
        .e_version = EV_CURRENT,
        .e_phoff = sizeof header,
        .e_shoff = self->section_table,
        .e_flags = self->image->processor->elf_machine | FLAG_XNACK_ANY | FLAG_SRAMECC_ANY,
        .e_ehsize = sizeof header,
        .e_phentsize = sizeof(Elf64_Phdr),
        .e_phnum = SEGMENT_COUNT,
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = SECTION_COUNT,
        .e_shstrndx = SECTION_SECTION_NAMES,
    };
    /* The loader aligns the first segment's start, so the entry stays aligned only if that is 0. */
    const Elf64_Phdr segments[SEGMENT_COUNT] = {
        segment(self, PT_LOAD, SECTION_NULL, SECTION_DESCRIPTOR),
        segment(self, PT_LOAD, SECTION_TEXT, SECTION_TEXT),
        segment(self, PT_DYNAMIC, SECTION_DYNAMIC, SECTION_DYNAMIC),
        segment(self, PT_NOTE, SECTION_NOTE, SECTION_NOTE),
    };
    memcpy(self->file, &header, sizeof header);
    memcpy(self->file + header.e_phoff, segments, sizeof segments);
    memcpy(self->file + header.e_shoff, self->sections, sizeof self->sections);
    fill(self, SECTION_SECTION_NAMES, section_names);
}

static void write_note(elf_writer *self) {
    const Elf64_Nhdr header = {sizeof note_owner, self->metadata_bytes, NOTE_METADATA};
    uint8_t *note = self->file + start_of(self, SECTION_NOTE);
    memcpy(note, &header, sizeof header);
    memcpy(note + sizeof header, note_owner, sizeof note_owner);
    memcpy(note + note_header_bytes(), self->metadata, self->metadata_bytes);
}

static Elf64_Sym symbol(const elf_writer *self, size_t name, uint8_t type, section home,
                        size_t size) {
    return (Elf64_Sym){
        .st_name = name,
        .st_info = ELF64_ST_INFO(STB_GLOBAL, type),
        .st_other = STV_PROTECTED,
        .st_shndx = home,
        .st_value = start_of(self, home),
        .st_size = size,
    };
}

static void write_symbols(elf_writer *self) {
    const Elf64_Sym symbols[SYMBOL_COUNT] = {
        [SYMBOL_KERNEL] = symbol(self, 1, STT_FUNC, SECTION_TEXT, self->image->instruction_bytes),
        [SYMBOL_DESCRIPTOR] = symbol(self, 1 + sizeof AMDGCN_KERNEL, STT_OBJECT, SECTION_DESCRIPTOR,
                                     sizeof(kernel_descriptor)),
    };
    const Elf64_Dyn tags[DYNAMIC_TAG_COUNT] = {
        {DT_SYMTAB, {start_of(self, SECTION_EXPORTS)}},      {DT_SYMENT, {sizeof(Elf64_Sym)}},
        {DT_STRTAB, {start_of(self, SECTION_EXPORT_NAMES)}}, {DT_STRSZ, {sizeof symbol_names}},
        {DT_HASH, {start_of(self, SECTION_HASH)}},           {DT_NULL, {0}},
    };
    fill(self, SECTION_SYMBOLS, symbols);
    fill(self, SECTION_SYMBOL_NAMES, symbol_names);
    fill(self, SECTION_EXPORTS, symbols);
    fill(self, SECTION_EXPORT_NAMES, symbol_names);
    fill(self, SECTION_HASH, &hash_table);
    fill(self, SECTION_DYNAMIC, tags);
}

static void write_kernel(elf_writer *self) {
    size_t entry = start_of(self, SECTION_TEXT);
    kernel_descriptor descriptor =
        describe_kernel(self->image, (int64_t)(entry - start_of(self, SECTION_DESCRIPTOR)));
    fill(self, SECTION_DESCRIPTOR, &descriptor);

    memcpy(self->file + entry, self->image->instructions, self->image->instruction_bytes);
    for (size_t offset = entry + self->image->instruction_bytes;
         offset < end_of(self, SECTION_TEXT); offset += sizeof no_operation) {
        memcpy(self->file + offset, &no_operation, sizeof no_operation);
    }
}

uint8_t *write_code_object(arena *memory, const kernel_image *image, size_t *bytes) {
    assert(image->instruction_bytes > 0 && image->instruction_bytes % sizeof no_operation == 0);
    elf_writer self = {.image = image};
    self.metadata = write_metadata(memory, image, &self.metadata_bytes);
    lay_out(&self);
    *bytes = self.section_table + sizeof self.sections;
    self.file = arena_array(memory, uint8_t, *bytes);
    write_headers(&self);
    write_note(&self);
    write_symbols(&self);
    write_kernel(&self);
    return self.file;
}
