#include "libraries.h"

#include <stdio.h>
#include <string.h>

struct libraries libraries;

void libraries_locate(const char *module_path)
{
    snprintf(libraries.directory, sizeof libraries.directory, "%.*s",
             (int)(basename(module_path) - module_path - 1), module_path);
    for (int major = OLDEST_MAJOR; major <= NEWEST_MAJOR; major++)
        name_format_runtime_path(libraries_get_runtime(major), libraries.directory, major);
    snprintf(libraries.emulator, PATH_MAX, "%s/" EMULATOR_LIBRARY, libraries.directory);
    snprintf(libraries.interposer, PATH_MAX, "%s/" INTERPOSER_LIBRARY, libraries.directory);
    snprintf(libraries.audit_module, PATH_MAX, "%s/" AUDIT_MODULE, libraries.directory);
}
