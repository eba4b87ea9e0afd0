/* Tells our runtime which release of NVIDIA's it replaces. */
#pragma once

#include <link.h>

/* Records that a runtime of this release, such as 12040, was replaced. With several, the oldest
 * counts: a newer form of a driver function can take more arguments than an older caller passes. */
void release_record(int release);

/* Stores the range of recorded releases of `major` in runtime, which is ours or null. */
void release_publish(const struct link_map *runtime, int major);
