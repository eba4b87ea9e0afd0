/* Decides whether two accesses to the same bytes are a defect, when their ticks do not tell. */
#include "conflicts.h"
#include "report.h"

/* Call this only after reading the earlier cell, whose value is then in memory. */
SHADOW_ACCESS static bool is_value_unchanged(const struct word_access *access)
{
    bool is_equal = access->value;
    for (size_t i = 0; is_equal && i < access->size; i++)
        is_equal = access->value[i] == access->memory[i];
    return is_equal;
}

/* Many threads may store one value, and each may then read it. */
static bool is_same_value(const struct word_access *access, shadow_cell old)
{
    const enum site_kind old_kind = cell_get_site(old)->kind;
    if (cell_get_site(access->cell)->kind == SITE_READ)
        return old & CELL_IS_REPLICATED;
    return is_value_unchanged(access) &&
           (old_kind == SITE_WRITE || (old_kind == SITE_READ && access->cell & CELL_IS_REPLICATED));
}

/* A kernel may poll a flag that a copy or a fill sets. */
static bool is_polling(shadow_cell cell)
{
    return cell_get_site(cell)->kind == SITE_READ && cell_get_site(cell)->is_strong;
}

/* The last block to count itself may reset the counter. Blocks on different CPUs can record their
   atomics in another order than they take effect, so the last cell may be another block's. */
static bool has_observed_word(const struct block_order *order, const struct word_access *access)
{
    const size_t warp = cell_get_thread(access->cell) / SIMT_WARP_SIZE;
    return !cell_get_site(access->cell)->is_strong &&
           order->warps[warp].acquired_flags & ordering_hash_flags(access->word * WORD_BYTES,
                                                                   WORD_BYTES,
                                                                   access->shadow->serial_number);
}

SHADOW_ACCESS static bool is_permitted(const struct accessor *accessor,
                                       const struct word_access *access, shadow_cell old,
                                       struct tick_owner owner)
{
    const struct block_order *order = accessor->order;
    const bool is_same_task = owner.record == accessor->task->record;
    if (is_same_task ? !order : task_follows(accessor->task, owner.record))
        return true;
    if (order && ordering_is_ordered(order, old, cell_get_thread(access->cell)))
        return true;
    if (cell_get_site(old)->kind == SITE_FREE || cell_get_site(access->cell)->kind == SITE_FREE)
        return false;
    if (!order || !owner.record->kernel_name)
        return is_polling(old) || is_polling(access->cell);
    const bool is_same_block = is_same_task && owner.block_index == order->block_index;
    if (cell_get_site(old)->is_strong &&
        (is_same_block ? cell_get_site(access->cell)->is_strong : has_observed_word(order, access)))
        return true;
    return (is_same_task || access->value) && is_same_value(access, old);
}

SHADOW_ACCESS void conflicts_resolve(const struct accessor *accessor, struct word_access access,
                                     shadow_cell old)
{
    const struct tick_owner owner = history_get_owner(cell_get_tick(old));
    if (!owner.record || is_permitted(accessor, &access, old, owner))
        return;
    const size_t byte = (size_t)__builtin_ctzll(old & access.cell);
    report_finding(&(struct finding){
        owner.record == accessor->task->record ? FINDING_DATA_RACE : FINDING_STREAM_RACE,
        access.cell, old, access.shadow, access.word * WORD_BYTES + byte});
}
