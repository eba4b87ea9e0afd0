/* Copies and memsets as jobs: finding their bytes, checking their bounds, and moving them. */
#include "arrays.h"

#include <stdlib.h>
#include <string.h>

/* One endpoint of a copy, as the program specifies it. */
struct endpoint {
    CUmemorytype type;
    CUdeviceptr address;
    size_t x, y, z, pitch, height;
    bool is_written;
    CUarray array;
};

#define ENDPOINT(copy, side, is_written)                                                \
    ((struct endpoint){                                                                 \
        (copy)->side##MemoryType,                                                       \
        (copy)->side##MemoryType == CU_MEMORYTYPE_HOST ? as_address((copy)->side##Host) \
                                                       : (copy)->side##Device,          \
        (copy)->side##XInBytes, (copy)->side##Y, (copy)->side##Z, (copy)->side##Pitch,  \
        (copy)->side##Height, is_written, (copy)->side##Array})

static char *get_row(const struct rows *rows, size_t y, size_t z)
{
    return rows->bytes + z * rows->layer_pitch + y * rows->pitch;
}

static void run_copy(const struct job *job)
{
    for (size_t z = 0; z < job->extent.depth; z++)
        for (size_t y = 0; y < job->extent.height; y++) {
            if (job->sanitizer_task)
                block_check_transfer(job, get_row(&job->to, y, z), get_row(&job->from, y, z));
            memmove(get_row(&job->to, y, z), get_row(&job->from, y, z), job->extent.width);
        }
}

static void run_fill(const struct job *job)
{
    const uint16_t half = (uint16_t)job->value;
    for (size_t y = 0; y < job->extent.height; y++) {
        char *row = get_row(&job->to, y, 0);
        if (job->sanitizer_task)
            block_check_transfer(job, row, NULL);
        if (job->element_size == 1)
            memset(row, (unsigned char)job->value, job->extent.width);
        else
            for (size_t x = 0; x < job->extent.width; x += job->element_size)
                memcpy(row + x, job->element_size == 2 ? (const void *)&half : &job->value,
                       job->element_size);
    }
}

/* Adds the offset of (x, y, z) to total. Returns false on overflow. */
static bool advance(size_t *total, const struct rows *rows, size_t x, size_t y, size_t z)
{
    return !__builtin_mul_overflow(y, rows->pitch, &y) &&
           !__builtin_mul_overflow(z, rows->layer_pitch, &z) &&
           !__builtin_add_overflow(*total, x, total) && !__builtin_add_overflow(*total, y, total) &&
           !__builtin_add_overflow(*total, z, total);
}

static bool fits(size_t offset, size_t length, size_t capacity)
{
    return length <= capacity && offset <= capacity - length;
}

static CUresult check_shape(const struct endpoint *endpoint, struct extent extent)
{
    if (endpoint->pitch || extent.height > 1 || extent.depth > 1)
        VALID(fits(endpoint->x, extent.width, endpoint->pitch));
    if (endpoint->height || extent.depth > 1)
        VALID(fits(endpoint->y, extent.height, endpoint->height));
    return CUDA_SUCCESS;
}

static CUresult check_type(CUmemorytype type, const struct block *block)
{
    VALID(type == CU_MEMORYTYPE_UNIFIED || (type == CU_MEMORYTYPE_DEVICE && block) ||
          (type == CU_MEMORYTYPE_HOST && (!block || block->type != MEMORY_DEVICE)));
    return CUDA_SUCCESS;
}

/* Turns an array endpoint into one in the array's block. */
static CUresult resolve_array(struct endpoint *endpoint)
{
    TRY(array_check(endpoint->array));
    endpoint->type = CU_MEMORYTYPE_DEVICE;
    endpoint->address = endpoint->array->block->address;
    endpoint->pitch = endpoint->array->extent.width;
    endpoint->height = endpoint->array->extent.height;
    return UNLESS(endpoint->z < endpoint->array->extent.depth, CUDA_ERROR_INVALID_VALUE);
}

/* Leaves the block NULL for pageable memory. */
static CUresult locate(struct rows *rows, void **found, struct endpoint endpoint,
                       struct extent extent, enum purpose purpose)
{
    if (endpoint.type == CU_MEMORYTYPE_ARRAY)
        TRY(resolve_array(&endpoint));
    size_t first = endpoint.address, span = 0;
    TRY(check_shape(&endpoint, extent));
    rows->pitch = endpoint.pitch;
    VALID(!__builtin_mul_overflow(endpoint.pitch, endpoint.height, &rows->layer_pitch) &&
          advance(&first, rows, endpoint.x, endpoint.y, endpoint.z) &&
          advance(&span, rows, extent.width, extent.height - 1, extent.depth - 1));
    struct block *block = *found = block_find_overlapping(first, 1);
    TRY(check_type(endpoint.type, block));
    VALID(endpoint.address && fits(first, span, PTRDIFF_MAX));
    VALID(!block || ((block->allocated || purpose == FOR_GRAPH) &&
                     access_covers_transfer(block, first, span, endpoint.is_written)));
    rows->bytes = block ? block->bytes + (first - block->address) : as_pointer(first);
    return CUDA_SUCCESS;
}

/* In a copy to or from an array, the driver takes a pitch or a height of 0 to mean packed. */
static struct endpoint apply_defaults(struct endpoint endpoint, const CUDA_MEMCPY3D *copy)
{
    if (copy->srcMemoryType != CU_MEMORYTYPE_ARRAY && copy->dstMemoryType != CU_MEMORYTYPE_ARRAY)
        return endpoint;
    if (!endpoint.pitch && (copy->Height > 1 || copy->Depth > 1))
        endpoint.pitch = copy->WidthInBytes;
    if (!endpoint.height && copy->Depth > 1)
        endpoint.height = copy->Height;
    return endpoint;
}

CUresult copy_make_job(struct job *job, const CUDA_MEMCPY3D *copy, enum purpose purpose)
{
    const struct extent extent = {copy->WidthInBytes, copy->Height, copy->Depth};
    *job = (struct job){.extent = extent};
    if (!extent.width || !extent.height || !extent.depth)
        return CUDA_SUCCESS;
    job->run = run_copy;
    TRY(locate(&job->to, &job->held[TO], apply_defaults(ENDPOINT(copy, dst, true), copy), extent,
               purpose));
    return locate(&job->from, &job->held[FROM], apply_defaults(ENDPOINT(copy, src, false), copy),
                  extent, purpose);
}

CUresult fill_make_job(struct job *job, const CUDA_MEMSET_NODE_PARAMS_v2 *fill,
                       enum purpose purpose)
{
    const unsigned unit = fill->elementSize;
    const struct endpoint endpoint = {CU_MEMORYTYPE_DEVICE, fill->dst,
                                      .pitch = fill->height > 1 ? fill->pitch : 0,
                                      .is_written = true};
    *job = (struct job){.extent = {0, fill->height, 1}, .value = fill->value, .element_size = unit};
    VALID((unit == 1 || unit == 2 || unit == 4) && fill->width && fill->height);
    VALID(fill->dst % unit == 0 && (fill->height == 1 || fill->pitch % unit == 0));
    VALID(!__builtin_mul_overflow(fill->width, unit, &job->extent.width));
    job->run = run_fill;
    return locate(&job->to, &job->held[TO], endpoint, job->extent, purpose);
}

CUresult copy_stage(struct job *job)
{
    const size_t layer = job->extent.width * job->extent.height;
    struct job source_read = *job;
    ALLOCATED(job->owned = malloc(layer * job->extent.depth));
    job->from = source_read.to = (struct rows){job->owned, job->extent.width, layer};
    run_copy(&source_read);
    return CUDA_SUCCESS;
}

bool batch_runs_are_valid(const size_t *first_indices, size_t run_count, size_t count)
{
    if (!first_indices || !run_count || run_count > count || first_indices[0] ||
        first_indices[run_count - 1] >= count)
        return false;
    for (size_t i = 1; i < run_count; i++)
        if (first_indices[i] <= first_indices[i - 1])
            return false;
    return true;
}
