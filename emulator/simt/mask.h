/* Sets of the lanes of a gang. */
#pragma once

#include "lanes.h"

/* A gang is the part of a block that one dispatch serves. More warps would amortize the dispatch
   further, but their registers would no longer fit in the L1 cache. */
enum { GANG_WARPS = 8, GANG_LANES = GANG_WARPS * SIMT_WARP_SIZE };

/* A bit for each lane of a gang, indexed by warp. Its calling convention differs between
   instruction sets, so only static functions may take or return one by value. */
typedef uint32_t simt_mask __attribute__((vector_size(GANG_WARPS * sizeof(uint32_t)), aligned(4)));

_Static_assert(sizeof(simt_mask) == 32, "a mask is one AVX2 vector");

SIMT_INLINE bool mask_is_empty(simt_mask mask)
{
#ifdef __AVX2__
    return _mm256_testz_si256((__m256i)mask, (__m256i)mask);
#else
    uint32_t bits = 0;
    for (size_t warp = 0; warp < GANG_WARPS; warp++)
        bits |= mask[warp];
    return !bits;
#endif
}

/* Returns a bit for each warp that has a lane in mask. */
SIMT_INLINE uint32_t mask_get_warps(simt_mask mask)
{
#ifdef __AVX2__
    return (uint32_t)_mm256_movemask_ps((__m256)(mask == 0)) ^ 0xff;
#else
    uint32_t warps = 0;
    for (size_t warp = 0; warp < GANG_WARPS; warp++)
        warps |= (uint32_t)(mask[warp] != 0) << warp;
    return warps;
#endif
}

SIMT_INLINE size_t find_first_bit(uint32_t bits)
{
    return (size_t)__builtin_ctz(bits);
}

SIMT_INLINE size_t find_last_bit(uint32_t bits)
{
    return (size_t)(31 - __builtin_clz(bits));
}

/* mask must not be empty. */
SIMT_INLINE size_t mask_find_first_lane(simt_mask mask)
{
    const size_t warp = find_first_bit(mask_get_warps(mask));
    return warp * SIMT_WARP_SIZE + find_first_bit(mask[warp]);
}

/* Each lane of a simt_mask, by its index in the gang. */
#define EACH_GANG_LANE(lane, mask)                   \
    for (size_t lane = 0; lane < GANG_LANES; lane++) \
        if ((mask)[lane / SIMT_WARP_SIZE] >> lane % SIMT_WARP_SIZE & 1)
