/* Kernel nodes. A node holds an immutable launch, and every change replaces it. */
#include "graphs.h"

#include <string.h>

enum { ATTRIBUTE_ID_COUNT = CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING + 1 };

/* Points the node's parameters at the launch's copy of the arguments. Takes over one reference. */
void kernel_node_set_launch(struct content *content, struct launch *launch)
{
    const uint32_t *grid = launch->grid_size, *block = launch->block_size;
    CUfunction function = launch->function;
    object_release(content->held);
    content->held = launch;
    content->parameters.kernel = (CUDA_KERNEL_NODE_PARAMS_v3){
        function,
        grid[0],
        grid[1],
        grid[2],
        block[0],
        block[1],
        block[2],
        launch->shared_bytes,
        launch->arguments,
        NULL,
        function->module->library->is_private ? NULL : function->kernel,
        function->object.context};
}

static CUresult set_launch_if_valid(struct content *content, struct launch *launch)
{
    const CUresult result = launch_check_runnable(launch);
    if (result)
        object_release(launch);
    else
        kernel_node_set_launch(content, launch);
    return result;
}

static CUresult resolve_function(CUfunction *out, const CUDA_KERNEL_NODE_PARAMS_v3 *parameters)
{
    CUcontext context = parameters->func ? NULL : parameters->ctx;
    *out = parameters->func ? parameters->func : (CUfunction)parameters->kern;
    VALID(*out);
    if (!kernel_check((CUkernel)*out))
        TRY(context_find(&context));
    return function_resolve(out, context);
}

CUresult kernel_node_initialize(struct content *content)
{
    const CUDA_KERNEL_NODE_PARAMS_v3 *node = &content->parameters.kernel;
    const CUlaunchConfig config = {node->gridDimX,
                                   node->gridDimY,
                                   node->gridDimZ,
                                   node->blockDimX,
                                   node->blockDimY,
                                   node->blockDimZ,
                                   .sharedMemBytes = node->sharedMemBytes};
    CUfunction function;
    struct launch *launch;
    TRY(resolve_function(&function, node));
    TRY(launch_create(&launch, function, &config, node->kernelParams, node->extra));
    return set_launch_if_valid(content, launch);
}

static CUresult replace_attributes(struct content *content, CUlaunchAttribute *attributes,
                                   unsigned count)
{
    struct launch *launch;
    TRY(launch_copy_with_attributes(&launch, content->held, attributes, count));
    return set_launch_if_valid(content, launch);
}

CUresult kernel_node_copy_attributes(struct content *destination, const struct content *source)
{
    const struct launch *launch = source->held;
    return replace_attributes(destination, launch->attributes, launch->attribute_count);
}

/* The size of an attribute's value, or 0 if kernel nodes do not have it. */
static size_t get_value_size(CUkernelNodeAttrID id)
{
#define VALUE_SIZE(name, member) \
    [CU_LAUNCH_ATTRIBUTE_##name] = sizeof(((CUlaunchAttributeValue *)0)->member)
    static const size_t sizes[ATTRIBUTE_ID_COUNT] = {
        VALUE_SIZE(ACCESS_POLICY_WINDOW, accessPolicyWindow),
        VALUE_SIZE(COOPERATIVE, cooperative),
        VALUE_SIZE(CLUSTER_DIMENSION, clusterDim),
        VALUE_SIZE(CLUSTER_SCHEDULING_POLICY_PREFERENCE, clusterSchedulingPolicyPreference),
        VALUE_SIZE(PRIORITY, priority),
        VALUE_SIZE(MEM_SYNC_DOMAIN_MAP, memSyncDomainMap),
        VALUE_SIZE(MEM_SYNC_DOMAIN, memSyncDomain),
        VALUE_SIZE(PREFERRED_CLUSTER_DIMENSION, preferredClusterDim),
        VALUE_SIZE(DEVICE_UPDATABLE_KERNEL_NODE, deviceUpdatableKernelNode),
        VALUE_SIZE(PREFERRED_SHARED_MEMORY_CARVEOUT, sharedMemCarveout),
        VALUE_SIZE(NVLINK_UTIL_CENTRIC_SCHEDULING, nvlinkUtilCentricScheduling)};
    return (unsigned)id < ATTRIBUTE_ID_COUNT ? sizes[id] : 0;
}

CUresult kernel_node_get_attribute(CUgraphNode node, CUkernelNodeAttrID id,
                                   CUkernelNodeAttrValue *out)
{
    const struct launch *launch = node->content.held;
    CUkernelNodeAttrValue value = {0};
    VALID(out && get_value_size(id));
    if (id == CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP)
        value.memSyncDomainMap.remote = 1;
    for (unsigned i = 0; i < launch->attribute_count; i++)
        if (launch->attributes[i].id == id)
            value = launch->attributes[i].value;
    memcpy(out, &value, get_value_size(id));
    return CUDA_SUCCESS;
}

CUresult kernel_node_set_attribute(CUgraphNode node, CUkernelNodeAttrID id,
                                   const CUkernelNodeAttrValue *value)
{
    const struct launch *launch = node->content.held;
    CUlaunchAttribute attributes[ATTRIBUTE_ID_COUNT] = {0};
    VALID(value && get_value_size(id));
    for (unsigned i = 0; i < launch->attribute_count; i++)
        if (get_value_size(launch->attributes[i].id))
            attributes[launch->attributes[i].id] = launch->attributes[i];
    attributes[id] = (CUlaunchAttribute){id, .value = *value};
    return replace_attributes(&node->content, attributes, ATTRIBUTE_ID_COUNT);
}
