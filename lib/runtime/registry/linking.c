#include "runtime/registry/linking.h"

#include <stdlib.h>

/* Counts the host variables, and lists them as well unless `names` is null. */
static size_t list_host_variables(const struct module *module, const void **names,
                                  const void **addresses)
{
    size_t count = 0;
    for (const struct symbol *symbol = module->symbols; symbol; symbol = symbol->next) {
        if (symbol->kind != SYMBOL_HOST)
            continue;
        if (names) {
            names[count] = symbol->name;
            addresses[count] = symbol->host;
        }
        count++;
    }
    return count;
}

cudaError_t module_link(const struct module *module, CUlibrary *library)
{
    const size_t count = list_host_variables(module, NULL, NULL);
    const void **table = count ? calloc(2 * count, sizeof *table) : NULL;
    REQUIRE(table || !count, cudaErrorMemoryAllocation);
    const void **addresses = table ? table + count : NULL;
    list_host_variables(module, table, addresses);

    CUjit_option options[] = {CU_JIT_GLOBAL_SYMBOL_NAMES, CU_JIT_GLOBAL_SYMBOL_ADDRESSES,
                              CU_JIT_GLOBAL_SYMBOL_COUNT};
    void *values[] = {table, addresses, (void *)count};
    /* The binary stays mapped until the module is unregistered, so the driver need not copy it. */
    CUlibraryOption library_options[] = {CU_LIBRARY_BINARY_IS_PRESERVED,
                                         CU_LIBRARY_HOST_UNIVERSAL_FUNCTION_AND_DATA_TABLE};
    void *library_values[] = {(void *)1, (void *)&module->host_tables};
    /* Separately compiled code needs the whole wrapper, which also lists the unlinked objects. */
    const CUresult result = driver.cuLibraryLoadData(library, module->wrapper, options, values,
                                                     count ? COUNT_OF(options) : 0, library_options,
                                                     library_values, 1U + module->has_host_tables);
    free(table);
    return from_driver(result);
}
