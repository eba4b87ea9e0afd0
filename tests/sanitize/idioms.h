/* Correct code that must give no report. The fixed versions in races.h have more of it. */
#pragma once

KERNEL_CASE(spin_lock_of_all_threads, "", BLOCK_COUNT, 64)
{
    while (atomicCAS(flags, 0, 1))
        continue;
    __threadfence();
    *data += 1;
    __threadfence();
    atomicExch(flags, 0);
}

KERNEL_CASE(spin_lock_in_shared_memory, "", BLOCK_COUNT, 64)
{
    __shared__ int lock, count;
    lock = count = 0;
    __syncthreads();
    while (atomicCAS(&lock, 0, 1))
        continue;
    __threadfence_block();
    data[get_index()] = count++;
    __threadfence_block();
    atomicExch(&lock, 0);
}

KERNEL_CASE(decoupled_look_back, "", 256, 64)
{
    __shared__ int prefix;
    volatile int *is_ready = flags;
    if (threadIdx.x == 0) {
        while (blockIdx.x && !is_ready[blockIdx.x - 1])
            continue;
        __threadfence();
    }
    __syncthreads();
    if (threadIdx.x == 63) {
        prefix = blockIdx.x ? data[blockIdx.x - 1] + data[blockIdx.x / 2] : 0;
        data[blockIdx.x] = prefix + 1;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        is_ready[blockIdx.x] = 1;
    }
}

KERNEL_CASE(last_block_reduction, "", ELEMENT_COUNT, 64)
{
    __shared__ bool is_last;
    if (threadIdx.x == 63)
        data[blockIdx.x] = 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicAdd(flags, 1) == gridDim.x - 1;
    __syncthreads();
    for (int i = threadIdx.x; is_last && i < gridDim.x; i += blockDim.x)
        flags[1 + threadIdx.x] += data[i];
    if (is_last && threadIdx.x == 0)
        *flags = 0;
}

KERNEL_CASE(one_value_from_many_threads, "", 512, THREAD_COUNT)
{
    __shared__ int row[32];
    if (data[threadIdx.x] == 0 && threadIdx.x % 3)
        flags[blockIdx.x / 2] = 1;
    row[threadIdx.x % 32] = threadIdx.x % 32;
    __syncthreads();
    flags[512 + threadIdx.x] = row[31 - threadIdx.x % 32];
}

KERNEL_CASE(one_value_stored_and_read, "", BLOCK_COUNT, 512)
{
    *flags = 5;
    asm volatile("" ::: "memory");
    atomicAdd(data, *flags);
}

KERNEL_CASE(return_before_barrier, "", 1, THREAD_COUNT)
{
    if (threadIdx.x >= 100) {
        flags[threadIdx.x] = 2;
        return;
    }
    data[threadIdx.x] = 1;
    __syncthreads();
    atomicAdd(flags, __shfl_xor_sync(0xffffffff, data[99 - threadIdx.x], 1));
}

struct padded {
    double real;
    int integer;
};

__global__ void assign_members(padded *items)
{
    items[threadIdx.x].real = 1;
    items[threadIdx.x].integer = 2;
}

__global__ void copy_structs(padded *target, const padded *source)
{
    target[threadIdx.x] = source[threadIdx.x];
}

CASE(struct_padding, "")
{
    padded *source = (padded *)allocate_buffer(), *target = (padded *)allocate_buffer();
    assign_members<<<1, 32>>>(source);
    ASSERT_SUCCESS(cudaMemcpy(source + 32, source, 32 * sizeof *source, cudaMemcpyDefault));
    copy_structs<<<1, 64>>>(target, source);
}

__global__ void exchange_across_grid(int *data, int *results)
{
    for (int step = 1; step < 4; step++) {
        data[get_index()] = step;
        cooperative_groups::this_grid().sync();
        results[get_index()] = data[(get_index() + step * THREAD_COUNT) % ELEMENT_COUNT] + 1;
        cooperative_groups::this_grid().sync();
    }
}

CASE(grid_synchronization, "")
{
    int *data = allocate_buffer(), *results = allocate_buffer();
    void *arguments[] = {&data, &results};
    ASSERT_SUCCESS(cudaLaunchCooperativeKernel((void *)exchange_across_grid, BLOCK_COUNT,
                                               THREAD_COUNT, arguments));
}

