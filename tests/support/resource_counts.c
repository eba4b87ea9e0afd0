#include "resource_counts.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

const char *const resource_names[RESOURCE_KIND_COUNT] = {
    "allocations", "registered ranges", "streams",      "events", "retains", "libraries",
    "graphs",      "heap blocks",       "mapped bytes",
};

/* The runtime's worker threads acquire no resources, so no lock is needed. */
static struct resources {
    enum resource_kind kind;
    uintptr_t handle;
} resources[1024];
static size_t resource_count;
static long mapped_bytes;

static const struct rule {
    const char *function;
    enum resource_kind kind;
    enum { CREATES, ACQUIRES, RELEASES } effect;
    int argument;
} rules[] = {
    {"cuMemAlloc", RESOURCE_ALLOCATION, CREATES, 0},
    {"cuMemAllocPitch", RESOURCE_ALLOCATION, CREATES, 0},
    {"cuMemAllocManaged", RESOURCE_ALLOCATION, CREATES, 0},
    {"cuMemHostAlloc", RESOURCE_ALLOCATION, CREATES, 0},
    {"cuMemAllocAsync", RESOURCE_ALLOCATION, CREATES, 0},
    {"cuMemFreeAsync", RESOURCE_ALLOCATION, RELEASES, 0},
    {"cuMemFree", RESOURCE_ALLOCATION, RELEASES, 0},
    {"cuMemFreeHost", RESOURCE_ALLOCATION, RELEASES, 0},
    {"cuMemHostRegister", RESOURCE_REGISTRATION, ACQUIRES, 0},
    {"cuMemHostUnregister", RESOURCE_REGISTRATION, RELEASES, 0},
    {"cuStreamCreate", RESOURCE_STREAM, CREATES, 0},
    {"cuStreamDestroy", RESOURCE_STREAM, RELEASES, 0},
    {"cuEventCreate", RESOURCE_EVENT, CREATES, 0},
    {"cuEventDestroy", RESOURCE_EVENT, RELEASES, 0},
    {"cuDevicePrimaryCtxRetain", RESOURCE_CONTEXT_RETAIN, ACQUIRES, 1},
    {"cuDevicePrimaryCtxRelease", RESOURCE_CONTEXT_RETAIN, RELEASES, 0},
    {"cuLibraryLoadData", RESOURCE_LIBRARY, CREATES, 0},
    {"cuLibraryUnload", RESOURCE_LIBRARY, RELEASES, 0},
    {"cuStreamEndCapture", RESOURCE_GRAPH, CREATES, 1},
    {"cuGraphCreate", RESOURCE_GRAPH, CREATES, 0},
    {"cuGraphInstantiateWithFlags", RESOURCE_GRAPH, CREATES, 0},
    {"cuGraphDestroy", RESOURCE_GRAPH, RELEASES, 0},
    {"cuGraphExecDestroy", RESOURCE_GRAPH, RELEASES, 0},
};

void resource_add(enum resource_kind kind, uintptr_t handle)
{
    if (resource_count == sizeof resources / sizeof *resources)
        abort();
    resources[resource_count++] = (struct resources){kind, handle};
}

void resource_remove(enum resource_kind kind, uintptr_t handle)
{
    for (size_t i = 0; i < resource_count; i++) {
        if (resources[i].kind == kind && resources[i].handle == handle) {
            resources[i] = resources[--resource_count];
            return;
        }
    }
}

void resource_add_mapped_bytes(long bytes)
{
    mapped_bytes += bytes;
}

long resource_get_count(enum resource_kind kind)
{
    long count = kind == RESOURCE_MAPPED_BYTE ? mapped_bytes : 0;
    for (size_t i = 0; i < resource_count; i++)
        count += resources[i].kind == kind;
    return count;
}

static void remove_context_resources(void)
{
    for (size_t i = resource_count; i--;)
        if (resources[i].kind < RESOURCE_CONTEXT_RETAIN)
            resources[i] = resources[--resource_count];
}

static void apply_rule(const struct rule *rule, uintptr_t argument, bool succeeded)
{
    if (rule->kind == RESOURCE_CONTEXT_RETAIN)
        argument = (unsigned)argument;
    if (rule->effect == RELEASES)
        resource_remove(rule->kind, argument);
    else if (succeeded)
        resource_add(rule->kind, rule->effect == ACQUIRES ? argument : *(uintptr_t *)argument);
}

void resource_track_call(const char *function, const uintptr_t *arguments, int result)
{
    if (!result && strcmp(function, "cuDevicePrimaryCtxReset") == 0)
        remove_context_resources();
    for (const struct rule *rule = rules; rule < rules + sizeof rules / sizeof *rules; rule++)
        if (strcmp(function, rule->function) == 0)
            apply_rule(rule, arguments[rule->argument], !result);
}
