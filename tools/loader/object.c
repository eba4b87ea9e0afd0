#include "object.h"

#include "common/names.h"
#include "common/runtime_identity.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

static const char *get_program_path(void)
{
    static char path[PATH_MAX];
    /* After "ld.so PROGRAM", AT_BASE is 0 and the process's executable is the loader. */
    if (getauxval(AT_BASE) == 0 || (!*path && !realpath("/proc/self/exe", path)))
        return program_invocation_name;
    return path;
}

const char *object_get_path(const struct link_map *object)
{
    return *object->l_name ? object->l_name : get_program_path();
}

elf_dynamic_entry *object_find_dynamic_entry(const struct link_map *object, ElfW(Sxword) tag)
{
    for (elf_dynamic_entry *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry;
    return NULL;
}

struct image object_get_dynamic_strings(const struct link_map *object)
{
    const elf_dynamic_entry *table = object_find_dynamic_entry(object, DT_STRTAB);
    const elf_dynamic_entry *size = object_find_dynamic_entry(object, DT_STRSZ);
    if (!table || !size)
        return (struct image){0};
    /* The loader relocates the dynamic section only if it is writable. */
    const elf_address address = table->d_un.d_ptr;
    return (struct image){(const char *)(address + (address < object->l_addr ? object->l_addr : 0)),
                          size->d_un.d_val};
}

bool object_needs_library(const struct link_map *object, const char *path)
{
    const uintptr_t strings = (uintptr_t)object_get_dynamic_strings(object).bytes;
    for (const elf_dynamic_entry *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED &&
            strcmp(basename((const char *)(strings + entry->d_un.d_val)), basename(path)) == 0)
            return true;
    return false;
}

const struct link_map *object_find_in_namespace(const struct link_map *member, const char *path)
{
    while (member->l_prev)
        member = member->l_prev;
    while (member && strcmp(member->l_name, path) != 0)
        member = member->l_next;
    return member;
}

void *object_find_section(const struct link_map *object, const char *name)
{
    const struct image image = image_open(object_get_path(object));
    const elf_section *section = image_find_section(image, name);
    const elf_segment *dynamic = image_find_segment(image, PT_DYNAMIC);
    /* The file may have been upgraded since it was mapped. */
    const bool is_current = dynamic && object->l_addr + dynamic->p_vaddr == (uintptr_t)object->l_ld;
    void *address = section && is_current ? (void *)(object->l_addr + section->sh_addr) : NULL;
    image_close(image);
    return address;
}

bool object_set_writable(const elf_segment *segment, void *start, void *end, bool is_writable)
{
    const uintptr_t page = (uintptr_t)start & -getauxval(AT_PAGESZ);
    const int protection = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0) |
                           (is_writable || segment->p_flags & PF_W ? PROT_WRITE : 0);
    return mprotect((void *)page, (uintptr_t)end - page, protection) == 0;
}

void object_expand_origin(const struct link_map *object, const char *path, char *expanded)
{
    const bool has_origin = strncmp(path, "$ORIGIN/", strlen("$ORIGIN/")) == 0 ||
                            strncmp(path, "${ORIGIN}/", strlen("${ORIGIN}/")) == 0;
    const char *origin = has_origin ? object_get_path(object) : "";
    snprintf(expanded, PATH_MAX, "%.*s%s", (int)(basename(origin) - origin), origin,
             has_origin ? strchr(path, '/') + 1 : path);
}

struct image object_open_if_nvidia_runtime(const struct link_map *object)
{
    /* Little else imports both of these functions, so few files have to be read. */
    const struct image strings = object_get_dynamic_strings(object);
    if (name_is_nvidia_library(object->l_name) || !image_contains_string(strings, "dlvsym") ||
        !image_contains_string(strings, "shm_open"))
        return (struct image){0};
    const struct image image = image_open(object_get_path(object));
    if (image_has_nvidia_runtime(image))
        return image;
    image_close(image);
    return (struct image){0};
}
