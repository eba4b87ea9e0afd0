/* Distinguishes a trace that all processes share, such as a pipe or a terminal, from a file. */
#pragma once

#include <fnmatch.h>
#include <stdbool.h>
#include <sys/stat.h>

/* Even where one of these names leads to a regular file, that file is the user's redirection. */
static inline bool trace_is_stream(const char *name)
{
    struct stat status;
    return fnmatch("@(-|/dev/std*|/dev/fd/*|/proc/*/fd/*)", name, FNM_EXTMATCH) == 0 ||
           (stat(name, &status) == 0 && !S_ISREG(status.st_mode));
}
