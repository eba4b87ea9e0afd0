/* Integer instructions on affine values, which cost a few scalar operations for the whole gang.
   Each executor falls back on the row's handler when its result would not be affine. */
#include "../values.h"

struct interval {
    int64_t low, high;
};

SIMT_INLINE struct affine add_affine(struct affine left, struct affine right)
{
    return (struct affine){left.base + right.base, left.column_step + right.column_step,
                           left.row_step + right.row_step};
}

SIMT_INLINE struct affine scale_affine(struct affine affine, uint64_t factor)
{
    return (struct affine){affine.base * factor, affine.column_step * factor,
                           affine.row_step * factor};
}

/* The steps must fit in 32 bits, and base in 63. */
SIMT_INLINE struct interval get_interval(const struct simt_gang *gang, struct affine affine)
{
    const int64_t columns = (int64_t)(affine.column_step * gang->last_column);
    const int64_t rows = (int64_t)(affine.row_step * gang->last_row);
    const int64_t low = (int64_t)affine.base + (columns < 0 ? columns : 0) + (rows < 0 ? rows : 0);
    return (struct interval){low, 2 * (int64_t)affine.base - low + columns + rows};
}

/* Finds the integers that value stands for. Returns false if they wrap around within the gang. */
SIMT_INLINE bool extend_affine(const struct simt_gang *gang, const struct simt_value *value,
                               bool is_signed, struct affine *affine, struct interval *interval)
{
    *affine = value->affine;
    if (value->lane_bytes == 8) {
        if (affine->base + ((uint64_t)1 << 60) >= (uint64_t)1 << 61 || !has_small_steps(*affine))
            return false;
        *interval = get_interval(gang, *affine);
        return is_signed || interval->low >= 0;
    }
    if (!is_signed)
        affine->base = (uint32_t)affine->base;
    *interval = get_interval(gang, *affine);
    return is_signed ? interval->low >= INT32_MIN && interval->high <= INT32_MAX
                     : interval->low >= 0 && interval->high <= UINT32_MAX;
}

SIMT_INLINE const struct simt_op *write_result(struct simt_gang *gang, const struct simt_op *op,
                                               struct affine result)
{
    write_affine(gang, get_operand(gang, op, 0), result);
    return op + 1;
}

#define LEFT get_operand(gang, op, 1)
#define RIGHT get_operand(gang, op, 2)

DEFINE_EXECUTOR(affine_add)
{
    if (!(LEFT->shape & RIGHT->shape))
        return CALL_EXECUTOR(compute_binary);
    return write_result(gang, op, add_affine(LEFT->affine, RIGHT->affine));
}

DEFINE_EXECUTOR(affine_subtract)
{
    if (!(LEFT->shape & RIGHT->shape))
        return CALL_EXECUTOR(compute_binary);
    return write_result(gang, op,
                        add_affine(LEFT->affine, scale_affine(RIGHT->affine, UINT64_MAX)));
}

/* mul, and mad if op has an addend */
SIMT_INLINE const struct simt_op *multiply(struct simt_gang *gang, const struct simt_op *op,
                                           bool is_wide)
{
    const bool has_addend = op->operand_count == 4;
    const struct simt_value *factor = RIGHT->shape == SHAPE_UNIFORM ? RIGHT : LEFT;
    const struct simt_value *other = RIGHT->shape == SHAPE_UNIFORM ? LEFT : RIGHT;
    struct affine affine = other->affine;
    struct interval interval;
    if (factor->shape != SHAPE_UNIFORM || !other->shape ||
        (has_addend && !get_operand(gang, op, 3)->shape) ||
        (is_wide && !extend_affine(gang, other, op->is_signed, &affine, &interval)))
        return has_addend ? CALL_EXECUTOR(compute_ternary) : CALL_EXECUTOR(compute_binary);
    affine = scale_affine(affine, is_wide && !op->is_signed ? (uint32_t)factor->affine.base
                                                            : factor->affine.base);
    return write_result(gang, op,
                        has_addend ? add_affine(affine, get_operand(gang, op, 3)->affine) : affine);
}

DEFINE_EXECUTOR(affine_multiply)
{
    return multiply(gang, op, false);
}

DEFINE_EXECUTOR(affine_multiply_wide)
{
    return multiply(gang, op, true);
}

/* cvt between 32- and 64-bit integers */
DEFINE_EXECUTOR(affine_convert)
{
    struct affine affine = LEFT->affine;
    struct interval interval;
    if (!LEFT->shape || (LEFT->lane_bytes < get_operand(gang, op, 0)->lane_bytes &&
                         !extend_affine(gang, LEFT, op->is_signed, &affine, &interval)))
        return CALL_EXECUTOR(compute_unary);
    return write_result(gang, op, affine);
}

SIMT_INLINE bool is_affine_shift(const struct simt_gang *gang, const struct simt_op *op)
{
    return LEFT->shape && RIGHT->shape == SHAPE_UNIFORM && RIGHT->affine.base < 32;
}

DEFINE_EXECUTOR(affine_shift_left)
{
    if (!is_affine_shift(gang, op))
        return CALL_EXECUTOR(compute_binary);
    return write_result(gang, op, scale_affine(LEFT->affine, (uint64_t)1 << RIGHT->affine.base));
}

