/* Gives the initial libraries static thread-local storage (TLS), as they have without LD_AUDIT.
 *
 * With an audit module, the loader fixes the size and alignment of static TLS before it maps those
 * libraries. Initial-exec TLS must then fit in the surplus, and all other TLS comes from malloc on
 * first use, which is fatal inside a malloc hook or a signal handler. */
#pragma once

#include <link.h>

void tls_layout_initialize(void);

/* Call for each initial library, before relocation. Restarts the program if the library's TLS needs
 * a larger surplus, or cannot be static under auditing at all. */
void tls_layout_add_library(struct link_map *object, const struct link_map *program);

/* Call after the initial objects have been relocated. */
void tls_layout_finish(void);
