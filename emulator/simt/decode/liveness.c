/* The interval of positions outside which a register is never live. */
#include "decoder.h"

/* A list, for each value, of the blocks that define it or that use it before any definition. */
struct occurrence {
    uint32_t block, next;
    bool is_definition;
};

struct liveness {
    struct decoder *decoder;
    struct flow_graph graph;
    struct live_interval *intervals;
    ARRAY(struct occurrence) occurrences;
    uint32_t *last_occurrences; /* by value: 1 + an index in occurrences */
    /* By block: the last value that was found to be so. */
    value_id *defined_in, *live_into;
    uint32_t *stack;
};

static void extend_interval(struct live_interval *interval, uint32_t position)
{
    interval->start = position < interval->start ? position : interval->start;
    interval->end = position > interval->end ? position : interval->end;
}

static void add_occurrence(struct liveness *liveness, value_id value, uint32_t block,
                           uint32_t position, bool is_definition)
{
    if (liveness->decoder->values.items[value].is_constant)
        return;
    extend_interval(&liveness->intervals[value], position);
    const uint32_t last = liveness->last_occurrences[value];
    if (last && liveness->occurrences.items[last - 1].block == block &&
        (liveness->occurrences.items[last - 1].is_definition || !is_definition))
        return;
    *ARRAY_APPEND(&liveness->decoder->scratch, liveness->occurrences) =
        (struct occurrence){block, last, is_definition};
    liveness->last_occurrences[value] = (uint32_t)liveness->occurrences.count;
}

static void scan_block(struct liveness *liveness, uint32_t number)
{
    const struct basic_block *block = &liveness->graph.blocks[number];
    for (uint32_t i = block->first_node; i < block->end_node; i++) {
        const struct node *node = &liveness->decoder->nodes.items[i];
        for (size_t k = node->op.operand_count; k--;) {
            const bool is_output = k < node->op.output_count;
            add_occurrence(liveness, node->operands[k], number, 2 * i + is_output, is_output);
            if (node->needs_separate_outputs &&
                !liveness->decoder->values.items[node->operands[k]].is_constant)
                extend_interval(&liveness->intervals[node->operands[k]], 2 * i + 1);
        }
    }
}

/* Walks backward from a block that value is live into, as far as its definitions. */
static void propagate_use(struct liveness *liveness, value_id value, uint32_t first_block)
{
    const struct flow_graph *graph = &liveness->graph;
    size_t depth = 0;
    liveness->live_into[first_block] = value;
    for (liveness->stack[depth++] = first_block; depth;) {
        const uint32_t block = liveness->stack[--depth];
        extend_interval(&liveness->intervals[value], 2 * graph->blocks[block].first_node);
        EACH_PREDECESSOR(source, graph, block) {
            extend_interval(&liveness->intervals[value], 2 * graph->blocks[*source].end_node - 1);
            if (liveness->defined_in[*source] != value && liveness->live_into[*source] != value) {
                liveness->live_into[*source] = value;
                liveness->stack[depth++] = *source;
            }
        }
    }
}

static void propagate_uses(struct liveness *liveness, value_id value)
{
    const struct occurrence *occurrences = liveness->occurrences.items;
    for (uint32_t i = liveness->last_occurrences[value]; i; i = occurrences[i - 1].next)
        if (occurrences[i - 1].is_definition)
            liveness->defined_in[occurrences[i - 1].block] = value;
    for (uint32_t i = liveness->last_occurrences[value]; i; i = occurrences[i - 1].next)
        if (!occurrences[i - 1].is_definition &&
            liveness->live_into[occurrences[i - 1].block] != value)
            propagate_use(liveness, value, occurrences[i - 1].block);
}

struct live_interval *find_live_intervals(struct decoder *decoder)
{
    struct arena *arena = &decoder->scratch;
    const struct flow_graph graph = build_flow_graph(decoder);
    struct liveness liveness = {
        .decoder = decoder,
        .graph = graph,
        .intervals = ARENA_NEW(arena, struct live_interval, decoder->values.count),
        .last_occurrences = ARENA_NEW(arena, uint32_t, decoder->values.count),
        .defined_in = ARENA_NEW(arena, value_id, graph.block_count),
        .live_into = ARENA_NEW(arena, value_id, graph.block_count),
        .stack = ARENA_NEW(arena, uint32_t, graph.block_count)};
    find_predecessors(decoder, &liveness.graph);
    for (size_t value = 0; value < decoder->values.count; value++)
        liveness.intervals[value].start = UINT32_MAX;
    for (uint32_t block = 0; block < graph.block_count; block++)
        scan_block(&liveness, block);
    for (value_id value = 1; value < decoder->values.count; value++)
        propagate_uses(&liveness, value);
    return liveness.intervals;
}
