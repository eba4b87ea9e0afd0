/* Cases that make calls with particular arguments, valid or not. */
#include "test_program.h"

/* The calls that nvcc generates, and a per-thread variant. */
void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFunction(void **module, const char *host, char *device, const char *name,
                            int threads, uint3 *thread, uint3 *block, dim3 *block_size,
                            dim3 *grid_size, int *warp_size);
void __cudaRegisterFatBinaryEnd(void **module);
extern __typeof__(cudaMemset) cudaMemset_ptds;

static char host_buffer[4096];

TEST_CASE(releases_everything)
{
    cudaStream_t stream;
    void *pinned;
    int value;
    char *first = allocate_memory(1000), *second = allocate_memory(3000);
    ASSERT_SUCCESS(cudaMallocHost(&pinned, 500));
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    ASSERT_SUCCESS(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    ASSERT_SUCCESS(cudaMemcpy(first, host_buffer, 1000, cudaMemcpyHostToDevice));
    ASSERT_SUCCESS(cudaMemcpy(second, first, 700, cudaMemcpyDefault));
    ASSERT_SUCCESS(cudaMemcpyAsync(pinned, first, 500, cudaMemcpyDefault, stream));
    ASSERT_SUCCESS(cudaMemcpy2D(host_buffer, 20, second, 30, 10, 4, cudaMemcpyDeviceToHost));
    const struct cudaMemcpy3DParms volume = {.srcPtr = {host_buffer, 8, 8, 2},
                                             .dstPtr = {second, 8, 8, 2},
                                             .extent = {4, 2, 3},
                                             .kind = cudaMemcpyDefault};
    ASSERT_SUCCESS(cudaMemcpy3D(&volume));
    PRINT_RESULT(cudaSetDevice(-1));
    PRINT_RESULT(cudaGetLastError());
    ASSERT_SUCCESS(cudaStreamSynchronize(stream));
    ASSERT_SUCCESS(cudaStreamDestroy(stream));
    ASSERT_SUCCESS(cudaFreeHost(pinned));
    ASSERT_SUCCESS(cudaFree(first));
    ASSERT_SUCCESS(cudaFree(second));
    ASSERT_SUCCESS(cudaFree(allocate_memory(2000)));
}

TEST_CASE(copies_batch)
{
    cudaStream_t stream;
    char *memory = allocate_memory(100);
    void *to[] = {memory, host_buffer}, *from[] = {host_buffer + 100, memory + 50};
    size_t sizes[] = {30, 7}, first = 0;
    struct cudaMemcpyAttributes attributes = {.srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
#if OPENCUDART_MAJOR == 12
    size_t failed;
    ASSERT_SUCCESS(
        cudaMemcpyBatchAsync(to, from, sizes, 2, &attributes, &first, 1, &failed, stream));
#else
    ASSERT_SUCCESS(
        cudaMemcpyBatchAsync(to, (const void **)from, sizes, 2, &attributes, &first, 1, stream));
#endif
    ASSERT_SUCCESS(cudaStreamSynchronize(stream));
}

TEST_CASE(leaves_output_unwritten)
{
    const char *name = (const char *)16;
    cudaFuncGetName(&name, NULL);
}

TEST_CASE(faults)
{
    cudaError_t (*fault)(cudaStream_t) = NULL;
    ASSERT_SUCCESS(cudaFree(NULL));
    ASSERT_SUCCESS(
        cudaGetDriverEntryPointByVersion("cuEmulatorFault", (void **)&fault, 12000, 0, NULL));
    ASSERT_SUCCESS(fault(NULL));
    cudaDeviceSynchronize();
    ASSERT_SUCCESS(cudaDeviceReset());
    cudaFree(NULL);
}

TEST_CASE(allocates_three_times)
{
    for (int i = 0; i < 3; i++) {
        void *memory = NULL;
        PRINT_RESULT(cudaMalloc(&memory, 100));
        PRINT_RESULT(memory != NULL);
        PRINT_RESULT(cudaGetLastError());
    }
}

TEST_CASE(fills)
{
    char *memory = allocate_memory(1);
    PRINT_RESULT(cudaMemset(memory, 1, 1));
    PRINT_RESULT(cudaMemset_ptds(memory, 2, 1));
    PRINT_RESULT(cudaMemcpy(host_buffer, memory, 1, cudaMemcpyDeviceToHost));
    PRINT_RESULT(*host_buffer);
    PRINT_RESULT(cudaFree(memory));
}

TEST_CASE(gets_properties)
{
    struct cudaDeviceProp all;
    PRINT_RESULT(cudaGetDeviceProperties(&all, 0));
}

/* Registers a kernel that has no code, at the address of host_buffer. */
static void register_kernel(char *name)
{
    static struct {
        int magic, version;
        void *data[2];
    } wrapper;
    void **module = __cudaRegisterFatBinary(&wrapper);
    __cudaRegisterFunction(module, host_buffer, name, name, -1, NULL, NULL, NULL, NULL, NULL);
    __cudaRegisterFatBinaryEnd(module);
}

TEST_CASE(launches_kernel)
{
    register_kernel(program_arguments[2]);
    cudaLaunchKernel(host_buffer, (dim3){4, 2, 1}, (dim3){128, 1, 1}, NULL, 0, cudaStreamPerThread);
}

/* program_arguments[2] is the number of calls that follow the registrations. */
TEST_CASE(registers_kernels)
{
    for (int i = 0; i < 100; i++)
        register_kernel(program_arguments[1]);
    repeat_get_device(strtol(program_arguments[2], NULL, 10));
}

static NOINLINE void upload_large_buffers(char *device, const char *pageable)
{
    for (volatile int i = 0; i < 4; i++) {
        ASSERT_SUCCESS(cudaMemcpyAsync(device, pageable, 32 * MIB, cudaMemcpyHostToDevice, NULL));
        ASSERT_SUCCESS(cudaStreamSynchronize(NULL));
    }
}

TEST_CASE(copies_each_class)
{
    void *pinned;
    char *device = allocate_memory(32 * MIB), *pageable = calloc(32, MIB);
    ASSERT_SUCCESS(cudaMallocHost(&pinned, 4 * KIB));
    upload_large_buffers(device, pageable);
    ASSERT_SUCCESS(cudaMemcpy(device, pageable, 4, cudaMemcpyHostToDevice));
    ASSERT_SUCCESS(cudaMemcpy(pinned, device, 4 * KIB - 1, cudaMemcpyDeviceToHost));
    ASSERT_SUCCESS(cudaMemcpyAsync(pinned, device, 4 * KIB, cudaMemcpyDefault, NULL));
    ASSERT_SUCCESS(cudaMemcpy(device, device + MIB, MIB, cudaMemcpyDefault));
    free(pageable);
}

TEST_CASE(prints_total_memory)
{
    size_t free_bytes, total_bytes = 0;
    cudaMemGetInfo(&free_bytes, &total_bytes);
    printf("%zu", total_bytes);
}

/* The direction is checked before the array's handle. */
TEST_CASE(copies_to_array_as_host)
{
    cudaMemcpy2DToArray((cudaArray_t)host_buffer, 0, 0, host_buffer, 16, 16, 16,
                        cudaMemcpyDeviceToHost);
}

/* Passes each argument as a pointer, a size, an int and an extent to calls that fail. */
TEST_CASE(passes_numbers)
{
    for (char **argument = program_arguments + 2; *argument; argument++) {
        const size_t number = strtoull(*argument, NULL, 10);
        const struct cudaPitchedPtr null_pointer = {0};
        cudaMemcpy((void *)number, NULL, number, (enum cudaMemcpyKind)9);
        cudaMemset3D(null_pointer, (int)number, (struct cudaExtent){number, number / 7, number});
    }
}

TEST_CASE(makes_invalid_calls)
{
    void *memory, *pinned;
    char *small = allocate_memory(256), *freed = allocate_memory(256);
    ASSERT_SUCCESS(cudaMallocHost(&pinned, 16));
    ASSERT_SUCCESS(cudaFree(freed));
    cudaMemcpy(small + 200, host_buffer, 100, cudaMemcpyHostToDevice);
    cudaMemset(small, 0, 257);
    cudaMemcpy(host_buffer, small, 8, cudaMemcpyHostToDevice);
    cudaMemcpy(small, NULL, 8, cudaMemcpyHostToDevice);
    cudaMemcpy(small, host_buffer, 8, (enum cudaMemcpyKind)9);
    cudaMemcpy2D(small, 8, host_buffer, 16, 16, 2, cudaMemcpyHostToDevice);
    cudaFree(small + 16);
    cudaFree(freed);
    cudaFree(pinned);
    cudaMalloc(&memory, (size_t)1 << 40);
    cudaMalloc(NULL, 1);
    cudaSetDevice(5);
    cudaSetDeviceFlags(0x4000);
}
