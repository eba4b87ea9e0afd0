/* Which devices may read and write a block. Kernels check this without the lock. */
#include "memory.h"

void access_initialize(struct block *block)
{
    if (block->pool && block->type != MEMORY_MANAGED) {
        block->readers = block->pool->readers;
        block->writers = block->pool->writers;
    } else {
        block->follows_peer_access = block->type == MEMORY_DEVICE;
        block->readers = block->writers =
            block->type == MEMORY_DEVICE ? device_bit(block->device) : UINT64_MAX;
    }
}

void access_revoke_all(struct block *block)
{
    block->readers = block->writers = 0;
    block->follows_peer_access = false;
}

CUresult access_check_descriptors(const CUmemAccessDesc *descriptors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        VALID(descriptors[i].location.type == CU_MEM_LOCATION_TYPE_DEVICE);
        TRY(device_check(descriptors[i].location.id));
        VALID(descriptors[i].flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE ||
              descriptors[i].flags <= CU_MEM_ACCESS_FLAGS_PROT_READ);
    }
    return CUDA_SUCCESS;
}

void access_apply_descriptors(struct block *block, const CUmemAccessDesc *descriptors, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const uint64_t bit = device_bit(descriptors[i].location.id);
        const bool is_writable = descriptors[i].flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        block->readers = descriptors[i].flags ? block->readers | bit : block->readers & ~bit;
        block->writers = is_writable ? block->writers | bit : block->writers & ~bit;
    }
}

bool access_is_permitted(const struct block *block, CUcontext context, bool is_write)
{
    if (is_write && block->is_read_only)
        return false;
    return (is_write ? block->writers : block->readers) & device_bit(context->device) ||
           (block->follows_peer_access && context->peers & device_bit(block->device));
}

bool access_covers_transfer(const struct block *block, CUdeviceptr address, size_t size,
                            bool is_write)
{
    if (block->origin != ORIGIN_MAPPED)
        return block_covers(block, address, size);
    for (; block && block->origin == ORIGIN_MAPPED && (is_write ? block->writers : block->readers);
         block = block_find(block->address + block->size))
        if (address + size <= block->address + block->size)
            return true;
    return false;
}

/* The driver reaches memory from cuMemAlloc through its own context, without peer access. */
static bool is_reachable(const struct block *block, CUcontext context, bool is_write)
{
    return block->follows_peer_access || access_is_permitted(block, context, is_write);
}

CUresult access_check_transfer(const struct job *job, CUcontext context)
{
    const struct block *to = job->held[TO], *from = job->held[FROM];
    if (to && from && to->type == MEMORY_DEVICE && from->type == MEMORY_DEVICE &&
        to->device != from->device)
        VALID(is_reachable(to, context, true) && is_reachable(from, context, false));
    return CUDA_SUCCESS;
}
