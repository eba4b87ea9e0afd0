#include "transfers.h"

struct transfer {
    char *packed;
    uintptr_t base;
    const void *offsets;
    bool are_offsets_wide, is_store;
    size_t size;
};

SIMT_INLINE char *get_pointer(struct transfer transfer, size_t lane)
{
    return get_host_pointer(transfer.base, transfer.offsets, transfer.are_offsets_wide, lane);
}

SIMT_INLINE void transfer_lane(struct transfer transfer, size_t lane, char *pointer)
{
    char *element = transfer.packed + lane * transfer.size;
    copy_element(transfer.is_store ? pointer : element, transfer.is_store ? element : pointer,
                 transfer.size);
}

/* Addresses that are not affine are still often consecutive within each chunk. */
SIMT_INLINE bool has_contiguous_chunks(struct transfer transfer)
{
    typedef uint32_t words __attribute__((vector_size(32), aligned(4)));
    const uint32_t *offsets = transfer.offsets;
    if (get_pointer(transfer, CHUNK_LANES - 1) - get_pointer(transfer, 0) !=
        (CHUNK_LANES - 1) * sizeof(uint32_t))
        return false;
    if (transfer.are_offsets_wide) {
        const uint64_t *wide = transfer.offsets;
        uint64_t differences = 0;
        for (size_t first = 0; first < SIMT_WARP_SIZE; first += CHUNK_LANES)
            for (size_t i = 0; i < CHUNK_LANES; i++)
                differences |= (wide[first + i] - wide[first]) ^ i * sizeof(uint32_t);
        return !differences;
    }
    words differences = {0};
#pragma GCC unroll 4
    for (size_t first = 0; first < SIMT_WARP_SIZE; first += CHUNK_LANES)
        differences |= (*(const words *)(offsets + first) - offsets[first]) ^
                       (words) { 0, 4, 8, 12, 16, 20, 24, 28 };
    return mask_is_empty(differences);
}

SIMT_INLINE void transfer_all_lanes(struct transfer transfer)
{
    const bool is_contiguous = transfer.size == sizeof(uint32_t) && has_contiguous_chunks(transfer);
    for (size_t first = 0; first < SIMT_WARP_SIZE; first += CHUNK_LANES) {
        char *pointers[CHUNK_LANES], *chunk = transfer.packed + first * transfer.size;
        pointers[0] = get_pointer(transfer, first);
        if (is_contiguous) {
            copy_words(transfer.is_store ? pointers[0] : chunk,
                       transfer.is_store ? chunk : pointers[0], CHUNK_LANES);
            continue;
        }
        /* A load may have to wait for the addresses of all earlier stores. */
#pragma GCC unroll 8
        for (size_t i = 1; i < CHUNK_LANES; i++)
            pointers[i] = get_pointer(transfer, first + i);
#pragma GCC unroll 8
        for (size_t i = 0; i < CHUNK_LANES; i++)
            transfer_lane(transfer, first + i, pointers[i]);
    }
}

SIMT_INLINE void transfer_lanes(struct transfer transfer, uint32_t lanes, size_t size)
{
    transfer.size = size;
    if (lanes != UINT32_MAX) {
        SIMT_EACH_BIT(lane, lanes)
            transfer_lane(transfer, lane, get_pointer(transfer, lane));
    } else if (transfer
                   .are_offsets_wide) { // NOLINT(bugprone-branch-clone): it specializes the loop
        transfer_all_lanes(transfer);
    } else {
        transfer_all_lanes(transfer);
    }
}

SIMT_INLINE void transfer_warp(struct transfer transfer, uint32_t lanes)
{
    if (transfer.size == 4)
        transfer_lanes(transfer, lanes, 4);
    else if (transfer.size == 8)
        transfer_lanes(transfer, lanes, 8);
    else if (transfer.size == 16)
        transfer_lanes(transfer, lanes, 16);
    else if (transfer.size == 2)
        transfer_lanes(transfer, lanes, 2);
    else if (transfer.size == 1)
        transfer_lanes(transfer, lanes, 1);
    else
        transfer_lanes(transfer, lanes, MAX_ACCESS_BYTES);
}

KERNEL_MEMORY_ACCESS void simt_gather_warp(char *packed, uintptr_t base, const void *offsets,
                                           bool are_offsets_wide, uint32_t lanes, size_t size)
{
    transfer_warp((struct transfer){packed, base, offsets, are_offsets_wide, false, size}, lanes);
}

KERNEL_MEMORY_ACCESS void simt_scatter_warp(char *packed, uintptr_t base, const void *offsets,
                                            bool are_offsets_wide, uint32_t lanes, size_t size)
{
    transfer_warp((struct transfer){packed, base, offsets, are_offsets_wide, true, size}, lanes);
}
