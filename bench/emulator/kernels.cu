#include "formulas.h"

#include <cuda_fp16.h>
#include <mma.h>

enum { BLOCK_SIZE = 256, TILE_SIDE = 16, WARP_SIZE = 32, PERSISTENT_BLOCK_COUNT = 128 };

/* Defines launch_NAME and a kernel, whose body follows. zeroed_bytes of output are cleared first.
 */
#define KERNEL_WORKLOAD(name, input_type, output_type, grid, block, zeroed_bytes)      \
    static __global__ void run_##name(const input_type *input, output_type *output);   \
    void launch_##name(const void *input, void *output)                                \
    {                                                                                  \
        if (zeroed_bytes)                                                              \
            cudaMemsetAsync(output, 0, zeroed_bytes);                                  \
        run_##name<<<grid, block>>>((const input_type *)input, (output_type *)output); \
    }                                                                                  \
    static __global__ void run_##name(const input_type *input, output_type *output)
#define ELEMENTWISE_WORKLOAD(name, input_type, output_type, count) \
    KERNEL_WORKLOAD(name, input_type, output_type, (count) / BLOCK_SIZE, BLOCK_SIZE, 0)
#define TILED_WORKLOAD(name, side)                                                    \
    KERNEL_WORKLOAD(name, float, float, dim3((side) / TILE_SIDE, (side) / TILE_SIDE), \
                    dim3(TILE_SIDE, TILE_SIDE), 0)

static __device__ unsigned get_x()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ unsigned get_y()
{
    return blockIdx.y * blockDim.y + threadIdx.y;
}

ELEMENTWISE_WORKLOAD(saxpy, float, float, VECTOR_LENGTH)
{
    unsigned i = get_x();
    if (i < VECTOR_LENGTH)
        output[i] = 3 * input[i] + input[VECTOR_LENGTH + i];
}

TILED_WORKLOAD(stencil, IMAGE_SIDE)
{
    output[get_y() * IMAGE_SIDE + get_x()] = apply_stencil(input, (int)get_x(), (int)get_y());
}

TILED_WORKLOAD(transpose, IMAGE_SIDE)
{
    __shared__ float tile[TILE_SIDE][TILE_SIDE + 1];
    tile[threadIdx.y][threadIdx.x] = input[get_y() * IMAGE_SIDE + get_x()];
    __syncthreads();
    unsigned x = blockIdx.y * TILE_SIDE + threadIdx.x, y = blockIdx.x * TILE_SIDE + threadIdx.y;
    output[y * IMAGE_SIDE + x] = tile[threadIdx.x][threadIdx.y];
}

ELEMENTWISE_WORKLOAD(gather, uint32_t, uint32_t, SPARSE_ROW_COUNT)
{
    output[get_x()] = gather_row(input, get_x());
}

ELEMENTWISE_WORKLOAD(collatz, uint32_t, uint32_t, COLLATZ_COUNT)
{
    output[get_x()] = count_collatz_steps(get_x() + *input % 2);
}

ELEMENTWISE_WORKLOAD(philox, uint32_t, uint64_t, PHILOX_COUNT)
{
    output[get_x()] = generate_philox(get_x(), *input);
}

ELEMENTWISE_WORKLOAD(black_scholes, float, float, OPTION_COUNT)
{
    output[get_x()] = price_option(input, get_x());
}

ELEMENTWISE_WORKLOAD(n_body, body, float, BODY_COUNT)
{
    accelerate_body(input, get_x(), output);
}

TILED_WORKLOAD(product, MATRIX_SIDE)
{
    __shared__ float a[TILE_SIDE][TILE_SIDE], b[TILE_SIDE][TILE_SIDE];
    float sum = 0;
    for (unsigned start = 0; start < MATRIX_SIDE; start += TILE_SIDE) {
        a[threadIdx.y][threadIdx.x] = input[get_y() * MATRIX_SIDE + start + threadIdx.x];
        b[threadIdx.y][threadIdx.x] =
            input[MATRIX_AREA + (start + threadIdx.y) * MATRIX_SIDE + get_x()];
        __syncthreads();
        for (unsigned k = 0; k < TILE_SIDE; k++)
            sum += a[threadIdx.y][k] * b[k][threadIdx.x];
        __syncthreads();
    }
    output[get_y() * MATRIX_SIDE + get_x()] = sum;
}

KERNEL_WORKLOAD(reduction, uint32_t, uint32_t, PERSISTENT_BLOCK_COUNT, BLOCK_SIZE, sizeof(uint32_t))
{
    __shared__ uint32_t sums[BLOCK_SIZE];
    uint32_t sum = 0;
    for (unsigned i = get_x(); i < VECTOR_LENGTH; i += gridDim.x * blockDim.x)
        sum += input[i];
    sums[threadIdx.x] = sum;
    for (unsigned stride = BLOCK_SIZE / 2; stride; stride /= 2) {
        __syncthreads();
        if (threadIdx.x < stride)
            sums[threadIdx.x] += sums[threadIdx.x + stride];
    }
    if (threadIdx.x == 0)
        atomicAdd(output, sums[0]);
}

