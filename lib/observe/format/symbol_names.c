#include "observe/format/symbol_names.h"

#include "observe/format/decoders.h"
#include "util/address_table.h"
#include "util/demangle.h"

#include <pthread.h>
#include <stdlib.h>

/* Never freed, because readers take no lock. */
struct cached_name {
    char *demangled;
    char mangled[];
};

static struct address_table names_by_handle;
static pthread_mutex_t write_lock = PTHREAD_MUTEX_INITIALIZER;

static void reset_lock(void)
{
    pthread_mutex_init(&write_lock, NULL);
}

static void register_fork_handler(void)
{
    pthread_atfork(NULL, NULL, reset_lock);
}

static bool insert_name(const void *handle, struct cached_name *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, register_fork_handler);
    pthread_mutex_lock(&write_lock);
    const bool is_inserted = address_table_put(&names_by_handle, handle, name);
    pthread_mutex_unlock(&write_lock);
    return is_inserted;
}

static const char *cache_name(const void *handle, const char *mangled)
{
    const size_t size = strlen(mangled) + 1;
    struct cached_name *name = malloc(sizeof *name + size);
    if (!name)
        return mangled;
    memcpy(name->mangled, mangled, size);
    name->demangled = demangle_symbol(mangled);
    if (name->demangled && insert_name(handle, name))
        return name->demangled;
    free(name->demangled);
    free(name);
    return mangled;
}

void symbol_names_append(struct strbuf *buffer, const void *handle, const char *mangled_name)
{
    if (!mangled_name) {
        format_pointer(buffer, &handle);
        return;
    }
    /* After a dlclose, the handle may identify another symbol. */
    const struct cached_name *name = address_table_find(&names_by_handle, handle);
    const bool is_cached = name && strcmp(name->mangled, mangled_name) == 0;
    strbuf_append_escaped(buffer, is_cached ? name->demangled : cache_name(handle, mangled_name));
}
