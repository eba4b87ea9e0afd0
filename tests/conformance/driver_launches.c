/* Launches, function attributes and occupancy with the driver API. */
#include "ptx_module.h"

static CUmodule module;
static CUfunction idle, add, bounded, exact;
static unsigned char first = 1;
static unsigned second = 10;
static void *arguments[] = {&first, &second};

static void load_functions(void)
{
    module = load_module(module_text);
    idle = get_function(module, "idle");
    add = get_function(module, "add");
    bounded = get_function(module, "bounded");
    exact = get_function(module, "exact");
}

static CUresult launch_with_buffer(size_t size, void **separate_arguments)
{
    static unsigned buffer[2048] = {2, 20};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    return cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, NULL, separate_arguments, extra);
}

UNRECORDED_SCENARIO(validation)
{
    load_functions();
    PRINT_VALUE(launch_1d(add, 2, 3, 0, arguments)), PRINT_VALUE(take_total(module));
    PRINT_VALUE(launch_1d(NULL, 1, 1, 0, arguments));
    PRINT_VALUE(launch_1d(add, 1, 1, 0, NULL));
    PRINT_VALUE(launch_1d(add, 0, 1, 0, arguments));
    PRINT_VALUE(launch_1d(add, 1U << 31, 1, 0, arguments));
    PRINT_VALUE(launch_1d(add, 1, 0, 0, arguments));
    PRINT_VALUE(launch_1d(add, 1, 1025, 0, arguments));
    PRINT_VALUE(launch_1d(bounded, 1, 65, 0, NULL));
    PRINT_VALUE(cuLaunchKernel(bounded, 1, 1, 1, 2, 32, 1, 0, NULL, NULL, NULL));
    PRINT_VALUE(launch_1d(exact, 1, 16, 0, NULL));
    PRINT_VALUE(cuLaunchKernel(exact, 1, 1, 1, 8, 2, 1, 0, NULL, NULL, NULL));
    PRINT_VALUE(launch_1d(exact, 1, 1, 0, NULL));
    PRINT_VALUE(launch_1d(idle, 1, 1, 49152, NULL));
    PRINT_VALUE(launch_1d(idle, 1, 1, 49153, NULL));
    PRINT_VALUE(launch_1d(bounded, 1, 1, 48152, NULL));
    PRINT_VALUE(launch_1d(bounded, 1, 1, 48153, NULL));
    PRINT_VALUE(take_total(module));
    PRINT_VALUE(launch_with_buffer(8, NULL)), PRINT_VALUE(take_total(module));
    PRINT_VALUE(launch_with_buffer(8, arguments));
    PRINT_VALUE(launch_with_buffer(0, NULL));
    PRINT_VALUE(launch_with_buffer(4, NULL));
    PRINT_VALUE(launch_with_buffer(16, NULL));
    PRINT_VALUE(launch_with_buffer(8192, NULL));
    PRINT_VALUE(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, (void *[]){(void *)9, 0, 0}));
    PRINT_VALUE(
        cuLaunchKernel(idle, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, (void *[]){CU_LAUNCH_PARAM_END}));
    PRINT_VALUE(cuLaunchKernelEx(NULL, idle, NULL, NULL));
    create_context();
    PRINT_VALUE(launch_1d(idle, 1, 1, 0, NULL));
}

UNRECORDED_SCENARIO(deprecated_calls)
{
    load_functions();
    PRINT_VALUE(cuFuncSetBlockShape(add, 3, 1, 1));
    PRINT_VALUE(cuFuncSetSharedSize(add, 16));
    PRINT_VALUE(cuParamSetv(add, 0, &first, sizeof first));
    PRINT_VALUE(cuParamSeti(add, 4, 10));
    PRINT_VALUE(cuParamSetSize(add, 8));
    PRINT_VALUE(cuLaunch(add)), PRINT_VALUE(take_total(module));
    PRINT_VALUE(cuLaunchGrid(add, 2, 5)), PRINT_VALUE(take_total(module));
    PRINT_VALUE(cuParamSetf(add, 4, 0));
    PRINT_VALUE(cuLaunchGridAsync(add, 2, 1, NULL)), PRINT_VALUE(take_total(module));
    PRINT_VALUE(cuFuncSetBlockShape(add, 0, 1, 1));
    PRINT_VALUE(cuParamSeti(add, -4, 10));
    PRINT_VALUE(cuParamSeti(add, 1 << 20, 10));
    PRINT_VALUE(cuParamSetSize(add, 1 << 20));
}

UNRECORDED_SCENARIO(launch_attributes)
{
    load_functions();
    for (int id = 0; id <= 17; id++) {
        CUlaunchAttribute attribute = {.id = id};
        const CUlaunchConfig config = {1, 1, 1, 1, 1, 1, .attrs = &attribute, .numAttrs = 1};
        printf("attribute %d, zeroed: %d\n", id, cuLaunchKernelEx(&config, idle, NULL, NULL));
    }
    PRINT_VALUE(cuCtxSynchronize());
}

static int get_attribute(CUfunction function, CUfunction_attribute attribute)
{
    int value;
    ASSERT_SUCCESS(cuFuncGetAttribute(&value, attribute, function));
    return value;
}

/* The register count is ptxas's choice. */
static void print_attributes(CUfunction function)
{
    for (int attribute = 0; attribute <= 15; attribute++)
        if (attribute != CU_FUNC_ATTRIBUTE_NUM_REGS)
            printf(" %d:%d", attribute, get_attribute(function, attribute));
    putchar('\n');
}

