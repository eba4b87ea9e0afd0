#include "restart.h"

#include "common/environment.h"
#include "common/tls_surplus.h"
#include "libraries.h"
#include "object.h"
#include "util/options.h"

#include <argz.h>
#include <fcntl.h>
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXECUTABLE_LINK "/proc/self/exe"

/* glibc ignores a tunable that it does not know. The settings after this one are ours. */
#define RESTART_MARKER "opencudart.restarted=1"

static bool is_glibc_older_than(const char *version)
{
    return strverscmp(gnu_get_libc_version(), version) < 0;
}

/* The name that was executed keeps the process title, but for a script it is not the program. */
static const char *get_executable(void)
{
    const char *name = (const char *)getauxval(AT_EXECFN);
    struct stat named, actual;
    const bool is_same = stat(name, &named) == 0 && stat(EXECUTABLE_LINK, &actual) == 0 &&
                         named.st_dev == actual.st_dev && named.st_ino == actual.st_ino;
    return is_same ? name : EXECUTABLE_LINK;
}

/* Uses the kernel's copy of the arguments: after "ld.so PROGRAM", argv lacks the loader's own. */
static void execute_again(void)
{
    FILE *file = fopen("/proc/self/cmdline", "re");
    char *packed = NULL, *argument = NULL;
    size_t packed_size = 0, capacity = 0;
    while (file && getdelim(&argument, &capacity, '\0', file) > 0)
        if (argz_add(&packed, &packed_size, argument) != 0)
            packed_size = 0;
    char **arguments = calloc(argz_count(packed, packed_size) + 1, sizeof *arguments);
    if (arguments && packed_size) {
        argz_extract(packed, packed_size, arguments);
        execv(get_executable(), arguments);
    }
    free(arguments);
    free(argument);
    free(packed);
    if (file)
        fclose(file);
}

void restart_with_tls_surplus(const struct link_map *program, size_t bytes)
{
    /* The surplus was a constant until 2.32. */
    if (is_glibc_older_than("2.32"))
        restart_without_auditing(program);
    else if (environment_append(TUNABLES_VARIABLE, RESTART_MARKER) && tls_surplus_reserve(bytes))
        execute_again();
    restart_hide_tls_surplus();
}

/* Edits the string in place, because the program has another libc with its own `environ`. */
void restart_hide_tls_surplus(void)
{
    char *tunables = getenv(TUNABLES_VARIABLE);
    char *marker = tunables ? strstr(tunables, RESTART_MARKER) : NULL;
    if (marker)
        *(marker > tunables ? marker - 1 : marker) = '\0';
}

/* LD_PRELOAD splits at spaces, so such a directory is named through a descriptor. */
static bool append_preload(const char *name)
{
    static int directory = -1;
    char path[PATH_MAX];
    if (directory < 0 && strchr(libraries.directory, ' '))
        directory = open(libraries.directory, O_PATH);
    if (directory < 0)
        snprintf(path, sizeof path, "%s/%s", libraries.directory, name);
    else
        snprintf(path, sizeof path, "/proc/self/fd/%d/%s", directory, name);
    return environment_append("LD_PRELOAD", path);
}

/* AddressSanitizer aborts if a preloaded library precedes its own. */
static bool allow_preload_before_asan(const struct link_map *program)
{
    const struct image strings = object_get_dynamic_strings(program);
    return !image_contains_string(strings, "__asan_init") ||
           environment_append("ASAN_OPTIONS", "verify_asan_link_order=0");
}

void restart_without_auditing(const struct link_map *program)
{
    const char *modules = getenv("LD_AUDIT");
    /* A module that `ld.so --audit` named would be loaded again, without end. */
    if (modules && strstr(modules, libraries.audit_module) &&
        environment_remove("LD_AUDIT", libraries.audit_module) && append_preload(PRELOAD_MODULE) &&
        (!options.emulate || append_preload(EMULATOR_LIBRARY)) &&
        allow_preload_before_asan(program))
        execute_again();
}

void restart_if_auditing_is_unsafe(const struct link_map *program)
{
#ifdef __aarch64__
    const bool passes_results_in_x8 = true;
#else
    const bool passes_results_in_x8 = false;
#endif
    /* Until 2.35, audited calls through the PLT lose x8, the address for a returned struct. */
    const bool corrupts_calls = passes_results_in_x8 && is_glibc_older_than("2.35");
    /* Valgrind reports false errors in an audited client, which cannot restart itself: Valgrind
     * would not follow the exec. So its own process restarts, and passes the settings on. */
    if (corrupts_calls || name_is_valgrind(object_get_path(program)))
        restart_without_auditing(program);
}
