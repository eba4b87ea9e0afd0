#include "operands.h"

void operands_read_warp(const struct simt_gang *gang, const struct simt_value *value, size_t first,
                        uint64_t *restrict words)
{
    const struct affine affine = value->affine;
    const size_t index = first & value->view.index_mask;
    if (value->shape) {
        SIMT_EACH_LANE(i)
            words[i] = affine.base + gang->columns[first + i] * affine.column_step +
                       gang->rows[first + i] * affine.row_step;
    } else if (value->lane_bytes == 8) {
        memcpy(words, (const uint64_t *)value->view.lanes + index, SIMT_WARP_SIZE * sizeof *words);
    } else {
        SIMT_EACH_LANE(i)
            words[i] = ((const uint32_t *)value->view.lanes)[index + i];
    }
}

SIMT_INLINE void scatter_words(char *target, size_t stride, const uint64_t *words, size_t size)
{
    for (size_t lane = 0; lane < SIMT_WARP_SIZE; lane++)
        memcpy(target + lane * stride, &words[lane], size);
}

const char *operands_pack_values(const struct simt_gang *gang, const struct simt_op *op,
                                 char *buffer)
{
    const size_t count = op->operand_count - 1U, size = op->access_bytes / count;
    const struct simt_value *first = get_operand(gang, op, 1);
    if (count == 1 && !first->shape && first->lane_bytes == size && first->view.index_mask)
        return first->view.lanes;
    for (size_t i = 0; i < count; i++)
        SIMT_EACH_BIT(warp, gang->active_warps) {
            uint64_t words[SIMT_WARP_SIZE];
            char *target = buffer + warp * SIMT_WARP_SIZE * op->access_bytes + i * size;
            operands_read_warp(gang, get_operand(gang, op, 1 + i), warp * SIMT_WARP_SIZE, words);
            if (size == 4)
                scatter_words(target, op->access_bytes, words, 4);
            else if (size == 8)
                scatter_words(target, op->access_bytes, words, 8);
            else
                scatter_words(target, op->access_bytes, words, size);
        }
    return buffer;
}

bool operands_is_replicated_store(const struct simt_gang *gang, const struct simt_op *op)
{
    for (size_t i = 0; i < op->operand_count; i++)
        if (get_operand(gang, op, i)->shape != SHAPE_UNIFORM)
            return false;
    return mask_is_empty(gang->live & ~gang->active) &&
           __builtin_popcount(gang->active[find_first_bit(gang->active_warps)]) > 1;
}
