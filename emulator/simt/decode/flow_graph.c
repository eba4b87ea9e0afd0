/* The basic blocks of the nodes. */
#include "decoder.h"

/* A cycle of jumps must not keep the decoder in a loop. */
enum { MAX_JUMP_CHAIN_LENGTH = 8 };

/* Returns the node at which execution does something, when it reaches the node at index. */
static uint32_t skip_jumps(const struct decoder *decoder, const uint32_t *labels, uint32_t index)
{
    for (size_t i = 0; i < MAX_JUMP_CHAIN_LENGTH && decoder->nodes.items[index].target_count == 1;
         i++)
        index = labels[decoder->nodes.items[index].targets[0]];
    return index;
}

void resolve_labels(struct decoder *decoder)
{
    const uint32_t *labels = decoder->labels.items;
    uint32_t *resolved = ARENA_NEW(&decoder->scratch, uint32_t, decoder->labels.count);
    for (size_t label = 0; label < decoder->labels.count; label++)
        resolved[label] = skip_jumps(decoder, labels, labels[label]);
    for (size_t i = 0; i < decoder->nodes.count; i++)
        for (size_t k = 0; k < decoder->nodes.items[i].target_count; k++)
            decoder->nodes.items[i].targets[k] = resolved[decoder->nodes.items[i].targets[k]];
}

/* Returns the block of each node. */
static uint32_t *number_blocks(struct decoder *decoder)
{
    const struct node *nodes = decoder->nodes.items;
    uint32_t *numbers = ARENA_NEW(&decoder->scratch, uint32_t, decoder->nodes.count + 1);
    for (size_t i = 0; i < decoder->nodes.count; i++) {
        numbers[i + 1] |= nodes[i].is_terminator;
        for (size_t k = 0; k < nodes[i].target_count; k++)
            numbers[nodes[i].targets[k]] = 1;
    }
    numbers[0] = 0;
    for (size_t i = 0; i < decoder->nodes.count; i++)
        numbers[i + 1] += numbers[i];
    return numbers;
}

struct flow_graph build_flow_graph(struct decoder *decoder)
{
    const uint32_t *numbers = number_blocks(decoder);
    struct flow_graph graph = {.block_count = numbers[decoder->nodes.count - 1] + 1};
    graph.blocks = ARENA_NEW(&decoder->scratch, struct basic_block, graph.block_count);
    for (uint32_t i = 0, first = 0; i < decoder->nodes.count; i++) {
        if (numbers[i + 1] == numbers[i])
            continue;
        const struct node *last = &decoder->nodes.items[i];
        struct basic_block *block = &graph.blocks[numbers[i]];
        *block = (struct basic_block){
            first, i + 1, {numbers[i + 1]}, last->is_terminator ? last->target_count : 1};
        for (size_t k = 0; k < last->target_count; k++)
            block->successors[k] = numbers[last->targets[k]];
        first = i + 1;
    }
    return graph;
}

void find_predecessors(struct decoder *decoder, struct flow_graph *graph)
{
    uint32_t *ends = ARENA_NEW(&decoder->scratch, uint32_t, graph->block_count + 1);
    for (uint32_t b = 0; b < graph->block_count; b++)
        for (size_t k = 0; k < graph->blocks[b].successor_count; k++)
            ends[graph->blocks[b].successors[k]]++;
    for (uint32_t b = 0; b < graph->block_count; b++)
        ends[b + 1] += ends[b];
    graph->predecessors = ARENA_NEW(&decoder->scratch, uint32_t, ends[graph->block_count]);
    for (uint32_t b = 0; b < graph->block_count; b++)
        for (size_t k = 0; k < graph->blocks[b].successor_count; k++)
            graph->predecessors[--ends[graph->blocks[b].successors[k]]] = b;
    graph->first_predecessor = ends;
}
