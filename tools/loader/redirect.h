/* Redirects static runtimes under LD_AUDIT. Our runtime becomes a dependency of the object, so the
 * loader maps, relocates and initializes it in the usual order and in the object's namespace. */
#pragma once

#include <link.h>

/* Call when object has been mapped. Does nothing unless it contains NVIDIA's runtime. */
void redirect_prepare(struct link_map *object);

/* Call when all dependencies have been mapped, before any constructor runs. */
void redirect_apply_pending(void);

/* Call when object is unloaded, which a failed dlopen does before it is redirected. */
void redirect_cancel(const struct link_map *object);
