#include "registered_module.h"

#include "assertions.h"

#include <cuda.h>
#include <stdio.h>

#define PTX_HEADER ".version 8.0\n.target sm_75\n.address_size 64\n"

char kernels[KERNEL_COUNT];
int variable;
int *managed[2];
struct launch last_launch;

static char names[KERNEL_COUNT][16];
static char text[KERNEL_COUNT * 256];

struct kernel_output {
    CUdeviceptr variable_address;
    int kernel;
};

static void generate_text(void)
{
    char *end =
        text + sprintf(text, PTX_HEADER ".visible .global .u32 variable;\n"
                                        ".visible .global .attribute(.managed) .u32 first;\n"
                                        ".visible .global .attribute(.managed) .u32 second;\n");
    for (int i = 0; i < KERNEL_COUNT; i++) {
        sprintf(names[i], "kernel_%d", i);
        end += sprintf(end,
                       ".visible .entry %s(.param .u64 output) { .reg .u64 p, address;\n"
                       "ld.param.u64 p, [output]; cvta.global.u64 address, variable;\n"
                       "st.u64 [p], address; st.u32 [p + 8], %d; }\n",
                       names[i], i);
    }
}

void **code_register(void)
{
    if (!*text)
        generate_text();
    void **module = __cudaRegisterFatBinary(text);
    for (int i = 0; i < KERNEL_COUNT; i++)
        __cudaRegisterFunction(module, &kernels[i], NULL, names[i], -1, NULL, NULL, NULL, NULL,
                               NULL);
    __cudaRegisterVar(module, &variable, NULL, "variable", 0, sizeof variable, 0, 0);
    for (int i = 0; i < 2; i++)
        __cudaRegisterManagedVar(module, &managed[i], NULL, i ? "second" : "first", 0, sizeof(int),
                                 0, 0);
    __cudaRegisterFatBinaryEnd(module);
    return module;
}

/* A managed variable of its own library needs no context, and survives resets. */
static struct kernel_output *get_kernel_output(void)
{
    static CUdeviceptr address;
    CUlibrary library;
    if (!address)
        ASSERT_SUCCESS(cuInit(0) ||
                       cuLibraryLoadData(&library,
                                         PTX_HEADER ".global .attribute(.managed) .u64 output[2];",
                                         NULL, NULL, 0, NULL, NULL, 0) ||
                       cuLibraryGetManaged(&address, NULL, library, "output"));
    return (struct kernel_output *)address;
}

cudaError_t code_launch(int kernel, cudaStream_t stream)
{
    const dim3 one = {1, 1, 1};
    struct kernel_output *output = get_kernel_output();
    *output = (struct kernel_output){0};
    const cudaError_t error =
        cudaLaunchKernel(&kernels[kernel], one, one, (void *[]){&output}, 0, stream);
    if (error)
        return error;
    ASSERT_SUCCESS(cuStreamSynchronize(stream));
    ASSERT_SUCCESS(cuPointerGetAttribute(&last_launch.device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                         output->variable_address));
    last_launch.kernel = output->kernel;
    last_launch.count++;
    return cudaSuccess;
}
