/* st. The operands are the address, and then the elements of the vector. */
#include "transfers.h"

#define PACK(element_type, lane_type, count)                                           \
    {                                                                                  \
        typedef element_type element __attribute__((aligned(1)));                      \
        const lane_type *lanes[MAX_VECTOR_SIZE];                                       \
        for (size_t i = 0; i < (count); i++)                                           \
            lanes[i] = SIMT_LANES(lane_type, inputs[i], warp);                         \
        SIMT_EACH_LANE(lane) {                                                         \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < (count); i++)(              \
                (element *)packed)[lane * (count) + i] = (element_type)lanes[i][lane]; \
        }                                                                              \
    }

KERNEL_MEMORY_ACCESS static void
pack_warp(const struct simt_op *op, const struct simt_operand *inputs, size_t warp, char *packed)
{
    const size_t count = op->operand_count - 1U, size = ptx_types[op->type].size;
    if (size == 4)
        DISPATCH_VECTOR_SIZE(PACK, uint32_t, uint32_t, count);
    else if (size >= 8)
        DISPATCH_VECTOR_SIZE(PACK, uint64_t, uint64_t, count);
    else if (size == 2)
        DISPATCH_VECTOR_SIZE(PACK, uint16_t, uint32_t, count);
    else
        DISPATCH_VECTOR_SIZE(PACK, uint8_t, uint32_t, count);
}

/* lane_bytes is a constant: 4 or 8 if memory has the layout of the one input, and otherwise 0. */
struct store {
    const struct simt_op *op;
    size_t lane_bytes, size;
    const struct simt_operand *inputs;
    char *buffer;
};

SIMT_INLINE char *get_packed_warp(struct store store, size_t warp)
{
    if (store.lane_bytes)
        return SIMT_LANES(char, store.inputs[0], warp *store.lane_bytes);
    pack_warp(store.op, store.inputs, warp, store.buffer);
    return store.buffer;
}

/* Stores the warps whose lanes are all active, if their rows are contiguous. Returns the others. */
SIMT_INLINE uint32_t store_contiguous(const struct simt_gang *gang, struct store store,
                                      struct affine_pointer pointer)
{
    const uint32_t partial_warps = gang->active_warps & mask_get_warps(~gang->active);
    if (store.lane_bytes && gang->row_width >= CHUNK_LANES &&
        pointer.column_step == (ptrdiff_t)store.size) {
        ptrdiff_t offsets[WARP_CHUNKS];
        get_chunk_offsets(gang, pointer, offsets);
        SIMT_EACH_BIT(warp, gang->active_warps ^ partial_warps) {
            char *target = get_warp_pointer(gang, pointer, warp);
            const char *source = get_packed_warp(store, warp);
#pragma GCC unroll 4
            for (size_t i = 0; i < WARP_CHUNKS; i++)
                copy_words(target + offsets[i], source + i * CHUNK_LANES * store.size,
                           CHUNK_LANES * store.size / 4);
        }
        return partial_warps;
    }
    if (store.lane_bytes || store.op->is_strong || !is_warp_contiguous(gang, pointer, store.size))
        return gang->active_warps;
    SIMT_EACH_BIT(warp, gang->active_warps ^ partial_warps)
        pack_warp(store.op, store.inputs, warp, get_warp_pointer(gang, pointer, warp));
    return partial_warps;
}

SIMT_INLINE void store_affine(const struct simt_gang *gang, struct store store,
                              struct affine_pointer pointer)
{
    const uint32_t warps = store_contiguous(gang, store, pointer);
    if (!warps)
        return;
    int32_t offsets[SIMT_WARP_SIZE];
    get_lane_offsets(gang, pointer, offsets);
    SIMT_EACH_BIT(warp, warps)
        simt_scatter_warp(get_packed_warp(store, warp),
                          (uintptr_t)get_warp_pointer(gang, pointer, warp), offsets, false,
                          gang->active[warp], store.size);
}

SIMT_INLINE void store_scattered(const struct gang_access *access, struct store store)
{
    const struct host_addresses addresses = simt_resolve_gang(access);
    SIMT_EACH_BIT(warp, access->gang->active_warps)
        simt_scatter_warp(get_packed_warp(store, warp), addresses.base,
                          get_warp_offsets(addresses, warp), addresses.are_offsets_wide,
                          access->gang->active[warp], store.size);
}

/* When all lanes write one address, any one of them may win. */
SIMT_INLINE void store_uniform(const struct gang_access *access, struct store store)
{
    const size_t lane = find_first_active_lane(access->gang);
    char *target = resolve_lane(access, lane, access->first_address);
    char *packed = get_packed_warp(store, lane / SIMT_WARP_SIZE);
    simt_scatter_warp(packed + lane % SIMT_WARP_SIZE * store.size, 0, &target, true, 1, store.size);
}

SIMT_INLINE const struct simt_op *store(struct simt_gang *gang, const struct simt_op *op,
                                        size_t lane_bytes)
{
    _Alignas(32) char buffer[SIMT_WARP_SIZE * MAX_ACCESS_BYTES];
    struct simt_operand inputs[MAX_VECTOR_SIZE] = {0};
    const struct store state = {op, lane_bytes, lane_bytes ? lane_bytes : op->access_bytes, inputs,
                                buffer};
    for (size_t i = 0; i < (lane_bytes ? 1 : op->operand_count - 1U); i++)
        inputs[i] = get_view(gang, get_operand(gang, op, 1 + i));
    const struct gang_access access = begin_access(gang, op);
    struct affine_pointer pointer;
    gang->worker->has_written |= !access.range.lane_stride;
    if (is_uniform_access(&access))
        store_uniform(&access, state);
    else if (resolve_affine(&access, &pointer))
        store_affine(gang, state, pointer);
    else
        store_scattered(&access, state);
    return op + 1;
}

KERNEL_MEMORY_ACCESS DEFINE_EXECUTOR(store_32)
{
    return store(gang, op, 4);
}

KERNEL_MEMORY_ACCESS DEFINE_EXECUTOR(store_64)
{
    return store(gang, op, 8);
}

KERNEL_MEMORY_ACCESS DEFINE_EXECUTOR(store_packed)
{
    return store(gang, op, 0);
}
