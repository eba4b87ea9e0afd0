#include "fastpath/staging/rings.h"

#include "driver/pointer_info.h"
#include "fastpath/host_mapping.h"
#include "util/parallel_for.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

enum { MAX_THRESHOLD_DOUBLINGS = 10 };

static struct device_rings {
    struct ring rings[RINGS_PER_DEVICE];
    atomic_size_t unstaged_bytes;
    atomic_uint failure_count; /* Each consecutive failure to allocate doubles the threshold. */
    atomic_bool has_reached_threshold;
} devices[MAX_DEVICE_COUNT];

static void unmap_ring(struct ring *ring)
{
    munmap(ring->memory, RING_BYTES);
    ring->memory = NULL;
}

/* Destroying a context destroys its streams, events and registrations. */
static bool is_unallocated(struct ring *ring, const struct context_info *unused)
{
    (void)unused;
    if (ring->memory && pointer_is_pageable(ring->memory))
        unmap_ring(ring);
    return !ring->memory;
}

static void destroy_handles(const struct ring *ring, int event_count)
{
    while (event_count--)
        driver_direct.cuEventDestroy(ring->events[event_count]);
    driver_direct.cuStreamDestroy(ring->stream);
}

static bool create_handles_and_register(struct ring *ring)
{
    int event_count = 0;
    if (driver_direct.cuStreamCreate(&ring->stream, CU_STREAM_NON_BLOCKING))
        return false;
    while (event_count < RING_EVENT_COUNT &&
           !driver_direct.cuEventCreate(&ring->events[event_count], CU_EVENT_DISABLE_TIMING))
        event_count++;
    if (event_count == RING_EVENT_COUNT && host_mapping_register(ring->memory, RING_BYTES, 0))
        return true;
    destroy_handles(ring, event_count);
    return false;
}

static void touch_pages(char *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += (size_t)getpagesize())
        start[offset] = 0;
}

static bool allocate_ring(struct ring *ring, const struct context_info *context)
{
    ring->memory = host_mapping_create(RING_BYTES, MAP_PRIVATE);
    if (!ring->memory)
        return false;
    madvise(ring->memory, RING_BYTES, MADV_HUGEPAGE);
    /* Otherwise fork would copy the pinned pages for a child that cannot use them. */
    madvise(ring->memory, RING_BYTES, MADV_DONTFORK);
    parallel_for(touch_pages, ring->memory, RING_BYTES, HUGE_PAGE_BYTES);
    if (!create_handles_and_register(ring)) {
        unmap_ring(ring);
        return false;
    }
    ring->context = *context;
    ring->is_draining = false;
    return true;
}

static bool is_ready(struct ring *ring, const struct context_info *context)
{
    if (!ring->memory || ring->context.id != context->id)
        return false;
    ring->is_draining = ring->is_draining && driver_direct.cuStreamQuery(ring->stream);
    return !ring->is_draining;
}

static struct ring *acquire_first(bool (*matches)(struct ring *, const struct context_info *),
                                  const struct context_info *context)
{
    for (int index = 0; index < RINGS_PER_DEVICE; index++) {
        struct ring *ring = &devices[context->device].rings[index];
        if (atomic_exchange(&ring->is_acquired, true))
            continue;
        if (matches(ring, context))
            return ring;
        ring_release(ring);
    }
    return NULL;
}

static bool should_allocate_ring(struct device_rings *device, size_t size)
{
    const unsigned failure_count = device->failure_count;
    const size_t threshold = (size_t)RING_THRESHOLD_BYTES
                             << MIN(failure_count, MAX_THRESHOLD_DOUBLINGS);
    return atomic_fetch_add(&device->unstaged_bytes, size) + size >= threshold;
}

bool ring_is_worthwhile(CUdevice device, size_t size)
{
    struct device_rings *rings = &devices[device];
    if (!rings->has_reached_threshold && should_allocate_ring(rings, size))
        rings->has_reached_threshold = true;
    return rings->has_reached_threshold && host_mapping_can_register();
}

struct ring *ring_acquire(const struct context_info *context, size_t size)
{
    struct device_rings *device = &devices[context->device];
    struct ring *ring = acquire_first(is_ready, context);
    if (ring || !should_allocate_ring(device, size))
        return ring;
    device->unstaged_bytes = 0;
    ring = acquire_first(is_unallocated, context);
    if (!ring)
        return NULL;
    if (allocate_ring(ring, context)) {
        device->failure_count = 0;
        return ring;
    }
    device->failure_count++;
    ring_release(ring);
    return NULL;
}

void ring_extend(struct ring *ring, const struct context_info *context, size_t size)
{
    const struct ring *rings = devices[context->device].rings;
    for (int index = 0; index < RINGS_PER_DEVICE; index++)
        if (&rings[index] != ring && rings[index].is_acquired)
            return;
    ring->extension = ring_acquire(context, size / RING_EXTENSION_THRESHOLD_FACTOR);
}

void ring_release(struct ring *ring)
{
    if (ring->extension)
        ring->extension->is_acquired = false;
    ring->extension = NULL;
    ring->is_acquired = false;
}

static bool unmap_if_stale(struct ring *ring, const struct context_info *context)
{
    is_unallocated(ring, context);
    return false;
}

void rings_unmap_stale(CUdevice device)
{
    if (device < MAX_DEVICE_COUNT)
        acquire_first(unmap_if_stale, &(struct context_info){.device = device});
}

static bool destroy_ring(struct ring *ring, const struct context_info *context)
{
    if (is_unallocated(ring, context) || driver_direct.cuCtxPushCurrent(ring->context.handle))
        return false;
    if (!driver_direct.cuMemHostUnregister(ring->memory)) {
        destroy_handles(ring, RING_EVENT_COUNT);
        unmap_ring(ring);
    }
    driver_direct.cuCtxPopCurrent(&(CUcontext){NULL});
    return false;
}

void rings_destroy(void)
{
    for (CUdevice device = 0; device < MAX_DEVICE_COUNT; device++)
        if (devices[device].has_reached_threshold)
            acquire_first(destroy_ring, &(struct context_info){.device = device});
}
