/* Finds and checks the host memory of a load, store or atomic, for all active lanes. */
#pragma once

#include "../values.h"

#include <stdlib.h>

/* A kernel's races are the program's own, and inactive lanes may read what others write. */
#define KERNEL_MEMORY_ACCESS __attribute__((no_sanitize("thread")))

enum {
    CHUNK_LANES = 8,
    WARP_CHUNKS = SIMT_WARP_SIZE / CHUNK_LANES,
    MAX_STEP_BYTES = 1 << 23, /* so that the offsets within a warp fit in an int32_t */
    MIN_PREFETCHED_REGION_BYTES = 1 << 19,
};

struct gang_access {
    struct simt_gang *gang;
    const struct simt_op *op;
    struct simt_value *address;
    struct memory_range range; /* of the first active lane */
    uint64_t first_address;    /* likewise */
};

SIMT_INLINE uint64_t get_lane_address(const struct gang_access *access, size_t lane)
{
    const uint64_t address = get_lane(access->gang, access->address, lane) + access->op->offset;
    return access->address->lane_bytes == 8 ? address : (uint32_t)address;
}

SIMT_INLINE struct memory_access describe_access(const struct simt_op *op, uint64_t address)
{
    return (struct memory_access){address,   op->access_bytes, op->alignment_mask,
                                  op->space, op->access_kind,  op->cache_index};
}

SIMT_INLINE size_t find_first_active_lane(const struct simt_gang *gang)
{
    const size_t warp = find_first_bit(gang->active_warps);
    return warp * SIMT_WARP_SIZE + find_first_bit(gang->active[warp]);
}

/* The address is op's first input. */
SIMT_INLINE struct gang_access begin_access(struct simt_gang *gang, const struct simt_op *op)
{
    struct gang_access access = {gang, op, get_operand(gang, op, op->output_count), {0}, 0};
    access.first_address = get_lane_address(&access, find_first_active_lane(gang));
    const struct memory_range *range = &gang->block->shared;
    if (op->space != PTX_SHARED) {
        range = &gang->worker->region_cache[op->cache_index];
        if (UNLIKELY(access.first_address - range->address >= range->size)) {
            const struct memory_access first = describe_access(op, access.first_address);
            range = simt_find_range(gang, &first);
        }
    }
    access.range = *range;
    if (op->is_polling)
        charge_budget(gang, POLL_COST);
    return access;
}

SIMT_INLINE char *resolve_lane(const struct gang_access *access, size_t lane, uint64_t address)
{
    const struct memory_range *range = &access->range;
    const uint64_t offset = address - range->address;
    if (LIKELY(is_within(offset, access->op->access_bytes, range->size) &&
               !(address & access->op->alignment_mask)))
        return range->bytes + offset + lane * range->lane_stride;
    const struct memory_access lane_access = describe_access(access->op, address);
    return simt_resolve_access(access->gang, access->op, lane, &lane_access);
}

SIMT_INLINE bool is_uniform_access(const struct gang_access *access)
{
    return access->address->shape == SHAPE_UNIFORM && !access->range.lane_stride;
}

/* Where an affine address points in host memory. */
struct affine_pointer {
    char *base;
    ptrdiff_t column_step, row_step;
};

SIMT_INLINE ptrdiff_t get_lane_offset(const struct simt_gang *gang, struct affine_pointer pointer,
                                      size_t lane)
{
    return gang->columns[lane] * pointer.column_step + gang->rows[lane] * pointer.row_step;
}

SIMT_INLINE char *get_warp_pointer(const struct simt_gang *gang, struct affine_pointer pointer,
                                   size_t warp)
{
    return (char *)((uintptr_t)pointer.base +
                    (uintptr_t)get_lane_offset(gang, pointer, warp * SIMT_WARP_SIZE));
}

#define simt_prefetch_burst SIMT_FOR_ISA(simt_prefetch_burst)
void simt_prefetch_burst(const struct gang_access *access, const struct affine_pointer *pointer);

/* One check for all lanes of the active warps, inactive lanes included. */
SIMT_INLINE bool resolve_affine(const struct gang_access *access, struct affine_pointer *pointer)
{
    const struct simt_gang *gang = access->gang;
    const struct affine affine = access->address->affine;
    if (!access->address->shape || !gang->is_regular ||
        ((affine.column_step + MAX_STEP_BYTES) | (affine.row_step + MAX_STEP_BYTES) |
         access->range.lane_stride * gang->row_width) >= 2 * MAX_STEP_BYTES)
        return false;
    const uint64_t first_row = gang->rows[find_first_bit(gang->active_warps) * SIMT_WARP_SIZE];
    const uint64_t last_row = gang->rows[find_last_bit(gang->active_warps) * SIMT_WARP_SIZE + 31];
    uint64_t corner = affine.base + access->op->offset + first_row * affine.row_step;
    corner = access->address->lane_bytes == 8 ? corner : (uint32_t)corner;
    const int64_t width = (int64_t)(affine.column_step * (gang->row_width - 1));
    const int64_t height = (int64_t)(affine.row_step * (last_row - first_row));
    const uint64_t offset = corner - access->range.address;
    *pointer = (struct affine_pointer){
        (char *)((uintptr_t)access->range.bytes + offset - first_row * affine.row_step),
        (ptrdiff_t)(affine.column_step + access->range.lane_stride),
        (ptrdiff_t)(affine.row_step + access->range.lane_stride * gang->row_width)};
    if (access->range.size >= MIN_PREFETCHED_REGION_BYTES)
        simt_prefetch_burst(access, pointer);
    return !((corner | affine.column_step | affine.row_step) & access->op->alignment_mask) &&
           is_within(offset + (uint64_t)((width < 0 ? width : 0) + (height < 0 ? height : 0)),
                     (uint64_t)(labs(width) + labs(height)) + access->op->access_bytes,
                     access->range.size);
}

SIMT_INLINE bool is_warp_contiguous(const struct simt_gang *gang, struct affine_pointer pointer,
                                    size_t size)
{
    return (pointer.column_step == (ptrdiff_t)size || gang->row_width == 1) &&
           (gang->row_width >= SIMT_WARP_SIZE ||
            pointer.row_step == (ptrdiff_t)(gang->row_width * size));
}

/* A lane's host memory is at base plus its offset, a uint64_t if they are wide or else an int32_t.
 */
struct host_addresses {
    uintptr_t base;
    struct simt_operand offsets;
    bool are_offsets_wide;
};

SIMT_INLINE const void *get_warp_offsets(struct host_addresses addresses, size_t warp)
{
    return SIMT_LANES(uint32_t, addresses.offsets, warp << addresses.are_offsets_wide);
}

SIMT_INLINE char *get_host_pointer(uintptr_t base, const void *offsets, bool are_offsets_wide,
                                   size_t lane)
{
    return (char *)(base + (are_offsets_wide ? ((const uint64_t *)offsets)[lane]
                                             : (uint64_t)((const int32_t *)offsets)[lane]));
}

#define simt_resolve_gang SIMT_FOR_ISA(simt_resolve_gang)

/* Checks the addresses of all active lanes, whatever their shape, or faults. */
struct host_addresses simt_resolve_gang(const struct gang_access *access);
