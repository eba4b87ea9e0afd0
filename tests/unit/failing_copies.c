/* Staged copies, with each call failing in turn, and with the device faulting before each. */
#include "fault_injection.h"
#include "mock_driver.h"
#include "mock_system.h"
#include "suite.h"

#include <stdlib.h>
#include <string.h>

/* Rows that no chunk divides evenly, and enough of them that a copy is always staged. */
enum { WIDTH = 8000, PITCH = 8192, HEIGHT = 200, ROWS = 202, DEPTH = 2 };
enum { SIZE = PITCH * ROWS * DEPTH, RING_THRESHOLD_BYTES = 32 << 20 };

enum { HOST_OFFSET_COUNT = 64 };

static char host_memory[SIZE + HOST_OFFSET_COUNT], *host = host_memory, *device;
static int dimensions = 1;
static bool is_upload, is_batched, skips_copies;

/* One worker and a mock clock keep the order of calls the same in every run. */
__attribute__((constructor)) static void make_deterministic(void)
{
    mock_cpu_count = 2;
    mock_clock_step_ns = 500;
}

/* Reaches the ring threshold without copying. */
MOCK(cuMemcpyHtoD)(CUdeviceptr to, const void *from, size_t size)
{
    return skips_copies ? CUDA_SUCCESS : cuMemcpyHtoD(to, from, size);
}

static cudaError_t run_copy(void)
{
    char *to = is_upload ? device : host, *from = is_upload ? host : device;
    if (is_batched)
        return cudaMemcpyBatchAsync(
            &(void *){to}, &(const void *){from}, &(size_t){SIZE}, 1,
            &(struct cudaMemcpyAttributes){.srcAccessOrder = cudaMemcpySrcAccessOrderStream},
            &(size_t){0}, 1, cudaStreamPerThread);
    if (dimensions == 1)
        return cudaMemcpy(to, from, SIZE, cudaMemcpyDefault);
    if (dimensions == 2)
        return cudaMemcpy2D(to, PITCH, from, PITCH, WIDTH, ROWS * DEPTH, cudaMemcpyDefault);
    return cudaMemcpy3D(&(struct cudaMemcpy3DParms){.srcPtr = {from, PITCH, WIDTH, ROWS},
                                                    .dstPtr = {to, PITCH, WIDTH, ROWS},
                                                    .extent = {WIDTH, HEIGHT, DEPTH},
                                                    .kind = cudaMemcpyDefault});
}

/* Each row of the source has its own value, and each run new ones. The destination is zero. */
static char get_row_value(int row, int run)
{
    return (char)(1 + (row + run) % 255);
}

static void prepare_buffers(int run)
{
    /* A buffer that is rewritten at one address would be left to the driver. */
    host = host_memory + 1 + run % (HOST_OFFSET_COUNT - 1);
    for (int row = 0; row < ROWS * DEPTH; row++)
        memset(host + row * PITCH, get_row_value(row, run), PITCH);
    if (is_upload) {
        ASSERT_SUCCESS(cuMemsetD8((CUdeviceptr)device, 0, SIZE));
    } else {
        ASSERT_SUCCESS(cuMemcpyHtoD((CUdeviceptr)device, host, SIZE));
        memset(host, 0, SIZE);
    }
    ASSERT_SUCCESS(cuCtxSynchronize());
}

static void check_destination(int run)
{
    if (is_upload)
        ASSERT_SUCCESS(cuMemcpyDtoH(host, (CUdeviceptr)device, SIZE));
    for (int row = 0; row < ROWS * DEPTH; row++) {
        char expected[PITCH] = {0};
        if (dimensions < 3 || row % ROWS < HEIGHT)
            memset(expected, get_row_value(row, run), dimensions == 1 ? PITCH : WIDTH);
        ASSERT_TRUE(memcmp(host + row * PITCH, expected, PITCH) == 0);
    }
}

static void copy_and_check(void)
{
    static int run;
    prepare_buffers(++run);
    ASSERT_RECOVERS(run_copy());
    ASSERT_SUCCESS(cuCtxSynchronize());
    check_destination(run);
}

/* The next copy is the one that allocates a ring. */
static void approach_ring_threshold(void)
{
    ASSERT_SUCCESS(cudaMalloc((void **)&device, SIZE));
    skips_copies = true;
    for (int i = 0; i < RING_THRESHOLD_BYTES / SIZE; i++)
        ASSERT_SUCCESS(cudaMemcpy(device, host, SIZE, cudaMemcpyHostToDevice));
    skips_copies = false;
}

static void allocate_ring(void)
{
    approach_ring_threshold();
    ASSERT_SUCCESS(cudaMemcpy(device, host, SIZE, cudaMemcpyHostToDevice));
    /* Allocates the extension too, which a later trial would otherwise seem to leak. */
    for (int i = 0; !is_upload && i <= 8 * RING_THRESHOLD_BYTES / SIZE; i++)
        ASSERT_SUCCESS(cudaMemcpy(host, device, SIZE, cudaMemcpyDeviceToHost));
}

static void allocate_ring_and_reset(void)
{
    approach_ring_threshold();
    copy_and_check();
    ASSERT_RECOVERS(cudaDeviceReset());
}

TEST_LOOP(allocating_a_ring, FAULT_SINGLE, FAULT_OUT_OF_MEMORY + 1)
{
    fault_injection_run((struct script){.run = allocate_ring_and_reset, .required_call = "mmap"},
                        _i);
}

/* Exhaustion follows the same path for every shape, so it is tested on one. */
TEST_LOOP(each_shape_and_direction, 0, 8)
{
    is_upload = _i % 2;
    dimensions = 1 + _i / 2 % 3;
    fault_injection_run((struct script){allocate_ring, copy_and_check, "cuEventQuery", true},
                        _i / 6);
}

TEST_LOOP(a_batch, FAULT_SINGLE, FAULT_OUT_OF_MEMORY + 1)
{
    is_batched = true;
    is_upload = _i;
    fault_injection_run((struct script){allocate_ring, copy_and_check, "calloc", true}, _i);
}

/* The copy reports the fault, unless all its bytes had arrived. */
static void copy_into_fault(void)
{
    prepare_buffers(0);
    const int error = CALL_WITH_FAULTS(run_copy());
    if (!error && !is_upload)
        check_destination(0);
    if (!fault_was_injected(NULL))
        return;
    ASSERT_TRUE(error || fault_was_injected("cuThreadExchangeStreamCaptureMode") ||
                fault_was_injected("cuEventQuery"));
    ASSERT_TRUE(run_copy() == cudaErrorIllegalAddress && cudaGetLastError());
    ASSERT_SUCCESS(cudaDeviceReset());
    ASSERT_TRUE(cudaDeviceSynchronize() == cudaErrorDevicesUnavailable);
    fault_injection_end_trial();
}

TEST_LOOP(a_device_fault_is_returned, 0, 2)
{
    is_upload = _i;
    fault_injection_run((struct script){allocate_ring, copy_into_fault, "cuEventQuery", true},
                        FAULT_DEVICE);
}
