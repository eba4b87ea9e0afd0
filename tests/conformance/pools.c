/* Memory pools and stream-ordered allocation. */
#include "context_binding.h"

#include <stdint.h>

DECLARE_PER_THREAD_VARIANT(cudaFreeAsync, cudaFreeAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMallocAsync, cudaMallocAsync_ptsz);
DECLARE_PER_THREAD_VARIANT(cudaMallocFromPoolAsync, cudaMallocFromPoolAsync_ptsz);

enum { NO_DEVICE = 99, SIZE = 4096 };
static const size_t too_much = (size_t)1 << 50;
static struct cudaMemLocation here = {.type = cudaMemLocationTypeDevice, .id = 0};
static struct cudaMemLocation nowhere = {.type = cudaMemLocationTypeDevice, .id = NO_DEVICE};

static cudaMemPool_t create_pool(enum cudaMemAllocationHandleType handles)
{
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned, .handleTypes = handles, .location = here};
    cudaMemPool_t pool;
    ASSERT_SUCCESS(cudaMemPoolCreate(&pool, &properties));
    return pool;
}

static void test_creation(void)
{
    struct cudaMemPoolProps properties = {.location = here};
    cudaMemPool_t pool = NULL;
    PRINT_UNBOUND_CALL(cudaMemPoolCreate(&pool, &properties));
    PRINT_CALL(cudaMemPoolCreate(&pool, NULL));
    properties.allocType = cudaMemAllocationTypePinned;
    PRINT_CALL(cudaMemPoolCreate(NULL, &properties));
    properties.location = nowhere;
    PRINT_CALL(cudaMemPoolCreate(&pool, &properties));
    PRINT_VALUE(pool == NULL);
    properties.location = here;
    PRINT_UNBOUND_CALL(cudaMemPoolCreate(&pool, &properties));
    PRINT_UNBOUND_CALL(cudaMemPoolTrimTo(pool, 0));
    PRINT_UNBOUND_CALL(cudaMemPoolDestroy(pool));
    PRINT_CALL(cudaMemPoolTrimTo(NULL, 0));
    PRINT_CALL(cudaMemPoolDestroy(NULL));
}

static void test_device_pools(void)
{
    cudaMemPool_t standard, current, own = create_pool(0);
    PRINT_UNBOUND_CALL(cudaDeviceGetDefaultMemPool(&standard, 0));
    PRINT_UNBOUND_CALL(cudaDeviceSetMemPool(0, own));
    PRINT_UNBOUND_CALL(cudaDeviceGetMemPool(&current, 0));
    PRINT_VALUE(current == own && own != standard);
    PRINT_CALL(cudaMemPoolDestroy(own));
    PRINT_CALL(cudaDeviceGetMemPool(&current, 0));
    PRINT_VALUE(current == standard);
    PRINT_CALL(cudaMemPoolDestroy(standard));
    PRINT_CALL(cudaDeviceGetDefaultMemPool(NULL, 0));
    PRINT_CALL(cudaDeviceGetDefaultMemPool(NULL, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetDefaultMemPool(&current, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetMemPool(NULL, 0));
    PRINT_CALL(cudaDeviceGetMemPool(NULL, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetMemPool(&current, -1));
    PRINT_CALL(cudaDeviceSetMemPool(0, NULL));
    PRINT_CALL(cudaDeviceSetMemPool(NO_DEVICE, NULL));
    PRINT_CALL(cudaDeviceSetMemPool(NO_DEVICE, standard));
}

static void test_attributes(void)
{
    cudaMemPool_t pool = create_pool(0);
    uint64_t value = 12345;
    PRINT_UNBOUND_CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &value));
    value = 0;
    PRINT_UNBOUND_CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &value));
    PRINT_VALUE(value);
    PRINT_CALL(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &value));
    PRINT_CALL(cudaMemPoolSetAttribute(pool, 99, &value));
    PRINT_CALL(cudaMemPoolSetAttribute(NULL, cudaMemPoolAttrReleaseThreshold, &value));
    PRINT_CALL(cudaMemPoolGetAttribute(pool, 99, &value));
    PRINT_CALL(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, NULL));
    PRINT_CALL(cudaMemPoolGetAttribute(NULL, cudaMemPoolAttrReleaseThreshold, &value));
}

