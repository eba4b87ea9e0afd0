/* Linear-scan register allocation. The register that was freed last is reused first, since it is
   the most likely to be in the L1 cache. */
#include "decoder.h"

enum { LANE_SIZE_COUNT = 3 };

struct allocator {
    struct decoder *decoder;
    uint32_t *frame_indices;
    ARRAY(uint8_t) lane_bytes; /* by register */
    ARRAY(uint32_t) free_registers[LANE_SIZE_COUNT];
    uint32_t live_counts[GANG_LANES]; /* by bit of live */
    simt_mask live;
};

/* The values whose intervals start, or end, at each position. */
struct value_lists {
    value_id *first, *next;
};

static struct value_lists list_by_position(struct decoder *decoder,
                                           const struct live_interval *intervals, bool is_by_start)
{
    const struct value_lists lists = {
        ARENA_NEW(&decoder->scratch, value_id, 2 * decoder->nodes.count),
        ARENA_NEW(&decoder->scratch, value_id, decoder->values.count)};
    for (value_id value = 1; value < decoder->values.count; value++) {
        if (intervals[value].start > intervals[value].end)
            continue;
        value_id *first = &lists.first[is_by_start ? intervals[value].start : intervals[value].end];
        lists.next[value] = *first;
        *first = value;
    }
    return lists;
}

static void update_live_bit(struct allocator *allocator, uint32_t index, int change)
{
    const uint32_t bit = index % GANG_LANES;
    allocator->live_counts[bit] += (uint32_t)change;
    allocator->live[bit / 32] &= ~(1U << bit % 32);
    allocator->live[bit / 32] |= (uint32_t)(allocator->live_counts[bit] != 0) << bit % 32;
}

static void acquire_register(struct allocator *allocator, value_id value)
{
    const size_t lane_bytes = allocator->decoder->values.items[value].constant.lane_bytes;
    uint32_t index = (uint32_t)allocator->lane_bytes.count;
    if (allocator->free_registers[lane_bytes / 4].count)
        index = allocator->free_registers[lane_bytes / 4]
                    .items[--allocator->free_registers[lane_bytes / 4].count];
    else
        *ARRAY_APPEND(&allocator->decoder->scratch, allocator->lane_bytes) = (uint8_t)lane_bytes;
    allocator->frame_indices[value] = index;
    update_live_bit(allocator, index, 1);
}

static void release_register(struct allocator *allocator, value_id value)
{
    const size_t lane_bytes = allocator->decoder->values.items[value].constant.lane_bytes;
    const uint32_t index = allocator->frame_indices[value];
    *ARRAY_APPEND(&allocator->decoder->scratch, allocator->free_registers[lane_bytes / 4]) = index;
    update_live_bit(allocator, index, -1);
}

static void scan_intervals(struct allocator *allocator, const struct live_interval *intervals)
{
    struct decoder *decoder = allocator->decoder;
    const struct value_lists starts = list_by_position(decoder, intervals, true);
    const struct value_lists ends = list_by_position(decoder, intervals, false);
    simt_mask *live_registers = ARENA_NEW(&decoder->code->arena, simt_mask, decoder->nodes.count);
    for (uint32_t position = 0; position < 2 * decoder->nodes.count; position++) {
        struct node *node = &decoder->nodes.items[position / 2];
        for (value_id value = starts.first[position]; value; value = starts.next[value])
            acquire_register(allocator, value);
        if (position % 2 == 0) {
            live_registers[position / 2] = allocator->live;
            node->op.is_source_dying = node->is_move &&
                                       intervals[node->operands[1]].end == position &&
                                       intervals[node->operands[1]].start <= position;
        }
        for (value_id value = ends.first[position]; value; value = ends.next[value])
            release_register(allocator, value);
    }
    decoder->code->live_registers = live_registers;
}

static bool differs_between_blocks(const struct constant *constant)
{
    const uint32_t special = constant->index;
    return constant->kind == CONSTANT_SPECIAL_REGISTER &&
           ((special >= PTX_CTAID_X && special <= PTX_CTAID_Z) ||
            (special >= PTX_CLUSTERID_X && special <= PTX_CLUSTERID_Z) || special == PTX_SMID);
}

static void number_constants(struct allocator *allocator)
{
    struct decoder *decoder = allocator->decoder;
    struct simt_code *code = decoder->code;
    struct constant *constants =
        ARENA_NEW(&code->arena, struct constant, decoder->constant_ids.count);
    for (int is_block_pass = 1; is_block_pass >= 0; is_block_pass--) {
        code->block_constant_count = code->constant_count;
        for (size_t i = 0; i < decoder->values.count; i++) {
            const struct virtual_value *value = &decoder->values.items[i];
            if (!value->is_constant || differs_between_blocks(&value->constant) != is_block_pass)
                continue;
            allocator->frame_indices[i] = code->register_count + code->constant_count;
            constants[code->constant_count++] = value->constant;
        }
    }
    code->constants = constants;
}

uint32_t *allocate_registers(struct decoder *decoder)
{
    struct simt_code *code = decoder->code;
    struct allocator allocator = {
        .decoder = decoder,
        .frame_indices = ARENA_NEW(&decoder->scratch, uint32_t, decoder->values.count)};
    scan_intervals(&allocator, find_live_intervals(decoder));
    code->register_count = (uint32_t)allocator.lane_bytes.count;
    code->register_lane_bytes =
        arena_copy(&code->arena, allocator.lane_bytes.items, code->register_count, 1);
    number_constants(&allocator);
    return allocator.frame_indices;
}
