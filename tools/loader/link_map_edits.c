#include "link_map_edits.h"

#include "object.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct edit {
    struct link_map *object;
    char *original_name;
    elf_dynamic_entry *original_dynamic_section;
    const char *dependency;
    LIST_ENTRY(edit) link;
};

static LIST_HEAD(, edit) edits;

static struct edit *find_edit(const struct link_map *object)
{
    struct edit *edit;
    LIST_FOREACH(edit, &edits, link)
        if (edit->object == object)
            break;
    return edit;
}

static struct edit *ensure_edit(struct link_map *object)
{
    struct edit *edit = find_edit(object);
    if (!edit && (edit = malloc(sizeof *edit))) {
        *edit = (struct edit){object, object->l_name, object->l_ld, NULL, {0}};
        LIST_INSERT_HEAD(&edits, edit, link);
    }
    return edit;
}

void link_map_set_name(struct link_map *object, char *path)
{
    if (ensure_edit(object))
        object->l_name = path;
}

/* The loader adds an offset to the string table's address, so it can reach any string. */
static uintptr_t get_string_offset(const struct link_map *object, const char *string)
{
    const struct image strings = object_get_dynamic_strings(object);
    return *string ? (uintptr_t)string - (uintptr_t)strings.bytes : 0;
}

/* The loader reads DT_NEEDED through l_ld after la_objopen, and all other tags through pointers
 * that it has already taken. So a longer copy can stand in l_ld. */
bool link_map_add_dependency(struct link_map *object, const char *path)
{
    size_t count = 0;
    while (object->l_ld[count].d_tag != DT_NULL)
        count++;
    struct edit *edit = ensure_edit(object);
    elf_dynamic_entry *copy = edit ? calloc(count + 2, sizeof *copy) : NULL;
    if (!copy)
        return false;
    memcpy(copy, object->l_ld, count * sizeof *copy);
    copy[count].d_tag = DT_NEEDED;
    copy[count].d_un.d_val = get_string_offset(object, path);
    object->l_ld = copy;
    edit->dependency = path;
    return true;
}

bool link_map_replace_last_dependency(struct link_map *object, const char *path)
{
    elf_dynamic_entry *last = NULL;
    for (elf_dynamic_entry *entry = object->l_ld; entry->d_tag != DT_NULL; entry++)
        last = entry->d_tag == DT_NEEDED ? entry : last;
    struct edit *edit = last ? ensure_edit(object) : NULL;
    if (!edit)
        return false;
    last->d_un.d_val = get_string_offset(object, path);
    edit->dependency = path;
    return true;
}

bool link_map_is_added_dependency(const struct link_map *object, const char *path)
{
    const struct edit *edit = find_edit(object);
    return edit && edit->dependency && strcmp(edit->dependency, path) == 0;
}

void link_map_set_soname(struct link_map *object, const char *soname)
{
    elf_dynamic_entry *entry = object_find_dynamic_entry(object, DT_SONAME);
    if (entry)
        entry->d_un.d_val = get_string_offset(object, soname);
}

static void restore_dynamic_section(struct edit *edit)
{
    if (edit->object->l_ld != edit->original_dynamic_section)
        free(edit->object->l_ld);
    edit->object->l_ld = edit->original_dynamic_section;
    edit->dependency = NULL;
}

void link_map_restore_dynamic_sections(void)
{
    struct edit *edit;
    LIST_FOREACH(edit, &edits, link)
        restore_dynamic_section(edit);
}

void link_map_restore_object(struct link_map *object)
{
    struct edit *edit = find_edit(object);
    if (!edit)
        return;
    restore_dynamic_section(edit);
    object->l_name = edit->original_name;
    LIST_REMOVE(edit, link);
    free(edit);
}
