/* Orders the basic blocks topologically, with each loop contiguous and its one backward branch at
   its end. The scheduler runs the lowest op first, so in this order lanes reconverge after each
   branch, at the end of each iteration, and after each loop. */
#include "decoder.h"

/* Blocks are numbered in reverse postorder, in which an edge to an earlier block closes a loop. */
struct placement {
    uint32_t loop;           /* 1 + the header of the innermost loop around the block, or 0 */
    uint32_t representative; /* of its union-find set: the outermost header found so far */
    uint32_t inner_count;    /* for a header: the other blocks of its loop, with the latch */
    uint32_t position, next_position;
    bool is_header;
    bool needs_latch; /* a jump to the header, at which lanes from all backward edges meet */
};

/* Returns the reachable blocks in postorder, and their number in count. */
static uint32_t *search_depth_first(struct decoder *decoder, const struct flow_graph *graph,
                                    uint32_t *count)
{
    uint32_t *order = ARENA_NEW(&decoder->scratch, uint32_t, graph->block_count);
    uint32_t *stack = ARENA_NEW(&decoder->scratch, uint32_t, graph->block_count);
    bool *is_visited = ARENA_NEW(&decoder->scratch, bool, graph->block_count);
    is_visited[0] = true;
    for (size_t depth = 1; depth;) {
        const struct basic_block *block = &graph->blocks[stack[depth - 1]];
        uint32_t next = 0; /* the later successor goes first, which keeps the text's order */
        for (size_t k = 0; k < block->successor_count; k++)
            if (!is_visited[block->successors[k]] && block->successors[k] > next)
                next = block->successors[k];
        is_visited[next] = true;
        if (next)
            stack[depth++] = next;
        else
            order[(*count)++] = stack[--depth];
    }
    return order;
}

static struct flow_graph sort_in_reverse_postorder(struct decoder *decoder,
                                                   const struct flow_graph *graph)
{
    struct flow_graph sorted = {0};
    const uint32_t *postorder = search_depth_first(decoder, graph, &sorted.block_count);
    uint32_t *numbers = ARENA_NEW(&decoder->scratch, uint32_t, graph->block_count);
    sorted.blocks = ARENA_NEW(&decoder->scratch, struct basic_block, sorted.block_count);
    for (uint32_t i = 0; i < sorted.block_count; i++)
        numbers[postorder[i]] = sorted.block_count - 1 - i;
    for (uint32_t i = 0; i < sorted.block_count; i++) {
        struct basic_block *block = &sorted.blocks[numbers[postorder[i]]];
        *block = graph->blocks[postorder[i]];
        for (size_t k = 0; k < block->successor_count; k++)
            block->successors[k] = numbers[block->successors[k]];
    }
    find_predecessors(decoder, &sorted);
    return sorted;
}

static uint32_t find_representative(struct placement *placements, uint32_t block)
{
    while (placements[block].representative != block)
        block = placements[block].representative =
            placements[placements[block].representative].representative;
    return block;
}

/* Adds all blocks that reach header's backward edges to its loop. Inner loops are complete. */
static void collect_loop(const struct flow_graph *graph, struct placement *placements,
                         uint32_t header, uint32_t *stack)
{
    struct placement *loop = &placements[header];
    size_t backward_edge_count = 0, depth = 0;
    EACH_PREDECESSOR(source, graph, header)
        if (*source >= header)
            loop->needs_latch |= backward_edge_count++ || placements[*source].loop ||
                                 (*source != header && placements[*source].is_header);
    loop->is_header = backward_edge_count;
    loop->inner_count = loop->needs_latch;
    for (stack[depth++] = header; depth;) {
        const uint32_t block = stack[--depth];
        EACH_PREDECESSOR(source, graph, block) {
            const uint32_t member = find_representative(placements, *source);
            if (member <= header)
                continue;
            placements[member].representative = header;
            placements[member].loop = header + 1;
            loop->inner_count += 1 + placements[member].inner_count;
            stack[depth++] = member;
        }
    }
}

