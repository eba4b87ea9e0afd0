#include "runtime/registry/symbols.h"

#include "runtime/registry/registry_lock.h"

struct address_table symbols_by_host;
static struct address_table hosts_of_kernels;

bool symbol_set_kernel(struct symbol *symbol, CUkernel kernel)
{
    registry_lock();
    const bool added = address_table_put(&hosts_of_kernels, kernel, (void *)symbol->host);
    if (added)
        symbol->kernel = kernel;
    registry_unlock();
    return added;
}

const void *kernel_find_host_address(const void *kernel)
{
    return address_table_find(&hosts_of_kernels, kernel);
}

/* A template's kernel has one host address in every file that uses it. The first one registered is
 * used. */
static bool insert_symbol(struct symbol *symbol)
{
    struct symbol *last = symbol_find(symbol->host);
    if (!last)
        return address_table_put(&symbols_by_host, symbol->host, symbol);
    while (last->next_alias)
        last = last->next_alias;
    last->next_alias = symbol;
    return true;
}

static void remove_symbol(struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_KERNEL)
        address_table_remove(&hosts_of_kernels, symbol->kernel);
    struct symbol *first = symbol_find(symbol->host);
    if (first == symbol && symbol->next_alias)
        address_table_put(&symbols_by_host, symbol->host, symbol->next_alias);
    else if (first == symbol)
        address_table_remove(&symbols_by_host, symbol->host);
    for (struct symbol *other = first; other; other = other->next_alias)
        if (other->next_alias == symbol)
            other->next_alias = symbol->next_alias;
}

bool symbol_set_host_address(struct symbol *symbol, const void *host)
{
    registry_lock();
    if (symbol->host)
        remove_symbol(symbol);
    symbol->host = host;
    symbol->next_alias = NULL;
    const bool is_inserted = !host || insert_symbol(symbol);
    registry_unlock();
    return is_inserted;
}

void symbols_remove_module(const struct module *module)
{
    registry_lock();
    for (struct symbol *symbol = module->symbols; symbol; symbol = symbol->next)
        remove_symbol(symbol);
    registry_unlock();
}

void symbols_free_tables(void)
{
    address_table_clear(&symbols_by_host);
    address_table_clear(&hosts_of_kernels);
}
