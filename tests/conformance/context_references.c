/* The runtime holds exactly one reference to a primary context, whoever resets it. */
#include "scenario.h"

#include <cuda.h>

static int is_primary_active(void)
{
    unsigned flags;
    int is_active;
    ASSERT_SUCCESS(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    return is_active;
}

/* Releases references until the context is inactive, and returns how many there were. */
static int release_all(void)
{
    int count = 0;
    for (; count < 10 && is_primary_active(); count++)
        ASSERT_SUCCESS(cuDevicePrimaryCtxRelease(0));
    return count;
}

static void retain_primary(void)
{
    CUcontext context;
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&context, 0));
}

GPU_SCENARIO(reset_by_driver)
{
    for (int i = 0; i < 3; i++)
        ASSERT_SUCCESS(cudaFree(NULL) || cuDevicePrimaryCtxReset(0));
    PRINT_CALL(cudaFree(NULL));
    PRINT_VALUE(release_all());
}

GPU_SCENARIO(reset_and_retained_by_driver)
{
    ASSERT_SUCCESS(cudaFree(NULL) || cuDevicePrimaryCtxReset(0));
    retain_primary();
    PRINT_CALL(cudaFree(NULL));
    PRINT_VALUE(release_all());
}

GPU_SCENARIO(reset_by_both)
{
    ASSERT_SUCCESS(cudaFree(NULL) || cuDevicePrimaryCtxReset(0));
    PRINT_CALL(cudaDeviceReset());
    retain_primary();
    PRINT_VALUE(release_all());
}

GPU_SCENARIO(reset_by_runtime)
{
    ASSERT_SUCCESS(cudaFree(NULL));
    retain_primary();
    ASSERT_SUCCESS(cudaDeviceReset());
    PRINT_CALL(cudaFree(NULL));
    PRINT_VALUE(release_all());
}

GPU_SCENARIO(released_by_program)
{
    ASSERT_SUCCESS(cudaFree(NULL) || cuDevicePrimaryCtxRelease(0));
    PRINT_CALL(cudaFree(NULL));
    PRINT_VALUE(release_all());
}
