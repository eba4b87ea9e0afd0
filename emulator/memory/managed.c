/* Advice and prefetches for managed memory. Nothing moves: the advice is only stored, for each
 * page. */
#include "memory.h"

#include <stdlib.h>
#include <unistd.h>

struct advice {
    bool read_mostly;
    CUmemLocation preferred, prefetched;
    uint64_t accessors;
};

struct pages {
    struct advice *first, *end;
};

static CUresult find_pages(struct pages *out, CUdeviceptr address, size_t size)
{
    const size_t page = (size_t)getpagesize();
    struct block *block = block_find(address);
    VALID(size && block && block->type == MEMORY_MANAGED && block_covers(block, address, size));
    if (!block->advice)
        ALLOCATED(block->advice =
                      calloc(round_up(block->size, page) / page, sizeof *block->advice));
    const size_t offset = address - block->address;
    *out = (struct pages){block->advice + offset / page,
                          block->advice + (offset + size - 1) / page + 1};
    return CUDA_SUCCESS;
}

CUmemLocation managed_make_location(CUdevice device)
{
    return device == CU_DEVICE_CPU ? (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_HOST}
                                   : device_location(device);
}

static CUresult normalize_location(CUmemLocation *where)
{
    switch (where->type) {
    case CU_MEM_LOCATION_TYPE_DEVICE:
        return device_check(where->id);
    case CU_MEM_LOCATION_TYPE_HOST:
        return PUT(&where->id, CU_DEVICE_CPU);
    case CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT:
        return PUT(where, (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_HOST_NUMA});
    default:
        return UNLESS(where->type == CU_MEM_LOCATION_TYPE_HOST_NUMA && where->id == 0,
                      CUDA_ERROR_INVALID_VALUE);
    }
}

static void advise_page(struct advice *page, CUmem_advise advice, CUmemLocation where)
{
    if (advice <= CU_MEM_ADVISE_UNSET_READ_MOSTLY)
        page->read_mostly = advice == CU_MEM_ADVISE_SET_READ_MOSTLY;
    else if (advice <= CU_MEM_ADVISE_UNSET_PREFERRED_LOCATION)
        page->preferred =
            advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION ? where : (CUmemLocation){0};
    else if (advice == CU_MEM_ADVISE_SET_ACCESSED_BY)
        page->accessors |= device_bit(where.id);
    else
        page->accessors &= ~device_bit(where.id);
}

static bool takes_location(CUmem_advise advice)
{
    return advice == CU_MEM_ADVISE_SET_PREFERRED_LOCATION ||
           advice >= CU_MEM_ADVISE_SET_ACCESSED_BY;
}

CUresult managed_advise(CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation where)
{
    struct pages pages;
    VALID(advice >= CU_MEM_ADVISE_SET_READ_MOSTLY && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY);
    VALID(where.type >= CU_MEM_LOCATION_TYPE_DEVICE &&
          where.type <= CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT);
    TRY(find_pages(&pages, address, size));
    if (takes_location(advice))
        VALID(normalize_location(&where) == CUDA_SUCCESS);
    VALID(advice < CU_MEM_ADVISE_SET_ACCESSED_BY || where.type != CU_MEM_LOCATION_TYPE_HOST_NUMA);
    for (struct advice *page = pages.first; page < pages.end; page++)
        advise_page(page, advice, where);
    return CUDA_SUCCESS;
}

/* Only the older call returns CUDA_ERROR_INVALID_DEVICE for an invalid device. */
CUresult managed_advise_device(CUdeviceptr address, size_t size, CUmem_advise advice,
                               CUdevice device)
{
    if (takes_location(advice) && device != CU_DEVICE_CPU)
        TRY(device_check(device));
    return managed_advise(address, size, advice, managed_make_location(device));
}

CUresult managed_prefetch(CUdeviceptr address, size_t size, CUmemLocation where, unsigned flags)
{
    struct pages pages;
    VALID(flags == 0);
    TRY(normalize_location(&where));
    TRY(find_pages(&pages, address, size));
    for (struct advice *page = pages.first; page < pages.end; page++)
        page->prefetched = where;
    return CUDA_SUCCESS;
}

