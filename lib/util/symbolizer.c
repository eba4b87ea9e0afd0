/* dladdr finds only exported functions, so the others are looked up in the file's .symtab. The file
 * is read and not mapped, because it may have been replaced or truncated. */
#include "util/symbolizer.h"

#include "util/address_table.h"
#include "util/demangle.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { SYMBOLS_PER_READ = 256 };

static bool read_at(int file, void *buffer, size_t size, size_t offset)
{
    return pread(file, buffer, size, (off_t)offset) == (ssize_t)size;
}

static bool read_section(int file, const ElfW(Ehdr) * header, size_t index, ElfW(Shdr) * section)
{
    return index < header->e_shnum &&
           read_at(file, section, sizeof *section, header->e_shoff + index * sizeof *section);
}

static bool find_symbol(int file, const ElfW(Shdr) * table, uintptr_t address, ElfW(Sym) * found)
{
    ElfW(Sym) symbols[SYMBOLS_PER_READ];
    for (size_t done = 0, size; done < table->sh_size; done += size) {
        size = table->sh_size - done < sizeof symbols ? table->sh_size - done : sizeof symbols;
        if (!read_at(file, symbols, size, table->sh_offset + done))
            return false;
        for (size_t i = 0; i < size / sizeof *symbols; i++) {
            *found = symbols[i];
            if (ELF64_ST_TYPE(found->st_info) == STT_FUNC &&
                address - found->st_value < found->st_size)
                return true;
        }
    }
    return false;
}

static bool read_symbol_name(int file, struct code_location *location)
{
    ElfW(Ehdr) header;
    ElfW(Shdr) table, strings;
    ElfW(Sym) symbol;
    if (!read_at(file, &header, sizeof header, 0))
        return false;
    for (size_t i = 0; read_section(file, &header, i, &table); i++)
        if (table.sh_type == SHT_SYMTAB && find_symbol(file, &table, location->offset, &symbol))
            return read_section(file, &header, table.sh_link, &strings) &&
                   pread(file, location->symbol, sizeof location->symbol - 1,
                         (off_t)(strings.sh_offset + symbol.st_name)) > 0;
    return false;
}

static void resolve_address(const char *address, struct code_location *location)
{
    Dl_info info;
    struct link_map *object;
    if (!dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP))
        return;
    location->module = info.dli_fname;
    location->offset = (uintptr_t)address - object->l_addr;
    if (info.dli_sname) {
        snprintf(location->symbol, sizeof location->symbol, "%s", info.dli_sname);
        return;
    }
    const int file =
        open(*object->l_name ? object->l_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        read_symbol_name(file, location);
        close(file);
    }
}

const struct code_location *symbolizer_locate(const void *return_address)
{
    static const struct code_location unknown = {.function = "??", .symbol = "??"};
    static struct address_table cache;
    struct code_location *location = address_table_find(&cache, return_address);
    if (location)
        return location;
    location = return_address ? malloc(sizeof *location) : NULL;
    if (!location || !address_table_put(&cache, return_address, location)) {
        free(location);
        return &unknown;
    }
    *location = unknown;
    resolve_address((const char *)return_address - 1, location);
    const char *demangled = demangle_symbol(location->symbol);
    location->function = demangled ? demangled : location->symbol;
    return location;
}
