#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

uint32_t results[MAX_THREAD_COUNT], data[DATA_WORD_COUNT];
unsigned thread_count;

static CUdeviceptr device_results, device_data;
static int captured_descriptor, saved_descriptor;

static const char kernel_format[] =
    PTX_HEADER "%s\n"
               ".entry test(.param .u64 results, .param .u64 data) {\n"
               ".reg .b32 %%t, %%lane, %%result, %%r<16>; .reg .b64 %%slot, %%data, %%rd<16>;\n"
               ".reg .b16 %%h<8>; .reg .f32 %%f<8>; .reg .pred %%p<8>;\n"
               "{ .reg .b32 a, b;\n"
               "mov.u32 %%t, %%ctaid.z;\n"
               "mov.u32 a, %%nctaid.y; mov.u32 b, %%ctaid.y; mad.lo.u32 %%t, %%t, a, b;\n"
               "mov.u32 a, %%nctaid.x; mov.u32 b, %%ctaid.x; mad.lo.u32 %%t, %%t, a, b;\n"
               "mov.u32 a, %%ntid.z; mov.u32 b, %%tid.z; mad.lo.u32 %%t, %%t, a, b;\n"
               "mov.u32 a, %%ntid.y; mov.u32 b, %%tid.y; mad.lo.u32 %%t, %%t, a, b;\n"
               "mov.u32 a, %%ntid.x; mov.u32 b, %%tid.x; mad.lo.u32 %%t, %%t, a, b; }\n"
               "mov.u32 %%lane, %%laneid; mov.u32 %%result, 0; ld.param.u64 %%data, [data];\n"
               "ld.param.u64 %%slot, [results]; mad.wide.u32 %%slot, %%t, 4, %%slot;\n"
               "%s\n"
               "st.global.u32 [%%slot], %%result;\n"
               "}\n";

void create_context(void)
{
    static CUcontext context;
    if (context)
        return;
    ASSERT_SUCCESS(cuInit(0));
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&context, 0));
    ASSERT_SUCCESS(cuCtxSetCurrent(context));
    ASSERT_SUCCESS(cuMemAlloc(&device_results, sizeof results));
    ASSERT_SUCCESS(cuMemAlloc(&device_data, sizeof data));
}

CUresult load_module(CUmodule *module, const char *text, char log[KIB])
{
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    create_context();
    *log = 0;
    return cuModuleLoadDataEx(module, text, COUNT_OF(options), options,
                              (void *[]){log, (void *)KIB});
}

/* "make fuzz-ptx" collects the tests' kernels as its seeds. */
static void save_seed(const char *text)
{
    char path[KIB];
    if (!getenv("PTX_SEED_DIRECTORY"))
        return;
    snprintf(path, sizeof path, "%s/seed-XXXXXX", getenv("PTX_SEED_DIRECTORY"));
    const int file = mkstemp(path);
    ASSERT_TRUE(dprintf(file, "%s", text) > 0);
    close(file);
}

static CUmodule load_kernel(const struct kernel *kernel)
{
    char *text, log[KIB];
    CUmodule module;
    ASSERT_TRUE(asprintf(&text, kernel_format, kernel->declarations ? kernel->declarations : "",
                         kernel->body) > 0);
    ck_assert_msg(load_module(&module, text, log) == CUDA_SUCCESS, "%s", log);
    save_seed(text);
    free(text);
    return module;
}

static CUresult launch_kernel(CUmodule module, struct kernel kernel)
{
    CUfunction function;
    thread_count = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        kernel.grid[axis] += !kernel.grid[axis];
        kernel.block[axis] += !kernel.block[axis];
        thread_count *= kernel.grid[axis] * kernel.block[axis];
    }
    ASSERT_TRUE(thread_count <= MAX_THREAD_COUNT);
    ASSERT_SUCCESS(cuModuleGetFunction(&function, module, "test"));
    const CUresult status =
        cuLaunchKernel(function, kernel.grid[0], kernel.grid[1], kernel.grid[2], kernel.block[0],
                       kernel.block[1], kernel.block[2], kernel.shared_bytes, NULL,
                       (void *[]){&device_results, &device_data}, NULL);
    return status ? status : cuCtxSynchronize();
}

CUresult try_kernel(struct kernel kernel)
{
    CUmodule module = load_kernel(&kernel);
    for (uint32_t i = 0; i < DATA_WORD_COUNT; i++)
        data[i] = i;
    ASSERT_SUCCESS(cuMemcpyHtoD(device_data, data, sizeof data));
    ASSERT_SUCCESS(cuMemsetD32(device_results, UINT32_MAX, MAX_THREAD_COUNT));
    const CUresult status = launch_kernel(module, kernel);
    if (status)
        return status;
    ASSERT_SUCCESS(cuMemcpyDtoH(results, device_results, thread_count * sizeof *results));
    ASSERT_SUCCESS(cuMemcpyDtoH(data, device_data, sizeof data));
    return cuModuleUnload(module);
}

void assert_result(const char *file, int line, uint32_t thread, uint32_t expected)
{
    if (results[thread] != expected)
        assertion_fail(file, line, "thread %u has 0x%x, expected 0x%x", thread, results[thread],
                       expected);
}

void start_capture(int descriptor)
{
    const int file = memfd_create("capture", 0);
    fflush(NULL);
    captured_descriptor = descriptor;
    saved_descriptor = dup(descriptor);
    ASSERT_RETURNS(descriptor, dup2(file, descriptor));
    close(file);
}

const char *finish_capture(void)
{
    static char text[64 * KIB];
    fflush(NULL);
    const ssize_t size = pread(captured_descriptor, text, sizeof text - 1, 0);
    dup2(saved_descriptor, captured_descriptor);
    close(saved_descriptor);
    ASSERT_TRUE(size >= 0);
    text[size] = 0;
    return text;
}
