/* The resources that the program has created and not yet released. Thread-safe. */
#pragma once

#include "observe/common/call_sites.h"
#include "observe/common/driver_queries.h"

#include <sys/queue.h>

struct resource {
    const void *handle;
    enum resource_kind kind;
    size_t bytes;
    unsigned long long buffer_id; /* 0 if unknown. */
    struct context_info context;  /* Not recorded for memory. */
    bool is_context_observed;     /* It is not primary, and the interposer sees its destruction. */
    const struct front_end *front_end;
    const struct call_site *site; /* Only with --leaks. */
    LIST_ENTRY(resource) link;
};

/* Takes ownership of a record from malloc, which replaces any with the same handle. */
void resource_table_put(struct resource *resource);

/* Removes a record and passes its ownership to the caller. Returns null if there is none. */
struct resource *resource_table_take(const void *handle);

void resource_table_remove_if(bool (*predicate)(const struct resource *, const void *),
                              const void *argument);

/* Returns a copy of the records, which the caller frees, or null if allocation fails. */
struct resource *resource_table_copy(size_t *count);

/* Arrays count as device memory. */
size_t resource_table_get_peak_bytes(enum resource_kind memory_kind);

void resource_table_reset_after_fork(void);