CUresult managed_discard(const CUdeviceptr *addresses, const size_t *sizes, size_t count,
                         unsigned long long flags, CUstream stream)
{
    struct pages pages;
    VALID(addresses && sizes && count && flags == 0 && stream->mode != STREAM_MODE_LEGACY);
    for (size_t i = 0; i < count; i++)
        TRY(find_pages(&pages, addresses[i], sizes[i]));
    return CUDA_SUCCESS;
}

CUresult managed_prefetch_batch(const CUdeviceptr *addresses, const size_t *sizes, size_t count,
                                const CUmemLocation *locations, const size_t *first_indices,
                                size_t location_count, unsigned long long flags, CUstream stream)
{
    VALID(locations && batch_runs_are_valid(first_indices, location_count, count));
    TRY(managed_discard(addresses, sizes, count, flags, stream));
    for (size_t i = 0, run = 0; i < count; i++) {
        run += run + 1 < location_count && first_indices[run + 1] == i;
        TRY(managed_prefetch(addresses[i], sizes[i], locations[run], 0));
    }
    return CUDA_SUCCESS;
}

CUresult managed_attach(CUstream stream, CUdeviceptr address, size_t size, unsigned flags)
{
    const struct block *block = block_find(address);
    VALID(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST ||
          (flags == CU_MEM_ATTACH_SINGLE && stream->mode != STREAM_MODE_LEGACY));
    VALID(block && block->type == MEMORY_MANAGED && block->address == address &&
          (!size || size == block->size));
    return CUDA_SUCCESS;
}

static void clear_if_different(CUmemLocation *common, CUmemLocation other)
{
    if (common->type != other.type || common->id != other.id)
        *common = (CUmemLocation){0};
}

static struct advice intersect_advice(struct pages pages)
{
    struct advice common = *pages.first;
    for (const struct advice *page = pages.first; page < pages.end; page++) {
        common.read_mostly &= page->read_mostly;
        common.accessors &= page->accessors;
        clear_if_different(&common.preferred, page->preferred);
        clear_if_different(&common.prefetched, page->prefetched);
    }
    return common;
}

static int get_device(CUmemLocation where)
{
    if (where.type == CU_MEM_LOCATION_TYPE_DEVICE)
        return where.id;
    return where.type ? CU_DEVICE_CPU : CU_DEVICE_INVALID;
}

static CUresult list_accessors(int *out, size_t out_size, uint64_t accessors)
{
    VALID(out && out_size && out_size % sizeof *out == 0);
    const int *end = out + out_size / sizeof *out;
    for (CUdevice device = CU_DEVICE_CPU; device < device_count && out < end; device++)
        if (accessors & device_bit(device))
            *out++ = device;
    while (out < end)
        *out++ = CU_DEVICE_INVALID;
    return CUDA_SUCCESS;
}

CUresult managed_get_attribute(void *out, size_t out_size, CUmem_range_attribute attribute,
                               CUdeviceptr address, size_t size)
{
    struct pages pages;
    TRY(find_pages(&pages, address, size));
    const struct advice common = intersect_advice(pages);
    if (attribute == CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY)
        return list_accessors(out, out_size, common.accessors);
    const int values[] = {
        [CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY] = common.read_mostly,
        [CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION] = get_device(common.preferred),
        [CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE] = (int)common.preferred.type,
        [CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID] = common.preferred.id,
        [CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION] = get_device(common.prefetched),
        [CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE] = (int)common.prefetched.type,
        [CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID] = common.prefetched.id};
    VALID(attribute && (size_t)attribute < COUNT_OF(values) && out_size == sizeof *values);
    return PUT((int *)out, values[attribute]);
}

CUresult managed_get_attributes(void **outs, const size_t *out_sizes,
                                const CUmem_range_attribute *attributes, size_t count,
                                CUdeviceptr address, size_t size)
{
    VALID(outs && out_sizes && attributes && count);
    for (size_t i = 0; i < count; i++)
        TRY(managed_get_attribute(outs[i], out_sizes[i], attributes[i], address, size));
    return CUDA_SUCCESS;
}
