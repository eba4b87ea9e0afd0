/* A read-only view of an ELF file. Every accessor checks bounds, so the bytes may be arbitrary.
 * The loader modules are in every process of a job, which is why this does not use libelf. */
#pragma once

#include <link.h>
#include <stdbool.h>
#include <stddef.h>

typedef ElfW(Addr) elf_address;
typedef ElfW(Dyn) elf_dynamic_entry;
typedef ElfW(Ehdr) elf_header;
typedef ElfW(Rela) elf_relocation;
typedef ElfW(Shdr) elf_section;
typedef ElfW(Phdr) elf_segment;
typedef ElfW(Sym) elf_symbol;

/* A file, or a range of one. An absent one has size 0. */
struct image {
    const char *bytes;
    size_t size;
};

struct symbol_table {
    const elf_symbol *symbols;
    size_t count;
    struct image names;
};

struct relocation_table {
    const elf_relocation *relocations;
    size_t count;
};

/* Returns an empty image unless path is a readable regular file. */
struct image image_open(const char *path);
void image_close(struct image image);

/* Returns null unless image is an ELF file for this architecture. */
const elf_header *image_get_native_header(struct image image);

const elf_segment *image_find_segment(struct image image, ElfW(Word) type);

/* Returns the PT_LOAD segment whose bytes in the file cover [address, address + size), or null. */
const elf_segment *image_find_load_segment(struct image image, elf_address address, size_t size);

const elf_section *image_find_section(struct image image, const char *name);
struct image image_get_section_bytes(struct image image, const elf_section *section);

/* section_name is ".symtab" or ".dynsym". */
struct symbol_table image_get_symbols(struct image image, const char *section_name);

/* section_name is ".rela.dyn" or ".rela.plt". */
struct relocation_table image_get_relocations(struct image image, const char *section_name);

/* Returns "" if index or the symbol's name is out of range. */
const char *symbol_table_get_name(struct symbol_table table, size_t index);
const elf_symbol *symbol_table_find_definition(struct symbol_table table, const char *name);

/* Whether image contains string, with its terminator. */
bool image_contains_string(struct image image, const char *string);
