/* The calls that nvcc-generated code makes for launches and variables. */
#include "registered_module.h"
#include "suite.h"

#include <pthread.h>

static void expect_configuration(unsigned size, cudaStream_t expected)
{
    dim3 grid, block;
    size_t shared;
    cudaStream_t stream;
    ASSERT_SUCCESS(__cudaPopCallConfiguration(&grid, &block, &shared, &stream));
    ck_assert(grid.x == size && block.z == size && shared == size && stream == expected);
}

TEST(configurations_nest)
{
    dim3 size;
    ASSERT_SUCCESS(
        __cudaPushCallConfiguration((dim3){2, 1, 1}, (dim3){1, 1, 2}, 2, cudaStreamLegacy));
    ASSERT_SUCCESS(
        __cudaPushCallConfiguration((dim3){3, 1, 1}, (dim3){1, 1, 3}, 3, cudaStreamPerThread));
    expect_configuration(3, cudaStreamPerThread);
    expect_configuration(2, cudaStreamLegacy);
    ASSERT_RETURNS(cudaErrorMissingConfiguration,
                   __cudaPopCallConfiguration(&size, &size, NULL, NULL));
}

TEST(a_managed_variable_is_a_symbol_until_its_module_is_unregistered)
{
    void *address;
    size_t size;
    void **module = code_register();
    ck_assert(__cudaInitModule(module));
    ASSERT_SUCCESS(cudaGetSymbolAddress(&address, managed[1]) ||
                   cudaGetSymbolSize(&size, managed[1]));
    ck_assert(address == managed[1] && address != managed[0] && size == sizeof(int));
    __cudaUnregisterFatBinary(module);
    ASSERT_RETURNS(cudaErrorInvalidSymbol, cudaGetSymbolSize(&size, managed[1]));
}

TEST(a_kernel_in_several_modules_stays_registered_until_the_last)
{
    void **first = code_register(), **second = code_register(), **third = code_register();
    __cudaUnregisterFatBinary(second);
    __cudaUnregisterFatBinary(first);
    ASSERT_SUCCESS(code_launch(1, NULL));
    ck_assert_int_eq(last_launch.kernel, 1);
    __cudaUnregisterFatBinary(third);
    ck_assert_int_eq(loaded_library_count, 0);
}

static void *launch_each_kernel_once(void *barrier)
{
    const dim3 one = {1, 1, 1};
    int *output;
    ASSERT_SUCCESS(cudaMallocHost((void **)&output, 4 * sizeof *output));
    for (int kernel = 0; kernel < KERNEL_COUNT; kernel++) {
        pthread_barrier_wait(barrier);
        ASSERT_SUCCESS(cudaLaunchKernel(&kernels[kernel], one, one, (void *[]){&output}, 0,
                                        cudaStreamPerThread) ||
                       cudaStreamSynchronize(cudaStreamPerThread));
        ASSERT_RETURNS(kernel, output[2]);
    }
    return NULL;
}

TEST(threads_that_first_launch_a_kernel_at_once_share_one_load)
{
    pthread_t threads[4];
    pthread_barrier_t barrier;
    code_register();
    ASSERT_SUCCESS(pthread_barrier_init(&barrier, NULL, COUNT_OF(threads)));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ASSERT_SUCCESS(pthread_create(&threads[i], NULL, launch_each_kernel_once, &barrier));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ASSERT_SUCCESS(pthread_join(threads[i], NULL));
    ck_assert_int_eq(loaded_library_count, 1);
}
