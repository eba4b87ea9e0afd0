/* The executors that call a row's handler, and moves. */
#include "../values.h"

/* All warps have equal inputs, so one warp is computed, or one lane if they are all uniform. */
static void compute_one_warp(struct simt_gang *gang, const struct simt_op *op, bool is_uniform)
{
    static const uint32_t first_lane = 1, all_lanes = UINT32_MAX;
    struct simt_call *call = &gang->call;
    call->warps = 1;
    call->lane_masks = is_uniform ? &first_lane : &all_lanes;
    for (size_t i = 0; i < op->output_count; i++)
        call->operands[i] = is_uniform ? (struct simt_operand){gang->worker->scratch[2 + i], 0}
                                       : begin_output(gang, get_operand(gang, op, i), i, 0);
    op->handler(call);
    call->warps = gang->active_warps;
    call->lane_masks = (const uint32_t *)&gang->active;
    for (size_t i = 0; i < op->output_count; i++) {
        struct simt_value *output = get_operand(gang, op, i);
        const void *lanes = call->operands[i].lanes;
        if (!is_uniform)
            finish_output(gang, output, call->operands[i]);
        else if (output->lane_bytes == 8)
            write_uniform(gang, output, *(const uint64_t *)lanes);
        else if (output->lane_bytes == 4)
            write_uniform(gang, output, *(const uint32_t *)lanes);
        else
            write_uniform(gang, output, -(uint64_t)(*(const uint32_t *)lanes & 1));
    }
}

DEFINE_EXECUTOR(compute)
{
    struct simt_call *call = &gang->call;
    unsigned shape = SHAPE_UNIFORM;
    size_t index_mask = op->is_warp_wide;
    for (size_t i = op->output_count; i < op->operand_count; i++) {
        struct simt_value *input = get_operand(gang, op, i);
        const struct simt_operand view = get_view(gang, input);
        call->operands[i] = view;
        shape &= input->shape;
        index_mask |= view.index_mask;
    }
    call->form = op->form;
    if (!index_mask) {
        compute_one_warp(gang, op, shape == SHAPE_UNIFORM);
        return op + 1;
    }
    gang->call_op = op;
    for (size_t i = 0; i < op->output_count; i++)
        call->operands[i] = begin_output(gang, get_operand(gang, op, i), i, SIZE_MAX);
    op->handler(call);
    for (size_t i = 0; i < op->output_count; i++)
        finish_output(gang, get_operand(gang, op, i), call->operands[i]);
    return op + 1;
}

/* The common case: one output that may be overwritten, and inputs whose lanes are ready. */
SIMT_INLINE const struct simt_op *compute_lanes(struct simt_gang *gang, const struct simt_op *op,
                                                size_t input_count)
{
    struct simt_value *output = get_operand(gang, op, 0);
    struct simt_operand views[INLINE_OPERANDS];
    size_t index_mask = 0;
#pragma GCC unroll 3
    for (size_t i = 1; i <= input_count; i++) {
        views[i] = get_operand(gang, op, i)->view;
        index_mask |= views[i].index_mask;
        if (!views[i].lanes)
            return CALL_EXECUTOR(compute);
    }
    if (!index_mask || output->is_preserved)
        return CALL_EXECUTOR(compute);
    views[0] = output->view = (struct simt_operand){output->own_lanes, SIZE_MAX};
    output->shape = SHAPE_VARYING;
#pragma GCC unroll 4
    for (size_t i = 0; i <= input_count; i++)
        gang->call.operands[i] = views[i];
    gang->call.form = op->form;
    op->handler(&gang->call);
    return op + 1;
}

DEFINE_EXECUTOR(compute_unary)
{
    return compute_lanes(gang, op, 1);
}

DEFINE_EXECUTOR(compute_binary)
{
    return compute_lanes(gang, op, 2);
}

DEFINE_EXECUTOR(compute_ternary)
{
    return compute_lanes(gang, op, 3);
}

static void copy_lanes(const struct simt_gang *gang, struct simt_value *output,
                       struct simt_operand source)
{
    const struct simt_operand target = begin_output(gang, output, 0, source.index_mask);
    if (!output->lane_bytes) {
        memcpy(target.lanes, source.lanes, sizeof(simt_mask));
    } else {
        SIMT_EACH_BIT(warp, source.index_mask ? gang->active_warps : 1) {
            if (output->lane_bytes == 4)
                copy_words(SIMT_LANES(uint32_t, target, warp), SIMT_LANES(uint32_t, source, warp),
                           32);
            else
                copy_words(SIMT_LANES(uint64_t, target, warp), SIMT_LANES(uint64_t, source, warp),
                           64);
        }
    }
    finish_output(gang, output, target);
}

SIMT_INLINE void move_value(const struct simt_gang *gang, struct simt_value *output,
                            struct simt_value *source, bool is_source_dying)
{
    if (output == source)
        return;
    if (source->shape) {
        write_affine(gang, output, source->affine);
    } else if (output->is_preserved) {
        simt_merge_lanes(gang, output, source->view);
    } else if (is_source_dying && !source->is_preserved) {
        void *shared_lanes = output->shared_lanes, *own_lanes = output->own_lanes;
        output->shared_lanes = source->shared_lanes;
        output->own_lanes = source->own_lanes;
        finish_output(gang, output, source->view);
        source->shared_lanes = shared_lanes;
        source->own_lanes = own_lanes;
        assign_affine(source, (struct affine){0});
    } else {
        copy_lanes(gang, output, source->view);
    }
}

DEFINE_EXECUTOR(move)
{
    move_value(gang, get_operand(gang, op, 0), get_operand(gang, op, 1), op->is_source_dying);
    return op + 1;
}

/* selp is a move when its predicate is uniform. */
DEFINE_EXECUTOR(select)
{
    const struct simt_value *predicate = get_operand(gang, op, 3);
    if (!predicate->shape)
        return CALL_EXECUTOR(compute_ternary);
    move_value(gang, get_operand(gang, op, 0),
               get_operand(gang, op, predicate->affine.base ? 1 : 2), false);
    return op + 1;
}
