/* The observers' questions to the driver. None fails, blocks or invalidates a capture, and each
 * accepts a null access, for a driver that is not initialized. */
#pragma once

#include "observe/event/call.h"

enum memory_type {
    MEMORY_PAGEABLE, /* Or not allocated at all. */
    MEMORY_PINNED,
    MEMORY_DEVICE,
    MEMORY_MANAGED,
    MEMORY_TYPE_COUNT,
};

struct memory_info {
    enum memory_type type;
    size_t offset; /* Of the address in its allocation. */
    size_t size;
};

struct memory_info driver_query_memory(const struct driver_access *access, const void *pointer);

/* A reset keeps the context's handle, so only the id identifies it. */
struct context_info {
    CUcontext handle; /* Null if no usable context is current. */
    unsigned long long id;
    CUdevice device;
};

struct context_info driver_query_context(const struct driver_access *access);

/* Returns the graph that the stream of a successful call is being captured into, or null. */
CUgraph driver_query_capture_graph(const struct call *call);
