/* The emulator with many threads, many iterations, fork, exit and failing system calls. */
#include "driver_fixtures.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each fallible libc call decrements this, and the one that reaches zero fails. */
static _Thread_local long calls_until_failure;
static atomic_long mapping_count;

#define WRAPPER __attribute__((no_sanitize("address", "thread", "undefined")))
#define NEXT(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define SHOULD_FAIL() (calls_until_failure && --calls_until_failure == 0 && (errno = ENOMEM))

WRAPPER void *malloc(size_t size)
{
    return SHOULD_FAIL() ? NULL : NEXT(malloc)(size);
}

WRAPPER void *calloc(size_t nmemb, size_t size)
{
    return SHOULD_FAIL() ? NULL : NEXT(calloc)(nmemb, size);
}

WRAPPER void *mmap(void *addr, size_t len, int prot, int flags, int fd, off_t offset)
{
    if (SHOULD_FAIL())
        return MAP_FAILED;
    mapping_count++;
    return NEXT(mmap)(addr, len, prot, flags, fd, offset);
}

WRAPPER int munmap(void *addr, size_t len)
{
    mapping_count--;
    return NEXT(munmap)(addr, len);
}

WRAPPER int pthread_create(pthread_t *thread, const pthread_attr_t *attr,
                           void *(*start_routine)(void *), void *arg)
{
    const long remaining_calls = calls_until_failure;
    calls_until_failure = 0;
    const int error =
        remaining_calls == 1 ? EAGAIN : NEXT(pthread_create)(thread, attr, start_routine, arg);
    calls_until_failure = remaining_calls ? remaining_calls - 1 : 0;
    return error;
}

/* The resources of one iteration. It stops at the first error, and releases whatever it has
 * created. */
struct iteration {
    CUcontext context;
    CUstream stream, side_stream;
    CUevent event;
    CUdeviceptr block, pooled;
    CUgraph graph;
    CUgraphExec executable;
    CUuserObject object;
    int *pinned;
};

#define RETURN_ON_ERROR(call)           \
    do {                                \
        const CUresult result = (call); \
        if (result)                     \
            return result;              \
    } while (0)

