/* fork, and exit with its handlers and destructors. */
#include "workload.h"

#include <pthread.h>
#include <stdlib.h>

static const char kernel, other_kernel;
static void **module;

static void run_workload(void)
{
    start_staging();
    ASSERT_SUCCESS(reuse_blocks());
    ASSERT_SUCCESS(kernel_launch(&kernel));
    ck_assert_int_gt(host_registration_count, 0);
}

/* Neither registration nor cudaRuntimeGetVersion initializes the driver. */
TEST(a_child_forked_before_initialization_can_initialize)
{
    int version;
    kernel_register(&kernel);
    ASSERT_SUCCESS(cudaRuntimeGetVersion(&version));
    ASSERT_SUCCESS(run_in_child(run_workload));
    run_workload();
}

static void expect_initialization_errors(void)
{
    void *block;
    char byte;
    ASSERT_RETURNS(cudaErrorInitializationError, cudaMalloc(&block, 1));
    ASSERT_RETURNS(cudaErrorInitializationError, cudaMallocHost(&block, 1));
    ASSERT_RETURNS(cudaErrorInitializationError, cudaMemcpy(&byte, &kernel, 1, cudaMemcpyDefault));
    ASSERT_RETURNS(cudaErrorInitializationError, kernel_launch(&kernel));
    ASSERT_RETURNS(cudaErrorInitializationError, cudaDeviceReset());
    __cudaUnregisterFatBinary(module);
}

static void expect_initialization_errors_and_fork(void)
{
    ASSERT_SUCCESS(run_in_child(expect_initialization_errors));
    expect_initialization_errors();
    __cudaUnregisterFatBinary(kernel_register(&other_kernel));
}

TEST(a_child_forked_after_initialization_gets_errors_and_the_parent_continues)
{
    module = kernel_register(&kernel);
    run_workload();
    ASSERT_SUCCESS(run_in_child(expect_initialization_errors_and_fork));
    run_workload();
}

static cudaError_t copy_staged(void)
{
    return copy_round_trip(STAGED_SIZE);
}

static cudaError_t launch_kernel(void)
{
    return kernel_launch(&kernel);
}

static cudaError_t load_and_unload(void)
{
    void **other = kernel_register(&other_kernel);
    const cudaError_t error = kernel_launch(&other_kernel);
    __cudaUnregisterFatBinary(other);
    return error;
}

static struct loop {
    cudaError_t (*call)(void);
    atomic_int iteration_count;
} loops[] = {{copy_staged, 0},
             {copy_staged, 0},
             {reuse_blocks, 0},
             {launch_kernel, 0},
             {load_and_unload, 0}};
enum { LOOP_COUNT = COUNT_OF(loops) };
static atomic_bool should_stop;
static atomic_int stopped_count;

static void *run_loop(void *argument)
{
    for (struct loop *loop = argument; !should_stop; loop->iteration_count++) {
        const cudaError_t error = loop->call();
        if (error && error != cudaErrorCudartUnloading)
            abort();
        usleep(10);
    }
    stopped_count++;
    return NULL;
}

static void wait_for_progress(int count)
{
    for (struct loop *loop = loops; loop < loops + count; loop++) {
        const int before = loop->iteration_count;
        WAIT_UNTIL(loop->iteration_count > before + 1);
    }
}

static void start_loops(int count)
{
    run_workload();
    for (int i = 0; i < count; i++)
        start_detached_thread(run_loop, &loops[i]);
    wait_for_progress(count);
}

TEST(forking_while_other_threads_work)
{
    module = kernel_register(&kernel);
    start_loops(LOOP_COUNT);
    for (int i = 0; i < 20; i++)
        ASSERT_SUCCESS(run_in_child(expect_initialization_errors));
    wait_for_progress(LOOP_COUNT);
    should_stop = true;
    WAIT_UNTIL(stopped_count == LOOP_COUNT);
}

static void unregister_module(void)
{
    __cudaUnregisterFatBinary(module);
}

/* As in nvcc-generated code, unregister_module is registered before the driver's exit handler, and
 * so runs after it. `last_handler` runs after both. */
static void register_with_handlers(void (*last_handler)(void))
{
    atexit(last_handler);
    module = kernel_register(&kernel);
    atexit(unregister_module);
}

static void wait_after_driver_shutdown(void)
{
    wait_for_progress(LOOP_COUNT - 1);
}

