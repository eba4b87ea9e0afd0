/* Defects that --sanitize=uninit finds. */
#pragma once

__global__ void increment(int *data)
{
    data[get_index()] += 1; // reported: increment
}

CASE(never_written, "uninitialized read")
{
    increment<<<BLOCK_COUNT, THREAD_COUNT>>>(is_fixed ? allocate_zeroed() : allocate_buffer());
}

CASE(fill_counts_elements, "uninitialized read")
{
    int *data = allocate_buffer();
    ASSERT_SUCCESS(cudaMemset(data, 0, is_fixed ? (int)BUFFER_BYTES : (int)ELEMENT_COUNT));
    increment<<<BLOCK_COUNT, THREAD_COUNT>>>(data);
}

CASE(copy_carries_state, "uninitialized read")
{
    int *source = allocate_buffer(), *data = allocate_zeroed();
    ASSERT_SUCCESS(cudaMemset(source, 0, BUFFER_BYTES - (is_fixed ? 0 : sizeof(int))));
    ASSERT_SUCCESS(cudaMemcpy(data, source, BUFFER_BYTES, cudaMemcpyDeviceToDevice));
    increment<<<BLOCK_COUNT, THREAD_COUNT>>>(data);
}

CASE(pitch_padding, "uninitialized read")
{
    int *data = allocate_buffer();
    ASSERT_SUCCESS(cudaMemset2D(data, 512, 0, is_fixed ? 512 : 500, BUFFER_BYTES / 512));
    increment<<<BLOCK_COUNT, THREAD_COUNT>>>(data);
}

__global__ void count_threads(int *count)
{
    atomicAdd(count, 1); // reported: count_threads
}

CASE(counter_not_zeroed, "uninitialized read")
{
    count_threads<<<BLOCK_COUNT, THREAD_COUNT>>>(is_fixed ? allocate_zeroed() : allocate_buffer());
}

__global__ void assign(int *data, int count)
{
    if (get_index() < count)
        data[get_index()] = get_index(); // reported: assign
}

__global__ void copy_elements(int *target, const int *source)
{
    target[get_index()] = source[get_index()]; // reported: copy_elements
}

CASE(last_element_skipped, "uninitialized read")
{
    int *data = allocate_buffer();
    assign<<<BLOCK_COUNT, THREAD_COUNT>>>(data, ELEMENT_COUNT - !is_fixed); // not reported
    copy_elements<<<BLOCK_COUNT, THREAD_COUNT>>>(allocate_buffer(), data);
}

/* The name that nvcc -rdc=true gives to "static __global__ void negate(int *)" in a.cu. */
extern "C" __global__ void __nv_static_22__403985e7_4_a_cu__Z1fv__Z6negatePi(int *data)
{
    *data = -*data; // reported: __nv_static_22__403985e7_4_a_cu__Z1fv__Z6negatePi
}

CASE(static_kernel, "uninitialized read")
{
    int *data = is_fixed ? allocate_zeroed() : allocate_buffer();
    __nv_static_22__403985e7_4_a_cu__Z1fv__Z6negatePi<<<1, 1>>>(data);
}

KERNEL_CASE(halo_not_loaded, "uninitialized read", 1, THREAD_COUNT)
{
    __shared__ int tile[THREAD_COUNT + 1];
    tile[threadIdx.x] = data[threadIdx.x];
    if (is_fixed)
        tile[THREAD_COUNT] = 0;
    __syncthreads();
    data[threadIdx.x] = tile[threadIdx.x] + tile[threadIdx.x + 1]; // reported
}

KERNEL_CASE(shared_of_earlier_block, "uninitialized read", BLOCK_COUNT, THREAD_COUNT)
{
    __shared__ int bins[THREAD_COUNT];
    if (is_fixed || blockIdx.x == 0)
        bins[threadIdx.x] = 0;
    __syncthreads();
    data[get_index()] = atomicAdd(&bins[threadIdx.x / 2], 1); // reported
}
