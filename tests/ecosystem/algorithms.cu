/* Thrust and CUB, which are compiled into the program and so call its runtime. */
#include "library_harness.h"

#include <cub/device/device_radix_sort.cuh>
#include <thrust/device_vector.h>
#include <thrust/scan.h>

GPU_SCENARIO(thrust)
{
    const cudaStream_t stream = create_stream();
    run_in_stream(stream, [&](float *input, float *output) {
        const thrust::device_vector<float> addends(std::vector<float>(COUNT, 1));
        const auto policy = thrust::cuda::par.on(stream);
        thrust::inclusive_scan(policy, input, input + COUNT, input);
        thrust::transform(policy, input, input + COUNT, addends.begin(), output,
                          cuda::std::plus<float>());
    });
}

GPU_SCENARIO(cub)
{
    const cudaStream_t stream = create_stream();
    run_in_stream_and_graph(stream, [&](float *input, float *output) {
        size_t size = 0;
        const auto sort = [&](void *buffer) {
            return cub::DeviceRadixSort::SortKeys(buffer, size, input, output, COUNT, 0, 32,
                                                  stream);
        };
        void *buffer;
        ASSERT_SUCCESS(sort(nullptr));
        ASSERT_SUCCESS(cudaMallocAsync(&buffer, size, stream));
        ASSERT_SUCCESS(sort(buffer));
        ASSERT_SUCCESS(cudaFreeAsync(buffer, stream));
    });
}