static void exit_during_loops(void)
{
    register_with_handlers(wait_after_driver_shutdown);
    start_loops(LOOP_COUNT - 1);
    exit(EXIT_SUCCESS);
}

TEST_LOOP(exiting_while_other_threads_work, 0, 3)
{
    ASSERT_SUCCESS(run_in_child(exit_during_loops));
}

static _Atomic enum { NOT_STARTED, LOADING, UNREGISTERED, LAUNCHED } load_state;

static void block_until_unregistered(void)
{
    load_state = LOADING;
    WAIT_UNTIL(load_state == UNREGISTERED);
}

static void *launch_once(void *unused)
{
    launch_kernel();
    load_state = LAUNCHED;
    return unused;
}

static void unblock_load(void)
{
    load_state = UNREGISTERED;
    WAIT_UNTIL(load_state == LAUNCHED);
}

static void exit_during_a_load(void)
{
    register_with_handlers(unblock_load);
    library_load_hook = block_until_unregistered;
    start_detached_thread(launch_once, NULL);
    WAIT_UNTIL(load_state == LOADING);
    exit(EXIT_SUCCESS);
}

TEST(exiting_while_another_thread_loads_its_first_kernel)
{
    ASSERT_SUCCESS(run_in_child(exit_during_a_load));
}

static _Thread_local struct {
    void *device, *pinned, *pooled;
    cudaStream_t stream;
    cudaEvent_t event;
    cudaGraph_t graph;
} resources;

static void create_resources(void)
{
    ASSERT_SUCCESS(cudaMalloc(&resources.device, MIB + 1));
    ASSERT_SUCCESS(cudaMallocHost(&resources.pinned, MIB + 1));
    ASSERT_SUCCESS(cudaStreamCreate(&resources.stream));
    ASSERT_SUCCESS(cudaMallocAsync(&resources.pooled, 1, resources.stream));
    ASSERT_SUCCESS(cudaEventCreate(&resources.event));
    ASSERT_SUCCESS(cudaGraphCreate(&resources.graph, 0));
}

static void release_resources(void)
{
    ASSERT_SUCCESS(cudaFree(resources.device));
    ASSERT_SUCCESS(cudaFreeHost(resources.pinned));
    ASSERT_SUCCESS(cudaFreeAsync(resources.pooled, resources.stream));
    ASSERT_SUCCESS(cudaStreamDestroy(resources.stream));
    ASSERT_SUCCESS(cudaEventDestroy(resources.event));
    ASSERT_SUCCESS(cudaGraphDestroy(resources.graph));
    ASSERT_SUCCESS(cudaGetLastError());
}

static void release_after_shutdown(void)
{
    release_resources();
    ASSERT_RETURNS(cudaErrorCudartUnloading, cudaMalloc(&(void *){NULL}, 1));
    ASSERT_RETURNS(cudaErrorCudartUnloading, cudaDeviceSynchronize());
    ASSERT_RETURNS(cudaErrorCudartUnloading, launch_kernel());
    ASSERT_RETURNS(cudaErrorCudartUnloading, cudaGetLastError());
}

__attribute__((destructor)) static void release_in_destructor(void)
{
    if (resources.device)
        release_after_shutdown();
}

static void exit_with_handlers(void)
{
    register_with_handlers(release_after_shutdown);
    create_resources();
    atexit(run_workload);
    exit(EXIT_SUCCESS);
}

TEST(exit_handlers_and_destructors_can_release_resources)
{
    ASSERT_SUCCESS(run_in_child(exit_with_handlers));
}

static void run_thread_destructor(void *unused)
{
    (void)unused;
    release_resources();
    run_workload();
}

static void create_thread_resources(void *key)
{
    create_resources();
    ASSERT_SUCCESS(pthread_setspecific(*(pthread_key_t *)key, key));
}

/* Key destructors run in creation order, so _i selects whether this one runs before or after the
 * driver's. */
TEST_LOOP(calls_from_a_threads_destructor, 0, 2)
{
    pthread_key_t key;
    kernel_register(&kernel);
    if (_i)
        ASSERT_SUCCESS(cudaFree(NULL));
    ASSERT_SUCCESS(pthread_key_create(&key, run_thread_destructor));
    run_in_thread(create_thread_resources, &key);
    ck_assert_int_eq(launch_count, 1);
}