/* Splits affine into its bits under low_mask, which is 2^n - 1, and the others. Returns false if
   some lane carries from the low part into the high one. */
SIMT_INLINE bool split_affine(const struct simt_gang *gang, struct affine affine, uint64_t low_mask,
                              struct affine *low, struct affine *high)
{
    *low = (struct affine){affine.base & low_mask,
                           affine.column_step & low_mask ? affine.column_step : 0,
                           affine.row_step & low_mask ? affine.row_step : 0};
    *high = add_affine(affine, scale_affine(*low, UINT64_MAX));
    if (low_mask >> 60 || !has_small_steps(*low))
        return false;
    const struct interval interval = get_interval(gang, *low);
    return interval.low >= 0 && (uint64_t)interval.high <= low_mask;
}

DEFINE_EXECUTOR(affine_shift_right)
{
    struct affine affine, low, high;
    struct interval interval;
    const uint64_t shift = RIGHT->affine.base;
    if (!is_affine_shift(gang, op) ||
        !extend_affine(gang, LEFT, op->is_signed, &affine, &interval) ||
        !split_affine(gang, affine, ((uint64_t)1 << shift) - 1, &low, &high))
        return CALL_EXECUTOR(compute_binary);
    return write_result(gang, op,
                        (struct affine){(uint64_t)((int64_t)high.base >> shift),
                                        (uint64_t)((int64_t)high.column_step >> shift),
                                        (uint64_t)((int64_t)high.row_step >> shift)});
}

/* The result is affine if the mask is one run of bits, and no lane carries across its ends. */
DEFINE_EXECUTOR(affine_and)
{
    if (!LEFT->shape || RIGHT->shape != SHAPE_UNIFORM)
        return CALL_EXECUTOR(compute_binary);
    const uint64_t mask = RIGHT->affine.base, below = (mask - 1) & ~mask, through = mask | below;
    struct affine affine = LEFT->affine, low, high;
    if (LEFT->shape == SHAPE_UNIFORM)
        return write_result(gang, op, (struct affine){.base = affine.base & mask});
    if (through & (through + 1) ||
        (through != UINT64_MAX && !split_affine(gang, LEFT->affine, through, &affine, &high)) ||
        !split_affine(gang, affine, below, &low, &high))
        return CALL_EXECUTOR(compute_binary);
    return write_result(gang, op, high);
}

/* Whether all lanes of low are less than the lowest bit that any lane of high has. */
SIMT_INLINE bool has_only_lower_bits(const struct simt_gang *gang, const struct simt_value *low,
                                     struct affine high)
{
    const uint64_t bits = high.base | high.column_step | high.row_step;
    struct affine affine;
    struct interval interval;
    return extend_affine(gang, low, false, &affine, &interval) &&
           (uint64_t)interval.high <= ((bits - 1) & ~bits);
}

/* Compilers write the sum of values with disjoint bits as "or". */
DEFINE_EXECUTOR(affine_or)
{
    const unsigned shape = LEFT->shape & RIGHT->shape;
    if (shape == SHAPE_UNIFORM)
        return write_result(gang, op,
                            (struct affine){.base = LEFT->affine.base | RIGHT->affine.base});
    if (!shape || !(has_only_lower_bits(gang, RIGHT, LEFT->affine) ||
                    has_only_lower_bits(gang, LEFT, RIGHT->affine)))
        return CALL_EXECUTOR(compute_binary);
    return write_result(gang, op, add_affine(LEFT->affine, RIGHT->affine));
}

/* Returns the orderings of the two inputs that may occur in the gang. */
SIMT_INLINE unsigned find_orderings(const struct simt_gang *gang, const struct simt_op *op)
{
    const unsigned shape = LEFT->shape & RIGHT->shape;
    if (shape == SHAPE_UNIFORM) {
        const uint64_t bias = (uint64_t)op->is_signed << 63;
        const uint64_t left = LEFT->affine.base ^ bias, right = RIGHT->affine.base ^ bias;
        return 1U << ((left >= right) + (left > right));
    }
    struct affine affine;
    struct interval left, right;
    if (!shape || !extend_affine(gang, LEFT, op->is_signed, &affine, &left) ||
        !extend_affine(gang, RIGHT, op->is_signed, &affine, &right))
        return ORDER_LESS | ORDER_EQUAL | ORDER_GREATER;
    return (left.low < right.high ? ORDER_LESS : 0U) |
           (left.high > right.low ? ORDER_GREATER : 0U) |
           (left.low <= right.high && left.high >= right.low ? ORDER_EQUAL : 0U);
}

DEFINE_EXECUTOR(affine_compare)
{
    const unsigned orderings = find_orderings(gang, op), true_orderings = orderings & op->operation;
    if (true_orderings && true_orderings != orderings)
        return CALL_EXECUTOR(compute_binary);
    return write_result(gang, op, (struct affine){.base = true_orderings ? UINT64_MAX : 0});
}

/* op->operation is the ordering for which the result is the left input. */
DEFINE_EXECUTOR(affine_minimum_or_maximum)
{
    const unsigned orderings = find_orderings(gang, op);
    if (orderings & ORDER_LESS && orderings & ORDER_GREATER)
        return CALL_EXECUTOR(compute_binary);
    return write_result(gang, op, orderings & op->operation ? LEFT->affine : RIGHT->affine);
}
