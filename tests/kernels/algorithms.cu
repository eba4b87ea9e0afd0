/* Thrust's and CUB's algorithms give the results of the host's. The sizes span one and many blocks.
 */
#include "assertions.h"

#include <cooperative_groups.h>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/device_vector.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

using host_vector = std::vector<int>;
using device_vector = thrust::device_vector<int>;

enum { VALUE_LIMIT = 1 << 14, BIN_COUNT = 64 };

struct is_odd {
    __host__ __device__ bool operator()(int value) const
    {
        return value % 2;
    }
};

/* Thrust uses a merge sort for a comparator that it does not know. */
struct compare_low_bytes {
    __host__ __device__ bool operator()(int left, int right) const
    {
        return left % 256 < right % 256;
    }
};

static int *get_data(device_vector &vector)
{
    return thrust::raw_pointer_cast(vector.data());
}

static bool starts_with(const device_vector &actual, const host_vector &expected)
{
    host_vector copy(actual.size());
    thrust::copy(actual.begin(), actual.end(), copy.begin());
    return std::equal(expected.begin(), expected.end(), copy.begin());
}

/* Calls a CUB algorithm twice: for the size of its temporary storage, and with that storage. */
#define RUN_CUB(algorithm, ...)                                          \
    do {                                                                 \
        size_t size = 0;                                                 \
        ASSERT_SUCCESS(algorithm(nullptr, size, __VA_ARGS__));           \
        device_vector storage(size / sizeof(int) + 1);                   \
        ASSERT_SUCCESS(algorithm(get_data(storage), size, __VA_ARGS__)); \
    } while (0)

static void check_sorts(host_vector values)
{
    device_vector input = values, output(values.size());
    thrust::stable_sort(input.begin(), input.end(), compare_low_bytes());
    std::stable_sort(values.begin(), values.end(), compare_low_bytes());
    ASSERT_TRUE(starts_with(input, values));
    RUN_CUB(cub::DeviceRadixSort::SortKeys, get_data(input), get_data(output), (int)values.size());
    std::sort(values.begin(), values.end());
    ASSERT_TRUE(starts_with(output, values));
}

static void check_sums(host_vector values)
{
    device_vector input = values, output(values.size());
    const int sum = std::accumulate(values.begin(), values.end(), 0);
    ASSERT_RETURNS(sum, thrust::reduce(input.begin(), input.end()));
    RUN_CUB(cub::DeviceScan::InclusiveSum, get_data(input), get_data(output), (int)values.size());
    std::partial_sum(values.begin(), values.end(), values.begin());
    ASSERT_TRUE(starts_with(output, values));
}

static void check_selection(const host_vector &values)
{
    device_vector input = values, output(values.size()), count(1);
    host_vector expected;
    RUN_CUB(cub::DeviceSelect::If, get_data(input), get_data(output), get_data(count),
            (int)values.size(), is_odd());
    std::copy_if(values.begin(), values.end(), std::back_inserter(expected), is_odd());
    ASSERT_RETURNS(expected.size(), count[0]);
    ASSERT_TRUE(starts_with(output, expected));
}

static void check_histogram(const host_vector &values)
{
    device_vector input = values, bins(BIN_COUNT);
    host_vector expected(BIN_COUNT);
    RUN_CUB(cub::DeviceHistogram::HistogramEven, get_data(input), get_data(bins), BIN_COUNT + 1, 0,
            (int)VALUE_LIMIT, (int)values.size());
    for (const int value : values)
        expected[value / (VALUE_LIMIT / BIN_COUNT)]++;
    ASSERT_TRUE(starts_with(bins, expected));
}

/* Each thread reads what a thread of the next block wrote. */
__global__ void rotate_blocks(int *values, int *rotated)
{
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    values[grid.thread_rank()] = (int)grid.thread_rank();
    grid.sync();
    rotated[grid.thread_rank()] = values[(grid.thread_rank() + blockDim.x) % grid.size()];
}

static void check_grid_synchronization()
{
    enum { BLOCK_COUNT = 40, BLOCK_SIZE = 96 };
    host_vector expected(BLOCK_COUNT * BLOCK_SIZE);
    device_vector values(expected.size()), rotated(expected.size());
    int *pointers[] = {get_data(values), get_data(rotated)};
    void *arguments[] = {&pointers[0], &pointers[1]};
    ASSERT_RETURNS(cudaErrorCooperativeLaunchTooLarge,
                   cudaLaunchCooperativeKernel(rotate_blocks, 1 << 20, BLOCK_SIZE, arguments));
    cudaGetLastError();
    ASSERT_SUCCESS(cudaLaunchCooperativeKernel(rotate_blocks, BLOCK_COUNT, BLOCK_SIZE, arguments));
    std::iota(expected.begin(), expected.end(), 0);
    std::rotate(expected.begin(), expected.begin() + BLOCK_SIZE, expected.end());
    ASSERT_TRUE(starts_with(rotated, expected));
}

int main()
{
    std::minstd_rand generator(1);
    for (const int count : {1, 1000, 50001}) {
        host_vector values(count);
        std::generate(values.begin(), values.end(), [&] { return generator() % VALUE_LIMIT; });
        check_sorts(values);
        check_sums(values);
        check_selection(values);
        check_histogram(values);
    }
    check_grid_synchronization();
}
