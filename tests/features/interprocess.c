/* Sharing between processes. The importer is forked before the first call of the driver. */
#include "mapping_fixtures.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>

#define DESCRIPTOR_TYPE CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR

static struct exchange {
    sem_t is_exported, is_waiting;
    CUipcMemHandle memory;
    CUipcEventHandle event;
    CUmemPoolPtrExportData pointer;
    int descriptor;
} * exchange;

static void start_importer(void (*import)(void))
{
    exchange =
        mmap(NULL, sizeof *exchange, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    ASSERT_TRUE(exchange != MAP_FAILED);
    sem_init(&exchange->is_exported, true, 0);
    sem_init(&exchange->is_waiting, true, 0);
    const bool is_importer = fork() == 0;
    activate_primary_context(0);
    if (!is_importer)
        return;
    alarm(60);
    wait_for_semaphore(&exchange->is_exported);
    import();
    _exit(EXIT_SUCCESS);
}

static void wait_for_importer(void)
{
    int status;
    ASSERT_TRUE(wait(&status) > 0);
    ASSERT_SUCCESS(status);
}

static void run_importer(void)
{
    sem_post(&exchange->is_exported);
    wait_for_importer();
}

/* Returns the exporter's descriptor as the import functions take it. */
static void *receive_descriptor(void)
{
    char path[48];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getppid(), exchange->descriptor);
    return (void *)(intptr_t)open(path, O_RDWR);
}

static void increment_opened_memory(void)
{
    CUdeviceptr address, again;
    activate_primary_context(1);
    ASSERT_SUCCESS(cuIpcOpenMemHandle(&address, exchange->memory, 1));
    ASSERT_SUCCESS(cuIpcOpenMemHandle(&again, exchange->memory, 1));
    ASSERT_TRUE(again == address);
    ASSERT_SUCCESS(cuIpcCloseMemHandle(address));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemFree(address));
    ASSERT_SUCCESS(run_increment_kernel(address + 4, address));
    ASSERT_SUCCESS(cuIpcCloseMemHandle(address));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuIpcCloseMemHandle(address));
}

TEST_LOOP(an_exported_block_keeps_its_bytes_and_sees_the_importer, 0, 2)
{
    start_importer(increment_opened_memory);
    const size_t free_bytes = get_free_memory();
    const CUdeviceptr address = allocate_device_memory(_i ? MIB : 8);
    ASSERT_SUCCESS(cuMemsetD32Async(address, 41, 1, NULL));
    ASSERT_SUCCESS(cuIpcGetMemHandle(&exchange->memory, address));
    run_importer();
    ck_assert_uint_eq(read_word(address + 4), 42);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_CONTEXT,
                   cuIpcOpenMemHandle(&(CUdeviceptr){0}, exchange->memory, 1));
    ASSERT_SUCCESS(cuMemFree(address));
    ck_assert_uint_eq(get_free_memory(), free_bytes);
}

static void open_invalid_handles(void)
{
    CUdeviceptr address;
    ASSERT_RETURNS(CUDA_ERROR_INVALID_HANDLE, cuIpcOpenMemHandle(&address, exchange->memory, 1));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuIpcOpenMemHandle(&address, (CUipcMemHandle){0}, 1));
}

TEST(the_handle_of_a_freed_block_is_invalid)
{
    start_importer(open_invalid_handles);
    const CUdeviceptr address = allocate_device_memory(8);
    ASSERT_SUCCESS(cuIpcGetMemHandle(&exchange->memory, address));
    ASSERT_SUCCESS(cuMemFree(address));
    ASSERT_SUCCESS(cuIpcGetMemHandle(&(CUipcMemHandle){0}, allocate_device_memory(8)));
    run_importer();
}

static void increment_after_event(void)
{
    CUdeviceptr address;
    CUevent event;
    ASSERT_SUCCESS(cuIpcOpenMemHandle(&address, exchange->memory, 1));
    ASSERT_SUCCESS(cuIpcOpenEventHandle(&event, exchange->event));
    const CUresult status = cuEventQuery(event);
    const CUresult wait_result = cuStreamWaitEvent(NULL, event, 0);
    sem_post(&exchange->is_waiting);
    ASSERT_RETURNS(CUDA_ERROR_NOT_READY, status);
    ASSERT_SUCCESS(wait_result);
    ASSERT_SUCCESS(run_increment_kernel(address, address));
    ASSERT_SUCCESS(cuEventQuery(event));
}

