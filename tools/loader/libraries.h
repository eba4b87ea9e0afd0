/* The paths of the libraries that were installed with this module. */
#pragma once

#include "common/names.h"

#include <limits.h>

struct libraries {
    char directory[PATH_MAX / 2];
    char runtimes[MAJOR_COUNT][PATH_MAX];
    char emulator[PATH_MAX];
    char interposer[PATH_MAX];
    char audit_module[PATH_MAX];
};

extern struct libraries libraries;

/* Fills `libraries`. module_path is the absolute path of either loader module. */
void libraries_locate(const char *module_path);

static inline char *libraries_get_runtime(int major)
{
    return libraries.runtimes[major - OLDEST_MAJOR];
}
