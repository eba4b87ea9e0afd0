/* Detects a buffer that one thread rewrites and uploads in a loop. Workers would move it out of
 * that thread's cache, and the next rewrite would lose more than staging gains. Only speed depends
 * on the result. */
#pragma once

#include "fastpath/staging/region.h"

/* Reads a few bytes of the source, so the stream's earlier work must be complete. */
bool hot_buffer_check(const struct region *region);

/* Whether a recent hot_buffer_check returned true. Reads nothing. */
bool hot_buffer_was_hot(const char *start, size_t size);
