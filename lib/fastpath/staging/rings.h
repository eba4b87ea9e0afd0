/* The pinned ring buffers that staged copies pass through. A copy has exclusive use of its ring. */
#pragma once

#include "fastpath/devices.h"
#include "fastpath/tuning.h"

#include <stdatomic.h>

struct ring {
    atomic_bool is_acquired;
    bool is_draining; /* The last copy returned with transfers in flight. */
    char *memory;
    struct ring *extension; /* A second ring that is acquired with it and doubles its capacity. */
    /* Where the last copy ended. The GPU writes slowly to lines that a core still caches, so copies
     * rotate through the whole ring. */
    size_t position;
    struct context_info context;
    /* Non-blocking, so that transfers neither wait for other threads' work nor invalidate their
     * captures. */
    CUstream stream;
    CUevent events[RING_EVENT_COUNT];
};

/* Counts size bytes, and returns whether the device has ever reached RING_THRESHOLD_BYTES. */
bool ring_is_worthwhile(CUdevice device, size_t size);

/* Returns a ring of the current context for a copy of size bytes, or NULL. Never waits. */
struct ring *ring_acquire(const struct context_info *context, size_t size);

/* Adds an extension if no other copy is running, and downloads have repaid one. */
void ring_extend(struct ring *ring, const struct context_info *context, size_t size);

void ring_release(struct ring *ring);

/* Unmaps the rings whose contexts were destroyed. */
void rings_unmap_stale(CUdevice device);

/* Frees every ring that is not acquired. */
void rings_destroy(void);
