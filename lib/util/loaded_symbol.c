#include "util/loaded_symbol.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>

struct search {
    const char *name;
    uint32_t hash;
    void *address;
};

struct gnu_hash_header {
    uint32_t bucket_count, first_symbol, bloom_word_count, bloom_shift;
};

static uint32_t get_gnu_hash(const char *name)
{
    uint32_t hash = 5381;
    while (*name)
        hash = hash * 33 + (unsigned char)*name++;
    return hash;
}

/* The loader adds the base address to these entries, unless the section is read-only. */
static const void *get_dynamic_pointer(const struct dl_phdr_info *object, int64_t tag)
{
    const ElfW(Dyn) *entry = NULL;
    for (size_t i = 0; i < object->dlpi_phnum; i++)
        if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
            entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    while (entry && entry->d_tag != DT_NULL && entry->d_tag != tag)
        entry++;
    if (!entry || entry->d_tag == DT_NULL)
        return NULL;
    const uintptr_t value = entry->d_un.d_ptr;
    return (const void *)(value < object->dlpi_addr ? object->dlpi_addr + value : value);
}

static int search_object(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    struct search *search = data;
    const struct gnu_hash_header *table = get_dynamic_pointer(object, DT_GNU_HASH);
    const ElfW(Sym) *symbols = get_dynamic_pointer(object, DT_SYMTAB);
    const char *strings = get_dynamic_pointer(object, DT_STRTAB);
    if (!table || !symbols || !strings || table->bucket_count == 0)
        return 0;
    const uint32_t *buckets =
        (const void *)((const ElfW(Addr) *)(table + 1) + table->bloom_word_count);
    const uint32_t *chains = buckets + table->bucket_count;
    for (uint32_t index = buckets[search->hash % table->bucket_count]; index; index++) {
        const ElfW(Sym) *symbol = &symbols[index];
        if (symbol->st_shndx != SHN_UNDEF && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
            strcmp(strings + symbol->st_name, search->name) == 0) {
            search->address = (void *)(object->dlpi_addr + symbol->st_value);
            return 1;
        }
        /* The low bit marks the end of a chain. */
        if (chains[index - table->first_symbol] & 1)
            break;
    }
    return 0;
}

void *loaded_symbol_find(const char *name)
{
    struct search search = {name, get_gnu_hash(name), NULL};
    Dl_info info;
    /* dladdr waits for a dlopen in another thread, which may still be relocating the object. */
    return dl_iterate_phdr(search_object, &search) && dladdr(search.address, &info) ? search.address
                                                                                    : NULL;
}
