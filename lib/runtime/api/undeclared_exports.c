#include "runtime/api/undeclared_exports.h"

#include "runtime/registry/modules.h"

void host_variable_register(void **module, const char *name, char *host, size_t size)
{
    (void)size;
    module_add((struct module *)module, SYMBOL_HOST, host, name);
}

void unified_table_register(void **module, void *functions, size_t functions_size, void *data,
                            size_t data_size)
{
    struct module *owner = (struct module *)module;
    if (!owner)
        return;
    owner->host_tables =
        (CUlibraryHostUniversalFunctionAndDataTable){functions, functions_size, data, data_size};
    owner->has_host_tables = true;
}

void *runtime_function_find(const char *name)
{
    (void)name;
    return NULL;
}
