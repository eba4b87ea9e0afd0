#include "observe/explain/explain_kernel.h"

#include "fatbin/fatbin.h"
#include "observe/common/driver_queries.h"
#include "observe/explain/runtime_errors.h"

/* The device and kernel whose limits apply. */
struct target {
    const struct driver_access *access;
    CUdevice device;
    struct symbol_info symbol;
};

/* Both return UINT_MAX if the query fails. */

static unsigned get_device_attribute(const struct target *target, CUdevice_attribute attribute)
{
    int value = -1;
    target->access->table->cuDeviceGetAttribute(&value, attribute, target->device);
    return (unsigned)value;
}

static unsigned get_kernel_attribute(const struct target *target, CUfunction_attribute attribute)
{
    int value = -1;
    target->access->table->cuFuncGetAttribute(&value, attribute, target->symbol.function);
    return (unsigned)value;
}

static bool explain_dimensions(struct strbuf *explanation, const struct target *target,
                               const struct launch_shape *shape)
{
    const struct launch_violation violation =
        target->access->find_launch_violation(target->device, shape->grid, shape->block);
    return violation.kind != LAUNCH_VALID &&
           strbuf_printf(explanation, "the %s's %c is %llu, and this device allows 1 to %u",
                         violation.kind == LAUNCH_GRID ? "grid" : "block", "xyz"[violation.axis],
                         violation.value, violation.limit);
}

static bool explain_device_limits(struct strbuf *explanation, const struct target *target,
                                  const struct launch_shape *shape)
{
    const unsigned max_shared_bytes =
        get_device_attribute(target, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    const unsigned max_thread_count =
        get_device_attribute(target, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    const double thread_count = (double)shape->block[0] * shape->block[1] * shape->block[2];
    if (thread_count > max_thread_count)
        return strbuf_printf(explanation, "%.0f threads a block, and this device allows %u",
                             thread_count, max_thread_count);
    if (shape->shared_bytes > max_shared_bytes)
        return strbuf_printf(explanation, "%zu bytes of shared memory, and this device allows %u",
                             shape->shared_bytes, max_shared_bytes);
    return explain_dimensions(explanation, target, shape);
}

static bool explain_kernel_limits(struct strbuf *explanation, const struct target *target,
                                  const struct launch_shape *shape)
{
    const unsigned thread_count = shape->block[0] * shape->block[1] * shape->block[2];
    const unsigned max_thread_count =
        get_kernel_attribute(target, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    const unsigned max_shared_bytes =
        get_kernel_attribute(target, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
    if (thread_count > max_thread_count)
        return strbuf_printf(
            explanation,
            "%u threads a block, and this kernel's registers or launch bounds allow %u",
            thread_count, max_thread_count);
    return shape->shared_bytes > max_shared_bytes &&
           strbuf_printf(explanation,
                         "%zu bytes of shared memory, and this kernel allows %u until "
                         "cudaFuncAttributeMaxDynamicSharedMemorySize is raised",
                         shape->shared_bytes, max_shared_bytes);
}

static bool explain_shape(struct strbuf *explanation, const struct target *target,
                          const struct launch_shape *shape)
{
    return shape->is_known &&
           (explain_device_limits(explanation, target, shape) ||
            (target->symbol.function && explain_kernel_limits(explanation, target, shape)));
}

static void append_targets(struct strbuf *explanation, const void *wrapper)
{
    const void *container = fatbin_unwrap(wrapper);
    struct fatbin_reader reader;
    char targets[256] = "";
    if (fatbin_is_container(container) &&
        fatbin_open(&reader, container, fatbin_get_size(container)))
        fatbin_list_targets(reader, targets, sizeof targets);
    strbuf_append(explanation, *targets ? targets : "other architectures");
}

static bool explain_architecture(struct strbuf *explanation, const struct target *target,
                                 bool has_device)
{
    strbuf_append(explanation, "it was built for ");
    append_targets(explanation, target->symbol.fatbin);
    return !has_device ||
           strbuf_printf(
               explanation, ", and this device is sm_%u%u",
               get_device_attribute(target, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
               get_device_attribute(target, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

/* Returns the kernel or variable that the call takes, or null. */
static const void *get_symbol_argument(const struct call *call)
{
    for (size_t i = 0; call->function->parameters[i].name; i++)
        if (call->function->parameters[i].role == ROLE_SYMBOL)
            return *(const void *const *)call->arguments[i];
    return call->traits->kernel;
}

/* Returns false if no context is current. */
static bool find_target(const struct call *call, struct target *target)
{
    const struct context_info context = driver_query_context(call_get_driver(call));
    const void *handle = get_symbol_argument(call);
    *target = (struct target){.access = call_get_driver(call), .device = context.device};
    if (handle)
        call->traits->front_end->get_symbol_info(handle, &target->symbol);
    return context.handle;
}

bool explain_kernel(struct strbuf *explanation, const struct call *call)
{
    struct target target;
    switch (call->error) {
    case CUDA_ERROR_NO_BINARY_FOR_GPU:
        return explain_architecture(explanation, &target, find_target(call, &target));
    case CUDA_ERROR_INVALID_VALUE:
    case CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:
    case RUNTIME_ERROR_INVALID_CONFIGURATION:
        return call->traits->action == ACTION_LAUNCH && find_target(call, &target) &&
               explain_shape(explanation, &target, &call->traits->launch);
    default:
        return false;
    }
}