/* Returns the number of positions. */
static uint32_t place_blocks(struct decoder *decoder, const struct flow_graph *graph,
                             struct placement *placements)
{
    uint32_t *stack = ARENA_NEW(&decoder->scratch, uint32_t, graph->block_count);
    uint32_t position_count = 0;
    for (uint32_t b = 0; b < graph->block_count; b++)
        placements[b].representative = b;
    for (uint32_t b = graph->block_count; b--;)
        collect_loop(graph, placements, b, stack);
    for (struct placement *block = placements; block < placements + graph->block_count; block++) {
        uint32_t *next = block->loop ? &placements[block->loop - 1].next_position : &position_count;
        block->position = *next;
        block->next_position = *next + 1;
        *next += 1 + block->inner_count;
    }
    return position_count;
}

/* Returns the blocks by position, with a latch as a block that has no nodes. */
static struct flow_graph arrange_blocks(struct decoder *decoder, const struct flow_graph *graph)
{
    struct placement *placements =
        ARENA_NEW(&decoder->scratch, struct placement, graph->block_count);
    struct flow_graph arranged = {.block_count = place_blocks(decoder, graph, placements)};
    arranged.blocks = ARENA_NEW(&decoder->scratch, struct basic_block, arranged.block_count);
    for (uint32_t b = 0; b < graph->block_count; b++) {
        const struct placement *placement = &placements[b];
        struct basic_block *block = &arranged.blocks[placement->position];
        *block = graph->blocks[b];
        for (size_t k = 0; k < block->successor_count; k++) {
            const struct placement *target = &placements[block->successors[k]];
            const bool goes_to_latch = block->successors[k] <= b && target->needs_latch;
            block->successors[k] = target->position + (goes_to_latch ? target->inner_count : 0);
        }
        if (placement->needs_latch)
            arranged.blocks[placement->position + placement->inner_count] =
                (struct basic_block){.successors = {placement->position}, .successor_count = 1};
    }
    return arranged;
}

/* Leaves the targets as positions of blocks. */
static void emit_block(struct decoder *decoder, const struct node *nodes,
                       const struct basic_block *block, uint32_t position)
{
    for (uint32_t i = block->first_node; i < block->end_node; i++)
        if (!nodes[i].is_removed && nodes[i].target_count != 1)
            *ARRAY_APPEND(&decoder->scratch, decoder->nodes) = nodes[i];
    if (!block->successor_count ||
        (block->successor_count == 1 && block->successors[0] == position + 1))
        return;
    if (block->successor_count == 1)
        emit_node(decoder, decoder->isa->jump, 0, NULL, 0);
    struct node *last = &decoder->nodes.items[decoder->nodes.count - 1];
    last->is_terminator = true;
    last->target_count = block->successor_count;
    memcpy(last->targets, block->successors, sizeof last->targets);
}

void order_blocks(struct decoder *decoder)
{
    const struct flow_graph original = build_flow_graph(decoder);
    const struct flow_graph sorted = sort_in_reverse_postorder(decoder, &original);
    const struct flow_graph graph = arrange_blocks(decoder, &sorted);
    const struct node *nodes = decoder->nodes.items;
    uint32_t *first_nodes = ARENA_NEW(&decoder->scratch, uint32_t, graph.block_count);
    decoder->nodes.capacity = decoder->nodes.count + graph.block_count;
    decoder->nodes.items = ARENA_NEW(&decoder->scratch, struct node, decoder->nodes.capacity);
    decoder->nodes.count = 0;
    for (uint32_t position = 0; position < graph.block_count; position++) {
        first_nodes[position] = (uint32_t)decoder->nodes.count;
        emit_block(decoder, nodes, &graph.blocks[position], position);
    }
    for (size_t i = 0; i < decoder->nodes.count; i++)
        for (size_t k = 0; k < decoder->nodes.items[i].target_count; k++)
            decoder->nodes.items[i].targets[k] = first_nodes[decoder->nodes.items[i].targets[k]];
}
