#include "tls_layout.h"

#include "common/tls_surplus.h"
#include "object.h"
#include "restart.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/queue.h>

#if defined(__x86_64__)
#define RELOCATION_TLS_OFFSET R_X86_64_TPOFF64
#define RELOCATION_RELATIVE R_X86_64_RELATIVE
#define THREAD_POINTER_ALIGNMENT_BYTES 64
#else
#define RELOCATION_TLS_OFFSET R_AARCH64_TLS_TPREL
#define RELOCATION_RELATIVE R_AARCH64_RELATIVE
#define THREAD_POINTER_ALIGNMENT_BYTES 16
#endif

struct library {
    struct image image;
    /* The library's TLS is aligned more strictly than static TLS, and it exports a variable. */
    bool exports_overaligned_tls;
    elf_relocation *relocations;
    SLIST_ENTRY(library) link;
};

/* The program, and the initial libraries so far. */
static SLIST_HEAD(, library) library_list;
static size_t max_alignment_bytes = THREAD_POINTER_ALIGNMENT_BYTES;
static size_t capacity_bytes, used_bytes;

void tls_layout_initialize(void)
{
    capacity_bytes = tls_surplus_get_capacity();
    restart_hide_tls_surplus();
}

static struct library *open_library(const struct link_map *object)
{
    struct library *library = calloc(1, sizeof *library);
    if (library) {
        library->image = image_open(object_get_path(object));
        SLIST_INSERT_HEAD(&library_list, library, link);
    }
    return library;
}

/* Whether user has an initial-exec reference to a thread-local variable of owner. */
static bool has_static_reference(const struct library *user, const struct library *owner)
{
    const struct relocation_table table = image_get_relocations(user->image, ".rela.dyn");
    const struct symbol_table references = image_get_symbols(user->image, ".dynsym");
    const struct symbol_table definitions = image_get_symbols(owner->image, ".dynsym");
    for (size_t index = 0; index < table.count; index++) {
        if (ELF64_R_TYPE(table.relocations[index].r_info) != RELOCATION_TLS_OFFSET)
            continue;
        const char *name =
            symbol_table_get_name(references, ELF64_R_SYM(table.relocations[index].r_info));
        if (*name ? symbol_table_find_definition(definitions, name) != NULL : user == owner)
            return true;
    }
    return false;
}

static bool exports_tls(struct symbol_table table)
{
    for (size_t index = 0; index < table.count; index++)
        if (ELF64_ST_TYPE(table.symbols[index].st_info) == STT_TLS &&
            table.symbols[index].st_shndx != SHN_UNDEF)
            return true;
    return false;
}

/* Overaligned TLS stays dynamic where that works, because every static runtime's is page-aligned.
 */
static bool requires_overaligned_static_tls(struct library *added, bool is_overaligned)
{
    const struct symbol_table exports = image_get_symbols(added->image, ".dynsym");
    if (is_overaligned &&
        (symbol_table_find_definition(exports, "malloc") || has_static_reference(added, added)))
        return true;
    added->exports_overaligned_tls = is_overaligned && exports_tls(exports);
    const struct library *other;
    SLIST_FOREACH(other, &library_list, link)
        if ((added->exports_overaligned_tls && has_static_reference(other, added)) ||
            (other->exports_overaligned_tls && has_static_reference(added, other)))
            return true;
    return false;
}

static elf_relocation make_relocation(const struct link_map *object, unsigned type,
                                      const elf_dynamic_entry *entry)
{
    return (elf_relocation){(uintptr_t)&entry->d_un - object->l_addr, ELF64_R_INFO(0, type),
                            (ElfW(Sxword))(entry->d_un.d_val - object->l_addr)};
}

/* The loader makes an object's TLS static when it meets an initial-exec relocation. So DT_RELA is
 * pointed at a copy of the table with one appended, and with two more that restore the dynamic
 * section before it becomes read-only. Returns the copy. */
static elf_relocation *force_static_tls(struct link_map *object, struct image image)
{
    const elf_segment *dynamic = image_find_segment(image, PT_DYNAMIC);
    elf_dynamic_entry *address = object_find_dynamic_entry(object, DT_RELA);
    elf_dynamic_entry *size = object_find_dynamic_entry(object, DT_RELASZ);
    if (!dynamic || !(dynamic->p_flags & PF_W) || !address || !size || !address->d_un.d_ptr)
        return NULL;
    const elf_relocation appended[] = {make_relocation(object, RELOCATION_TLS_OFFSET, address),
                                       make_relocation(object, RELOCATION_RELATIVE, address),
                                       make_relocation(object, RELOCATION_RELATIVE, size)};
    char *copy = malloc(size->d_un.d_val + sizeof appended);
    if (!copy)
        return NULL;
    memcpy(copy, (const void *)address->d_un.d_ptr, size->d_un.d_val);
    memcpy(copy + size->d_un.d_val, appended, sizeof appended);
    address->d_un.d_ptr = (uintptr_t)copy;
    size->d_un.d_val += sizeof appended;
    return (elf_relocation *)copy;
}

static void add_program(const struct link_map *program)
{
    const struct library *library = open_library(program);
    const elf_segment *tls = library ? image_find_segment(library->image, PT_TLS) : NULL;
    if (tls)
        max_alignment_bytes = MAX(max_alignment_bytes, tls->p_align);
}

void tls_layout_add_library(struct link_map *object, const struct link_map *program)
{
    if (SLIST_EMPTY(&library_list))
        add_program(program);
    struct library *library = open_library(object);
    if (!library)
        return;
    const elf_segment *tls = image_find_segment(library->image, PT_TLS);
    const bool is_overaligned = tls && tls->p_align > max_alignment_bytes;
    if (requires_overaligned_static_tls(library, is_overaligned))
        restart_without_auditing(program);
    if (!tls || is_overaligned)
        return;
    used_bytes += tls->p_memsz + tls->p_align;
    if (used_bytes > capacity_bytes)
        restart_with_tls_surplus(program, used_bytes);
    else
        library->relocations = force_static_tls(object, library->image);
}

void tls_layout_finish(void)
{
    for (struct library *library; (library = SLIST_FIRST(&library_list));) {
        SLIST_REMOVE_HEAD(&library_list, link);
        image_close(library->image);
        free(library->relocations);
        free(library);
    }
}
