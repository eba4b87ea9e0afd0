/* Which copies are staged, and what staging pins. */
#include "staging_fixture.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

static atomic_size_t registered_bytes;
static atomic_int registration_count;
static CUresult registration_result;
static CUdevice_attribute true_attribute;

MOCK(cuMemHostRegister)(void *start, size_t size, unsigned flags)
{
    ASSERT_TRUE(flags & CU_MEMHOSTREGISTER_PORTABLE);
    registration_count++;
    registered_bytes += size;
    return registration_result ? registration_result : cuMemHostRegister(start, size, flags);
}

MOCK(cuDeviceGetAttribute)(int *value, CUdevice_attribute attribute, CUdevice ordinal)
{
    *value = 1;
    return attribute == true_attribute ? CUDA_SUCCESS
                                       : cuDeviceGetAttribute(value, attribute, ordinal);
}

TEST(nothing_is_pinned_below_the_ring_threshold)
{
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_FALSE(is_upload_staged(10 * MIB));
    ck_assert_uint_eq(registered_bytes, 0);
    ASSERT_TRUE(is_upload_staged(25 * MIB));
    ASSERT_TRUE(is_upload_staged(3 * MIB));
    ASSERT_FALSE(is_upload_staged(1000));
    ck_assert_uint_eq(registered_bytes, 16 * MIB);
}

TEST(pinned_copies_do_not_count_towards_the_ring_threshold)
{
    void *pinned;
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE) || cudaMallocHost(&pinned, SIZE));
    ASSERT_SUCCESS(cudaMemcpy(device, pinned, SIZE, cudaMemcpyHostToDevice));
    ASSERT_FALSE(is_upload_staged(10 * MIB));
}

TEST_LOOP(staging_needs_two_cpus, 1, 4)
{
    mock_cpu_count = (size_t)_i;
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_TRUE(is_upload_staged(SIZE) == (mock_cpu_count > 1));
    ASSERT_SUCCESS(cudaMemcpy(readback, device, SIZE, cudaMemcpyDeviceToHost));
    ck_assert_int_eq(driver_copy_count, mock_cpu_count > 1 ? 0 : 2);
}

/* With 16 CPUs, uploads use cldemote where the CPU has it. */
TEST_LOOP(many_downloads_allocate_a_second_ring, 0, 2)
{
    mock_cpu_count = _i ? 16 : 4;
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    for (size_t round = 0; round < 10; round++) {
        const size_t size = SIZE - 4099 * round;
        for (size_t i = 0; i < size; i += 61)
            host[i] = (char)(i % 251 + round);
        ASSERT_SUCCESS(cudaMemcpy(device, host, size, cudaMemcpyHostToDevice));
        ASSERT_SUCCESS(cudaMemcpy(readback + round, device, size, cudaMemcpyDeviceToHost));
        ASSERT_MEMORY_EQUAL(readback + round, host, size);
        ck_assert_uint_eq(registered_bytes, (round < 7 ? 16U : 32U) * MIB);
    }
    ck_assert_int_eq(driver_copy_count, 0);
}

TEST_LOOP(only_a_small_rewritten_buffer_is_hot, 0, 3)
{
    const size_t size = _i == 2 ? 21 * MIB : 3 * MIB;
    const bool is_rewritten = _i != 1;
    allocate_device_and_ring();
    for (int round = 0; round < 5; round++)
        upload_from(memset(host, 1 + round * is_rewritten, size), size);
    ck_assert_int_eq(driver_copy_count, _i ? 0 : 4);
}

TEST(a_new_mapping_at_the_same_address_is_not_hot)
{
    enum { BATCH_SIZE = 3 * MIB };
    char *written =
        mmap(NULL, BATCH_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    allocate_device_and_ring();
    for (int round = 1; round < 4; round++) {
        memset(written, round, BATCH_SIZE);
        ASSERT_SUCCESS(madvise(written, BATCH_SIZE, MADV_DONTNEED));
        ASSERT_TRUE(upload_from(written, BATCH_SIZE));
    }
}

TEST(the_driver_copies_while_threads_cannot_be_created)
{
    pthread_attr_t huge_stack;
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE) || cudaMemset(device, 0, SIZE) ||
                   cudaDeviceSynchronize());
    ASSERT_SUCCESS(pthread_attr_init(&huge_stack) ||
                   pthread_attr_setstacksize(&huge_stack, (size_t)1 << 60));
    ASSERT_SUCCESS(pthread_setattr_default_np(&huge_stack));
    mock_clock_step_ns = 1;
    ASSERT_TRUE(is_upload_staged(SIZE));
    ASSERT_FALSE(is_upload_staged(SIZE));
}