static void test_access(void)
{
    cudaMemPool_t pool = create_pool(0);
    enum cudaMemAccessFlags flags = 7;
    struct cudaMemAccessDesc access = {here, cudaMemAccessFlagsProtReadWrite};
    PRINT_UNBOUND_CALL(cudaMemPoolSetAccess(pool, &access, 1));
    PRINT_UNBOUND_CALL(cudaMemPoolGetAccess(&flags, pool, &here));
    PRINT_VALUE(flags);
    PRINT_CALL(cudaMemPoolSetAccess(pool, NULL, 0));
    PRINT_CALL(cudaMemPoolSetAccess(NULL, NULL, 0));
    PRINT_CALL(cudaMemPoolSetAccess(NULL, &access, 1));
    PRINT_CALL(cudaMemPoolSetAccess(pool, &(struct cudaMemAccessDesc){here, 0}, 1));
    PRINT_CALL(cudaMemPoolSetAccess(pool, &(struct cudaMemAccessDesc){nowhere, 3}, 1));
    PRINT_CALL(cudaMemPoolGetAccess(&flags, pool, &nowhere));
    PRINT_CALL(cudaMemPoolGetAccess(&flags, NULL, &here));
}

static uint64_t in_use(cudaMemPool_t pool)
{
    uint64_t bytes;
    ASSERT_SUCCESS(cudaStreamSynchronize(NULL));
    ASSERT_SUCCESS(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
    return bytes;
}

static void test_allocation(void)
{
    cudaMemPool_t pool = create_pool(0);
    void *memory;
    PRINT_UNBOUND_CALL(cudaMallocAsync(&memory, SIZE, NULL));
    PRINT_CALL(cudaMemsetAsync(memory, 1, SIZE, NULL));
    PRINT_UNBOUND_CALL(cudaFreeAsync(memory, NULL));
    PRINT_UNBOUND_CALL(cudaMallocFromPoolAsync(&memory, SIZE, pool, NULL));
    PRINT_VALUE(in_use(pool));
    PRINT_CALL(cudaFreeAsync((char *)memory + 1, NULL));
    PRINT_CALL(cudaFreeAsync(memory, NULL));
    PRINT_VALUE(in_use(pool));
    PRINT_CALL(cudaFreeAsync(memory, NULL));
    PRINT_UNBOUND_CALL(cudaFreeAsync(NULL, NULL));
    PRINT_CALL(cudaFreeAsync(&memory, NULL));
    ASSERT_SUCCESS(cudaMallocAsync(&memory, SIZE, NULL));
    PRINT_CALL(cudaFree(memory));
    ASSERT_SUCCESS(cudaMalloc(&memory, SIZE));
    PRINT_CALL(cudaFreeAsync(memory, NULL));
}

#define ALLOCATE(...) \
    (memory = &memory, scenario_print_call(#__VA_ARGS__, __VA_ARGS__), PRINT_VALUE(!memory))

static void test_invalid_allocations(void)
{
    cudaMemPool_t pool = create_pool(0);
    void *memory;
    ALLOCATE(cudaMallocAsync(&memory, 0, NULL));
    ALLOCATE(cudaMallocAsync(&memory, too_much, NULL));
    ALLOCATE(cudaMallocFromPoolAsync(&memory, 0, pool, NULL));
    ALLOCATE(cudaMallocFromPoolAsync(&memory, too_much, pool, NULL));
    ALLOCATE(cudaMallocFromPoolAsync(&memory, SIZE, NULL, NULL));
    PRINT_CALL(cudaMallocAsync(NULL, SIZE, NULL));
    PRINT_CALL(cudaMallocAsync(NULL, 0, NULL));
    PRINT_CALL(cudaMallocFromPoolAsync(NULL, SIZE, pool, NULL));
}

static void test_per_thread_variants(void)
{
    cudaMemPool_t pool = create_pool(0);
    cudaGraph_t graph;
    size_t nodes;
    void *first, *second;
    ASSERT_SUCCESS(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
    PRINT_CALL(cudaMallocAsync_ptsz(&first, SIZE, NULL));
    PRINT_CALL(cudaMallocFromPoolAsync_ptsz(&second, SIZE, pool, NULL));
    PRINT_CALL(cudaFreeAsync_ptsz(first, NULL));
    ASSERT_SUCCESS(cudaStreamEndCapture(cudaStreamPerThread, &graph));
    ASSERT_SUCCESS(cudaGraphGetNodes(graph, NULL, &nodes));
    PRINT_VALUE(nodes);
}

SCENARIO(pools)
{
    test_creation();
    test_device_pools();
    test_attributes();
    test_access();
    test_allocation();
    test_invalid_allocations();
    test_per_thread_variants();
}

static cudaMemPool_t export_and_import(cudaMemPool_t pool)
{
    const enum cudaMemAllocationHandleType file = cudaMemHandleTypePosixFileDescriptor;
    cudaMemPool_t copy = NULL;
    int handle = -1;
    PRINT_CALL(cudaMemPoolExportToShareableHandle(&handle, create_pool(0), file, 0));
    PRINT_CALL(cudaMemPoolExportToShareableHandle(&handle, NULL, file, 0));
    PRINT_CALL(cudaMemPoolExportToShareableHandle(&handle, pool, file, 1));
    PRINT_CALL(cudaMemPoolExportToShareableHandle(NULL, pool, file, 0));
    PRINT_UNBOUND_CALL(cudaMemPoolExportToShareableHandle(&handle, pool, file, 0));
    void *shared = (void *)(intptr_t)handle;
    PRINT_CALL(cudaMemPoolImportFromShareableHandle(NULL, shared, file, 0));
    PRINT_CALL(cudaMemPoolImportFromShareableHandle(&copy, shared, 0, 0));
    PRINT_CALL(cudaMemPoolImportFromShareableHandle(&copy, shared, file, 1));
    PRINT_UNBOUND_CALL(cudaMemPoolImportFromShareableHandle(&copy, shared, file, 0));
    return copy;
}

static void test_sharing(void)
{
    cudaMemPool_t pool = create_pool(cudaMemHandleTypePosixFileDescriptor),
                  copy = export_and_import(pool);
    struct cudaMemPoolPtrExportData data;
    void *memory, *alias = NULL;
    char byte = 0;
    ASSERT_SUCCESS(cudaMallocFromPoolAsync(&memory, SIZE, pool, NULL));
    ASSERT_SUCCESS(cudaMemset(memory, 42, SIZE));
    PRINT_CALL(cudaMemPoolExportPointer(NULL, memory));
    PRINT_CALL(cudaMemPoolExportPointer(&data, NULL));
    PRINT_UNBOUND_CALL(cudaMemPoolExportPointer(&data, memory));
    PRINT_CALL(cudaMemPoolImportPointer(NULL, copy, &data));
    PRINT_CALL(cudaMemPoolImportPointer(&alias, NULL, &data));
    PRINT_CALL(cudaMemPoolImportPointer(&alias, copy, NULL));
    PRINT_UNBOUND_CALL(cudaMemPoolImportPointer(&alias, copy, &data));
    PRINT_CALL(cudaMemcpy(&byte, alias, 1, cudaMemcpyDeviceToHost));
    PRINT_VALUE(byte);
}

#if CUDART_VERSION >= 13000
static void test_location_pools(void)
{
    const enum cudaMemAllocationType pinned = cudaMemAllocationTypePinned;
    cudaMemPool_t standard, current, own = create_pool(0);
    PRINT_UNBOUND_CALL(cudaMemGetDefaultMemPool(&standard, &here, pinned));
    PRINT_UNBOUND_CALL(cudaMemSetMemPool(&here, pinned, own));
    PRINT_UNBOUND_CALL(cudaMemGetMemPool(&current, &here, pinned));
    PRINT_VALUE(current == own && own != standard);
    PRINT_CALL(cudaMemGetDefaultMemPool(&current, &nowhere, pinned));
    PRINT_CALL(cudaMemGetDefaultMemPool(&current, &here, 0));
    PRINT_CALL(cudaMemGetMemPool(&current, &nowhere, pinned));
    PRINT_CALL(cudaMemSetMemPool(&nowhere, pinned, own));
    PRINT_CALL(cudaMemSetMemPool(&here, pinned, NULL));
    PRINT_CALL(cudaMemGetDefaultMemPool(NULL, &here, pinned));
    PRINT_CALL(cudaMemGetMemPool(NULL, &here, pinned));
    PRINT_CALL(cudaMemGetDefaultMemPool(&current, NULL, pinned));
    PRINT_CALL(cudaMemGetMemPool(&current, NULL, pinned));
    PRINT_CALL(cudaMemSetMemPool(NULL, pinned, own));
}
#endif

GPU_SCENARIO(shared_and_located)
{
    test_sharing();
#if CUDART_VERSION >= 13000
    test_location_pools();
#endif
}