static void increment(void *number)
{
    ++*(int *)number;
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static CUresult create_resources(struct iteration *iteration)
{
    RETURN_ON_ERROR(cuCtxCreate(&iteration->context, NULL, 0, 0));
    RETURN_ON_ERROR(cuStreamCreate(&iteration->stream, 0));
    RETURN_ON_ERROR(cuStreamCreate(&iteration->side_stream, CU_STREAM_NON_BLOCKING));
    RETURN_ON_ERROR(cuEventCreate(&iteration->event, 0));
    RETURN_ON_ERROR(cuMemAlloc(&iteration->block, 1 << 20));
    RETURN_ON_ERROR(cuMemAllocHost((void **)&iteration->pinned, sizeof(int)));
    RETURN_ON_ERROR(cuMemAllocAsync(&iteration->pooled, 1, CU_STREAM_PER_THREAD));
    return cuMemsetD8Async(iteration->pooled, 1, 1, CU_STREAM_PER_THREAD);
}

/* Captures a graph that increments the block's first int. */
static CUresult capture_graph(struct iteration *iteration)
{
    CUdeviceptr scratch;
    RETURN_ON_ERROR(cuStreamBeginCapture(iteration->stream, CU_STREAM_CAPTURE_MODE_RELAXED));
    RETURN_ON_ERROR(cuMemAllocAsync(&scratch, sizeof(int), iteration->stream));
    RETURN_ON_ERROR(cuMemcpyDtoDAsync(scratch, iteration->block, sizeof(int), iteration->stream));
    RETURN_ON_ERROR(cuEventRecord(iteration->event, iteration->stream));
    RETURN_ON_ERROR(cuStreamWaitEvent(iteration->side_stream, iteration->event, 0));
    RETURN_ON_ERROR(
        cuMemcpyDtoHAsync(iteration->pinned, scratch, sizeof(int), iteration->side_stream));
    RETURN_ON_ERROR(cuLaunchHostFunc(iteration->side_stream, increment, iteration->pinned));
    RETURN_ON_ERROR(cuEventRecord(iteration->event, iteration->side_stream));
    RETURN_ON_ERROR(cuStreamWaitEvent(iteration->stream, iteration->event, 0));
    RETURN_ON_ERROR(
        cuMemcpyHtoDAsync(iteration->block, iteration->pinned, sizeof(int), iteration->stream));
    RETURN_ON_ERROR(cuMemFreeAsync(scratch, iteration->stream));
    RETURN_ON_ERROR(cuStreamEndCapture(iteration->stream, &iteration->graph));
    RETURN_ON_ERROR(cuUserObjectCreate(&iteration->object, NULL, do_nothing, 1,
                                       CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    RETURN_ON_ERROR(cuGraphRetainUserObject(iteration->graph, iteration->object, 1, 0));
    return cuGraphInstantiate(&iteration->executable, iteration->graph, 0);
}

static CUresult run_workload(struct iteration *iteration)
{
    int number = 40;
    RETURN_ON_ERROR(create_resources(iteration));
    RETURN_ON_ERROR(capture_graph(iteration));
    RETURN_ON_ERROR(cuMemcpyHtoDAsync(iteration->block, &number, sizeof number, NULL));
    RETURN_ON_ERROR(cuGraphLaunch(iteration->executable, iteration->stream));
    RETURN_ON_ERROR(cuGraphLaunch(iteration->executable, iteration->side_stream));
    RETURN_ON_ERROR(cuStreamSynchronize(iteration->side_stream));
    RETURN_ON_ERROR(cuMemcpyDtoH(&number, iteration->block, sizeof number));
    return number == 42 ? CUDA_SUCCESS : CUDA_ERROR_UNKNOWN;
}

static CUresult run_iteration(long failing_call, bool *failure_was_injected)
{
    struct iteration iteration = {0};
    calls_until_failure = failing_call;
    const CUresult result = run_workload(&iteration);
    *failure_was_injected = calls_until_failure == 0;
    calls_until_failure = 0;
    cuGraphExecDestroy(iteration.executable);
    cuGraphDestroy(iteration.graph);
    cuUserObjectRelease(iteration.object, 1);
    cuMemFree(iteration.pooled);
    cuCtxDestroy(iteration.context);
    return result;
}

TEST(every_system_call_failure_returns_an_error)
{
    bool failure_was_injected = true, thread_creation_failed = false;
    long call = 0;
    ASSERT_SUCCESS(cuInit(0));
    while (failure_was_injected) {
        const CUresult result = run_iteration(++call, &failure_was_injected);
        thread_creation_failed |= result == CUDA_ERROR_OPERATING_SYSTEM;
        if (result != CUDA_SUCCESS && result != CUDA_ERROR_OPERATING_SYSTEM)
            ASSERT_RETURNS(CUDA_ERROR_OUT_OF_MEMORY, result);
    }
    ck_assert(call > 50 && thread_creation_failed);
    ASSERT_SUCCESS(run_iteration(0, &failure_was_injected));
}

static void *run_thread_iterations(void *iteration_count)
{
    for (size_t i = 0; i < (size_t)iteration_count; i++) {
        if (run_iteration(0, &(bool){false}))
            return iteration_count;
        CUcontext primary;
        cuDevicePrimaryCtxRetain(&primary, 1);
        cuCtxSetCurrent(primary);
        cuLaunchHostFunc(CU_STREAM_PER_THREAD, do_nothing, NULL);
        cuDevicePrimaryCtxReset(1);
    }
    return NULL;
}

static void run_in_threads(int repeat_count)
{
    pthread_t threads[4];
    void *failed;
    while (repeat_count--) {
        for (size_t i = 0; i < 4; i++)
            ASSERT_SUCCESS(pthread_create(&threads[i], NULL, run_thread_iterations, (void *)2));
        for (size_t i = 0; i < 4; i++)
            ck_assert(pthread_join(threads[i], &failed) == 0 && !failed);
    }
}

TEST(memory_use_is_constant_over_threads_contexts_and_resets)
{
    activate_primary_context(0);
    const size_t available = get_free_memory();
    const long mapped = mapping_count;
    run_in_threads(50);
    const size_t heap = mallinfo2().uordblks;
    run_in_threads(250);
    ck_assert_uint_le(mallinfo2().uordblks, heap + (64 << 10));
    ASSERT_SUCCESS(cuCtxSynchronize());
    ASSERT_SUCCESS(cuDeviceGraphMemTrim(0));
    ck_assert_uint_eq(get_free_memory(), available);
    ck_assert_int_eq(mapping_count, mapped);
}

static void start_background_threads(void)
{
    pthread_t thread;
    ASSERT_SUCCESS(cuInit(0));
    for (int i = 0; i < 3; i++) {
        ASSERT_SUCCESS(pthread_create(&thread, NULL, run_thread_iterations, (void *)SIZE_MAX));
        ASSERT_SUCCESS(pthread_detach(thread));
    }
}

TEST(fork_and_exit_are_safe_during_concurrent_calls)
{
    int count, status;
    start_background_threads();
    for (int i = 0; i < 50; i++) {
        if (fork() == 0)
            _exit(cuInit(0) == CUDA_ERROR_NOT_INITIALIZED ? (int)cuDeviceGetCount(&count) : 0);
        wait(&status);
        ASSERT_RETURNS(CUDA_ERROR_NOT_INITIALIZED, WEXITSTATUS(status));
    }
    ASSERT_SUCCESS(run_iteration(0, &(bool){false}));
}
