/* Copies between each lane's memory and a packed array that has the lanes' bytes in order. */
#pragma once

#include "addresses.h"

enum { MAX_VECTOR_SIZE = 4, MAX_ACCESS_BYTES = 32 };

#define simt_gather_warp SIMT_FOR_ISA(simt_gather_warp)
#define simt_scatter_warp SIMT_FOR_ISA(simt_scatter_warp)

/* These move size bytes for each of lanes. A lane's vector moves in one piece, since CUB's scans
   rely on 16-byte accesses being atomic. */
void simt_gather_warp(char *packed, uintptr_t base, const void *offsets, bool are_offsets_wide,
                      uint32_t lanes, size_t size);
void simt_scatter_warp(char *packed, uintptr_t base, const void *offsets, bool are_offsets_wide,
                       uint32_t lanes, size_t size);

SIMT_INLINE void copy_element(char *target, const char *source, size_t size)
{
    typedef char bytes_16 __attribute__((vector_size(16), aligned(1), may_alias));
    if (size == 16)
        *(bytes_16 *)target = *(const bytes_16 *)source;
    else
        __builtin_memcpy(target, source, size);
}

/* The offsets of a warp's lanes from its first. */
SIMT_INLINE void get_lane_offsets(const struct simt_gang *gang, struct affine_pointer pointer,
                                  int32_t offsets[SIMT_WARP_SIZE])
{
    SIMT_EACH_LANE(lane)
        offsets[lane] = (int32_t)(gang->columns[lane] * (uint32_t)pointer.column_step +
                                  gang->rows[lane] * (uint32_t)pointer.row_step);
}

SIMT_INLINE void get_chunk_offsets(const struct simt_gang *gang, struct affine_pointer pointer,
                                   ptrdiff_t offsets[WARP_CHUNKS])
{
#pragma GCC unroll 4
    for (size_t i = 0; i < WARP_CHUNKS; i++)
        offsets[i] = get_lane_offset(gang, pointer, i * CHUNK_LANES);
}

/* Expands CASE(element_type, lane_type, count) with element_count as a constant count. */
#define DISPATCH_VECTOR_SIZE(CASE, element_type, lane_type, element_count) \
    do {                                                                   \
        if ((element_count) == 1)                                          \
            CASE(element_type, lane_type, 1)                               \
        else if ((element_count) == 2)                                     \
            CASE(element_type, lane_type, 2)                               \
        else                                                               \
            CASE(element_type, lane_type, 4)                               \
    } while (0)
