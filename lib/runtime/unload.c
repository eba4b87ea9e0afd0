/* Part of the static archive only. Releases the runtime's threads, contexts and memory when dlclose
 * unloads the plugin that contains it. At exit other threads may be in calls, so nothing is. */
#include "fastpath/fastpath.h"
#include "runtime/context/context.h"
#include "runtime/context/properties.h"
#include "runtime/registry/modules.h"
#include "util/exit_detection.h"
#include "util/options.h"

#include <dlfcn.h>
#include <link.h>

static bool is_unloadable, is_exiting;

/* Only an object that was loaded with the program has its TLS block before the first access. Its
 * exit handlers would be registered too early to precede its destructors. */
static bool is_loaded_with_program(struct link_map *object)
{
    void *tls_block = NULL;
    return !*object->l_name || dlinfo(object, RTLD_DI_TLS_DATA, &tls_block) || tls_block;
}

__attribute__((constructor(101))) static void prepare_unload(void)
{
    Dl_info info;
    struct link_map *object;
    if (!dladdr1(&is_exiting, &info, (void **)&object, RTLD_DL_LINKMAP))
        return;
    is_unloadable = !is_loaded_with_program(object);
    if (is_unloadable)
        exit_detection_start(&is_exiting);
    else if (*object->l_name)
        dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* The priority makes it follow the plugin's own destructors, which may call the runtime. */
__attribute__((destructor(101))) static void unload_runtime(void)
{
    if (!is_unloadable || is_exiting || runtime_is_exiting)
        return;
    exit_detection_stop(&is_exiting);
    exit_detection_stop(&runtime_is_exiting);
    if (runtime_running) {
        fastpath_shut_down();
        primaries_release();
    }
    properties_free_all();
    modules_free_if_empty();
    options_free();
}
