/* Changes to the public fields of a link_map, made in la_objopen and undone later. */
#pragma once

#include <link.h>
#include <stdbool.h>

/* The loader names an object after the path that it tried, not the substitute that it opened, which
 * would send debuggers and dladdr to the wrong file. */
void link_map_set_name(struct link_map *object, char *path);

/* Makes the loader load path, which must stay valid, as a last DT_NEEDED entry of object. */
bool link_map_add_dependency(struct link_map *object, const char *path);

/* The same permanently, so that dlsym searches path too. It overwrites the last DT_NEEDED entry,
 * which must be a part of libc. */
bool link_map_replace_last_dependency(struct link_map *object, const char *path);

bool link_map_is_added_dependency(const struct link_map *object, const char *path);

/* A later request for soname, which must stay valid, then gets object without a search. */
void link_map_set_soname(struct link_map *object, const char *soname);

/* Call when the loader has mapped all dependencies. */
void link_map_restore_dynamic_sections(void);

/* Call before the loader frees object, with its name. */
void link_map_restore_object(struct link_map *object);
