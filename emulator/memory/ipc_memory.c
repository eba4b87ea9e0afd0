/* Device blocks and pools that other processes open. A block moves to shared memory when it is
   first exported, so that the other blocks need no file descriptor. */
#include "sharing.h"

#include <string.h>

enum { COPY_CHUNK_BYTES = 4096 };

/* Pages that were never written stay uncommitted. */
static void copy_nonzero_chunks(char *to, const char *from, size_t size)
{
    static const char zeros[COPY_CHUNK_BYTES];
    for (size_t offset = 0; offset < size; offset += COPY_CHUNK_BYTES) {
        const size_t length = size - offset < COPY_CHUNK_BYTES ? size - offset : COPY_CHUNK_BYTES;
        if (memcmp(from + offset, zeros, length) != 0)
            memcpy(to + offset, from + offset, length);
    }
}

/* Queued work has pointers to the old bytes. The wait drops the lock, so another thread may free or
   export the block meanwhile. */
static CUresult move_to_shared_memory(struct block *block)
{
    struct shared_memory *memory;
    while (!block->backing && tasks_are_pending(NULL, STREAM_MODE_NON_BLOCKING))
        tasks_wait(NULL, STREAM_MODE_NON_BLOCKING);
    VALID(block->allocated);
    if (block->backing)
        return CUDA_SUCCESS;
    TRY(shared_memory_create(&memory, block->size, SHARED_BLOCK, block->device, true));
    copy_nonzero_chunks(memory->bytes, block->bytes, block->size);
    pages_free_bytes(block);
    block->bytes = memory->bytes;
    block->backing = memory;
    block_destroy_shadow(block); /* another process can now write the bytes */
    return CUDA_SUCCESS;
}

static CUresult export_block(void *handle, struct block *block)
{
    const CUresult result = move_to_shared_memory(object_retain(block));
    if (!result)
        shared_memory_get_handle(handle, block->backing);
    object_release(block);
    return result;
}

CUresult ipc_export_memory(CUipcMemHandle *out, CUdeviceptr address)
{
    struct block *block = block_find(address);
    VALID(out && block && block_is_ipc_capable(block));
    return export_block(out, block);
}

/* The block belongs to pool, or to the current context if pool is NULL. */
static CUresult import_block(struct block **out, const void *handle, CUmemoryPool pool)
{
    struct shared_memory *memory;
    CUcontext context = pool ? NULL : context_get_current();
    TRY(shared_memory_open(&memory, handle, SHARED_BLOCK));
    const CUdevice device =
        pool ? pool->properties.location.id : shared_memory_get_device(memory, context->device);
    const CUresult result =
        block_create_view(out, &(struct block_view){ORIGIN_IMPORTED, 0, memory->trailer.size,
                                                    memory->bytes, memory, device, context, pool});
    object_release(memory);
    return result;
}

static struct block *find_open_block(const CUipcMemHandle *handle)
{
    FOR_EACH(struct block, block, block_kind)
        if (block->open_count && block->object.context == context_get_current() &&
            shared_memory_has_handle(block->backing, handle))
            return block;
    return NULL;
}

CUresult ipc_open_memory(CUdeviceptr *out, const CUipcMemHandle *handle, unsigned flags)
{
    VALID(out && flags <= CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS);
    REQUIRE(!shared_memory_is_own_handle(handle), CUDA_ERROR_INVALID_CONTEXT);
    struct block *block = find_open_block(handle);
    if (!block)
        TRY(import_block(&block, handle, NULL));
    block->open_count++;
    access_apply_descriptors(block,
                             &(CUmemAccessDesc){device_location(context_get_current()->device),
                                                CU_MEM_ACCESS_FLAGS_PROT_READWRITE},
                             1);
    return PUT(out, block->address);
}

/* Queued work keeps the mapping until it has finished. */
CUresult ipc_close_memory(CUdeviceptr address)
{
    struct block *block = block_find(address);
    VALID(block && block->open_count && block->address == address);
    if (!--block->open_count)
        block_free(block);
    return CUDA_SUCCESS;
}

static CUresult check_exportable(CUmemoryPool pool)
{
    VALID(pool && pool->role == POOL_CREATED && pool->properties.handleTypes);
    REQUIRE_SUPPORTED(pool->properties.location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
                          pool->properties.allocType == CU_MEM_ALLOCATION_TYPE_PINNED,
                      "exporting pools of host or managed memory");
    return CUDA_SUCCESS;
}

/* The file only identifies the pool's device, since each block has its own. */
CUresult ipc_export_pool(void *out, CUmemoryPool pool, CUmemAllocationHandleType type,
                         unsigned long long flags)
{
    struct shared_memory *memory;
    VALID(out && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && flags == 0);
    TRY(check_exportable(pool));
    TRY(shared_memory_create(&memory, 1, SHARED_POOL, pool->properties.location.id, true));
    const CUresult result = shared_memory_export(out, memory);
    object_release(memory);
    return result;
}

CUresult ipc_import_pool(CUmemoryPool *out, void *descriptor, CUmemAllocationHandleType type,
                         unsigned long long flags)
{
    struct shared_memory *memory;
    VALID(out && type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR && flags == 0);
    TRY(shared_memory_import(&memory, (int)(intptr_t)descriptor, SHARED_POOL));
    const CUdevice device = shared_memory_get_device(memory, CU_DEVICE_INVALID);
    object_release(memory);
    TRY(pool_create(out, &(CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                           .handleTypes = type,
                                           .location = device_location(device)}));
    (*out)->role = POOL_IMPORTED;
    return CUDA_SUCCESS;
}

CUresult ipc_export_pointer(CUmemPoolPtrExportData *out, CUdeviceptr address)
{
    struct block *block = block_find(address);
    VALID(out && block && block->address == address);
    TRY(check_exportable(block->pool));
    return export_block(out, block);
}

CUresult ipc_import_pointer(CUdeviceptr *out, CUmemoryPool pool, const CUmemPoolPtrExportData *data)
{
    struct block *block;
    VALID(out && data && pool->role == POOL_IMPORTED);
    TRY(import_block(&block, data, pool));
    return PUT(out, block->address);
}
