/* The vector is constructed before the driver initializes, so it is freed after the driver has shut
 * down. Thrust aborts if that cudaFree fails. */
#include <thrust/device_vector.h>

#include <cstdio>
#include <dlfcn.h>

static thrust::device_vector<int> numbers;

int main()
{
    Dl_info runtime;
    dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &runtime);
    numbers.resize(1000, 7);
    std::printf("%d %s\n", (int)numbers.back(), runtime.dli_fname);
}