TEST(an_importer_waits_for_the_latest_record)
{
    CUevent event;
    sem_t gate;
    start_importer(increment_after_event);
    const CUdeviceptr address = allocate_device_memory(4);
    ASSERT_SUCCESS(cuEventCreate(&event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    ASSERT_SUCCESS(cuEventRecord(event, NULL));
    ASSERT_SUCCESS(cuIpcGetMemHandle(&exchange->memory, address));
    ASSERT_SUCCESS(cuIpcGetEventHandle(&exchange->event, event));
    block_stream(NULL, &gate);
    ASSERT_SUCCESS(cuMemsetD32Async(address, 5, 1, NULL));
    ASSERT_SUCCESS(cuEventRecord(event, NULL));
    sem_post(&exchange->is_exported);
    wait_for_semaphore(&exchange->is_waiting);
    usleep(20000);
    sem_post(&gate);
    wait_for_importer();
    ck_assert_uint_eq(read_word(address), 6);
}

TEST(a_graph_node_rejects_an_interprocess_event)
{
    CUevent event;
    setenv("OPENCUDART_EMULATE_STRICT", "0", true);
    activate_primary_context(0);
    capture_stderr();
    ASSERT_SUCCESS(cuEventCreate(&event, CU_EVENT_INTERPROCESS | CU_EVENT_DISABLE_TIMING));
    ASSERT_RETURNS(CUDA_ERROR_NOT_SUPPORTED,
                   cuGraphAddEventWaitNode(&(CUgraphNode){0}, create_graph(), NULL, 0, event));
    ASSERT_STDERR_CONTAINS("does not support interprocess events in graph nodes");
}

static void increment_pool_pointer(void)
{
    CUmemoryPool pool;
    CUdeviceptr address;
    ASSERT_SUCCESS(
        cuMemPoolImportFromShareableHandle(&pool, receive_descriptor(), DESCRIPTOR_TYPE, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemAllocFromPoolAsync(&address, 4, pool, NULL));
    ASSERT_SUCCESS(cuMemPoolImportPointer(&address, pool, &exchange->pointer));
    ASSERT_SUCCESS(run_increment_kernel(address, address));
    ASSERT_SUCCESS(cuMemFreeAsync(address, NULL));
    ASSERT_SUCCESS(cuMemPoolDestroy(pool));
}

TEST(a_pool_and_its_pointers_are_shared)
{
    const CUmemPoolProps properties = {CU_MEM_ALLOCATION_TYPE_PINNED, DESCRIPTOR_TYPE,
                                       .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemoryPool pool;
    CUdeviceptr address;
    start_importer(increment_pool_pointer);
    ASSERT_SUCCESS(cuMemAllocAsync(&address, 4, NULL));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuMemPoolExportPointer(&exchange->pointer, address));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, cuIpcGetMemHandle(&exchange->memory, address));
    ASSERT_SUCCESS(cuMemPoolCreate(&pool, &properties));
    ASSERT_SUCCESS(cuMemAllocFromPoolAsync(&address, 4, pool, NULL));
    ASSERT_SUCCESS(cuMemsetD32Async(address, 8, 1, NULL));
    ASSERT_SUCCESS(
        cuMemPoolExportToShareableHandle(&exchange->descriptor, pool, DESCRIPTOR_TYPE, 0));
    ASSERT_SUCCESS(cuMemPoolExportPointer(&exchange->pointer, address));
    run_importer();
    ck_assert_uint_eq(read_word(address), 9);
}

static void increment_imported_allocation(void)
{
    CUmemGenericAllocationHandle handle;
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE,
                   cuMemImportFromShareableHandle(&handle, (void *)STDERR_FILENO, DESCRIPTOR_TYPE));
    ASSERT_SUCCESS(cuMemImportFromShareableHandle(&handle, receive_descriptor(), DESCRIPTOR_TYPE));
    const CUdeviceptr address =
        map_allocation(reserve_range(1), handle, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    ASSERT_SUCCESS(run_increment_kernel(address, address));
}

TEST(a_physical_allocation_is_shared)
{
    start_importer(increment_imported_allocation);
    const CUmemGenericAllocationHandle handle = create_allocation(DESCRIPTOR_TYPE);
    const CUdeviceptr address =
        map_allocation(reserve_range(1), handle, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    ASSERT_SUCCESS(cuMemsetD32(address, 2, 1));
    ASSERT_SUCCESS(cuCtxSynchronize());
    ASSERT_SUCCESS(cuMemExportToShareableHandle(&exchange->descriptor, handle, DESCRIPTOR_TYPE, 0));
    run_importer();
    ck_assert_uint_eq(read_word(address), 3);
}
