/* The LD_AUDIT module. The loader calls it, under its own lock, for every library that it searches
 * for, maps and unmaps. See rtld-audit(7). */
#include "libraries.h"
#include "link_map_edits.h"
#include "redirect.h"
#include "restart.h"
#include "substitutes.h"
#include "tls_layout.h"
#include "util/log.h"
#include "util/options.h"

#include <dlfcn.h>
#include <string.h>

#define EXPORT __attribute__((visibility("default")))

static const struct link_map *program;
static bool has_started;

/* Describes the path that the loader tried last, which is the one that la_objopen reports. */
static struct {
    char *substitute;
    bool is_added_dependency;
} last_search;

EXPORT unsigned int la_version(unsigned int version)
{
    Dl_info module;
    dladdr(&program, &module);
    libraries_locate(module.dli_fname);
    /* Now, because a program that sets its process title overwrites the environment. */
    options_read();
    tls_layout_initialize();
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned int flag)
{
    const struct link_map *requester = (const struct link_map *)*cookie;
    last_search.is_added_dependency = link_map_is_added_dependency(requester, name);
    last_search.substitute =
        last_search.is_added_dependency ? NULL : substitute_choose(name, requester, flag);
    return last_search.substitute ? last_search.substitute : (char *)name;
}

static void warn_of_unsupported_runtime(const struct link_map *object)
{
    if (options.runtime == RUNTIME_OPENCUDART && name_is_runtime(object->l_name) &&
        strncmp(object->l_name, libraries.directory, strlen(libraries.directory)) != 0)
        log_message("NOT substituted for %s: opencudart supports only CUDA %d and %d",
                    object->l_name, OLDEST_MAJOR, NEWEST_MAJOR);
}

EXPORT unsigned int la_objopen(struct link_map *map, Lmid_t lmid, uintptr_t *cookie)
{
    (void)cookie;
    if (last_search.substitute)
        substitute_configure(map, last_search.substitute);
    else if (last_search.is_added_dependency)
        substitute_configure_dependency(map);
    else if (has_started)
        warn_of_unsupported_runtime(map);
    last_search.substitute = NULL;
    last_search.is_added_dependency = false;

    if (!program && lmid == LM_ID_BASE) {
        program = map;
        restart_if_auditing_is_unsafe(program);
    } else if (program && !has_started) {
        tls_layout_add_library(map, program);
    }
    if (options.runtime == RUNTIME_OPENCUDART && !name_is_runtime(map->l_name))
        redirect_prepare(map);
    return 0;
}

/* Warnings about the initial objects wait until here, where no restart can repeat them. */
EXPORT void la_activity(uintptr_t *cookie, unsigned int flag)
{
    (void)cookie;
    if (flag != LA_ACT_CONSISTENT || !program)
        return;
    link_map_restore_dynamic_sections();
    redirect_apply_pending();
    if (has_started)
        return;
    has_started = true;
    tls_layout_finish();
    for (const struct link_map *object = program; object; object = object->l_next)
        warn_of_unsupported_runtime(object);
}

EXPORT unsigned int la_objclose(uintptr_t *cookie)
{
    redirect_cancel((struct link_map *)*cookie);
    link_map_restore_object((struct link_map *)*cookie);
    return 0;
}
