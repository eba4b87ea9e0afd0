#include "fastpath/pinned/pinned.h"

#include "driver/pointer_info.h"
#include "fastpath/devices.h"
#include "fastpath/host_mapping.h"
#include "fastpath/tuning.h"
#include "util/cgroup.h"
#include "util/parallel_for.h"
#include "util/thread_pool.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

/* Linux has it from 6.1, and glibc names it from 2.37. */
#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25
#endif

enum { SUPPORTED_FLAGS = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP };

struct block {
    char *start;
    size_t size;
    unsigned flags;
    LIST_ENTRY(block) link;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, block) blocks = LIST_HEAD_INITIALIZER(blocks);
static atomic_size_t mapped_bytes;

/* Registered memory must have one address everywhere, and be locked. A device that uses the host's
 * page tables leaves it pageable. */
static bool are_devices_eligible(void)
{
    int count = 0;
    driver_direct.cuDeviceGetCount(&count);
    for (CUdevice device = 0; device < count; device++)
        if (!devices_get_flag(device, CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM,
                              false) ||
            devices_get_flag(
                device, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES, true))
            return false;
    return count;
}

/* Near the limit the driver returns an error, where touching pages would invoke the OOM killer. */
static bool fits_in_memory(size_t size)
{
    const long physical = sysconf(_SC_PHYS_PAGES) * getpagesize();
    const long cgroup_limit = cgroup_get_memory_limit_bytes();
    const size_t budget = (size_t)MIN(physical, cgroup_limit) / 2;
    return size < budget && mapped_bytes < budget - size;
}

static void collapse_pages(char *start, size_t size)
{
    madvise(start, size, MADV_COLLAPSE);
}

/* A huge page is allocated on the NUMA node of the small page that it replaces, so the caller
 * touches and the workers collapse. */
static bool populate(char *start, size_t size)
{
    *start = 0;
    if (madvise(start, HUGE_PAGE_BYTES, MADV_COLLAPSE) != 0 && errno == EINVAL)
        return false;
    for (size_t offset = HUGE_PAGE_BYTES; offset < size; offset += HUGE_PAGE_BYTES)
        start[offset] = 0;
    parallel_for(collapse_pages, start + HUGE_PAGE_BYTES, size - HUGE_PAGE_BYTES, HUGE_PAGE_BYTES);
    return true;
}

static void destroy_block(struct block *block)
{
    munmap(block->start, roundup(block->size, HUGE_PAGE_BYTES));
    mapped_bytes -= block->size;
    free(block);
}

static void insert_block(struct block *block)
{
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&blocks, block, link);
    pthread_mutex_unlock(&lock);
}

/* Returns NULL on failure. */
static void *create_block(size_t size, unsigned flags)
{
    const size_t mapped_size = roundup(size, HUGE_PAGE_BYTES);
    struct block *block = malloc(sizeof *block);
    /* Shared, like the driver's blocks: a forked child reads and writes the same pages. */
    char *start = block ? host_mapping_create(mapped_size, MAP_SHARED) : NULL;
    if (!start) {
        free(block);
        return NULL;
    }
    *block = (struct block){.start = start, .size = size, .flags = flags};
    mapped_bytes += size;
    if (!populate(start, mapped_size) ||
        !host_mapping_register(start, size, CU_MEMHOSTREGISTER_DEVICEMAP)) {
        destroy_block(block);
        return NULL;
    }
    insert_block(block);
    return start;
}

/* With lock held. Returns the first block that overlaps the range, and destroys the stale ones
 * before it. A start of 0 matches none. */
static struct block *find_block(uintptr_t start, size_t size)
{
    for (struct block *block = LIST_FIRST(&blocks), *next; block; block = next) {
        next = LIST_NEXT(block, link);
        const uintptr_t block_start = (uintptr_t)block->start;
        if (start < block_start ? block_start - start >= size : start - block_start >= block->size)
            continue;
        if (pointer_is_pageable(block->start)) {
            LIST_REMOVE(block, link);
            destroy_block(block);
        } else if (start) {
            return block;
        }
    }
    return NULL;
}

/* Sets *flags if the range overlaps a block. */
static bool find_flags(const void *start, size_t size, unsigned *flags)
{
    pthread_mutex_lock(&lock);
    const struct block *block = find_block((uintptr_t)start, size);
    if (block)
        *flags = block->flags | CU_MEMHOSTALLOC_DEVICEMAP;
    pthread_mutex_unlock(&lock);
    return block;
}

bool pinned_overlaps_block(const void *start, size_t size)
{
    return find_flags(start, size, &(unsigned){0});
}

void pinned_unmap_stale_blocks(void)
{
    pinned_overlaps_block(NULL, SIZE_MAX);
}

static CUresult allocate_host(void **pointer, size_t size, unsigned flags)
{
    if (pointer && size >= MIN_PINNED_BLOCK_BYTES && !(flags & ~(unsigned)SUPPORTED_FLAGS) &&
        host_mapping_can_register() && are_devices_eligible() && thread_pool_get_capacity()) {
        pinned_unmap_stale_blocks();
        void *start = fits_in_memory(size) ? create_block(size, flags) : NULL;
        if (start) {
            *pointer = start;
            return CUDA_SUCCESS;
        }
    }
    return driver_direct.cuMemHostAlloc(pointer, size, flags);
}

static CUresult free_host(void *pointer)
{
    pthread_mutex_lock(&lock);
    struct block *block = find_block((uintptr_t)pointer, 1);
    const bool is_block_start = block && block->start == pointer;
    if (is_block_start)
        LIST_REMOVE(block, link);
    pthread_mutex_unlock(&lock);
    if (!is_block_start)
        return driver_direct.cuMemFreeHost(pointer);

    const CUresult result = driver_direct.cuMemHostUnregister(pointer);
    if (result)
        insert_block(block);
    else
        destroy_block(block);
    return result;
}

static CUresult register_host(void *pointer, size_t size, unsigned flags)
{
    return pinned_overlaps_block(pointer, size)
               ? CUDA_ERROR_INVALID_VALUE
               : driver_direct.cuMemHostRegister(pointer, size, flags);
}

static CUresult unregister_host(void *pointer)
{
    return pinned_overlaps_block(pointer, 1) ? CUDA_ERROR_INVALID_VALUE
                                             : driver_direct.cuMemHostUnregister(pointer);
}

static CUresult get_host_flags(unsigned *flags, void *pointer)
{
    RETURN_ON_ERROR(driver_direct.cuMemHostGetFlags(flags, pointer));
    find_flags(pointer, 1, flags);
    return CUDA_SUCCESS;
}

void pinned_install(void)
{
    driver.cuMemHostAlloc = allocate_host;
    driver.cuMemFreeHost = free_host;
    driver.cuMemHostRegister = register_host;
    driver.cuMemHostUnregister = unregister_host;
    driver.cuMemHostGetFlags = get_host_flags;
}
