/* C++ features whose PTX differs much between nvcc's options. The kernels check themselves. */
#undef NDEBUG
#include <assert.h>
#include <cooperative_groups.h>
#include <stdio.h>

namespace cg = cooperative_groups;

enum { BLOCK_COUNT = 3, BLOCK_SIZE = 288, THREAD_COUNT = BLOCK_COUNT * BLOCK_SIZE };

struct shape {
    __device__ virtual int get_area() const = 0;
    __device__ virtual ~shape()
    {
    }
};

template <int factor> struct scaled_shape : shape {
    int side;
    __device__ explicit scaled_shape(int length) : side(length)
    {
    }
    __device__ int get_area() const override
    {
        return factor * side;
    }
};

struct record {
    char tag;
    double weight;
    short counts[5];
};

static __device__ int lock, locked_count;
static __constant__ int primes[] = {2, 3, 5, 7};

static __device__ __noinline__ int sum_recursively(int count)
{
    return count ? count + sum_recursively(count - 1) : 0;
}

static __device__ __noinline__ record update_record(record value, int index)
{
    value.counts[index] += value.tag;
    value.weight *= 2;
    return value;
}

static __device__ int (*sum_pointer)(int) = sum_recursively;

static __device__ void check_calls(int t, const record &parameter)
{
    shape *object = t % 3 ? (shape *)new scaled_shape<2>(t) : new scaled_shape<5>(t);
    assert(object->get_area() == (t % 3 ? 2 : 5) * t);
    delete object;
    assert(sum_pointer(t % 7) == t % 7 * (t % 7 + 1) / 2);
    const record updated = update_record(parameter, t % 5);
    assert(updated.counts[t % 5] == 10 * (t % 5) - 3 && updated.weight == 3);
}

static __device__ void check_groups(int t)
{
    __shared__ int values[BLOCK_SIZE];
    const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
    int sum = t;
    for (int distance = 4; distance; distance /= 2)
        sum += tile.shfl_xor(sum, distance);
    assert(sum == t / 8 * 64 + 28);
    values[threadIdx.x] = primes[t % 4];
    assert(__syncthreads_count(t % 2) == BLOCK_SIZE / 2);
    assert(values[BLOCK_SIZE - 1 - threadIdx.x] == primes[3 - t % 4]);
    if (t % 4 == 1) {
        const cg::coalesced_group group = cg::coalesced_threads();
        assert(group.shfl(t, 0) == t - 4 * (int)group.thread_rank());
    }
}

static __device__ void count_under_lock()
{
    while (atomicCAS(&lock, 0, 1))
        continue;
    __threadfence();
    const int count = *(volatile int *)&locked_count + 1;
    *(volatile int *)&locked_count = count;
    if (count == THREAD_COUNT)
        printf("%d %s passed, %.2f\n", count, "threads", sqrtf(count / 6.0F));
    __threadfence();
    atomicExch(&lock, 0);
}

static __global__ void check_features(const __grid_constant__ record parameter)
{
    const int t = blockIdx.x * blockDim.x + threadIdx.x;
    check_calls(t, parameter);
    check_groups(t);
    count_under_lock();
}

int main()
{
    check_features<<<BLOCK_COUNT, BLOCK_SIZE>>>({-3, 1.5, {0, 10, 20, 30, 40}});
    return cudaDeviceSynchronize() != cudaSuccess;
}
