#include "addresses.h"

enum {
    /* With fewer active lanes, checking each is faster than checking whole warps. */
    MIN_VECTOR_CHECK_LANES = 4,
    CACHE_LINE_BYTES = 64,
    PREFETCH_DISTANCE = 2, /* in executions of the op */
};

/* Returns whether the addresses of all active lanes are aligned and in access->range. An offset is
   out of range if it or its distance to the limit is negative. */
#define DEFINE_RANGE_CHECK(bits, type, chunk_lanes, ...)                                         \
    SIMT_INLINE bool check_range_##bits(const struct gang_access *access,                        \
                                        struct simt_operand view)                                \
    {                                                                                            \
        typedef type chunk __attribute__((vector_size(32), aligned(4)));                         \
        const type bias = (type)(access->op->offset - access->range.address);                    \
        const type limit = (type)(access->range.size - access->op->access_bytes);                \
        chunk offset_bits = {0}, margin_bits = {0};                                              \
        SIMT_EACH_BIT(warp, access->gang->active_warps) {                                        \
            const chunk *addresses = (const chunk *)SIMT_LANES(type, view, warp);                \
            const uint32_t active = access->gang->active[warp];                                  \
            _Pragma("GCC unroll 8") for (size_t i = 0; i < SIMT_WARP_SIZE / (chunk_lanes); i++)  \
            {                                                                                    \
                chunk offsets = addresses[i] + bias;                                             \
                if (active != UINT32_MAX)                                                        \
                    offsets &= (chunk)(((chunk){__VA_ARGS__} << i * (chunk_lanes)&active) != 0); \
                offset_bits |= offsets;                                                          \
                margin_bits |= limit - offsets;                                                  \
            }                                                                                    \
        }                                                                                        \
        const type sign = (type)1 << (bits - 1);                                                 \
        offset_bits |= (type)access->range.address;                                              \
        return mask_is_empty((simt_mask)((offset_bits & (sign | access->op->alignment_mask)) |   \
                                         (margin_bits & sign)));                                 \
    }

DEFINE_RANGE_CHECK(32, uint32_t, 8, 1, 2, 4, 8, 16, 32, 64, 128)
DEFINE_RANGE_CHECK(64, uint64_t, 4, 1, 2, 4, 8)

SIMT_INLINE bool check_range(const struct gang_access *access, struct simt_operand view)
{
    const struct simt_gang *gang = access->gang;
    const uint32_t warps = gang->active_warps;
    if (!(warps & (warps - 1)) &&
        __builtin_popcount(gang->active[find_first_bit(warps)]) < MIN_VECTOR_CHECK_LANES)
        return false;
    if (access->address->lane_bytes == 8)
        return check_range_64(access, view);
    /* Under these limits, an address as an int32_t plus the offset does not wrap around. */
    const uint64_t limit = 1 << 29;
    return (access->range.address | access->range.size | (access->op->offset + limit / 2)) <
               limit &&
           check_range_32(access, view);
}

struct host_addresses simt_resolve_gang(const struct gang_access *access)
{
    const struct simt_gang *gang = access->gang;
    const struct host_addresses checked = {
        (uintptr_t)access->range.bytes + access->op->offset - access->range.address,
        get_view(gang, access->address), access->address->lane_bytes == 8};
    const bool is_in_range = check_range(access, checked.offsets);
    if (is_in_range && !access->range.lane_stride)
        return checked;
    uint64_t *pointers = gang->worker->scratch[SCRATCH_COUNT - 1];
    SIMT_EACH_BIT(warp, gang->active_warps) {
        const void *offsets = get_warp_offsets(checked, warp);
        SIMT_EACH_BIT(lane, gang->active[warp]) {
            const size_t index = warp * SIMT_WARP_SIZE + lane;
            pointers[index] =
                is_in_range
                    ? (uintptr_t)get_host_pointer(checked.base + index * access->range.lane_stride,
                                                  offsets, checked.are_offsets_wide, lane)
                    : (uintptr_t)resolve_lane(access, index, get_lane_address(access, index));
        }
    }
    return (struct host_addresses){0, {pointers, SIZE_MAX}, true};
}

/* A gang touches memory in short bursts, which the hardware's prefetchers do not follow. The next
   bursts of an op are usually as far apart as its last two. */
void simt_prefetch_burst(const struct gang_access *access, const struct affine_pointer *pointer)
{
    const struct simt_gang *gang = access->gang;
    uintptr_t *previous = &gang->worker->previous_bursts[access->op->cache_index];
    const uintptr_t distance = (uintptr_t)pointer->base - *previous;
    const size_t column_step = (size_t)pointer->column_step;
    *previous = (uintptr_t)pointer->base;
    if (distance + CACHE_LINE_BYTES - 1 < 2 * CACHE_LINE_BYTES - 1 ||
        column_step > CACHE_LINE_BYTES / 2)
        return;
    const size_t row_bytes = column_step * gang->last_column + 1;
    const size_t row_count = pointer->row_step ? gang->last_row + 1 : 1;
    uintptr_t row = (uintptr_t)pointer->base + PREFETCH_DISTANCE * distance;
    for (size_t i = 0; i < row_count; i++, row += (uintptr_t)pointer->row_step)
        for (size_t offset = 0; offset < row_bytes; offset += CACHE_LINE_BYTES)
            __builtin_prefetch((const char *)(row + offset), 0, 2);
}
