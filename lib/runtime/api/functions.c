#include "runtime/api/functions.h"

#include "runtime/context/context.h"
#include "runtime/core/major.h"
#include "runtime/registry/bindings.h"

ASSERT_SAME_VALUE(cudaFuncAttributeMaxDynamicSharedMemorySize,
                  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
ASSERT_SAME_VALUE(cudaFuncAttributeClusterSchedulingPolicyPreference,
                  CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE);
ASSERT_SAME_VALUE(cudaFuncCachePreferEqual, CU_FUNC_CACHE_PREFER_EQUAL);
ASSERT_SAME_VALUE(cudaSharedMemBankSizeEightByte, CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE);

/* The result of looking up `func` in the current context. */
struct lookup {
    const struct context *context;
    struct symbol *symbol; /* Null for what may be a cudaKernel_t. */
    bool may_have_faulted;
};

static inline cudaError_t look_up_function(const void *func, struct lookup *lookup)
{
    const struct thread *self = cache_tls_address(&thread);
    lookup->context = &self->context;
    lookup->may_have_faulted = !context_is_unchanged(self);
    if (UNLIKELY(lookup->may_have_faulted))
        TRY(context_adopt());
    REQUIRE(func, cudaErrorInvalidDeviceFunction);
    lookup->symbol = kernel_find(func);
    return cudaSuccess;
}

static inline cudaError_t resolve_registered(struct lookup lookup, CUfunction *function)
{
    const struct binding *binding;
    TRY(symbol_bind(lookup.symbol, lookup.context, &binding));
    *function = binding->function;
    return cudaSuccess;
}

static cudaError_t get_kernel(const void *func, struct lookup lookup, CUkernel *kernel)
{
    if (lookup.symbol)
        return symbol_get_kernel(lookup.symbol, kernel);
    *kernel = (CUkernel)func;
    return cudaSuccess;
}

cudaError_t function_resolve(const void *func, CUfunction *function)
{
    struct lookup lookup;
    TRY(look_up_function(func, &lookup));
    if (lookup.symbol)
        return resolve_registered(lookup, function);
    return from_driver(driver.cuKernelGetFunction(function, (CUkernel)func));
}

static bool is_in_another_context(CUstream stream, const struct context *context)
{
    CUcontext owner;
    return (uintptr_t)stream > (uintptr_t)CU_STREAM_PER_THREAD &&
           driver.cuStreamGetCtx(stream, &owner) == CUDA_SUCCESS && owner != context->handle;
}

/* A stream of another context needs the kernel in place of its function, which costs 3% of a
 * launch. Checking first costs 1%, so let the driver reject the function, unless a debugger would
 * report that or the stream may be on another device. */
cudaError_t function_resolve_for_launch(const void *func, CUstream stream, CUfunction *function)
{
    struct lookup lookup;
    if (!LAUNCHES_ANY_HANDLE)
        return function_resolve(func, function);
    TRY(look_up_function(func, &lookup));
    const bool checks_stream_first = runtime_is_debugged || runtime_device_count > 1;
    if (LIKELY(lookup.symbol &&
               !(checks_stream_first && is_in_another_context(stream, lookup.context))))
        return resolve_registered(lookup, function);
    CUkernel kernel;
    TRY(get_kernel(func, lookup, &kernel));
    *function = (CUfunction)kernel;
    return cudaSuccess;
}

cudaError_t function_resolve_kernel(const void *func, CUkernel *kernel)
{
    struct lookup lookup;
    TRY(look_up_function(func, &lookup));
    return get_kernel(func, lookup, kernel);
}

cudaError_t function_get_by_symbol(cudaFunction_t *function, const void *func)
{
    TRY(context_ensure());
    REQUIRE(kernel_find(func), cudaErrorInvalidDeviceFunction);
    return function ? function_resolve(func, function) : cudaSuccess;
}

cudaError_t function_get_kernel(cudaKernel_t *kernel, const void *func)
{
    TRY(context_ensure());
    REQUIRE(kernel, cudaErrorInvalidValue);
    REQUIRE(kernel_find(func), cudaErrorInvalidDeviceFunction);
    return function_resolve_kernel(func, kernel);
}

static CUresult read_attribute(int *value, CUfunction_attribute attribute,
                               const struct binding *binding, int device)
{
    if (ATTRIBUTES_OUTLIVE_CONTEXT)
        return driver.cuKernelGetAttribute(value, attribute, binding->kernel, device);
    return driver.cuFuncGetAttribute(value, attribute, binding->function);
}

/* The driver API can set these directly. */
static cudaError_t read_settable(struct cudaFuncAttributes *a, const struct binding *binding,
                                 int device)
{
#define READ(member, attribute) \
    TRY(from_driver(read_attribute(&a->member, CU_FUNC_ATTRIBUTE_##attribute, binding, device)))
    READ(maxDynamicSharedSizeBytes, MAX_DYNAMIC_SHARED_SIZE_BYTES);
    READ(preferredShmemCarveout, PREFERRED_SHARED_MEMORY_CARVEOUT);
    READ(requiredClusterWidth, REQUIRED_CLUSTER_WIDTH);
    READ(requiredClusterHeight, REQUIRED_CLUSTER_HEIGHT);
    READ(requiredClusterDepth, REQUIRED_CLUSTER_DEPTH);
    READ(nonPortableClusterSizeAllowed, NON_PORTABLE_CLUSTER_SIZE_ALLOWED);
    READ(clusterSchedulingPolicyPreference, CLUSTER_SCHEDULING_POLICY_PREFERENCE);
    return cudaSuccess;
}

cudaError_t function_get_attributes(struct cudaFuncAttributes *attributes, const void *func)
{
    struct lookup lookup;
    struct binding unregistered;
    const struct binding *binding = &unregistered;
    REQUIRE(attributes, cudaErrorInvalidValue);
    TRY(look_up_function(func, &lookup));
    TRY(lookup.symbol ? symbol_bind(lookup.symbol, lookup.context, &binding)
                      : kernel_bind((CUkernel)func, &unregistered));

    const int *fixed = binding->fixed;
    attributes->sharedSizeBytes = (size_t)fixed[CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES];
    attributes->constSizeBytes = (size_t)fixed[CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES];
    attributes->localSizeBytes = (size_t)fixed[CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES];
    attributes->maxThreadsPerBlock = fixed[CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK];
    attributes->ptxVersion = fixed[CU_FUNC_ATTRIBUTE_PTX_VERSION];
    attributes->binaryVersion = fixed[CU_FUNC_ATTRIBUTE_BINARY_VERSION];
    attributes->cacheModeCA = fixed[CU_FUNC_ATTRIBUTE_CACHE_MODE_CA];
    attributes->clusterDimMustBeSet = fixed[CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET];
    attributes->numRegs = fixed[CU_FUNC_ATTRIBUTE_NUM_REGS];
    /* Querying the function, unlike its kernel, reports a fault that the context has suffered. */
    if (UNLIKELY(lookup.may_have_faulted))
        TRY_DRIVER(cuFuncGetAttribute(&(int){0}, CU_FUNC_ATTRIBUTE_NUM_REGS, binding->function));
    return read_settable(attributes, binding, lookup.context->device);
}

cudaError_t function_set_attribute(const void *func, enum cudaFuncAttribute attribute, int value)
{
    const CUfunction_attribute driver_attribute = (CUfunction_attribute)attribute;
    if (ATTRIBUTES_OUTLIVE_CONTEXT) {
        CUkernel kernel;
        TRY(function_resolve_kernel(func, &kernel));
        return from_driver(
            driver.cuKernelSetAttribute(driver_attribute, value, kernel, thread.context.device));
    }
    CUfunction function;
    TRY(function_resolve(func, &function));
    return from_driver(driver.cuFuncSetAttribute(function, driver_attribute, value));
}

static cudaError_t resolve_to_configure(const void *func, CUfunction *function)
{
    TRY(context_ensure());
    REQUIRE(CONFIGURES_KERNEL_HANDLES || kernel_find(func), cudaErrorInvalidDeviceFunction);
    return function_resolve(func, function);
}

cudaError_t function_set_cache_config(const void *func, enum cudaFuncCache config)
{
    CUfunction function;
    TRY(resolve_to_configure(func, &function));
    return from_driver(driver.cuFuncSetCacheConfig(function, (CUfunc_cache)config));
}

cudaError_t function_set_shared_config(const void *func, enum cudaSharedMemConfig config)
{
    CUfunction function;
    TRY(resolve_to_configure(func, &function));
    return from_driver(driver.cuFuncSetSharedMemConfig(function, (CUsharedconfig)config));
}

cudaError_t function_get_name(const char **name, const void *func)
{
    CUfunction function;
    REQUIRE(name, cudaErrorInvalidValue);
    TRY(function_resolve(func, &function));
    return from_driver(driver.cuFuncGetName(name, function));
}

cudaError_t function_get_parameter(const void *func, size_t index, size_t *offset, size_t *size)
{
    CUfunction function;
    TRY(function_resolve(func, &function));
    return from_driver(driver.cuFuncGetParamInfo(function, index, offset, size));
}

cudaError_t function_count_parameters(const void *func, size_t *count)
{
    CUfunction function;
    TRY(function_resolve(func, &function));
    return from_driver(driver.cuFuncGetParamCount(function, count));
}
