/* The attributes of kernels and functions. */
#include "kernels.h"

/* PTX has no register allocation. At this count, registers never limit occupancy. */
enum { REPORTED_REGISTER_COUNT = 32 };

static bool is_set(const struct function_settings *settings, CUfunction_attribute attribute)
{
    return settings->is_set_mask >> attribute & 1;
}

static int get_max_threads(const struct ptx_function *entry)
{
    const uint32_t *size =
        entry->max_block_size[0] ? entry->max_block_size : entry->required_block_size;
    uint64_t count = size[0];
    for (int i = 1; i < 3 && count <= SIMT_MAX_BLOCK_THREADS; i++)
        count *= size[i] ? size[i] : 1;
    return count && count < SIMT_MAX_BLOCK_THREADS ? (int)count : SIMT_MAX_BLOCK_THREADS;
}

static int saturate_to_int(uint64_t value)
{
    return value < INT32_MAX ? (int)value : INT32_MAX;
}

static int get_remaining_shared_bytes(CUkernel kernel, CUdevice_attribute limit)
{
    return device_get_fixed_attribute(limit) - saturate_to_int(kernel->resources.shared_bytes);
}

static int get_default(CUkernel kernel, CUfunction_attribute attribute)
{
    const struct ptx_function *entry = kernel->entry;
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
        return get_max_threads(entry);
    case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
        return saturate_to_int(kernel->resources.shared_bytes);
    case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
        return saturate_to_int(kernel->resources.const_bytes);
    case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
        return saturate_to_int(kernel->resources.local_bytes);
    case CU_FUNC_ATTRIBUTE_NUM_REGS:
        return entry->max_register_count && entry->max_register_count < REPORTED_REGISTER_COUNT
                   ? (int)entry->max_register_count
                   : REPORTED_REGISTER_COUNT;
    case CU_FUNC_ATTRIBUTE_PTX_VERSION:
        return (int)entry->target;
    case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
        return capability->architecture;
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        return get_remaining_shared_bytes(kernel, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        return CU_SHAREDMEM_CARVEOUT_DEFAULT;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET:
        return entry->has_explicit_cluster;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
        return (int)
            entry->required_cluster_size[attribute - CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH];
    default:
        return 0;
    }
}

static int get_kernel_value(CUkernel kernel, CUfunction_attribute attribute, CUdevice device)
{
    const struct function_settings *settings = &kernel->device_settings[device];
    return is_set(settings, attribute) ? settings->values[attribute]
                                       : get_default(kernel, attribute);
}

int function_get_value(CUfunction function, CUfunction_attribute attribute)
{
    return is_set(&function->settings, attribute)
               ? function->settings.values[attribute]
               : get_kernel_value(function->kernel, attribute, function->object.context->device);
}

CUresult function_get_attribute(int *out, CUfunction_attribute attribute, CUfunction function)
{
    VALID((unsigned)attribute < CU_FUNC_ATTRIBUTE_MAX);
    return PUT(out, function_get_value(function, attribute));
}

CUresult kernel_get_attribute(int *out, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device)
{
    TRY(device_check(device));
    VALID((unsigned)attribute < CU_FUNC_ATTRIBUTE_MAX);
    return PUT(out, get_kernel_value(kernel, attribute, device));
}

static bool is_valid_setting(CUkernel kernel, CUfunction_attribute attribute, int value)
{
    switch (attribute) {
    case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        return value >= 0 &&
               value <= get_remaining_shared_bytes(
                            kernel, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
        return value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED;
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT:
    case CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH:
    case CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
        return value >= 0;
    case CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
        return (unsigned)value <= CU_CLUSTER_SCHEDULING_POLICY_LOAD_BALANCING;
    default:
        return false;
    }
}

static CUresult set_value(struct function_settings *settings, CUkernel kernel,
                          CUfunction_attribute attribute, int value)
{
    VALID(is_valid_setting(kernel, attribute, value));
    settings->is_set_mask |= 1U << attribute;
    return PUT(&settings->values[attribute], value);
}

CUresult function_set_attribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    return set_value(&function->settings, function->kernel, attribute, value);
}

CUresult kernel_set_attribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device)
{
    TRY(device_check(device));
    return set_value(&kernel->device_settings[device], kernel, attribute, value);
}
