#include "observe/resources/resource_table.h"

#include "util/address_table.h"

#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct resource_table {
    struct address_table by_handle;
    LIST_HEAD(, resource) all;
    size_t count;
    size_t current_bytes[RESOURCE_LAST_MEMORY + 1];
    atomic_size_t peak_bytes[RESOURCE_LAST_MEMORY + 1];
} table;

static enum resource_kind get_memory_kind(const struct resource *resource)
{
    return resource->kind <= RESOURCE_LAST_MEMORY ? resource->kind : RESOURCE_DEVICE_MEMORY;
}

static void link_resource(struct resource *resource)
{
    const enum resource_kind kind = get_memory_kind(resource);
    LIST_INSERT_HEAD(&table.all, resource, link);
    table.count++;
    table.current_bytes[kind] += resource->bytes;
    if (table.current_bytes[kind] > table.peak_bytes[kind])
        table.peak_bytes[kind] = table.current_bytes[kind];
}

static struct resource *unlink_resource(struct resource *resource)
{
    if (resource) {
        address_table_remove(&table.by_handle, resource->handle);
        LIST_REMOVE(resource, link);
        table.count--;
        table.current_bytes[get_memory_kind(resource)] -= resource->bytes;
    }
    return resource;
}

void resource_table_put(struct resource *resource)
{
    pthread_mutex_lock(&lock);
    free(unlink_resource(address_table_find(&table.by_handle, resource->handle)));
    if (address_table_put(&table.by_handle, resource->handle, resource))
        link_resource(resource);
    else
        free(resource);
    pthread_mutex_unlock(&lock);
}

struct resource *resource_table_take(const void *handle)
{
    pthread_mutex_lock(&lock);
    struct resource *resource = unlink_resource(address_table_find(&table.by_handle, handle));
    pthread_mutex_unlock(&lock);
    return resource;
}

void resource_table_remove_if(bool (*predicate)(const struct resource *, const void *),
                              const void *argument)
{
    pthread_mutex_lock(&lock);
    for (struct resource *resource = LIST_FIRST(&table.all), *next; resource; resource = next) {
        next = LIST_NEXT(resource, link);
        if (predicate(resource, argument))
            free(unlink_resource(resource));
    }
    pthread_mutex_unlock(&lock);
}

struct resource *resource_table_copy(size_t *count)
{
    const struct resource *resource;
    pthread_mutex_lock(&lock);
    struct resource *copies = calloc(table.count + 1, sizeof *copies);
    *count = 0;
    LIST_FOREACH(resource, &table.all, link) {
        if (copies)
            copies[(*count)++] = *resource;
    }
    pthread_mutex_unlock(&lock);
    return copies;
}

size_t resource_table_get_peak_bytes(enum resource_kind memory_kind)
{
    return table.peak_bytes[memory_kind];
}

void resource_table_reset_after_fork(void)
{
    /* The parent's table may be inconsistent. This keeps it reachable for a leak checker. */
    static __attribute__((used, unused)) struct resource_table parent_table;
    parent_table = table;
    pthread_mutex_init(&lock, NULL);
    table = (struct resource_table){.count = 0};
}
