/* Facts about a program or library that the loader has mapped. */
#pragma once

#include "common/image.h"

const char *object_get_path(const struct link_map *object);

/* Returns the first entry with this tag in the object's dynamic section, or null. */
elf_dynamic_entry *object_find_dynamic_entry(const struct link_map *object, ElfW(Sxword) tag);
struct image object_get_dynamic_strings(const struct link_map *object);

/* Whether a DT_NEEDED entry of object has the same file name as path. */
bool object_needs_library(const struct link_map *object, const char *path);

/* Returns the object with this path in the namespace that contains member, or null. */
const struct link_map *object_find_in_namespace(const struct link_map *member, const char *path);

/* Returns the run-time address of the named section of object, or null. */
void *object_find_section(const struct link_map *object, const char *name);

/* Makes [start, end) in a mapped segment writable, or restores its protection. PROT_EXEC stays set,
 * so a W^X policy fails the first call and not the second. */
bool object_set_writable(const elf_segment *segment, void *start, void *end, bool is_writable);

/* Expands a leading $ORIGIN in path as dlopen does for object. expanded has PATH_MAX bytes. */
void object_expand_origin(const struct link_map *object, const char *path, char *expanded);

/* Opens the file of object if it contains NVIDIA's runtime, and is not one of NVIDIA's other
 * libraries. Otherwise returns an empty image. */
struct image object_open_if_nvidia_runtime(const struct link_map *object);
