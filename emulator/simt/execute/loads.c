/* ld. The operands are the elements of the vector, and then the address. */
#include "transfers.h"

#define UNPACK(element_type, lane_type, count)                                            \
    {                                                                                     \
        typedef element_type element __attribute__((aligned(1)));                         \
        lane_type *lanes[MAX_VECTOR_SIZE];                                                \
        for (size_t i = 0; i < (count); i++)                                              \
            lanes[i] = SIMT_LANES(lane_type, outputs[i], warp);                           \
        SIMT_EACH_LANE(lane) {                                                            \
            _Pragma("GCC unroll 4") for (size_t i = 0; i < (count); i++) lanes[i][lane] = \
                (lane_type)((const element *)packed)[lane * (count) + i];                 \
        }                                                                                 \
    }

/* Distributes a warp's packed vectors to the outputs, and extends narrow elements. */
KERNEL_MEMORY_ACCESS static void unpack_warp(const struct simt_op *op,
                                             const struct simt_operand *outputs, size_t warp,
                                             const char *packed)
{
    const size_t count = op->output_count, size = ptx_types[op->type].size;
    if (size == 4)
        DISPATCH_VECTOR_SIZE(UNPACK, uint32_t, uint32_t, count);
    else if (size >= 8)
        DISPATCH_VECTOR_SIZE(UNPACK, uint64_t, uint64_t, count);
    else if (size == 2 && op->is_signed)
        DISPATCH_VECTOR_SIZE(UNPACK, int16_t, int32_t, count);
    else if (size == 2)
        DISPATCH_VECTOR_SIZE(UNPACK, uint16_t, uint32_t, count);
    else if (op->is_signed)
        DISPATCH_VECTOR_SIZE(UNPACK, int8_t, int32_t, count); // NOLINT(bugprone-signed-char-misuse)
    else
        DISPATCH_VECTOR_SIZE(UNPACK, uint8_t, uint32_t, count);
}

/* lane_bytes is a constant: 4 or 8 if memory has the layout of the one output, and otherwise 0. */
struct load {
    const struct simt_op *op;
    size_t lane_bytes, size;
    const struct simt_operand *outputs;
    char *buffer;
};

SIMT_INLINE char *begin_warp(struct load load, size_t warp)
{
    return load.lane_bytes ? (char *)load.outputs[0].lanes + warp * SIMT_WARP_SIZE * load.lane_bytes
                           : load.buffer;
}

SIMT_INLINE void finish_warp(struct load load, size_t warp)
{
    if (!load.lane_bytes)
        unpack_warp(load.op, load.outputs, warp, load.buffer);
}

SIMT_INLINE void broadcast_chunk(char *target, const char *source, size_t lane_bytes)
{
    typedef uint32_t words __attribute__((vector_size(32), aligned(1), may_alias));
    typedef uint64_t pairs __attribute__((vector_size(32), aligned(1), may_alias));
    if (lane_bytes == 4)
        *(words *)target = (words){0} + (uint32_t)read_extended(source, 4, false);
    else
        ((pairs *)target)[0] = ((pairs *)target)[1] = (pairs){0} + read_extended(source, 8, false);
}

/* Rows of whole chunks, each either contiguous or one value. */
SIMT_INLINE void load_chunks(const struct simt_gang *gang, struct load load,
                             struct affine_pointer pointer, uint32_t warps, bool is_broadcast)
{
    ptrdiff_t offsets[WARP_CHUNKS];
    get_chunk_offsets(gang, pointer, offsets);
    char *lanes = begin_warp(load, 0);
    SIMT_EACH_BIT(warp, warps) {
        const char *source = get_warp_pointer(gang, pointer, warp);
#pragma GCC unroll 4
        for (size_t i = 0; i < WARP_CHUNKS; i++) {
            char *target = lanes + (warp * WARP_CHUNKS + i) * CHUNK_LANES * load.size;
            if (is_broadcast)
                broadcast_chunk(target, source + offsets[i], load.size);
            else
                copy_words(target, source + offsets[i], CHUNK_LANES * load.size / 4);
        }
    }
}

