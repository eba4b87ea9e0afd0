/* Finds the libraries from this program's own location, so that an installed tree can be moved. */
#include "installation.h"

#include "common/names.h"
#include "flags.h"
#include "util/log.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

static bool find_directory(char *directory)
{
    /* "make install" may have been given other directories than configure was. */
    static const char *const relative_paths[] = {BINDIR_TO_PKGLIBDIR, "../lib/" PACKAGE_NAME};
    char self[PATH_MAX], path[2 * PATH_MAX];
    const char *bindir = realpath("/proc/self/exe", self) ? dirname(self) : "/proc/self/exe";
    for (size_t i = 0; i < sizeof relative_paths / sizeof *relative_paths; i++) {
        snprintf(path, sizeof path, "%s/%s", bindir, relative_paths[i]);
        if (realpath(path, directory))
            return true;
    }
    log_message("no libraries in %s/%s: install opencudart, and move it only as a whole", bindir,
                relative_paths[0]);
    return false;
}

const char *installation_get_directory(void)
{
    static char directory[PATH_MAX];
    static bool found;
    found = found || find_directory(directory);
    return found ? directory : NULL;
}

static void *open_library(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        log_message("%s", dlerror());
    return library;
}

void *installation_open_emulator(void)
{
    char path[PATH_MAX + sizeof EMULATOR_LIBRARY];
    if (!installation_get_directory())
        return NULL;
    snprintf(path, sizeof path, "%s/" EMULATOR_LIBRARY, installation_get_directory());
    return open_library(path);
}

void *installation_open_runtime(int major)
{
    char path[PATH_MAX];
    if (!installation_get_directory())
        return NULL;
    static const enum flag_index observers[] = {FLAG_trace, FLAG_stats, FLAG_leaks, FLAG_fail,
                                                FLAG_explain};
    for (size_t i = 0; i < sizeof observers / sizeof *observers; i++)
        unsetenv(flag_get(observers[i])->variable);
    name_format_runtime_path(path, installation_get_directory(), major);
    return open_library(path);
}
