/* Defects that --sanitize=race finds. */
#pragma once

KERNEL_CASE(missing_barrier, "data race", 1, THREAD_COUNT)
{
    __shared__ int tile[THREAD_COUNT];
    tile[threadIdx.x] = data[threadIdx.x]; // reported
    if (is_fixed)
        __syncthreads();
    data[threadIdx.x] = tile[THREAD_COUNT - 1 - threadIdx.x]; // reported
}

KERNEL_CASE(tile_reused_early, "data race", 1, THREAD_COUNT)
{
    __shared__ int tile[THREAD_COUNT];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    flags[threadIdx.x] = tile[THREAD_COUNT - 1 - threadIdx.x]; // reported
    if (is_fixed)
        __syncthreads();
    tile[threadIdx.x] = data[THREAD_COUNT + threadIdx.x] + 1; // reported
    __syncthreads();
    data[threadIdx.x] = tile[0];
}

KERNEL_CASE(scan_in_place, "data race", 1, THREAD_COUNT)
{
    __shared__ int sums[THREAD_COUNT + 1];
    sums[threadIdx.x] = sums[THREAD_COUNT] = 1;
    __syncthreads();
    const int sum = sums[threadIdx.x + 1] + sums[threadIdx.x]; // reported
    if (is_fixed)
        __syncthreads();
    sums[threadIdx.x] = sum; // reported
    __syncthreads();
    data[threadIdx.x] = sums[1];
}

KERNEL_CASE(missing_syncwarp, "data race", 1, 32)
{
    data[threadIdx.x] = threadIdx.x; // reported
    if (is_fixed)
        __syncwarp();
    flags[threadIdx.x] = data[threadIdx.x ^ 1]; // reported
}

KERNEL_CASE(syncwarp_between_warps, "data race", 1, 64)
{
    data[threadIdx.x] = threadIdx.x; // reported
    if (is_fixed)
        __syncthreads();
    else
        __syncwarp();
    flags[threadIdx.x] = data[threadIdx.x ^ 32]; // reported
}

KERNEL_CASE(syncwarp_of_half_warps, "data race", 1, 32)
{
    data[threadIdx.x] = threadIdx.x; // reported
    __syncwarp(threadIdx.x < 16 ? 0xffff : 0xffff0000);
    flags[threadIdx.x] = data[threadIdx.x ^ (is_fixed ? 8 : 16)]; // reported
}

KERNEL_CASE(barrier_of_other_warps, "data race", 1, 128)
{
    data[threadIdx.x] = threadIdx.x; // reported
    asm volatile("bar.sync %0, 64;" ::"r"(1 + threadIdx.x / 64) : "memory");
    flags[threadIdx.x] = data[threadIdx.x ^ (is_fixed ? 32 : 64)]; // reported
}

KERNEL_CASE(increment_without_atomic, "data race", BLOCK_COUNT, 1)
{
    if (is_fixed)
        atomicAdd(data, 1);
    else
        *data += 1; // reported
}

KERNEL_CASE(different_values, "data race", 1, 32)
{
    *data = is_fixed ? 7 : threadIdx.x; // reported
}

KERNEL_CASE(overlapping_bytes, "data race", 1, 2)
{
    if (threadIdx.x)
        ((char *)data)[is_fixed ? 2 : 1] = 1; // reported
    else
        *(short *)data = 0x202; // reported
}

KERNEL_CASE(counter_zeroed_late, "data race", 1, THREAD_COUNT)
{
    __shared__ int count;
    if (threadIdx.x == 0)
        count = 0; // reported
    if (is_fixed)
        __syncthreads();
    data[threadIdx.x] = atomicAdd(&count, 1); // reported
}

KERNEL_CASE(barrier_between_blocks, "data race", BLOCK_COUNT, THREAD_COUNT)
{
    data[get_index()] = 1; // reported
    __syncthreads();
    flags[get_index()] = data[get_index() ^ (is_fixed ? 1 : THREAD_COUNT)]; // reported
}

