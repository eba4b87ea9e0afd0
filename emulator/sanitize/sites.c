#include "sites.h"

#include "support.h"
#include "util/address_table.h"

#include <pthread.h>

static struct site sites[UINT16_MAX + 1];
static uint32_t site_count = SITE_SYNCHRONIZATION + 1;

site_index site_register(const struct site *site)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct address_table entries;
    const void *key = sanitizer_intern(site, sizeof *site);
    pthread_mutex_lock(&lock);
    struct site *entry = address_table_find(&entries, key);
    if (!entry && site_count <= UINT16_MAX) {
        entry = &sites[site_count++];
        *entry = *site;
        sanitizer_require_memory(address_table_put(&entries, key, entry) ? entry : NULL);
    }
    pthread_mutex_unlock(&lock);
    return (site_index)(entry ? (uint32_t)(entry - sites) : site->kind);
}

const struct site *site_get(site_index index)
{
    static const struct site unlocated_sites[] = {{.kind = SITE_READ},
                                                  {.kind = SITE_WRITE},
                                                  {.kind = SITE_ATOMIC, .is_strong = true},
                                                  {.kind = SITE_FREE},
                                                  {.kind = SITE_SYNCHRONIZATION}};
    return index <= SITE_SYNCHRONIZATION ? &unlocated_sites[index] : &sites[index];
}
