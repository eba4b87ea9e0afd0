/* The allowed changes to an executable's copies and memsets. The driver is more lenient than its
   documentation: a memset may move to any kind of memory, a copy's endpoint only has to stay in
   pool, graph or other memory, and a copy of several rows may be set to what it is. */
#include "graphs.h"

#define SAME(field) (old->field == new->field)
#define SAME_END(end)                                                                   \
    (SAME(end##Array) && SAME(end##Host) && SAME(end##Device) && SAME(end##XInBytes) && \
     SAME(end##Y) && SAME(end##Z) && SAME(end##Pitch) && SAME(end##Height))

static bool is_linear(const CUDA_MEMCPY3D *copy)
{
    return copy->Height == 1 && copy->Depth == 1;
}

static bool is_copy_change_allowed(const CUDA_MEMCPY3D *old, const CUDA_MEMCPY3D *new)
{
    if (!SAME(dstMemoryType) || !SAME(srcMemoryType))
        return false;
    return (is_linear(old) && is_linear(new)) ||
           (SAME(WidthInBytes) && SAME(Height) && SAME(Depth) && SAME_END(dst) && SAME_END(src));
}

static bool is_fill_change_allowed(const CUDA_MEMSET_NODE_PARAMS_v2 *old,
                                   const CUDA_MEMSET_NODE_PARAMS_v2 *new)
{
    return SAME(height) && (old->height == 1 || (SAME(width) && SAME(elementSize) && SAME(pitch)));
}

static bool is_owner_change_allowed(const struct memory_owner *old, const struct memory_owner *new)
{
    if (old->kind == PAGEABLE || new->kind == PAGEABLE)
        return old->kind <= OF_CONTEXT && new->kind <= OF_CONTEXT;
    return SAME(kind) && SAME(device) && SAME(context_id);
}

bool content_is_change_allowed(const struct content *old, const struct content *new)
{
    switch (old->parameters.type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return content_get_context(old) == content_get_context(new);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return is_copy_change_allowed(&old->parameters.memcpy.copyParams,
                                      &new->parameters.memcpy.copyParams) &&
               is_owner_change_allowed(&old->memory_owners[TO], &new->memory_owners[TO]) &&
               is_owner_change_allowed(&old->memory_owners[FROM], &new->memory_owners[FROM]);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return is_fill_change_allowed(&old->parameters.memset, &new->parameters.memset) &&
               SAME(memory_owners[TO].device);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        return SAME(parameters.memOp.ctx);
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
        return SAME(parameters.conditional.type) && SAME(parameters.conditional.size) &&
               SAME(parameters.conditional.ctx);
    default:
        return true;
    }
}
