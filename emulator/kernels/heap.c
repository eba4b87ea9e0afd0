/* A context's heap for malloc in kernels: a next-fit allocator, which reuses addresses as late as
   possible. Its metadata is out of kernels' reach, and gives each allocation's exact size. */
#include "kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

/* The arena is larger than the limit, which leaves room for fragmentation and for the unused
   granule after each allocation. */
enum { GRANULE_BYTES = 16, ARENA_SCALE = 4 };

struct granule {
    _Atomic uint64_t owner; /* 1 + the index of the allocation's first granule, or 0 if free */
    _Atomic uint64_t size;  /* in a first granule, the allocation's size in bytes */
};

struct device_heap {
    pthread_mutex_t lock;
    uint64_t address;
    char *bytes;
    struct granule *granules;
    size_t granule_count, next_index, available_bytes;
    struct deferred_call deferred_call;
};

/* The device addresses, the bytes and the granules are the three parts of one mapping. */
_Static_assert(sizeof(struct granule) == GRANULE_BYTES, "the parts have one size");

static struct device_heap *create_heap(size_t limit_bytes)
{
    size_t part_bytes;
    if (__builtin_mul_overflow(limit_bytes, ARENA_SCALE, &part_bytes) || part_bytes > SIZE_MAX / 3)
        return NULL;
    struct device_heap *heap = malloc(sizeof *heap);
    char *pages =
        heap ? pages_map(3 * part_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE)
             : NULL;
    if (!pages) {
        free(heap);
        return NULL;
    }
    mprotect(pages, part_bytes, PROT_NONE);
    *heap = (struct device_heap){PTHREAD_MUTEX_INITIALIZER,  as_address(pages),
                                 pages + part_bytes,         (void *)(pages + 2 * part_bytes),
                                 part_bytes / GRANULE_BYTES, .available_bytes = limit_bytes};
    return heap;
}

static struct device_heap *get_heap(CUcontext context)
{
    if (!context->heap) {
        pthread_mutex_lock(&global_lock);
        if (!context->heap)
            context->heap = create_heap(context->limits[CU_LIMIT_MALLOC_HEAP_SIZE]);
        pthread_mutex_unlock(&global_lock);
    }
    return context->heap;
}

static void destroy_heap(void *argument)
{
    struct device_heap *heap = argument;
    munmap(as_pointer(heap->address), 3 * heap->granule_count * GRANULE_BYTES);
    free(heap);
}

/* Another thread may have launched a kernel while the context was being reset. */
void heap_release(CUcontext context)
{
    struct device_heap *heap = atomic_exchange(&context->heap, NULL);
    if (heap)
        reclamation_defer(&heap->deferred_call, destroy_heap, heap);
}

static size_t count_granules(uint64_t size)
{
    return round_up(size, GRANULE_BYTES) / GRANULE_BYTES + 1;
}

/* Finds count free granules that start in [index, end), and returns the first index or SIZE_MAX. */
static size_t find_free_run(const struct device_heap *heap, size_t index, size_t end, size_t count)
{
    for (size_t length = 0; index < end && index + count <= heap->granule_count;) {
        const uint64_t owner = heap->granules[index + length].owner;
        if (owner) {
            index = owner - 1 + count_granules(heap->granules[owner - 1].size);
            length = 0;
        } else if (++length == count) {
            return index;
        }
    }
    return SIZE_MAX;
}

static void set_owner(struct device_heap *heap, size_t index, size_t count, uint64_t owner)
{
    for (size_t i = index; i < index + count; i++)
        atomic_store_explicit(&heap->granules[i].owner, owner, memory_order_release);
}

static uint64_t allocate_locked(struct device_heap *heap, uint64_t size)
{
    if (size > heap->available_bytes)
        return 0;
    const size_t count = count_granules(size);
    size_t index = find_free_run(heap, heap->next_index, heap->granule_count, count);
    if (index == SIZE_MAX && (index = find_free_run(heap, 0, heap->next_index, count)) == SIZE_MAX)
        return 0;
    heap->granules[index].size = size;
    set_owner(heap, index, count, index + 1);
    heap->next_index = index + count;
    heap->available_bytes -= round_up(size, GRANULE_BYTES);
    return heap->address + index * GRANULE_BYTES;
}

uint64_t heap_allocate(CUcontext context, uint64_t size)
{
    struct device_heap *heap = get_heap(context);
    if (!heap || !size)
        return 0;
    pthread_mutex_lock(&heap->lock);
    const uint64_t address = allocate_locked(heap, size);
    pthread_mutex_unlock(&heap->lock);
    return address;
}

static bool contains(const struct device_heap *heap, uint64_t address)
{
    return heap && address - heap->address < heap->granule_count * GRANULE_BYTES;
}

/* Also finds an allocation from the unused bytes after it. */
static bool find_allocation(const struct device_heap *heap, uint64_t address,
                            struct simt_region *region)
{
    if (!contains(heap, address))
        return false;
    const uint64_t owner = heap->granules[(address - heap->address) / GRANULE_BYTES].owner;
    if (!owner)
        return false;
    const uint64_t offset = (owner - 1) * GRANULE_BYTES;
    *region = (struct simt_region){heap->address + offset, heap->granules[owner - 1].size,
                                   heap->bytes + offset, false};
    return true;
}

bool heap_find_region(CUcontext context, uint64_t address, struct simt_region *region)
{
    return find_allocation(context->heap, address, region) &&
           address - region->address < region->size;
}

bool heap_free(CUcontext context, uint64_t address)
{
    struct device_heap *heap = context->heap;
    struct simt_region region;
    if (!heap)
        return false;
    pthread_mutex_lock(&heap->lock);
    const bool is_allocated = find_allocation(heap, address, &region) && region.address == address;
    if (is_allocated) {
        set_owner(heap, (address - heap->address) / GRANULE_BYTES, count_granules(region.size), 0);
        heap->available_bytes += round_up(region.size, GRANULE_BYTES);
    }
    pthread_mutex_unlock(&heap->lock);
    return is_allocated;
}

bool heap_describe_address(char *text, size_t text_size, CUcontext context, uint64_t address)
{
    struct simt_region region;
    if (!contains(context->heap, address))
        return false;
    if (find_allocation(context->heap, address, &region))
        address_report_format_position(text, text_size, address, region.address, region.size,
                                       "device heap allocation");
    else
        snprintf(text, text_size, "in freed or unallocated memory of the device heap");
    return true;
}
