/* Calls the compiler's undeclared entry points directly, since nvcc emits only some of them. */
#include "compiler_abi.h"
#include "scenario.h"

#include <stdint.h>

cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *host);
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **arguments,
                               size_t shared, cudaStream_t stream);
void *__cudaGetProcAddress(const char *name);

enum { TEXT_SIZE = 512 };

/* A fat binary with only PTX for sm_80, in the layout of the Toolkit's fatbinary. */
static const struct {
    _Alignas(8) uint32_t header[4];
    uint32_t entry[20];
    char text[TEXT_SIZE];
} image = {{0xba55ed50, 0x100001, 80 + TEXT_SIZE},
           {0x1010001, 80, TEXT_SIZE, 0, 0, 64, 0x80000, 80, 0, 0, 0x11, [16] = 72},
           ".version 8.0\n.target sm_80\n.address_size 64\n"
           ".extern .global .u32 on_the_host;\n"
           ".visible .entry locate(.param .u64 out) {\n"
           "    .reg .u64 to, address;\n"
           "    ld.param.u64 to, [out];\n"
           "    cvta.global.u64 address, on_the_host;\n"
           "    st.u64 [to], address;\n"
           "    ret;\n"
           "}\n"};

static struct {
    int magic, version;
    const void *image, *unused;
} wrapper = {0x466243b1, 1, &image, NULL};

static int on_the_host;
static char locate;

static void **register_module(void)
{
    void **module = __cudaRegisterFatBinary(&wrapper);
    __cudaRegisterFunction(module, &locate, "locate", "locate", -1, NULL, NULL, NULL, NULL, NULL);
    return module;
}

static void print_address_on_device(void)
{
    void **device_result, *address;
    cudaKernel_t kernel;
    const dim3 one = {1, 1, 1};
    ASSERT_SUCCESS(cudaMallocHost((void **)&device_result, sizeof *device_result));
    PRINT_CALL(__cudaGetKernel(&kernel, &locate));
    PRINT_CALL(__cudaLaunchKernel(kernel, one, one, (void *[]){&device_result}, 0, NULL));
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_VALUE(*device_result == &on_the_host);
    PRINT_CALL(cudaGetSymbolAddress(&address, &on_the_host));
}

/* A GPU without pageable memory access rejects this launch, and no other call. */
GPU_SCENARIO(registered)
{
    void **module = register_module();
    __cudaRegisterHostVar(module, "on_the_host", &on_the_host, sizeof on_the_host);
    __cudaRegisterFatBinaryEnd(module);
    print_address_on_device();
}

/* No public compiler generates code with unified tables, so this tests only how loading handles
 * them. */
UNRECORDED_SCENARIO(tables)
{
    static char kernels[4];
    char *table = allocate_pageable(1 << 16);
    for (size_t i = 0; i < sizeof kernels; i++) {
        cudaKernel_t kernel;
        void **module = __cudaRegisterFatBinary(&wrapper);
        __cudaRegisterFunction(module, &kernels[i], "locate", "locate", -1, NULL, NULL, NULL, NULL,
                               NULL);
        __cudaRegisterHostVar(module, "on_the_host", &on_the_host, sizeof on_the_host);
        __cudaRegisterUnifiedTable(module, i & 1 ? table : NULL, i & 1 ? 4096 : 0,
                                   i & 2 ? table + 4096 : NULL, i & 2 ? 4096 : 0);
        __cudaRegisterFatBinaryEnd(module);
        PRINT_CALL(cudaGetKernel(&kernel, &kernels[i]));
    }
}

GPU_SCENARIO(unregistered)
{
    int pageable;
    ASSERT_SUCCESS(cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, 0));
    PRINT_VALUE(pageable);
#if CUDART_VERSION >= 13000
    PRINT_VALUE(__cudaGetProcAddress("cudaMalloc") == NULL);
#endif
    __cudaRegisterFatBinaryEnd(register_module());
    print_address_on_device();
}