KERNEL_CASE(block_scoped_atomic, "data race", BLOCK_COUNT, 32)
{
    atomicAdd_block(data + (is_fixed ? blockIdx.x : 0), 1); // reported
}

KERNEL_CASE(last_block_without_fence, "data race", BLOCK_COUNT, 32)
{
    __shared__ bool is_last;
    if (threadIdx.x == 0) {
        data[blockIdx.x] = 1; // reported
        if (is_fixed)
            __threadfence();
        is_last = atomicAdd(flags, 1) == gridDim.x - 1;
    }
    __syncthreads();
    if (is_last && threadIdx.x < gridDim.x)
        atomicAdd(flags + 1, data[threadIdx.x]); // reported
}

KERNEL_CASE(fence_of_block_scope, "data race", 2, 1)
{
    if (blockIdx.x == 0) {
        *data = 1; // reported
        if (is_fixed)
            __threadfence();
        else
            __threadfence_block();
        atomicExch(flags, 1);
    } else {
        while (!*(volatile int *)flags)
            continue;
        __threadfence();
        flags[1] = *data; // reported
    }
}

KERNEL_CASE(relaxed_flag, "data race", 2, 1)
{
    int flag = 0;
    if (blockIdx.x == 0) {
        *data = 1; // reported
        if (is_fixed)
            asm volatile("st.release.gpu.b32 [%0], 1;" ::"l"(flags) : "memory");
        else
            asm volatile("st.relaxed.gpu.b32 [%0], 1;" ::"l"(flags) : "memory");
    } else {
        while (!flag)
            asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(flag) : "l"(flags) : "memory");
        flags[1] = *data; // reported
    }
}

KERNEL_CASE(different_locks, "data race", BLOCK_COUNT, 1)
{
    int *lock = flags + (is_fixed ? 0 : blockIdx.x);
    while (atomicCAS(lock, 0, 1))
        continue;
    __threadfence();
    *data += 1; // reported
    __threadfence();
    atomicExch(lock, 0);
}

KERNEL_CASE(matrix_without_barrier, "data race", 1, 64)
{
    using namespace nvcuda::wmma;
    __shared__ __align__(32) float tile[16 * 16];
    fragment<accumulator, 16, 16, 16, float> matrix;
    fill_fragment(matrix, 1);
    if (threadIdx.x < 32)
        store_matrix_sync(tile, matrix, 16, mem_row_major); // reported
    if (is_fixed)
        __syncthreads();
    data[threadIdx.x] = tile[threadIdx.x]; // reported
}

KERNEL_CASE(barrier_in_branch, "divergent barrier", 1, THREAD_COUNT)
{
    if (threadIdx.x < (is_fixed ? THREAD_COUNT : 100))
        __syncthreads();   // reported
    data[threadIdx.x] = 1; // reported
}

KERNEL_CASE(barriers_in_both_branches, "divergent barrier", 1, THREAD_COUNT)
{
    if (threadIdx.x < (is_fixed ? THREAD_COUNT : 64)) {
        data[threadIdx.x] = 1;
        __syncthreads(); // reported
        atomicAdd(flags, 1);
    } else {
        __syncthreads(); // reported
        data[threadIdx.x] = 2;
    }
}

KERNEL_CASE(mask_too_wide, "wrong warp mask", 1, 32)
{
    int value = threadIdx.x;
    if (threadIdx.x < 16)
        value = __shfl_xor_sync(is_fixed ? 0xffff : 0xffffffff, value, 1); // reported
    data[threadIdx.x] = value;                                             // reported
}

KERNEL_CASE(mask_too_narrow, "wrong warp mask", 1, 32)
{
    data[threadIdx.x] = __ballot_sync(is_fixed ? 0xffffffff : 0xffff, threadIdx.x % 2); // reported
}
