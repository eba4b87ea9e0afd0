/* Prints the CPU time and the wall time in ms of a process's first thrust::sort, which includes
   loading the module and decoding its kernels. */
#include "timing.h"

#include <algorithm>
#include <cstdio>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>
#include <vector>

int main()
{
    std::vector<unsigned> keys(10000);
    for (unsigned i = 0; i < keys.size(); i++)
        keys[i] = i * 2654435761U;
    std::vector<unsigned> sorted(keys.size());
    size_t bytes = keys.size() * sizeof keys[0];
    unsigned *device_keys;

    double cpu_start_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID);
    double wall_start_ms = read_clock_ms(CLOCK_MONOTONIC);
    CHECK(cudaMalloc(&device_keys, bytes));
    CHECK(cudaMemcpy(device_keys, keys.data(), bytes, cudaMemcpyHostToDevice));
    thrust::sort(thrust::device, device_keys, device_keys + keys.size());
    CHECK(cudaMemcpy(sorted.data(), device_keys, bytes, cudaMemcpyDeviceToHost));
    double cpu_ms = read_clock_ms(CLOCK_PROCESS_CPUTIME_ID) - cpu_start_ms;
    double wall_ms = read_clock_ms(CLOCK_MONOTONIC) - wall_start_ms;

    std::sort(keys.begin(), keys.end());
    if (sorted != keys)
        errx(1, "thrust::sort and std::sort give different results");
    printf("first_sort\t%.3f\t%.3f\t0\n", cpu_ms, wall_ms);
}
