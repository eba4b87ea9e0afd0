/* Chooses which lanes of a gang run. The deepest frame goes first, and in it the lowest op. The
   decoder orders code topologically, so divergent lanes meet again as early as they can. */
#include "../values.h"

SIMT_INLINE bool has_priority(const struct simt_group *group, const struct simt_frame *frame,
                              const struct simt_op *op)
{
    if (group->frame == frame)
        return group->op < op;
    if (group->frame->depth != frame->depth)
        return group->frame->depth > frame->depth;
    return (uintptr_t)group->frame < (uintptr_t)frame;
}

SIMT_INLINE void enqueue_lanes(struct simt_gang *gang, struct simt_frame *frame,
                               const struct simt_op *op, simt_mask lanes)
{
    size_t index = gang->groups.count;
    ARRAY_RESERVE(&gang->worker->arena, gang->groups, index + 1);
    struct simt_group *groups = gang->groups.items;
    while (index && has_priority(&groups[index - 1], frame, op))
        index--;
    if (index && groups[index - 1].op == op && groups[index - 1].frame == frame) {
        groups[index - 1].lanes |= lanes;
        return;
    }
    if (index < gang->groups.count)
        memmove(groups + index + 1, groups + index, (gang->groups.count - index) * sizeof *groups);
    gang->groups.count++;
    groups[index].lanes = lanes;
    groups[index].frame = frame;
    groups[index].op = op;
}

void simt_enqueue_group(struct simt_gang *gang, const struct simt_group *group)
{
    enqueue_lanes(gang, group->frame, group->op, group->lanes);
}

SIMT_INLINE void remove_group(struct simt_gang *gang, size_t index)
{
    struct simt_group *groups = gang->groups.items;
    if (index < --gang->groups.count)
        memmove(groups + index, groups + index + 1, (gang->groups.count - index) * sizeof *groups);
}

SIMT_INLINE void set_active_lanes(struct simt_gang *gang, simt_mask lanes)
{
    gang->active = lanes;
    gang->active_warps = gang->call.warps = mask_get_warps(lanes);
}

SIMT_INLINE void set_preserved_registers(struct simt_frame *frame, simt_mask preserved)
{
    const simt_mask changes = frame->preserved ^ preserved;
    const size_t register_count = frame->code->register_count;
    frame->preserved = preserved;
    SIMT_EACH_BIT(word, mask_get_warps(changes))
        SIMT_EACH_BIT(bit, changes[word])
            for (size_t i = word * 32 + bit; i < register_count; i += GANG_LANES)
                frame->values[i].is_preserved ^= true;
}

/* Accounts for lanes of the running frame that wait at waiting_op. Returns their live registers. */
SIMT_INLINE simt_mask note_waiting_lanes(struct simt_gang *gang, const struct simt_op *running_op,
                                         const struct simt_op *waiting_op)
{
    const struct simt_code *code = gang->frame->code;
    if (waiting_op > running_op && (uintptr_t)waiting_op < (uintptr_t)gang->stop)
        gang->stop = waiting_op;
    return code->live_registers[waiting_op - code->ops];
}

SIMT_INLINE const struct simt_op *activate_group(struct simt_gang *gang, size_t index,
                                                 simt_mask lanes)
{
    struct simt_group *groups = gang->groups.items;
    const struct simt_op *op = groups[index].op;
    simt_mask preserved = {0};
    gang->frame = groups[index].frame;
    gang->values = gang->frame->values;
    gang->stop = (const struct simt_op *)UINTPTR_MAX;
    set_active_lanes(gang, lanes);
    groups[index].lanes &= ~lanes;
    if (mask_is_empty(groups[index].lanes))
        remove_group(gang, index);
    for (size_t i = index; i-- && groups[i].frame == gang->frame;)
        preserved |= note_waiting_lanes(gang, op, groups[i].op);
    for (size_t i = index; i < gang->groups.count && groups[i].frame == gang->frame; i++)
        preserved |= note_waiting_lanes(gang, op, groups[i].op);
    set_preserved_registers(gang->frame, preserved);
    return op;
}

/* A lane that is in a call also waits in its callers' frames, and runs only in the deepest. */
SIMT_INLINE const struct simt_op *select_group(struct simt_gang *gang)
{
    simt_mask excluded = gang->blocked | gang->yielded;
    for (size_t i = gang->groups.count; i--;) {
        const simt_mask lanes = gang->groups.items[i].lanes;
        if (!mask_is_empty(lanes & ~excluded))
            return activate_group(gang, i, lanes & ~excluded);
        excluded |= lanes;
    }
    return NULL;
}

/* Runs until each lane has exited, blocked or yielded. */
void simt_run_gang(struct simt_gang *gang)
{
    gang->yielded = (simt_mask){0};
    for (const struct simt_op *op; (op = select_group(gang));) {
        do
            op = op->execute(gang, op);
        while ((uintptr_t)op < (uintptr_t)gang->stop);
        if (gang->active_warps)
            enqueue_lanes(gang, gang->frame, op, gang->active);
    }
}

/* Every loop has a backward branch, so no lane can keep the others from running. */
SIMT_INLINE const struct simt_op *jump(struct simt_gang *gang, const struct simt_op *op,
                                       const struct simt_op *target)
{
    if (target <= op && UNLIKELY(--gang->budget < 0))
        yield_group(gang);
    return target;
}

DEFINE_EXECUTOR(jump)
{
    return jump(gang, op, op->targets[0]);
}

DEFINE_EXECUTOR(branch)
{
    const struct simt_value *predicate = get_operand(gang, op, 0);
    if (predicate->shape)
        return jump(gang, op, op->targets[!predicate->affine.base]);
    const simt_mask taken = gang->active & get_predicate(predicate), others = gang->active ^ taken;
    if (mask_is_empty(taken))
        return jump(gang, op, op->targets[1]);
    if (mask_is_empty(others) || op->targets[0] == op->targets[1])
        return jump(gang, op, op->targets[0]);
    const bool is_taken_first = op->targets[0] < op->targets[1];
    const struct simt_op *first = op->targets[!is_taken_first],
                         *second = op->targets[is_taken_first];
    enqueue_lanes(gang, gang->frame, second, is_taken_first ? others : taken);
    set_preserved_registers(gang->frame,
                            gang->frame->preserved | note_waiting_lanes(gang, first, second));
    set_active_lanes(gang, is_taken_first ? taken : others);
    return jump(gang, op, first);
}

static void leave_all_frames(struct simt_gang *gang)
{
    for (size_t i = gang->groups.count; i--;) {
        gang->groups.items[i].lanes &= ~gang->active;
        if (mask_is_empty(gang->groups.items[i].lanes))
            remove_group(gang, i);
    }
    for (struct simt_frame *frame = gang->frame, *parent; (parent = frame->parent); frame = parent)
        simt_leave_frame(gang, frame);
}

DEFINE_EXECUTOR(exit)
{
    const uint32_t were_live = mask_get_warps(gang->live);
    if (gang->frame->parent)
        leave_all_frames(gang);
    gang->live &= ~gang->active;
    gang->block->live_warps ^= (were_live ^ mask_get_warps(gang->live))
                               << gang->first_thread / SIMT_WARP_SIZE;
    if (gang->exchange)
        simt_update_exchange(gang);
    if (gang->block->pending_barriers)
        simt_update_barriers(gang);
    gang->active_warps = 0;
    request_scheduling(gang);
    return op;
}