CASE(atomics_and_reads_in_two_streams, "")
{
    int *count = allocate_zeroed(), *source = allocate_zeroed();
    for (int i = 0; i < 2; i++) {
        cudaStream_t stream = create_stream();
        count_threads<<<BLOCK_COUNT, THREAD_COUNT, 0, stream>>>(count);
        copy_elements<<<BLOCK_COUNT, THREAD_COUNT, 0, stream>>>(allocate_buffer(), source);
    }
    ASSERT_SUCCESS(cudaMemset(source, 1, BUFFER_BYTES));
}

CASE(graph_allocation, "")
{
    int *data;
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStream_t stream = create_stream();
    ASSERT_SUCCESS(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    ASSERT_SUCCESS(cudaMallocAsync(&data, BUFFER_BYTES, stream));
    assign<<<BLOCK_COUNT, THREAD_COUNT, 0, stream>>>(data, ELEMENT_COUNT);
    increment<<<BLOCK_COUNT, THREAD_COUNT, 0, stream>>>(data);
    ASSERT_SUCCESS(cudaFreeAsync(data, stream));
    ASSERT_SUCCESS(cudaStreamEndCapture(stream, &graph));
    ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph));
    for (int i = 0; i < 2; i++)
        ASSERT_SUCCESS(cudaGraphLaunch(executable, create_stream()));
}

CASE(stream_waits_for_value, "")
{
    int *data = allocate_buffer(), *flag = allocate_zeroed();
    cudaStream_t producer = create_stream(), consumer = create_stream();
    ASSERT_FALSE(cuStreamWaitValue32(consumer, (CUdeviceptr)flag, 1, CU_STREAM_WAIT_VALUE_EQ));
    increment<<<BLOCK_COUNT, THREAD_COUNT, 0, consumer>>>(data);
    ASSERT_FALSE(cuStreamWriteValue32(producer, (CUdeviceptr)data, 1, 0));
    ASSERT_SUCCESS(cudaMemsetAsync(data + 1, 0, BUFFER_BYTES - sizeof *data, producer));
    ASSERT_FALSE(cuStreamWriteValue32(producer, (CUdeviceptr)flag, 1, 0));
}

__global__ void set_flag(volatile int *flag)
{
    *flag = 1;
}

__global__ void increment_after_flag(int *data, volatile int *flag)
{
    while (!*flag)
        continue;
    __threadfence();
    data[get_index()] += 1;
}

CASE(kernel_waits_for_other_stream, "")
{
    int *data = allocate_buffer(), *flag = allocate_zeroed();
    cudaStream_t producer = create_stream(), consumer = create_stream();
    assign<<<BLOCK_COUNT, THREAD_COUNT, 0, producer>>>(data, ELEMENT_COUNT);
    set_flag<<<1, 1, 0, producer>>>(flag);
    increment_after_flag<<<BLOCK_COUNT, THREAD_COUNT, 0, consumer>>>(data, flag);
}

CASE(conditional_body_initializes, "")
{
    int *data = allocate_buffer();
    cudaGraph_t graph;
    cudaGraphNode_t node;
    cudaGraphExec_t executable;
    cudaStream_t stream = create_stream();
    cudaGraphNodeParams parameters = {cudaGraphNodeTypeConditional};
    ASSERT_SUCCESS(cudaGraphCreate(&graph, 0));
    ASSERT_SUCCESS(cudaGraphConditionalHandleCreate(&parameters.conditional.handle, graph, 1,
                                                    cudaGraphCondAssignDefault));
    parameters.conditional.size = 1;
    ASSERT_SUCCESS(cudaGraphAddNode(&node, graph, NULL, NULL, 0, &parameters));
    cudaGraph_t body = parameters.conditional.phGraph_out[0];
    ASSERT_SUCCESS(
        cudaStreamBeginCaptureToGraph(stream, body, NULL, NULL, 0, cudaStreamCaptureModeGlobal));
    assign<<<2 * BLOCK_COUNT, THREAD_COUNT / 2, 0, stream>>>(data, ELEMENT_COUNT);
    increment<<<BLOCK_COUNT, THREAD_COUNT, 0, stream>>>(data);
    ASSERT_SUCCESS(cudaStreamEndCapture(stream, &body));
    ASSERT_SUCCESS(cudaGraphInstantiate(&executable, graph));
    ASSERT_SUCCESS(cudaGraphLaunch(executable, stream));
    increment<<<BLOCK_COUNT, THREAD_COUNT>>>(data);
}

/* So many blocks that the second launch discards the history. */
CASE(history_cleared, "")
{
    int *data = allocate_buffer();
    assign<<<(1 << 20) + 1, 1>>>(data, ELEMENT_COUNT);
    increment<<<BLOCK_COUNT, THREAD_COUNT>>>(data);
}
