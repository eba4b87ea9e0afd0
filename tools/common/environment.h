/* Environment variables that hold a colon-separated list, such as GLIBC_TUNABLES. */
#pragma once

#include <stdbool.h>

bool environment_append(const char *variable, const char *item);

/* Removes the items that end with suffix. The variable stays set, even if it becomes empty. */
bool environment_remove(const char *variable, const char *suffix);
