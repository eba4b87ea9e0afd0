/* Puts the interposer in front of the driver. The driver becomes the interposer's dependency, where
 * the loader finds every symbol that is not wrapped, and gives its names to the interposer. */
#pragma once

#include <link.h>
#include <stdbool.h>

/* Whether the interposer should be opened for driver_path, which the loader is about to try. */
bool interposition_accepts_driver(const char *driver_path);

/* Whether the interposer has been loaded, and so answers to the driver's soname. */
bool interposition_is_active(void);

/* Call when the loader has mapped the interposer, and then its added dependency. */
void interposition_configure_interposer(struct link_map *interposer);
void interposition_configure_driver(struct link_map *object);
