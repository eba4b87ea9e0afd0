#include "runtime/registry/modules.h"

#include "runtime/core/runtime_state.h"
#include "runtime/registry/loading.h"
#include "runtime/registry/registry_lock.h"
#include "util/log.h"

#include <stdlib.h>

static LIST_HEAD(, module) modules, retired;

/* Taken first, to keep modules from being freed while all of them are loaded. */
static pthread_mutex_t eager_lock = PTHREAD_MUTEX_INITIALIZER;

static void free_symbol(struct symbol *symbol)
{
    for (struct binding *binding = symbol->bindings, *next; binding; binding = next) {
        next = binding->next;
        free(binding);
    }
    free(symbol);
}

static void free_module(struct module *module)
{
    for (struct symbol *symbol = module->symbols, *next; symbol; symbol = next) {
        next = symbol->next;
        free_symbol(symbol);
    }
    free(module);
}

/* A module is freed by the next registration, and not as it is unregistered: that also happens at
 * exit, when another thread may be about to use it for the first time. */
static void free_retired(void)
{
    for (struct module *module = LIST_FIRST(&retired), *next; module; module = next) {
        next = LIST_NEXT(module, link);
        free_module(module);
    }
    LIST_INIT(&retired);
}

struct module *module_register(void *wrapper)
{
    struct module *module = malloc(sizeof *module);
    if (!module) {
        log_message("out of memory: some of this program's device code will be missing");
        return NULL;
    }
    *module = (struct module){.wrapper = wrapper, .lock = PTHREAD_MUTEX_INITIALIZER};
    registry_lock();
    free_retired();
    LIST_INSERT_HEAD(&modules, module, link);
    registry_unlock();
    return module;
}

static bool add_symbol(struct module *module, enum symbol_kind kind, void *host, const char *name)
{
    struct symbol *symbol = malloc(sizeof *symbol);
    if (!symbol)
        return false;
    *symbol =
        (struct symbol){.name = name, .module = module, .next = module->symbols, .kind = kind};
    module->symbols = symbol;
    /* A managed variable is indexed by its own address, which is known once the module is loaded.
     */
    if (kind == SYMBOL_MANAGED)
        symbol->managed_pointer = host;
    else if (kind == SYMBOL_HOST)
        symbol->host = host;
    else
        return symbol_set_host_address(symbol, host);
    return true;
}

void module_add(struct module *module, enum symbol_kind kind, void *host, const char *name)
{
    if (module && !add_symbol(module, kind, host, name))
        log_message("out of memory: %s will be missing", name);
}

static bool is_loading_eager(void)
{
    CUmoduleLoadingMode mode;
    return runtime_running && driver.cuModuleGetLoadingMode(&mode) == CUDA_SUCCESS &&
           mode == CU_MODULE_EAGER_LOADING;
}

void module_complete(struct module *module)
{
    if (!module)
        return;
    registry_lock();
    module->is_complete = true;
    registry_unlock();
    if (is_loading_eager())
        module_load(module);
}

void module_unregister(struct module *module)
{
    /* At exit, other threads may still be launching. A forked child has no other threads. */
    if (!module || (module->is_exiting && !runtime_is_forked))
        return;

    const bool running = runtime_running;
    if (running)
        pthread_mutex_lock(&eager_lock);
    registry_lock();
    LIST_REMOVE(module, link);
    registry_unlock();
    if (running)
        pthread_mutex_unlock(&eager_lock);

    symbols_remove_module(module);
    /* A child keeps the module, since removing its exit handler takes a libc lock that the fork may
     * have left locked. */
    if (runtime_is_forked)
        return;
    module_unload(module);
    registry_lock();
    LIST_INSERT_HEAD(&retired, module, link);
    registry_unlock();
}

void modules_free_if_empty(void)
{
    registry_lock();
    if (LIST_EMPTY(&modules)) {
        free_retired();
        symbols_free_tables();
    }
    registry_unlock();
}

void modules_load_if_eager(void)
{
    if (!is_loading_eager())
        return;
    struct module *module;
    pthread_mutex_lock(&eager_lock);
    registry_lock();
    LIST_FOREACH(module, &modules, link) {
        if (module->is_complete) {
            registry_unlock();
            module_load(module);
            registry_lock();
        }
    }
    registry_unlock();
    pthread_mutex_unlock(&eager_lock);
}

struct symbol *symbol_search(bool (*matches)(const struct symbol *, const void *), const void *key)
{
    struct module *module;
    struct symbol *found = NULL;
    registry_lock();
    LIST_FOREACH(module, &modules, link) {
        for (found = module->library ? module->symbols : NULL; found; found = found->next)
            if (matches(found, key))
                break;
        if (found)
            break;
    }
    registry_unlock();
    return found;
}
