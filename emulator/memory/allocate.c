/* Allocating, registering and freeing memory outside the order of streams. */
#include "memory.h"

#include <sys/mman.h>
#include <unistd.h>

enum { PITCH_ALIGNMENT = 512 };

CUresult memory_get_info(size_t *available, size_t *total)
{
    PUT_OPTIONAL(available,
                 options_get()->emulate_memory - devices[context_get_current()->device].used);
    PUT_OPTIONAL(total, options_get()->emulate_memory);
    return CUDA_SUCCESS;
}

static CUresult allocate(CUdeviceptr *out, enum memory_type type, size_t size, unsigned flags)
{
    struct block *block;
    TRY(capture_reject_unsafe_call());
    VALID(out && size);
    TRY(block_create(&block, type, size, NULL));
    block->flags = flags;
    return PUT(out, block->address);
}

CUresult memory_allocate(CUdeviceptr *out, size_t size)
{
    return allocate(out, MEMORY_DEVICE, size, 0);
}

CUresult memory_allocate_pitched(CUdeviceptr *out, size_t *pitch, size_t width, size_t height,
                                 unsigned element_size)
{
    size_t size;
    VALID(pitch && (element_size == 4 || element_size == 8 || element_size == 16));
    const size_t row = round_up(width, PITCH_ALIGNMENT);
    ALLOCATED(row >= width && !__builtin_mul_overflow(row, height, &size));
    TRY(memory_allocate(out, size));
    return PUT(pitch, row);
}

CUresult memory_allocate_managed(CUdeviceptr *out, size_t size, unsigned flags)
{
    VALID(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
    return allocate(out, MEMORY_MANAGED, size, flags);
}

CUresult host_allocate(void **out, size_t size, unsigned flags)
{
    CUdeviceptr address = 0;
    VALID(out && flags <= (CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP |
                           CU_MEMHOSTALLOC_WRITECOMBINED));
    TRY(size ? allocate(&address, MEMORY_PINNED, size, flags) : capture_reject_unsafe_call());
    return PUT(out, as_pointer(address));
}

/* Any context may be using host memory. The lock is dropped during the wait, so another thread may
 * free the block first. */
static CUresult free_when_idle(struct block *block)
{
    TRY(capture_reject_unsafe_call());
    CUcontext users = is_host_block(block) ? NULL : block->object.context;
    object_retain(block);
    CUresult result = block->pool ? CUDA_SUCCESS : tasks_wait(users, STREAM_MODE_NON_BLOCKING);
    if (!result)
        result = UNLESS(block->allocated, CUDA_ERROR_INVALID_VALUE);
    if (!result)
        block_free(block);
    object_release(block);
    return result;
}

CUresult memory_free(CUdeviceptr address)
{
    struct block *block = block_find(address);
    if (!address)
        return capture_reject_unsafe_call();
    VALID(block && block->address == address && (block->pool || !is_host_block(block)) &&
          block_is_freeable(block));
    return free_when_idle(block);
}

CUresult host_free(void *pointer)
{
    struct block *block = block_find(as_address(pointer));
    if (!pointer)
        return capture_reject_unsafe_call();
    VALID(block && block->bytes == pointer && block->type == MEMORY_PINNED);
    return free_when_idle(block);
}

static bool is_mapped(CUdeviceptr address, size_t size)
{
    const size_t offset = address % (unsigned)getpagesize();
    return address + size > address &&
           msync(as_pointer(address - offset), offset + size, MS_ASYNC) == 0;
}

CUresult host_register(void *pointer, size_t size, unsigned flags)
{
    const CUdeviceptr address = as_address(pointer);
    VALID(pointer && size &&
          flags <= (CU_MEMHOSTREGISTER_PORTABLE | CU_MEMHOSTREGISTER_DEVICEMAP |
                    CU_MEMHOSTREGISTER_IOMEMORY | CU_MEMHOSTREGISTER_READ_ONLY));
    TRY(capture_reject_unsafe_call());
    const struct block *block = block_find_overlapping(address, size);
    VALID(!block || block->type == MEMORY_REGISTERED);
    REQUIRE(!block, CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
    VALID(is_mapped(address, size) && !(flags & CU_MEMHOSTREGISTER_IOMEMORY));
    return block_register(address, size, flags);
}

CUresult host_unregister(void *pointer)
{
    struct block *block = block_find(as_address(pointer));
    VALID(pointer);
    REQUIRE(block, CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
    VALID(block->bytes == pointer && block->type == MEMORY_REGISTERED);
    return free_when_idle(block);
}
