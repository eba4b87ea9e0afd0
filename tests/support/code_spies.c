#include "code_spies.h"

#include "mock_driver.h"

atomic_int loaded_library_count, launch_count, rejected_launch_count;
void (*_Atomic library_load_hook)(void);

MOCK(cuLibraryLoadData)(CUlibrary *library, const void *code)
{
    if (library_load_hook)
        library_load_hook();
    const CUresult result = cuLibraryLoadData(library, code, NULL, NULL, 0, NULL, NULL, 0);
    loaded_library_count += result == CUDA_SUCCESS;
    return result;
}

MOCK(cuLibraryUnload)(CUlibrary library)
{
    loaded_library_count--;
    return cuLibraryUnload(library);
}

MOCK(cuLaunchKernelEx)
(const CUlaunchConfig *config, CUfunction function, void **arguments, void **extra)
{
    const CUresult result = cuLaunchKernelEx(config, function, arguments, extra);
    launch_count += result == CUDA_SUCCESS;
    rejected_launch_count += result != CUDA_SUCCESS;
    return result;
}

MOCK(cuLaunchKernel)
(CUfunction function, unsigned x, unsigned y, unsigned z, unsigned i, unsigned j, unsigned k,
 unsigned shared_bytes, CUstream stream, void **arguments, void **extra)
{
    const CUlaunchConfig config = {x, y, z, i, j, k, shared_bytes, stream, NULL, 0};
    return mock_cuLaunchKernelEx(&config, function, arguments, extra);
}
