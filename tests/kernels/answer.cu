/* Ignores launch errors, as many tests do. With an argument, its kernel stores out of bounds. */
#include <cuda_runtime_api.h>
#include <stdio.h>

#ifdef __CUDACC_RDC__
extern __device__ int multiply(int value);
#else
#include "answer_factor.cu"
#endif

__global__ void store_answer(int *output)
{
    output[blockIdx.x * blockDim.x + threadIdx.x] = multiply(6);
}

int main(int argc, char **)
{
    int result = 0, *output;
    cudaMalloc((void **)&output, 7 * sizeof *output);
    store_answer<<<argc, 4>>>(output);
    cudaMemcpy(&result, output, sizeof result, cudaMemcpyDeviceToHost);
    printf("result %d\n", result);
}
