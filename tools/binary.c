#include "binary.h"

#include "common/names.h"

#include <gelf.h>
#include <stdlib.h>
#include <string.h>

/* A section's entries, and the section that has their names. */
struct table {
    Elf_Data *data;
    size_t strings;
};

static struct table find_table(Elf *elf, GElf_Word type)
{
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == type)
            return (struct table){elf_getdata(section, NULL), header.sh_link};
    return (struct table){0};
}

static bool add_import(struct binary *binary, const char *name, int major)
{
    struct import *imports =
        reallocarray(binary->imports, binary->import_count + 1, sizeof *imports);
    if (!imports)
        return false;
    binary->imports = imports;
    imports[binary->import_count++] = (struct import){name, major};
    return true;
}

static bool read_needed(struct binary *binary)
{
    struct table table = find_table(binary->elf, SHT_DYNAMIC);
    GElf_Dyn entry;
    for (int i = 0; gelf_getdyn(table.data, i, &entry); i++) {
        if (entry.d_tag == DT_NULL)
            return true;
        binary->has_audit_module |= entry.d_tag == DT_AUDIT || entry.d_tag == DT_DEPAUDIT;
        if (entry.d_tag != DT_NEEDED)
            continue;
        const char *name = elf_strptr(binary->elf, table.strings, entry.d_un.d_val);
        binary->links_driver |= name && name_is_driver(name);
        binary->has_dependencies = true;
        if (!name || (name_is_runtime(name) && !add_import(binary, NULL, name_get_major(name))))
            return false;
    }
    return false;
}

/* Moves OFFSET along a chain of version records. False at its end. */
static bool advance(int *offset, GElf_Word step)
{
    return step && !__builtin_add_overflow(*offset, step, offset);
}

static const char *version_name(Elf *elf, struct table needs, GElf_Versym index)
{
    GElf_Verneed file;
    GElf_Vernaux version;
    for (int at = 0; gelf_getverneed(needs.data, at, &file);) {
        int offset = at;
        for (GElf_Word step = file.vn_aux;
             advance(&offset, step) && gelf_getvernaux(needs.data, offset, &version);
             step = version.vna_next)
            if (version.vna_other == index)
                return elf_strptr(elf, needs.strings, version.vna_name);
        if (!advance(&at, file.vn_next))
            break;
    }
    return NULL;
}

static bool is_required_import(const GElf_Sym *symbol, const char *name)
{
    return symbol->st_shndx == SHN_UNDEF && GELF_ST_BIND(symbol->st_info) != STB_WEAK &&
           (strncmp(name, "cuda", strlen("cuda")) == 0 ||
            strncmp(name, "__cuda", strlen("__cuda")) == 0);
}

/* The runtime's symbols carry its soname as their version, which tells them from a program's own
 * cudaCheckError. */
static bool read_symbols(struct binary *binary)
{
    struct table symbols = find_table(binary->elf, SHT_DYNSYM);
    struct table versions = find_table(binary->elf, SHT_GNU_versym);
    struct table needs = find_table(binary->elf, SHT_GNU_verneed);
    GElf_Sym symbol;
    GElf_Versym index;
    for (int i = 1; gelf_getsym(symbols.data, i, &symbol); i++) {
        const char *name = elf_strptr(binary->elf, symbols.strings, symbol.st_name);
        if (!name)
            return false;
        if (!is_required_import(&symbol, name) || !gelf_getversym(versions.data, i, &index))
            continue;
        const char *version = version_name(binary->elf, needs, index);
        if (version && name_is_runtime(version) &&
            !add_import(binary, name, name_get_major(version)))
            return false;
    }
    return symbols.data;
}

static bool fits(GElf_Off offset, GElf_Xword size, struct image image)
{
    return offset <= image.size && size <= image.size - offset;
}

static bool read_segments(struct binary *binary, const ElfW(Ehdr) * header, struct image image)
{
    GElf_Phdr segment;
    for (int i = 0; i < header->e_phnum; i++) {
        if (!gelf_getphdr(binary->elf, i, &segment) ||
            !fits(segment.p_offset, segment.p_filesz, image))
            return false;
        binary->has_loader |= segment.p_type == PT_INTERP;
        binary->is_dynamic |= segment.p_type == PT_DYNAMIC;
    }
    return header->e_phnum > 0;
}

static enum binary_kind read_native(struct binary *binary, const ElfW(Ehdr) * header,
                                    struct image image)
{
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return BINARY_UNLINKED;
    elf_version(EV_CURRENT);
    binary->elf = elf_memory((char *)image.bytes, image.size);
    if (!binary->elf || !read_segments(binary, header, image) ||
        !fits(header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)), image))
        return BINARY_DAMAGED;
    if (!binary->is_dynamic)
        return BINARY_NATIVE;
    if (!header->e_shoff)
        return BINARY_NO_SECTIONS;
    return read_needed(binary) && read_symbols(binary) ? BINARY_NATIVE : BINARY_DAMAGED;
}

static bool starts_with(struct image image, const char *magic)
{
    return image.size >= strlen(magic) && memcmp(image.bytes, magic, strlen(magic)) == 0;
}

void binary_read(struct binary *binary, struct image image)
{
    *binary = (struct binary){0};
    const ElfW(Ehdr) *header = image_get_native_header(image);
    if (header)
        binary->kind = read_native(binary, header, image);
    else if (starts_with(image, ELFMAG))
        binary->kind = image.size < sizeof *header ? BINARY_DAMAGED : BINARY_FOREIGN;
    else
        binary->kind = starts_with(image, "#!") ? BINARY_SCRIPT : BINARY_NOT_ELF;
}

void binary_free(struct binary *binary)
{
    elf_end(binary->elf);
    free(binary->imports);
}