SIMT_INLINE void load_affine(const struct simt_gang *gang, struct load load,
                             struct affine_pointer pointer, uint32_t warps)
{
    const bool has_chunks = load.lane_bytes && gang->row_width >= CHUNK_LANES;
    if (has_chunks && pointer.column_step == (ptrdiff_t)load.size) {
        load_chunks(gang, load, pointer, warps, false);
    } else if (has_chunks && !pointer.column_step) {
        load_chunks(gang, load, pointer, warps, true);
    } else if (!load.lane_bytes && !load.op->is_strong &&
               is_warp_contiguous(gang, pointer, load.size)) {
        SIMT_EACH_BIT(warp, warps)
            unpack_warp(load.op, load.outputs, warp, get_warp_pointer(gang, pointer, warp));
    } else {
        int32_t offsets[SIMT_WARP_SIZE];
        get_lane_offsets(gang, pointer, offsets);
        SIMT_EACH_BIT(warp, warps) {
            simt_gather_warp(begin_warp(load, warp),
                             (uintptr_t)get_warp_pointer(gang, pointer, warp), offsets, false,
                             gang->launched[warp], load.size);
            finish_warp(load, warp);
        }
    }
}

SIMT_INLINE void load_scattered(const struct simt_gang *gang, struct load load,
                                struct host_addresses addresses)
{
    SIMT_EACH_BIT(warp, gang->active_warps) {
        simt_gather_warp(begin_warp(load, warp), addresses.base, get_warp_offsets(addresses, warp),
                         addresses.are_offsets_wide, gang->active[warp], load.size);
        finish_warp(load, warp);
    }
}

SIMT_INLINE void load_uniform(const struct gang_access *access, struct load load,
                              size_t output_count)
{
    struct simt_gang *gang = access->gang;
    char *source = resolve_lane(access, find_first_active_lane(gang), access->first_address);
    const size_t element_size = load.size / output_count;
    if (load.lane_bytes || load.size == 16)
        copy_element(load.buffer, source, load.size);
    else
        simt_gather_warp(load.buffer, 0, &source, true, 1, load.size);
    for (size_t i = 0; i < output_count; i++)
        write_uniform(
            gang, get_operand(gang, load.op, i),
            read_extended(load.buffer + i * element_size, element_size, load.op->is_signed));
}

SIMT_INLINE const struct simt_op *load(struct simt_gang *gang, const struct simt_op *op,
                                       size_t lane_bytes)
{
    _Alignas(32) char buffer[SIMT_WARP_SIZE * MAX_ACCESS_BYTES];
    struct simt_operand outputs[MAX_VECTOR_SIZE] = {0};
    struct host_addresses addresses = {0};
    const struct load state = {op, lane_bytes, lane_bytes ? lane_bytes : op->access_bytes, outputs,
                               buffer};
    const size_t output_count = lane_bytes ? 1 : op->output_count;
    const struct gang_access access = begin_access(gang, op);
    if (is_uniform_access(&access)) {
        load_uniform(&access, state, output_count);
        return op + 1;
    }
    struct affine_pointer pointer;
    const bool is_affine = resolve_affine(&access, &pointer);
    const bool are_warps_equal = is_affine && gang->has_whole_rows && !pointer.row_step;
    if (!is_affine)
        addresses = simt_resolve_gang(&access);
    for (size_t i = 0; i < output_count; i++)
        outputs[i] =
            begin_output(gang, get_operand(gang, op, i), i, are_warps_equal ? 0 : SIZE_MAX);
    if (is_affine)
        load_affine(gang, state, pointer, are_warps_equal ? 1 : gang->active_warps);
    else
        load_scattered(gang, state, addresses);
    for (size_t i = 0; i < output_count; i++)
        finish_output(gang, get_operand(gang, op, i), outputs[i]);
    return op + 1;
}

KERNEL_MEMORY_ACCESS DEFINE_EXECUTOR(load_32)
{
    return load(gang, op, 4);
}

KERNEL_MEMORY_ACCESS DEFINE_EXECUTOR(load_64)
{
    return load(gang, op, 8);
}

KERNEL_MEMORY_ACCESS DEFINE_EXECUTOR(load_packed)
{
    return load(gang, op, 0);
}
