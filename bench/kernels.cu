/* Launches, copies to a variable, and starting up with as many kernels as PyTorch has. */
#include "measure.h"

#include <algorithm>
#include <cuda.h>
#include <sys/resource.h>

enum { VARIABLE_SIZE = 24 * MB };
__device__ char variable[VARIABLE_SIZE];

extern "C" __global__ void add_one(unsigned char *bytes, size_t size)
{
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x)
        bytes[i]++;
}

const void *increment_kernel(void)
{
    return (const void *)add_one;
}

void increment(unsigned char *bytes, size_t size, cudaStream_t stream)
{
    add_one<<<(unsigned)(size / 4096 + 1), 256, 0, stream>>>(bytes, size);
}

/* The ways take turns, in bursts too short to fill the driver's queue. */
GPU_SCENARIO(launches)
{
    enum { WAYS = 3, ROUNDS = 301, BURST = 100 };
    static double times[WAYS][ROUNDS];
    unsigned char *bytes = NULL;
    size_t size = 0;
    void *arguments[] = {&bytes, &size};
    cudaStream_t stream;
    cudaFunction_t function;
    ASSERT_SUCCESS(cudaStreamCreate(&stream));
    ASSERT_SUCCESS(cudaGetFuncBySymbol(&function, increment_kernel()));
    for (int turn = 0; turn < WAYS * ROUNDS; turn++) {
        const int way = turn % WAYS;
        const double start = now();
        for (int i = 0; i < BURST; i++) {
            if (way == 0)
                ASSERT_SUCCESS(
                    cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL));
            else if (way == 1)
                ASSERT_SUCCESS(cudaLaunchKernel((const void *)add_one, 1, 1, arguments, 0, stream));
            else
                add_one<<<1, 1, 0, stream>>>(bytes, size);
        }
        times[way][turn / WAYS] = (now() - start) / BURST;
        ASSERT_SUCCESS(cudaStreamSynchronize(stream) || cudaGetLastError());
    }
    for (double *samples : times)
        std::sort(samples, samples + ROUNDS);
    for (int way = 1; way < WAYS; way++) {
        const char *label = way == 1 ? "cudaLaunchKernel" : "<<<>>>";
        report("launch", label, "ns", times[way][ROUNDS / 2]);
        report_limit("launch", label, times[0][ROUNDS / 2]);
    }

    char *host = (char *)allocate_pageable(VARIABLE_SIZE);
    pattern_fill(host, VARIABLE_SIZE, 1);
    /* The first copies of a process have rows of their own. */
    for (int i = 0; i < 2; i++)
        ASSERT_SUCCESS(cudaMemcpyToSymbol(variable, host, VARIABLE_SIZE));
    MEASURE("over 10 MB", "24 MB to a variable")
        ASSERT_SUCCESS(cudaMemcpyToSymbol(variable, host, VARIABLE_SIZE));
    memset(host, 0, VARIABLE_SIZE);
    ASSERT_SUCCESS(cudaMemcpyFromSymbol(host, variable, VARIABLE_SIZE) ||
                   !pattern_holds(host, VARIABLE_SIZE, 1));
}

/* The linker sends this file's registration here, which gives us a fat binary to register again. */
static void *fat_binary;
extern "C" {
void **__real___cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaRegisterFunction(void **, const char *, char *, const char *, int, uint3 *, uint3 *,
                            dim3 *, dim3 *, int *);

void **__wrap___cudaRegisterFatBinary(void *wrapper)
{
    return __real___cudaRegisterFatBinary(fat_binary = wrapper);
}
}

static double resident_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss * 1024;
}

GPU_SCENARIO(start)
{
    enum { BINARIES = 400, KERNELS = 50 };
    static char host_addresses[BINARIES][KERNELS][16], name[] = "add_one";
    unsigned char *bytes = NULL;
    size_t size = 0;
    void *arguments[] = {&bytes, &size};

    const double start = now();
    for (auto &binary : host_addresses) {
        void **handle = __real___cudaRegisterFatBinary(fat_binary);
        for (char *host : binary)
            __cudaRegisterFunction(handle, host, name, name, -1, NULL, NULL, NULL, NULL, NULL);
        __cudaRegisterFatBinaryEnd(handle);
    }
    report("other", "register 20,000 kernels", "ns", now() - start);

    /* The driver's own start is the same for both, and varies by more than all the rest takes. */
    CUcontext context;
    ASSERT_SUCCESS(cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0));
    const double started = now();
    ASSERT_SUCCESS(cudaLaunchKernel(host_addresses[7][7], 1, 1, arguments, 0, NULL) ||
                   cudaDeviceSynchronize());
    report("other", "start, and run one of them", "ns", now() - started);
    report("other", "resident memory after that", "B", resident_bytes());
}
