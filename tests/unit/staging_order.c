/* What a staged copy waits for, and what it leaves undisturbed. */
#include "staging_fixture.h"

#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

/* If set, the next transfer through a ring calls it first. */
static void (*transfer_hook)(CUstream ring_stream);
static atomic_int transfer_count;
static atomic_bool is_gate_open;

MOCK(cuMemcpyHtoDAsync)(CUdeviceptr dst, const void *src, size_t size, CUstream stream)
{
    void (*hook)(CUstream) = transfer_hook;
    transfer_hook = NULL;
    if (hook)
        hook(stream);
    transfer_count++;
    return cuMemcpyHtoDAsync(dst, src, size, stream);
}

static void wait_for_gate(void *unused)
{
    (void)unused;
    while (!is_gate_open)
        usleep(100);
}

static void block_stream(CUstream stream)
{
    ASSERT_SUCCESS(cuLaunchHostFunc(stream, wait_for_gate, NULL));
}

static void make_readable(void *src)
{
    usleep(10000);
    ASSERT_SUCCESS(mprotect(src, 4 * MIB, PROT_READ));
}

TEST(a_source_is_not_read_before_earlier_work_completes)
{
    char *src = mmap(NULL, 4 * MIB, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    allocate_device_and_ring();
    for (int round = 0; round < 3; round++) {
        ASSERT_SUCCESS(cudaLaunchHostFunc(NULL, make_readable, src));
        ASSERT_TRUE(upload_from(src, 4 * MIB));
        ASSERT_SUCCESS(mprotect(src, 4 * MIB, PROT_NONE));
    }
}

static CUstream captured_stream;

static void begin_capture(CUstream ring_stream)
{
    (void)ring_stream;
    ASSERT_SUCCESS(cuStreamBeginCapture(captured_stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
}

TEST(a_capture_begun_through_the_driver_during_a_copy_stays_valid)
{
    CUgraph graph;
    allocate_device_and_ring();
    ASSERT_SUCCESS(cuStreamCreate(&captured_stream, CU_STREAM_DEFAULT));
    transfer_hook = begin_capture;
    ASSERT_SUCCESS(cudaMemcpy(device, memset(host, 9, SIZE), SIZE, cudaMemcpyHostToDevice));
    ASSERT_SUCCESS(cuStreamEndCapture(captured_stream, &graph));
    assert_device_equals(host, SIZE);
}

static void block_legacy_stream(CUstream ring_stream)
{
    (void)ring_stream;
    block_stream(CU_STREAM_LEGACY);
}

TEST(a_copy_does_not_wait_for_work_submitted_after_it_began)
{
    allocate_device_and_ring();
    transfer_hook = block_legacy_stream;
    ASSERT_SUCCESS(cudaMemcpy(device, memset(host, 9, SIZE), SIZE, cudaMemcpyHostToDevice));
    ASSERT_RETURNS(cudaErrorNotReady, cudaStreamQuery(NULL));
    is_gate_open = true;
    assert_device_equals(host, SIZE);
}

/* Blocking the ring's stream has the effect of another stream's copy that occupies the link. */
TEST_LOOP(a_small_upload_does_not_wait_for_a_busy_link, 0, 2)
{
    enum { SMALL_SIZE = 2 * MIB };
    allocate_device_and_ring();
    transfer_hook = block_stream;
    memset(host, 5, SMALL_SIZE);
    ASSERT_SUCCESS(_i ? cudaMemcpy(device, host, SMALL_SIZE, cudaMemcpyHostToDevice)
                      : cudaMemcpyAsync(device, host, SMALL_SIZE, cudaMemcpyHostToDevice, NULL));
    ASSERT_RETURNS(cudaErrorNotReady, cudaStreamQuery(NULL));

    /* A copy in another stream must neither wait for that ring nor overwrite it. */
    cudaStream_t stream;
    void *other;
    ASSERT_SUCCESS(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) ||
                   cudaMalloc(&other, SIZE));
    ASSERT_SUCCESS(cudaMemcpyAsync(other, memset(host, 6, SIZE), SIZE, cudaMemcpyDefault, stream));
    is_gate_open = true;
    assert_device_equals(memset(host, 5, SMALL_SIZE), SMALL_SIZE);
}

static void sleep_briefly(void *unused)
{
    (void)unused;
    usleep(20000);
}

static void delay_stream(CUstream stream)
{
    ASSERT_SUCCESS(cuLaunchHostFunc(stream, sleep_briefly, NULL));
}

TEST(a_blocking_upload_with_sync_memops_is_complete_on_return)
{
    allocate_device_and_ring();
    ASSERT_SUCCESS(
        cuPointerSetAttribute(&(int){1}, CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, (CUdeviceptr)device));
    transfer_hook = delay_stream;
    ASSERT_SUCCESS(cudaMemcpy(device, host, 2 * MIB, cudaMemcpyHostToDevice));
    ASSERT_TRUE(!transfer_hook && !driver_copy_count);
    ASSERT_SUCCESS(cudaStreamQuery(NULL));
}

static void delay_stream_and_begin_capture(CUstream ring_stream)
{
    delay_stream(ring_stream);
    begin_capture(ring_stream);
}

TEST(a_small_upload_behind_a_busy_link_leaves_a_new_capture_valid)
{
    CUgraph graph;
    allocate_device_and_ring();
    ASSERT_SUCCESS(cuStreamCreate(&captured_stream, CU_STREAM_DEFAULT));
    transfer_hook = delay_stream_and_begin_capture;
    ASSERT_SUCCESS(cudaMemcpy(device, memset(host, 9, 2 * MIB), 2 * MIB, cudaMemcpyHostToDevice));
    ASSERT_SUCCESS(cuStreamEndCapture(captured_stream, &graph));
    assert_device_equals(host, 2 * MIB);
}

static bool is_green;

MOCK(cuStreamGetGreenCtx)(CUstream stream, void **green)
{
    (void)stream;
    *green = is_green ? &is_green : NULL;
    return CUDA_SUCCESS;
}

TEST(a_small_upload_in_a_green_context_keeps_its_default_stream_order)
{
    CUcontext context;
    allocate_device_and_ring();
    ASSERT_SUCCESS(cuCtxCreate(&context, NULL, 0, 0));
    is_green = true;
    transfer_hook = delay_stream;
    ASSERT_TRUE(is_upload_staged(2 * MIB));
}

static unsigned event_flags;

MOCK(cuEventCreate)(CUevent *event, unsigned flags)
{
    event_flags = flags;
    return cuEventCreate(event, flags);
}

TEST_LOOP(waiting_for_earlier_work_follows_the_scheduling_flag, 0, 2)
{
    ASSERT_SUCCESS(
        cudaSetDeviceFlags(_i ? cudaDeviceScheduleBlockingSync : cudaDeviceScheduleSpin));
    allocate_device_and_ring();
    ASSERT_TRUE(is_upload_staged(4 * MIB));
    ck_assert_uint_eq(event_flags & CU_EVENT_BLOCKING_SYNC, _i ? CU_EVENT_BLOCKING_SYNC : 0);
}
