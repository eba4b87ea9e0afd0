/* Counts the resources that the runtime holds: driver objects, heap blocks and mapped bytes. */
#pragma once

#include <stdint.h>

/* A context reset releases the kinds before RESOURCE_CONTEXT_RETAIN. */
enum resource_kind {
    RESOURCE_ALLOCATION,
    RESOURCE_REGISTRATION,
    RESOURCE_STREAM,
    RESOURCE_EVENT,
    RESOURCE_CONTEXT_RETAIN,
    RESOURCE_LIBRARY,
    RESOURCE_GRAPH,
    RESOURCE_HEAP_BLOCK,
    RESOURCE_MAPPED_BYTE,
    RESOURCE_KIND_COUNT
};
extern const char *const resource_names[RESOURCE_KIND_COUNT];

void resource_add(enum resource_kind kind, uintptr_t handle);
void resource_remove(enum resource_kind kind, uintptr_t handle);
void resource_add_mapped_bytes(long bytes);
long resource_get_count(enum resource_kind kind);

/* A release counts even if the driver fails it, since that leak is not the runtime's. */
void resource_track_call(const char *function, const uintptr_t *arguments, int result);
