/* A CUDA library for scenarios to load and unload. */
#include <cuda_runtime_api.h>

__device__ int total = 100;
__managed__ int calls;

__global__ void add(int amount)
{
    total += amount;
    calls++;
}

/* Returns `total` plus 1000 for each call since the library was loaded, or -1 on failure. */
extern "C" int plugin_add(int amount)
{
    int sum;
    add<<<1, 1>>>(amount);
    if (cudaMemcpyFromSymbol(&sum, total, sizeof sum) || cudaGetLastError())
        return -1;
    return 1000 * calls + sum;
}