UNRECORDED_SCENARIO(function_attributes)
{
    static const int values[] = {-2, -1, 0, 1, 2, 3, 100, 101, 231448, 231449};
    int value;
    load_functions();
    print_attributes(idle), print_attributes(bounded), print_attributes(exact);
    PRINT_VALUE(cuFuncGetAttribute(&value, 99, idle));
    PRINT_VALUE(cuFuncGetAttribute(NULL, 0, idle));
    PRINT_VALUE(cuFuncGetAttribute(&value, 0, NULL));
    for (int attribute = 0; attribute <= 16; attribute++) {
        printf("attribute %d:", attribute);
        for (size_t i = 0; i < sizeof values / sizeof *values; i++)
            printf(" %d", cuFuncSetAttribute(bounded, attribute, values[i]));
        putchar('\n');
    }
    print_attributes(bounded);
    PRINT_VALUE(cuFuncSetCacheConfig(idle, 4));
    PRINT_VALUE(cuFuncSetSharedMemConfig(idle, 3));
}

UNRECORDED_SCENARIO(kernel_attributes)
{
    const CUfunction_attribute dynamic = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    CUlibrary library;
    CUkernel kernel;
    int value = 0;
    ASSERT_SUCCESS(cudaSetDevice(0));
    ASSERT_SUCCESS(cuLibraryLoadData(&library, module_text, NULL, NULL, 0, NULL, NULL, 0));
    ASSERT_SUCCESS(cuLibraryGetKernel(&kernel, library, "idle") ||
                   cuKernelGetFunction(&idle, kernel));
    PRINT_VALUE(cuKernelSetAttribute(dynamic, 1000, kernel, 0)),
        PRINT_VALUE(get_attribute(idle, dynamic));
    PRINT_VALUE(cuFuncSetAttribute(idle, dynamic, 2000));
    PRINT_VALUE(cuKernelGetAttribute(&value, dynamic, kernel, 0)), PRINT_VALUE(value);
    PRINT_VALUE(cuKernelSetAttribute(dynamic, 3000, kernel, 0)),
        PRINT_VALUE(get_attribute(idle, dynamic));
    PRINT_VALUE(launch_1d((CUfunction)kernel, 1, 1, 2500, NULL));
    PRINT_VALUE(cuKernelGetAttribute(&value, dynamic, kernel, 99));
    PRINT_VALUE(cuKernelGetAttribute(&value, dynamic, (CUkernel)idle, 0));
    PRINT_VALUE(cuKernelGetFunction(&add, (CUkernel)idle));
    PRINT_VALUE(cuFuncGetAttribute(&value, dynamic, (CUfunction)kernel));
    PRINT_VALUE(cuFuncSetAttribute((CUfunction)kernel, dynamic, 1));
    PRINT_VALUE(cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_L1, 0));
    PRINT_VALUE(cuKernelSetCacheConfig(kernel, 4, 0));
    PRINT_VALUE(cuOccupancyMaxActiveBlocksPerMultiprocessor(&value, (CUfunction)kernel, 32, 0));
}

static void print_occupancy(CUfunction function)
{
    static const int thread_counts[] = {1, 64, 65, 200, 1024, 1025};
    static const size_t shared_sizes[] = {0, 7000, 7297, 40000, 49153};
    for (size_t i = 0; i < sizeof thread_counts / sizeof *thread_counts; i++) {
        printf("%d threads:", thread_counts[i]);
        for (size_t j = 0; j < sizeof shared_sizes / sizeof *shared_sizes; j++) {
            int block_count = -1;
            const CUresult result = cuOccupancyMaxActiveBlocksPerMultiprocessor(
                &block_count, function, thread_counts[i], shared_sizes[j]);
            printf(" %d,%d", result, block_count);
        }
        for (int block_count = 1; block_count < 64; block_count = 2 * block_count + 1) {
            size_t size = 1;
            const CUresult result = cuOccupancyAvailableDynamicSMemPerBlock(
                &size, function, block_count, thread_counts[i]);
            printf(" %d:%d,%zu", block_count, result, size);
        }
        putchar('\n');
    }
}

static size_t get_shared_bytes(int thread_count)
{
    return 100 * (size_t)thread_count;
}

static void print_best_block(CUfunction function, CUoccupancyB2DSize get_size, int thread_limit)
{
    int grid_size = -1, block_size = -1, sm_count;
    ASSERT_SUCCESS(cuDeviceGetAttribute(&sm_count, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 0));
    const CUresult result = cuOccupancyMaxPotentialBlockSize(&grid_size, &block_size, function,
                                                             get_size, 0, thread_limit);
    printf("%d: %d blocks of %d threads on each SM\n", result, grid_size / sm_count, block_size);
}

UNRECORDED_SCENARIO(occupancy)
{
    load_functions();
    print_occupancy(idle), print_occupancy(bounded);
    print_best_block(idle, NULL, 0), print_best_block(idle, NULL, 100);
    print_best_block(idle, get_shared_bytes, 0), print_best_block(bounded, NULL, 0);
    print_best_block(idle, NULL, -1);
    ASSERT_SUCCESS(
        cuFuncSetAttribute(idle, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 200000));
    print_occupancy(idle);
}
