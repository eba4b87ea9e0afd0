/* Host code that, like many projects, includes cuda.h but links only the runtime. */
#include <cuda.h>
#include <cuda_runtime.h>

#include <stdio.h>

int main(void)
{
    struct cudaDeviceProp properties;
    int version = 0;
    if (cudaGetDeviceProperties(&properties, 0) || cudaRuntimeGetVersion(&version))
        return 1;
    printf("%s: runtime %d, header %d, cuda.h %d\n", properties.name, version / 1000,
           CUDART_VERSION / 1000, CUDA_VERSION / 1000);
    return 0;
}
