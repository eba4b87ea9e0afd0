/* Reading and writing the values of a frame. A write may clobber inactive lanes, and so keep a
   value affine, unless waiting lanes still need the register. */
#pragma once

#include "gang.h"

#define simt_materialize SIMT_FOR_ISA(simt_materialize)
#define simt_merge_lanes SIMT_FOR_ISA(simt_merge_lanes)
#define simt_merge_affine SIMT_FOR_ISA(simt_merge_affine)

/* Gives an affine value its view. */
void simt_materialize(const struct simt_gang *gang, struct simt_value *value);
/* These change only the active lanes of value. */
void simt_merge_lanes(const struct simt_gang *gang, struct simt_value *value,
                      struct simt_operand source);
void simt_merge_affine(const struct simt_gang *gang, struct simt_value *value, uint64_t base,
                       uint64_t column_step, uint64_t row_step);

SIMT_INLINE struct simt_value *get_operand(const struct simt_gang *gang, const struct simt_op *op,
                                           size_t index)
{
    const uint32_t offset = index < INLINE_OPERANDS ? op->operands[index] : op->all_operands[index];
    return (struct simt_value *)((char *)gang->values + offset);
}

SIMT_INLINE struct simt_operand get_view(const struct simt_gang *gang, struct simt_value *value)
{
    if (!value->view.lanes)
        simt_materialize(gang, value);
    return value->view;
}

SIMT_INLINE simt_mask get_predicate(const struct simt_value *value)
{
    if (value->shape)
        return (simt_mask){0} + (uint32_t)value->affine.base;
    if (!value->view.index_mask)
        return (simt_mask){0} + *(const uint32_t *)value->view.lanes;
    return *(const simt_mask *)value->view.lanes;
}

/* Returns one lane of a value that is not a predicate, zero-extended. */
SIMT_INLINE uint64_t get_lane(const struct simt_gang *gang, const struct simt_value *value,
                              size_t lane)
{
    if (value->shape) {
        const uint64_t bits = value->affine.base + gang->columns[lane] * value->affine.column_step +
                              gang->rows[lane] * value->affine.row_step;
        return value->lane_bytes == 8 ? bits : (uint32_t)bits;
    }
    const size_t index = lane & (value->view.index_mask | (SIMT_WARP_SIZE - 1));
    return value->lane_bytes == 8 ? ((const uint64_t *)value->view.lanes)[index]
                                  : ((const uint32_t *)value->view.lanes)[index];
}

SIMT_INLINE uint64_t sign_extend_32(uint64_t bits)
{
    return (uint64_t)(int64_t)(int32_t)bits;
}

/* Sets all lanes. */
SIMT_INLINE void assign_affine(struct simt_value *value, struct affine affine)
{
    if (value->lane_bytes != 8)
        affine = (struct affine){sign_extend_32(affine.base), sign_extend_32(affine.column_step),
                                 sign_extend_32(affine.row_step)};
    value->affine = affine;
    value->shape = affine.column_step | affine.row_step ? SHAPE_AFFINE : SHAPE_UNIFORM;
    value->view.lanes = NULL;
}

SIMT_INLINE void write_affine(const struct simt_gang *gang, struct simt_value *value,
                              struct affine affine)
{
    if (UNLIKELY(value->is_preserved))
        simt_merge_affine(gang, value, affine.base, affine.column_step, affine.row_step);
    else
        assign_affine(value, affine);
}

SIMT_INLINE void write_uniform(const struct simt_gang *gang, struct simt_value *value,
                               uint64_t bits)
{
    write_affine(gang, value, (struct affine){.base = bits});
}

/* Returns where to compute an op's output number index: for all warps, or for one if index_mask is
   0. finish_output must follow. */
SIMT_INLINE struct simt_operand begin_output(const struct simt_gang *gang,
                                             const struct simt_value *value, size_t index,
                                             size_t index_mask)
{
    void *lanes = index_mask ? value->own_lanes : value->shared_lanes;
    return (struct simt_operand){value->is_preserved ? gang->worker->scratch[index] : lanes,
                                 index_mask};
}

SIMT_INLINE void finish_output(const struct simt_gang *gang, struct simt_value *value,
                               struct simt_operand output)
{
    if (UNLIKELY(value->is_preserved)) {
        simt_merge_lanes(gang, value, output);
    } else {
        value->view = output;
        value->shape = SHAPE_VARYING;
    }
}

/* Returns the value of type at bytes, extended to 64 bits. */
SIMT_INLINE uint64_t read_extended(const char *bytes, size_t size, bool is_signed)
{
#define READ_AS(type)                                                                              \
    if (size == sizeof(type)) {                                                                    \
        type bits;                                                                                 \
        memcpy(&bits, bytes, sizeof bits);                                                         \
        return (uint64_t)(int64_t)bits & (is_signed ? UINT64_MAX : UINT64_MAX >> (64 - 8 * size)); \
    }
    READ_AS(int32_t)
    READ_AS(int64_t)
    READ_AS(int16_t)
#undef READ_AS
    return is_signed ? (uint64_t)(int64_t)(int8_t)*bytes : (uint8_t)*bytes;
}

/* Copies word_count 32-bit words, a multiple of 8. Compilers expand memcpy with narrower vectors,
   which stalls the wider loads that follow. */
SIMT_INLINE void copy_words(void *target, const void *source, size_t word_count)
{
    typedef uint32_t words __attribute__((vector_size(32), aligned(1), may_alias));
#pragma GCC unroll 8
    for (size_t i = 0; i < word_count / 8; i++)
        ((words *)target)[i] = ((const words *)source)[i];
}

/* Starts the definition of an executor of executors.def. */
#define DEFINE_EXECUTOR(name)                                                        \
    const struct simt_op *SIMT_FOR_ISA(simt_execute_##name)(struct simt_gang * gang, \
                                                            const struct simt_op *op)
#define CALL_EXECUTOR(name) SIMT_FOR_ISA(simt_execute_##name)(gang, op)

SIMT_INLINE bool has_small_steps(struct affine affine)
{
    return affine.column_step == sign_extend_32(affine.column_step) &&
           affine.row_step == sign_extend_32(affine.row_step);
}

/* Gives all lanes of each warp that warp's word. */
SIMT_INLINE void write_warp_values(const struct simt_gang *gang, struct simt_value *value,
                                   simt_mask words)
{
    const uint32_t first = words[find_first_bit(gang->active_warps)];
    if (!(mask_get_warps(words ^ first) & gang->active_warps)) {
        write_uniform(gang, value, first);
        return;
    }
    const struct simt_operand output = begin_output(gang, value, 0, SIZE_MAX);
    SIMT_EACH_BIT(warp, gang->active_warps) {
        uint32_t *lanes = SIMT_LANES(uint32_t, output, warp);
        const uint32_t word = words[warp];
        SIMT_EACH_LANE(lane)
            lanes[lane] = word;
    }
    finish_output(gang, value, output);
}
