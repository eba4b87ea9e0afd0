/* The LD_PRELOAD module, for a process that cannot run under LD_AUDIT. It cannot choose which files
 * are loaded, so it redirects a shared runtime in the same way as a static one. */
#include "libraries.h"
#include "object.h"
#include "patch.h"
#include "util/options.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DESCRIPTOR_PREFIX "/proc/self/fd/"

/* A shell defines its own getenv and setenv, which do not work before its main. */
static char **find_variable(const char *prefix)
{
    char **entry = environ;
    while (entry && *entry && strncmp(*entry, prefix, strlen(prefix)) != 0)
        entry++;
    return entry && *entry ? entry : NULL;
}

/* Undoes restart_without_auditing, so that child processes are audited. */
static void restore_environment(const char *module_path)
{
    char **audit = find_variable("LD_AUDIT="), *restored;
    if (audit && asprintf(&restored, "%s%s%s", *audit, (*audit)[strlen("LD_AUDIT=")] ? ":" : "",
                          libraries.audit_module) > 0)
        *audit = restored;
    char **preload = find_variable("LD_PRELOAD=");
    char *appended = preload ? strstr(*preload, module_path) : NULL;
    if (appended && appended[-1] == ':')
        appended[-1] = '\0';
    else if (appended)
        for (; *preload; preload++)
            preload[0] = preload[1];
}

static void initialize(void)
{
    Dl_info module;
    char path[PATH_MAX];
    dladdr(&libraries, &module);
    libraries_locate(realpath(module.dli_fname, path) ? path : module.dli_fname);
    options_read();
    if (name_is_valgrind(object_get_path(_r_debug.r_map)))
        return;
    restore_environment(module.dli_fname);
    if (strncmp(module.dli_fname, DESCRIPTOR_PREFIX, strlen(DESCRIPTOR_PREFIX)) == 0)
        close((int)strtol(module.dli_fname + strlen(DESCRIPTOR_PREFIX), NULL, 10));
}

static const struct link_map *load_runtime(int major)
{
    struct link_map *runtime = NULL;
    void *handle = dlopen(libraries_get_runtime(major), RTLD_NOW);
    return handle && dlinfo(handle, RTLD_DI_LINKMAP, &runtime) == 0 ? runtime : NULL;
}

static void redirect_object(const struct link_map *object)
{
    const struct image image = object_open_if_nvidia_runtime(object);
    struct redirect_plan plan;
    if (!image.size)
        return;
    if (!redirect_plan_create(&plan, image, name_is_runtime(object->l_name), libraries.directory) ||
        !patch_apply(&plan, image, object, load_runtime(plan.major)))
        patch_warn_of_obstacle(&plan, object);
    redirect_plan_free(&plan);
    image_close(image);
}

/* gprof's hook. The _init of every object calls it if it is defined, before any constructor. */
void __gmon_start__(void);
__attribute__((visibility("default"))) void __gmon_start__(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* An object linked with -z initfirst, such as Valgrind's, runs before libc has set environ. */
    if (!environ && !*libraries.directory)
        return;
    pthread_once(&once, initialize);
    Dl_info caller;
    struct link_map *object;
    if (options.runtime == RUNTIME_OPENCUDART &&
        dladdr1(__builtin_return_address(0), &caller, (void **)&object, RTLD_DL_LINKMAP))
        redirect_object(object);
}
