#include "image.h"

#include "util/macros.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

extern const elf_header __ehdr_start;

struct image image_open(const char *path)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return (struct image){0};
    struct stat status;
    size_t size = fstat(file, &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    const char *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return bytes == MAP_FAILED ? (struct image){0} : (struct image){bytes, size};
}

void image_close(struct image image)
{
    if (image.size)
        munmap((void *)image.bytes, image.size);
}

const elf_header *image_get_native_header(struct image image)
{
    const elf_header *header = (const void *)image.bytes;
    const bool is_native = image.size >= sizeof *header &&
                           memcmp(header->e_ident, __ehdr_start.e_ident, EI_VERSION) == 0 &&
                           header->e_machine == __ehdr_start.e_machine;
    return is_native ? header : NULL;
}

static struct image get_range(struct image image, size_t offset, size_t size)
{
    return is_within(offset, size, image.size) ? (struct image){image.bytes + offset, size}
                                               : (struct image){0};
}

/* Returns entry `index` of the array at `offset`, or null if it is misaligned or out of range. */
static const void *get_entry(struct image image, size_t offset, size_t index, size_t entry_size)
{
    const bool is_valid = offset % _Alignof(elf_address) == 0 &&
                          is_within(offset, (index + 1) * entry_size, image.size);
    return is_valid ? image.bytes + offset + index * entry_size : NULL;
}

static const elf_segment *get_segment(struct image image, size_t index)
{
    const elf_header *header = image_get_native_header(image);
    return header && index < header->e_phnum
               ? get_entry(image, header->e_phoff, index, sizeof(elf_segment))
               : NULL;
}

static const elf_section *get_section(struct image image, size_t index)
{
    const elf_header *header = image_get_native_header(image);
    return header && index < header->e_shnum
               ? get_entry(image, header->e_shoff, index, sizeof(elf_section))
               : NULL;
}

const elf_segment *image_find_segment(struct image image, ElfW(Word) type)
{
    const elf_segment *segment;
    for (size_t index = 0; (segment = get_segment(image, index)); index++)
        if (segment->p_type == type)
            break;
    return segment;
}

const elf_segment *image_find_load_segment(struct image image, elf_address address, size_t size)
{
    const elf_segment *segment;
    for (size_t index = 0; (segment = get_segment(image, index)); index++)
        if (segment->p_type == PT_LOAD &&
            is_within(segment->p_offset, segment->p_filesz, image.size) &&
            is_within(address - segment->p_vaddr, size, segment->p_filesz))
            break;
    return segment;
}

struct image image_get_section_bytes(struct image image, const elf_section *section)
{
    return section && section->sh_type != SHT_NOBITS
               ? get_range(image, section->sh_offset, section->sh_size)
               : (struct image){0};
}

static const char *get_string(struct image strings, size_t offset)
{
    return offset < strings.size && !strings.bytes[strings.size - 1] ? strings.bytes + offset : "";
}

const elf_section *image_find_section(struct image image, const char *name)
{
    const elf_header *header = image_get_native_header(image);
    if (!header)
        return NULL;
    const struct image names =
        image_get_section_bytes(image, get_section(image, header->e_shstrndx));
    const elf_section *section;
    for (size_t index = 0; (section = get_section(image, index)); index++)
        if (strcmp(get_string(names, section->sh_name), name) == 0)
            break;
    return section;
}

struct symbol_table image_get_symbols(struct image image, const char *section_name)
{
    const elf_section *section = image_find_section(image, section_name);
    if (!section || section->sh_offset % _Alignof(elf_symbol))
        return (struct symbol_table){0};
    const struct image symbols = image_get_section_bytes(image, section);
    return (struct symbol_table){
        (const void *)symbols.bytes, symbols.size / sizeof(elf_symbol),
        image_get_section_bytes(image, get_section(image, section->sh_link))};
}

struct relocation_table image_get_relocations(struct image image, const char *section_name)
{
    const struct image table =
        image_get_section_bytes(image, image_find_section(image, section_name));
    const bool is_aligned = (uintptr_t)table.bytes % _Alignof(elf_relocation) == 0;
    return (struct relocation_table){(const void *)table.bytes,
                                     is_aligned ? table.size / sizeof(elf_relocation) : 0};
}

const char *symbol_table_get_name(struct symbol_table table, size_t index)
{
    return index < table.count ? get_string(table.names, table.symbols[index].st_name) : "";
}

const elf_symbol *symbol_table_find_definition(struct symbol_table table, const char *name)
{
    for (size_t index = 0; index < table.count; index++)
        if (table.symbols[index].st_shndx != SHN_UNDEF &&
            strcmp(symbol_table_get_name(table, index), name) == 0)
            return &table.symbols[index];
    return NULL;
}

bool image_contains_string(struct image image, const char *string)
{
    return image.size && memmem(image.bytes, image.size, string, strlen(string) + 1);
}