static __device__ uint32_t scan_warp(uint32_t value)
{
    for (unsigned distance = 1; distance < WARP_SIZE; distance *= 2) {
        uint32_t lower = __shfl_up_sync(~0U, value, distance);
        if (threadIdx.x % WARP_SIZE >= distance)
            value += lower;
    }
    return value;
}

KERNEL_WORKLOAD(scan, uint4, uint4, SCAN_LENGTH / SEGMENT_LENGTH, SEGMENT_LENGTH / 4, 0)
{
    __shared__ uint32_t warp_sums[SEGMENT_LENGTH / 4 / WARP_SIZE];
    uint4 values = input[get_x()];
    uint32_t thread_sum = values.x + values.y + values.z + values.w, sum = scan_warp(thread_sum);
    if (threadIdx.x % WARP_SIZE == WARP_SIZE - 1)
        warp_sums[threadIdx.x / WARP_SIZE] = sum;
    __syncthreads();
    for (unsigned warp = 0; warp < threadIdx.x / WARP_SIZE; warp++)
        sum += warp_sums[warp];
    output[get_x()] =
        make_uint4(sum - thread_sum + values.x, sum - values.w - values.z, sum - values.w, sum);
}

KERNEL_WORKLOAD(histogram, uint32_t, uint32_t, PERSISTENT_BLOCK_COUNT, BIN_COUNT,
                BIN_COUNT * sizeof(uint32_t))
{
    __shared__ uint32_t bins[BIN_COUNT];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = get_x(); i < VECTOR_LENGTH / 4; i += gridDim.x * blockDim.x)
        for (uint32_t word = input[i], shift = 0; shift < 32; shift += 8)
            atomicAdd(&bins[word >> shift & 0xff], 1);
    __syncthreads();
    atomicAdd(&output[threadIdx.x], bins[threadIdx.x]);
}

KERNEL_WORKLOAD(sort, uint32_t, uint32_t, SORT_LENGTH / SEGMENT_LENGTH, SEGMENT_LENGTH / 2, 0)
{
    __shared__ uint32_t keys[SEGMENT_LENGTH];
    for (unsigned i = threadIdx.x; i < SEGMENT_LENGTH; i += SEGMENT_LENGTH / 2)
        keys[i] = input[blockIdx.x * SEGMENT_LENGTH + i];
    for (unsigned run_length = 2; run_length <= SEGMENT_LENGTH; run_length *= 2)
        for (unsigned stride = run_length / 2; stride; stride /= 2) {
            __syncthreads();
            order_pair(keys, threadIdx.x, run_length, stride);
        }
    __syncthreads();
    for (unsigned i = threadIdx.x; i < SEGMENT_LENGTH; i += SEGMENT_LENGTH / 2)
        output[blockIdx.x * SEGMENT_LENGTH + i] = keys[i];
}

ELEMENTWISE_WORKLOAD(half_polynomial, half2, half2, HALF_PAIR_COUNT)
{
    half2 x = input[get_x()], sum = x;
    for (int degree = 0; degree < HALF_POLYNOMIAL_DEGREE; degree++)
        sum = __hfma2(sum, x, __float2half2_rn(0.25F));
    output[get_x()] = sum;
}

KERNEL_WORKLOAD(tensor_product, half, float,
                dim3(MATRIX_SIDE / TILE_SIDE / 4, MATRIX_SIDE / TILE_SIDE), 4 * WARP_SIZE, 0)
{
    using namespace nvcuda::wmma;
    unsigned row = blockIdx.y * TILE_SIDE, column = get_x() / WARP_SIZE * TILE_SIDE;
    fragment<matrix_a, TILE_SIDE, TILE_SIDE, TILE_SIDE, half, row_major> a;
    fragment<matrix_b, TILE_SIDE, TILE_SIDE, TILE_SIDE, half, col_major> b;
    fragment<accumulator, TILE_SIDE, TILE_SIDE, TILE_SIDE, float> sum;
    fill_fragment(sum, 0);
    for (unsigned k = 0; k < MATRIX_SIDE; k += TILE_SIDE) {
        load_matrix_sync(a, &input[row * MATRIX_SIDE + k], MATRIX_SIDE);
        load_matrix_sync(b, &input[MATRIX_AREA + column * MATRIX_SIDE + k], MATRIX_SIDE);
        mma_sync(sum, a, b, sum);
    }
    store_matrix_sync(&output[row * MATRIX_SIDE + column], sum, MATRIX_SIDE, mem_row_major);
}

static __global__ void run_nothing()
{
}

void launch_empty_kernel(void)
{
    run_nothing<<<1, 1>>>();
}
