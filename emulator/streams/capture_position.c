/* The position of a stream or an event in a capture. */
#include "streams.h"

#include <search.h>
#include <stdlib.h>

void capture_position_clear(struct capture_position *position)
{
    object_release(position->capture);
    free(position->nodes);
    free(position->edges);
    *position = (struct capture_position){0};
}

/* tree is the set of position's nodes. Returns false if memory runs out. */
static bool append_unique(struct capture_position *position, void **tree, const CUgraphNode *nodes,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (tfind(nodes[i], tree, object_compare_addresses))
            continue;
        if (!tsearch(nodes[i], tree, object_compare_addresses))
            return false;
        position->nodes[position->count++] = nodes[i];
    }
    return true;
}

static void keep_node(void *node)
{
    (void)node;
}

/* nodes may alias position->nodes, which the program got from capture_get_info. */
CUresult capture_position_rebuild(struct capture_position *position, struct capture *capture,
                                  size_t retained_count, const CUgraphNode *nodes, size_t count)
{
    struct capture_position next = {
        .capture = object_retain(capture),
        .nodes = calloc(retained_count + count + 1, sizeof(CUgraphNode)),
        .edges = calloc(retained_count + count + 1, sizeof *next.edges)};
    void *tree = NULL;
    const bool is_built = next.nodes && next.edges &&
                          append_unique(&next, &tree, position->nodes, retained_count) &&
                          append_unique(&next, &tree, nodes, count);
    tdestroy(tree, keep_node);
    if (!is_built) {
        capture_position_clear(&next);
        return capture_invalidate(capture, CUDA_ERROR_OUT_OF_MEMORY);
    }
    capture_position_clear(position);
    return PUT(position, next);
}

CUresult capture_position_extend(struct capture_position *position, struct capture *capture,
                                 const CUgraphNode *nodes, size_t count)
{
    return capture_position_rebuild(position, capture, position->count, nodes, count);
}
