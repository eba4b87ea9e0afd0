/* Overwrites the start of each runtime function in a mapped object with a jump to ours. */
#pragma once

#include "common/redirect_plan.h"

/* image is the file of object, none of whose code has run. runtime is ours, or null if it failed to
 * load. Patches all functions, or none and records the obstacle in plan. */
bool patch_apply(struct redirect_plan *plan, struct image image, const struct link_map *object,
                 const struct link_map *runtime);

/* Reports plan's obstacle. One package can have dozens of such objects, so only the first is named.
 */
void patch_warn_of_obstacle(const struct redirect_plan *plan, const struct link_map *object);
