/* Launch limits, occupancy, and the time at which printf's output appears. */
#include "kernel_test.h"

#include <cuda_occupancy.h>

static const struct {
    const char *name;
    unsigned grid_height, block_width, block_height, shared_bytes;
    bool is_valid;
} shapes[] = {
    {"idle", 65535, 1, 1, 0, true},  {"idle", 65536, 1, 1, 0, false},
    {"idle", 0, 1, 1, 0, false},     {"idle", 1, 32, 32, 49152, true},
    {"idle", 1, 32, 33, 0, false},   {"idle", 1, 1, 0, 0, false},
    {"idle", 1, 1, 1, 49153, false}, {"bounded", 1, 2, 32, 0, true},
    {"bounded", 1, 65, 1, 0, false}, {"bounded", 1, 1, 1, 48153, false},
    {"exact", 1, 8, 2, 0, true},     {"exact", 1, 16, 1, 0, false},
    {"add", 1, 1, 1, 0, false} /* its arguments are missing */
};

TEST(a_launch_is_checked_against_the_limits_of_the_device_and_the_kernel)
{
    CUmodule module = load_module(module_text);
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        ck_assert_msg(cuLaunchKernel(get_function(module, shapes[i].name), 1, shapes[i].grid_height,
                                     1, shapes[i].block_width, shapes[i].block_height, 1,
                                     shapes[i].shared_bytes, NULL, NULL, NULL) ==
                          (shapes[i].is_valid ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE),
                      "shapes[%zu]", i);
    ASSERT_SUCCESS(cuCtxSynchronize());
}

TEST(arguments_can_come_from_a_buffer_or_the_deprecated_calls)
{
    CUmodule module = load_module(module_text);
    CUfunction add = get_function(module, "add");
    unsigned buffer[] = {2, 20};
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, buffer, CU_LAUNCH_PARAM_BUFFER_SIZE,
                     &(size_t){sizeof buffer}, CU_LAUNCH_PARAM_END};
    ASSERT_SUCCESS(cuLaunchKernel(add, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, extra));
    ck_assert_uint_eq(take_total(module), 22);
    ASSERT_SUCCESS(cuFuncSetBlockShape(add, 3, 1, 1) || cuParamSetSize(add, sizeof buffer));
    ASSERT_SUCCESS(cuParamSetv(add, 0, buffer, 1) || cuParamSeti(add, 4, 8));
    ASSERT_SUCCESS(cuLaunchGrid(add, 2, 5));
    ck_assert_uint_eq(take_total(module), 300);
}

static cudaOccDeviceProp get_device_properties(void)
{
    struct cudaDeviceProp device;
    ASSERT_SUCCESS(cudaGetDeviceProperties(&device, 0));
    return (cudaOccDeviceProp){device.major,
                               device.minor,
                               device.maxThreadsPerBlock,
                               device.maxThreadsPerMultiProcessor,
                               device.regsPerBlock,
                               device.regsPerMultiprocessor,
                               device.warpSize,
                               device.sharedMemPerBlock,
                               device.sharedMemPerMultiprocessor,
                               device.multiProcessorCount,
                               device.sharedMemPerBlockOptin,
                               device.reservedSharedMemPerBlock};
}

static const char *const capabilities[] = {"7.0", "7.5", "8.0",  "8.6", "8.7",
                                           "8.9", "9.0", "10.0", "12.0"};

TEST_LOOP(occupancy_equals_that_of_the_toolkits_calculator, 0, COUNT_OF(capabilities))
{
    setenv("OPENCUDART_EMULATE_CAPABILITY", capabilities[_i], 1);
    CUfunction function = get_function(
        load_module(".version 8.0\n.target sm_70\n.address_size 64\n.entry idle() { ret; }"),
        "idle");
    const cudaOccDeviceProp device = get_device_properties();
    const cudaOccDeviceState state = {.carveoutConfig = SHAREDMEM_CARVEOUT_DEFAULT};
    const cudaOccFuncAttributes attributes = {.maxThreadsPerBlock = 1024,
                                              .numRegs = 32,
                                              .shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN,
                                              .maxDynamicSharedSizeBytes = 60000};
    ASSERT_SUCCESS(
        cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000));
    for (int thread_count = 1; thread_count < 1100; thread_count += 37)
        for (size_t shared_bytes = 0; shared_bytes < 62000; shared_bytes += 313) {
            cudaOccResult expected;
            int block_count;
            ASSERT_SUCCESS(cudaOccMaxActiveBlocksPerMultiprocessor(
                &expected, &device, &attributes, &state, thread_count, shared_bytes));
            ASSERT_SUCCESS(cuOccupancyMaxActiveBlocksPerMultiprocessor(&block_count, function,
                                                                       thread_count, shared_bytes));
            ASSERT_RETURNS(expected.activeBlocksPerMultiprocessor, block_count);
        }
}

static const char printing_text[] = PTX_HEADER
    ".global .b8 format[3] = {104, 105, 0};\n"
    ".extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 arguments);\n"
    ".entry print(.param .u32 should_trap) {\n"
    "    .reg .u64 p; .reg .u32 flag; .reg .pred traps;\n"
    "    .param .b64 a; .param .b64 b; .param .b32 count;\n"
    "    cvta.global.u64 p, format; st.param.b64 [a], p; st.param.b64 [b], 0;\n"
    "    call (count), vprintf, (a, b);\n"
    "    ld.param.u32 flag, [should_trap]; setp.ne.u32 traps, flag, 0;\n"
    "    @traps trap;\n"
    "}\n";

TEST_LOOP(printf_output_appears_at_a_synchronization_or_a_fault, 0, 2)
{
    CUfunction function = get_function(load_module(printing_text), "print");
    fflush(stdout);
    capture_stderr();
    dup2(STDERR_FILENO, STDOUT_FILENO);
    ASSERT_SUCCESS(launch_1d(function, 1, 1, 0, (void *[]){&_i}));
    while (cuStreamQuery(NULL) == CUDA_ERROR_NOT_READY)
        usleep(100);
    ASSERT_TRUE(_i || !*read_stderr());
    ASSERT_RETURNS(_i ? CUDA_ERROR_LAUNCH_FAILED : CUDA_SUCCESS, cuCtxSynchronize());
    ASSERT_MEMORY_EQUAL(read_stderr(), "hi", 2);
}
