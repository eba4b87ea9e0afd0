#include "runtime/api/libraries.h"

#include "runtime/context/context.h"
#include "runtime/core/major.h"

ASSERT_SAME_SIZE(void *, CUdeviceptr);
ASSERT_SAME_VALUE(cudaJitOverrideDirectiveValues, CU_JIT_OVERRIDE_DIRECTIVE_VALUES);
ASSERT_SAME_VALUE(cudaLibraryBinaryIsPreserved, CU_LIBRARY_BINARY_IS_PRESERVED);

cudaError_t library_get_managed(void **address, size_t *size, cudaLibrary_t library,
                                const char *name)
{
    TRY(MANAGED_LOOKUP_NEEDS_CONTEXT ? context_ensure() : runtime_ensure());
    return from_driver(driver.cuLibraryGetManaged((CUdeviceptr *)address, size, library, name));
}

cudaError_t kernel_set_attribute(cudaKernel_t kernel, enum cudaFuncAttribute attribute, int value,
                                 int device)
{
    TRY(runtime_ensure());
    return from_driver(
        driver.cuKernelSetAttribute((CUfunction_attribute)attribute, value, kernel, device));
}