TEST_LOOP(a_failed_registration_is_retried_rarely_or_never, 0, 2)
{
    registration_result = _i ? CUDA_ERROR_NOT_SUPPORTED : CUDA_ERROR_OUT_OF_MEMORY;
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    for (int i = 0; i < 16; i++)
        ASSERT_SUCCESS(cudaMemcpy(device, host, SIZE, cudaMemcpyHostToDevice));
    ck_assert_int_eq(driver_copy_count, 16);
    ck_assert_int_eq(registration_count, _i ? 1 : 4);
}

TEST(a_3d_batch_is_staged)
{
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    memset(host, 7, SIZE);
    struct cudaMemcpy3DBatchOp copy = {.src = {cudaMemcpyOperandTypePointer, .op.ptr.ptr = host},
                                       .dst = {cudaMemcpyOperandTypePointer, .op.ptr.ptr = device},
                                       .extent = {1024, 1024, SIZE / MIB},
                                       .srcAccessOrder = cudaMemcpySrcAccessOrderStream};
    ASSERT_SUCCESS(cudaMemcpy3DBatchAsync(1, &copy, 0, cudaStreamPerThread) ||
                   cudaDeviceSynchronize());
    ck_assert_uint_gt(registered_bytes, 0);
    assert_device_equals(host, SIZE);
}

static void *upload_repeatedly(void *unused)
{
    void *dst;
    ASSERT_SUCCESS(cudaMalloc(&dst, SIZE));
    for (int i = 0; i < 3; i++)
        ASSERT_SUCCESS(cudaMemcpyAsync(dst, host, SIZE, cudaMemcpyDefault, cudaStreamPerThread));
    return unused;
}

TEST(many_threads_pin_at_most_64_mib)
{
    pthread_t threads[8];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ASSERT_SUCCESS(pthread_create(&threads[i], NULL, upload_repeatedly, NULL));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ASSERT_SUCCESS(pthread_join(threads[i], NULL));
    ck_assert_uint_gt(registered_bytes, 0);
    ck_assert_uint_le(registered_bytes, 64 * MIB);
}

TEST(managed_memory_is_not_staged)
{
    ASSERT_SUCCESS(cudaMallocManaged(&device, SIZE, cudaMemAttachGlobal));
    ASSERT_FALSE(is_upload_staged(SIZE));
}

TEST_LOOP(nothing_is_staged_for_a_device_that_reads_pageable_memory, 0, 2)
{
    true_attribute = _i ? CU_DEVICE_ATTRIBUTE_INTEGRATED
                        : CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES;
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_FALSE(is_upload_staged(SIZE));
}

TEST_LOOP(staging_is_off_with_no_threads_and_under_compute_sanitizer, 0, 2)
{
    setenv(_i ? "NV_SANITIZER_INJECTION_PORT_BASE" : "OPENCUDART_THREADS", _i ? "49152" : "0", 1);
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_FALSE(is_upload_staged(SIZE));
    ck_assert_uint_eq(registered_bytes, 0);
}

static bool is_green_context_current(void)
{
    CUcontext current, primary;
    ASSERT_SUCCESS(cuCtxGetCurrent(&current) || cuDevicePrimaryCtxRetain(&primary, 0) ||
                   cuDevicePrimaryCtxRelease(0));
    return current != primary;
}

/* Every context but the primary one counts as green. */
MOCK(cuStreamGetGreenCtx)(CUstream stream, void **green)
{
    (void)stream;
    *green = is_green_context_current() ? &device : NULL;
    return CUDA_SUCCESS;
}

TEST(green_contexts_share_the_primary_ring)
{
    allocate_device_and_ring();
    for (int i = 0; i < 5; i++) {
        CUcontext context;
        ASSERT_SUCCESS(cuCtxCreate(&context, NULL, 0, 0));
        ASSERT_TRUE(is_upload_staged(SIZE));
        ASSERT_TRUE(is_green_context_current());
    }
    ck_assert_int_eq(registration_count, 1);
}
