/* Reserved address ranges and their mappings. Each mapping is a block. Its bytes are an alias of
   the allocation's, in a second range of the same size, so that a copy can span mappings. */
#include "sharing.h"

#include <sys/mman.h>
#include <unistd.h>

struct virtual_range {
    struct object object;
    CUdeviceptr address;
    size_t size;
    char *bytes;
    /* Includes the alignment padding and a gap, since no copy may span two ranges. */
    void *pages;
    size_t page_bytes;
};

static void destroy(void *object)
{
    struct virtual_range *range = object;
    if (range->pages)
        munmap(range->pages, range->page_bytes);
    if (range->bytes)
        munmap(range->bytes, range->size);
}

static KIND(range_kind, struct virtual_range, .destroy = destroy);

static CUresult reserve_pages(struct virtual_range *range, size_t alignment, CUdeviceptr hint)
{
    ALLOCATED(range->size <= PTRDIFF_MAX / 2 && alignment <= PTRDIFF_MAX / 2);
    range->page_bytes = range->size + alignment;
    void *pages = mmap(as_pointer(hint), range->page_bytes, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    ALLOCATED(pages != MAP_FAILED);
    range->pages = pages;
    range->address = round_up(as_address(pages), alignment);
    ALLOCATED(range->bytes = pages_map(range->size, PROT_NONE, MAP_PRIVATE | MAP_NORESERVE));
    return CUDA_SUCCESS;
}

CUresult virtual_reserve_range(CUdeviceptr *out, size_t size, size_t alignment, CUdeviceptr hint,
                               unsigned long long flags)
{
    VALID(out && size && (size | hint) % (unsigned)getpagesize() == 0 && flags == 0);
    VALID((alignment & (alignment - 1)) == 0);
    struct virtual_range *range = object_create(&range_kind, NULL);
    ALLOCATED(range);
    range->size = size;
    if (alignment < MAPPING_GRANULARITY_BYTES)
        alignment = MAPPING_GRANULARITY_BYTES;
    TRY(object_retire_on_error(range, reserve_pages(range, alignment, hint)));
    return PUT(out, range->address);
}

static struct virtual_range *find_range(CUdeviceptr address, size_t size)
{
    FOR_EACH(struct virtual_range, range, range_kind)
        if (address - range->address < range->size &&
            size <= range->size - (address - range->address))
            return range;
    return NULL;
}

CUresult virtual_free_range(CUdeviceptr address, size_t size)
{
    struct virtual_range *range = find_range(address, size);
    VALID(range && range->size == size && !block_find_overlapping(address, size));
    return object_retire(range);
}

CUresult virtual_map_range(CUdeviceptr address, size_t size, size_t offset,
                           struct physical_allocation *allocation, unsigned long long flags)
{
    struct virtual_range *range = find_range(address, size);
    struct block *block;
    VALID(range && size && (address | size) % MAPPING_GRANULARITY_BYTES == 0 && flags == 0);
    REQUIRE(offset == 0, CUDA_ERROR_NOT_SUPPORTED);
    VALID(size <= allocation->memory->trailer.size && !block_find_overlapping(address, size));
    char *bytes = range->bytes + (address - range->address);
    /* An old size of 0 duplicates a shared mapping. */
    ALLOCATED(mremap(allocation->memory->bytes, 0, size, MREMAP_MAYMOVE | MREMAP_FIXED, bytes) !=
              MAP_FAILED);
    TRY(block_create_view(&block,
                          &(struct block_view){ORIGIN_MAPPED, address, size, bytes, range,
                                               allocation->properties.location.id, NULL, NULL}));
    block->physical_allocation = allocation;
    allocation->mapping_count++;
    return CUDA_SUCCESS;
}

/* The range must consist of whole mappings. */
static CUresult check_mapped(CUdeviceptr address, size_t size)
{
    VALID(size);
    for (const struct block *block; size; address += block->size, size -= block->size) {
        block = block_find(address);
        VALID(block && block->origin == ORIGIN_MAPPED && block->address == address &&
              block->size <= size);
    }
    return CUDA_SUCCESS;
}

/* The bytes stay accessible, because another thread may have queued work during the wait. */
static CUresult unmap_block(struct block *block)
{
    ALLOCATED(mmap(block->bytes, block->size, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) != MAP_FAILED);
    allocation_remove_mapping(block->physical_allocation);
    block_free(block);
    return CUDA_SUCCESS;
}

CUresult virtual_unmap_range(CUdeviceptr address, size_t size)
{
    TRY(check_mapped(address, size));
    tasks_wait(NULL, STREAM_MODE_NON_BLOCKING);
    TRY(check_mapped(address, size));
    for (struct block *block; (block = block_find_overlapping(address, size));)
        TRY(unmap_block(block));
    return CUDA_SUCCESS;
}

CUresult virtual_set_access(CUdeviceptr address, size_t size, const CUmemAccessDesc *descriptors,
                            size_t count)
{
    VALID(descriptors && count);
    TRY(access_check_descriptors(descriptors, count));
    TRY(check_mapped(address, size));
    for (struct block *block; size; address += block->size, size -= block->size) {
        block = block_find(address);
        access_apply_descriptors(block, descriptors, count);
    }
    return CUDA_SUCCESS;
}

CUresult virtual_get_access(unsigned long long *out, const CUmemLocation *location,
                            CUdeviceptr address)
{
    const struct block *block = block_find(address);
    VALID(location && block && block->origin == ORIGIN_MAPPED);
    TRY(access_check_descriptors(&(CUmemAccessDesc){.location = *location}, 1));
    if (block->writers & device_bit(location->id))
        return PUT(out, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    return PUT(out, block->readers & device_bit(location->id) ? CU_MEM_ACCESS_FLAGS_PROT_READ
                                                              : CU_MEM_ACCESS_FLAGS_PROT_NONE);
}
