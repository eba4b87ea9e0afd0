/* A kernel and a device variable, to build with nvcc. The emulator refuses to run the kernel. */
#include <cstdio>

__device__ int factor;

__global__ void scale(int *numbers)
{
    numbers[threadIdx.x] *= factor;
}

int main()
{
    cudaDeviceProp properties = {};
    int numbers[] = {1, 2, 3};
    int *on_device = nullptr;
    if (cudaGetDeviceProperties(&properties, 0) || cudaMalloc(&on_device, sizeof numbers) ||
        cudaMemcpy(on_device, numbers, sizeof numbers, cudaMemcpyHostToDevice))
        return 1;

    const int seven = 7;
    cudaMemcpyToSymbol(factor, &seven, sizeof seven);
    scale<<<1, 3>>>(on_device);
    const cudaError_t launched = cudaGetLastError();

    int results[3] = {};
    if (cudaMemcpy(results, on_device, sizeof results, cudaMemcpyDeviceToHost))
        return 1;
    printf("%s, CUDA %d: %s: %d %d %d\n", properties.name, CUDART_VERSION / 1000,
           cudaGetErrorName(launched), results[0], results[1], results[2]);
}
