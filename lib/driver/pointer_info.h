/* What the driver reports about the allocation at an address. */
#pragma once

#include "driver/driver.h"

/* All zero for memory that the driver does not know, and if the query fails. */
struct pointer_info {
    unsigned type; /* A CUmemorytype. */
    unsigned is_managed, has_sync_memops;
    int device;
    CUdeviceptr start;
    size_t size;
};

struct pointer_info pointer_get_info(const void *pointer);

/* The driver reuses addresses, but never a buffer id. Returns 0 if there is none. */
unsigned long long pointer_get_buffer_id(const void *pointer);

/* Both return false if the query fails. */
bool pointer_is_pageable(const void *pointer);
bool pointer_is_stale(const void *pointer, unsigned long long buffer_id);
