/* The lifetime and the accounting of blocks, and finding the block at an address. A retired block
   stays in the address map until the kernels that were submitted before it have finished. */
#include "memory.h"

#include <limits.h>
#include <stdlib.h>

static struct block *find_in_map(CUdeviceptr address, size_t size)
{
    struct address_range *range = address_map_find_next(address);
    const bool overlaps = range && (range->address <= address || range->address - address < size);
    return overlaps ? block_from_range(range) : NULL;
}

struct block *block_find_overlapping(CUdeviceptr address, size_t size)
{
    for (struct block *block; (block = find_in_map(address, size));) {
        const size_t skipped_bytes = block->address + block->size - address;
        if (block->object.live)
            return block;
        if (skipped_bytes >= size)
            break;
        address += skipped_bytes;
        size -= skipped_bytes;
    }
    return NULL;
}

struct block *block_find(CUdeviceptr address)
{
    struct block *block = block_find_overlapping(address, 1);
    return block && block->allocated ? block : NULL;
}

const struct block *block_find_for_reader(CUdeviceptr address, const struct reader *reader)
{
    const struct block *block = find_in_map(address, 1);
    return block && reader->id < block->free_id ? block : NULL;
}

static void deallocate(struct block *block)
{
    if (!block->allocated)
        return;
    if (block->origin == ORIGIN_ALLOCATED && block->pool)
        block->pool->used.now -= block->size;
    else if (block->origin == ORIGIN_ALLOCATED && block->type == MEMORY_DEVICE)
        devices[block->device].used -= block->size;
    block->allocated = false;
    block->free_id = object_allocate_id();
    address_report_record_free(block);
}

/* A later kernel may be traversing the range, so the release is deferred again. */
static void remove_from_map(void *object)
{
    struct block *block = object;
    address_map_remove(&block->range);
    reclamation_defer(&block->deferred_call, object_release, block);
}

static void retire(void *object)
{
    struct block *block = object;
    deallocate(block);
    object_release(block->pool);
    reclamation_defer(&block->deferred_call, remove_from_map, object_retain(block));
}

/* Queued copies retain their blocks, so this may come long after the free. */
static void destroy(void *object)
{
    struct block *block = object;
    free(block->advice);
    block_destroy_shadow(block);
    pages_free(block);
}

KIND(block_kind, struct block, .retire = retire, .destroy = destroy);

static struct block *create_object(enum memory_type type, size_t size, CUcontext context,
                                   CUmemoryPool pool)
{
    struct block *block = object_create(&block_kind, context);
    if (block) {
        block->type = type;
        block->size = size;
        block->pool = object_retain(pool);
        block->device = pool ? pool->properties.location.id : context ? context->device : 0;
        access_initialize(block);
    }
    return block;
}

/* mmap may return pages that the program unmapped without unregistering them. */
static void add_to_map(struct block *block)
{
    for (struct block *stale; (stale = find_in_map(block->address, block->size));) {
        address_map_remove(&stale->range);
        object_retire(stale);
    }
    block->range.address = block->address;
    block->range.size = block->size;
    address_map_insert(&block->range);
}

static CUresult reserve(struct block **out, enum memory_type type, size_t size, CUcontext context,
                        CUmemoryPool pool)
{
    ALLOCATED(size <= (type == MEMORY_DEVICE ? options.emulate_memory : SIZE_MAX / 2));
    struct block *block = create_object(type, size, context, pool);
    ALLOCATED(block);
    TRY(object_retire_on_error(block, UNLESS(pages_allocate(block), CUDA_ERROR_OUT_OF_MEMORY)));
    add_to_map(block);
    return PUT(out, block);
}

CUresult block_reserve(struct block **out, enum memory_type type, size_t size, CUmemoryPool pool)
{
    return reserve(out, type, size, pool ? NULL : context_get_current(), pool);
}

CUresult block_allocate(struct block *block)
{
    TRY(block_create_shadow(block));
    if (block->pool)
        TRY(pool_charge(block->pool, block->size));
    else if (block->type == MEMORY_DEVICE)
        TRY(device_charge(block->device, block->size));
    block->allocated = true;
    block->free_id = ULLONG_MAX;
    return CUDA_SUCCESS;
}

CUresult block_create(struct block **out, enum memory_type type, size_t size, CUmemoryPool pool)
{
    TRY(block_reserve(out, type, size, pool));
    return object_retire_on_error(*out, block_allocate(*out));
}

CUresult block_create_variable(struct block **out, const char *name, size_t size, CUcontext context)
{
    struct block *block;
    TRY(reserve(&block, context ? MEMORY_DEVICE : MEMORY_MANAGED, size, context, NULL));
    block->variable_name = name;
    TRY(object_retire_on_error(block, block_allocate(block)));
    return PUT(out, block);
}

CUresult block_register(CUdeviceptr address, size_t size, unsigned flags)
{
    struct block *block = create_object(MEMORY_REGISTERED, size, context_get_current(), NULL);
    ALLOCATED(block);
    block->address = address;
    block->bytes = as_pointer(address);
    block->flags = flags;
    block->is_read_only = flags & CU_MEMHOSTREGISTER_READ_ONLY;
    add_to_map(block);
    return object_retire_on_error(block, block_allocate(block));
}

CUresult block_create_view(struct block **out, const struct block_view *view)
{
    struct block *block = create_object(MEMORY_DEVICE, view->size, view->context, view->pool);
    ALLOCATED(block);
    block->origin = view->origin;
    block->address = view->address;
    block->bytes = view->bytes;
    block->backing = object_retain(view->backing);
    block->device = view->device;
    if (view->origin == ORIGIN_MAPPED)
        access_revoke_all(block);
    TRY(object_retire_on_error(block, UNLESS(pages_allocate(block), CUDA_ERROR_OUT_OF_MEMORY)));
    block->allocated = true;
    block->free_id = ULLONG_MAX;
    add_to_map(block);
    return PUT(out, block);
}

void block_free(struct block *block)
{
    deallocate(block);
    if (!block->reservation)
        object_retire(block);
}
