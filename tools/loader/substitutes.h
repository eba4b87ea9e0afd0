/* Chooses which of our libraries replaces the one that a program requests. */
#pragma once

#include <link.h>

/* Returns the path to open instead of path, which the loader is about to try for requester, or
 * null. search_flag is la_objsearch's. */
char *substitute_choose(const char *path, const struct link_map *requester, unsigned search_flag);

/* Call when the loader has mapped object from the path that substitute_choose returned. */
void substitute_configure(struct link_map *object, char *path);

/* Call when the loader has mapped object for link_map_add_dependency. */
void substitute_configure_dependency(struct link_map *object);
