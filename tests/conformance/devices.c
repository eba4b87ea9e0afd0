/* Device queries, device selection and context configuration. */
#include "context_binding.h"

enum { NO_DEVICE = 99 };

static bool primary_is_active(void)
{
    unsigned flags;
    int active;
    ASSERT_SUCCESS(cuDevicePrimaryCtxGetState(0, &flags, &active));
    return active;
}

static unsigned primary_flags(void)
{
    unsigned flags;
    int active;
    ASSERT_SUCCESS(cuDevicePrimaryCtxGetState(0, &flags, &active));
    return flags;
}

static void print_flags(void)
{
    unsigned flags = 777;
    PRINT_CALL(cudaGetDeviceFlags(&flags));
    PRINT_VALUE(flags);
}

static void test_counts_and_attributes(void)
{
    struct cudaDeviceProp properties;
    int value = -7;
    PRINT_CALL(cudaGetDeviceCount(NULL));
    PRINT_CALL(cudaGetDeviceProperties(NULL, 0));
    PRINT_CALL(cudaGetDeviceProperties(NULL, NO_DEVICE));
    PRINT_CALL(cudaGetDeviceProperties(&properties, -1));
    PRINT_CALL(cudaGetDeviceProperties(&properties, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetAttribute(NULL, cudaDevAttrWarpSize, 0));
    PRINT_CALL(cudaDeviceGetAttribute(NULL, cudaDevAttrWarpSize, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, -1));
    PRINT_CALL(cudaDeviceGetAttribute(&value, 0, 0));
    PRINT_CALL(cudaDeviceGetAttribute(&value, -1, 0));
    PRINT_CALL(cudaDeviceGetAttribute(&value, 9999, 0));
    PRINT_CALL(cudaDeviceGetAttribute(&value, 9999, NO_DEVICE));
    PRINT_VALUE(value);
    PRINT_CALL(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    PRINT_VALUE(value);
    PRINT_CALL(cudaGetDeviceCount(&value));
    PRINT_VALUE(value > 0);
}

static void test_choose_device(void)
{
    struct cudaDeviceProp wishes = {.major = 99};
    int device = -7;
    PRINT_CALL(cudaChooseDevice(NULL, &wishes));
    PRINT_CALL(cudaChooseDevice(&device, NULL));
    PRINT_CALL(cudaChooseDevice(&device, &wishes));
    PRINT_VALUE(device);
    PRINT_CALL(cudaGetDeviceProperties(&wishes, 0));
    PRINT_CALL(cudaChooseDevice(&device, &wishes));
    PRINT_VALUE(device);
}

static void test_pci_ids(void)
{
    char id[32] = "";
    int device = -7;
    PRINT_CALL(cudaDeviceGetPCIBusId(NULL, sizeof id, 0));
    PRINT_CALL(cudaDeviceGetPCIBusId(NULL, sizeof id, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetPCIBusId(id, sizeof id, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetPCIBusId(id, -1, 0));
    PRINT_CALL(cudaDeviceGetPCIBusId(id, 0, 0));
    PRINT_CALL(cudaDeviceGetPCIBusId(id, 5, 0));
    PRINT_VALUE(strlen(id));
    PRINT_CALL(cudaDeviceGetPCIBusId(id, sizeof id, 0));
    PRINT_VALUE(strlen(id));
    PRINT_CALL(cudaDeviceGetByPCIBusId(&device, NULL));
    PRINT_CALL(cudaDeviceGetByPCIBusId(&device, "nonsense"));
    PRINT_CALL(cudaDeviceGetByPCIBusId(&device, "fffe:fe:1f.0"));
    PRINT_VALUE(device);
    PRINT_CALL(cudaDeviceGetByPCIBusId(NULL, id));
    PRINT_CALL(cudaDeviceGetByPCIBusId(&device, id));
    PRINT_VALUE(device);
}

static void test_peer_queries(void)
{
    int value = -7;
    PRINT_CALL(cudaDeviceCanAccessPeer(&value, 0, NO_DEVICE));
    PRINT_CALL(cudaDeviceCanAccessPeer(&value, -1, 0));
    PRINT_CALL(cudaDeviceCanAccessPeer(NULL, 0, NO_DEVICE));
    PRINT_CALL(cudaDeviceCanAccessPeer(NULL, 0, 0));
    PRINT_CALL(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
    PRINT_CALL(cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetP2PAttribute(&value, 99, -1, 0));
    PRINT_CALL(cudaDeviceGetP2PAttribute(NULL, cudaDevP2PAttrAccessSupported, 0, 0));
    PRINT_CALL(cudaDeviceGetP2PAttribute(NULL, cudaDevP2PAttrAccessSupported, 0, NO_DEVICE));
    PRINT_VALUE(value);
    PRINT_CALL(cudaDeviceCanAccessPeer(&value, 0, 0));
    PRINT_VALUE(value);
}

static void test_valid_devices(void)
{
    int device = -7;
    PRINT_CALL(cudaSetValidDevices(NULL, 1));
    PRINT_CALL(cudaSetValidDevices((int[]){0}, -1));
    PRINT_CALL(cudaSetValidDevices((int[NO_DEVICE]){0}, NO_DEVICE));
    PRINT_CALL(cudaSetValidDevices((int[]){NO_DEVICE}, 1));
    PRINT_CALL(cudaSetValidDevices((int[]){-1}, 1));
    PRINT_CALL(cudaSetValidDevices(NULL, 0));
    PRINT_CALL(cudaSetValidDevices((int[]){NO_DEVICE}, 0));
    PRINT_CALL(cudaSetValidDevices((int[]){0}, 1));
    PRINT_CALL(cudaGetDevice(&device));
    PRINT_VALUE(device);
}

static void test_invalid_selections(void)
{
    PRINT_CALL(cudaGetDevice(NULL));
    PRINT_CALL(cudaSetDevice(-1));
    PRINT_CALL(cudaSetDevice(NO_DEVICE));
    PRINT_CALL(cudaGetDeviceFlags(NULL));
    PRINT_CALL(cudaSetDeviceFlags(0x100));
    PRINT_CALL(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield));
    PRINT_CALL(cudaInitDevice(NO_DEVICE, 0, 0));
    PRINT_CALL(cudaInitDevice(NO_DEVICE, 0x100, cudaInitDeviceFlagsAreValid));
    PRINT_VALUE(primary_is_active());
    PRINT_CALL(cudaInitDevice(0, 0x100, cudaInitDeviceFlagsAreValid));
}

SCENARIO(without_context)
{
    void (*const steps[])(void) = {test_counts_and_attributes, test_choose_device, test_pci_ids,
                                   test_peer_queries,          test_valid_devices, print_flags,
                                   test_invalid_selections};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        steps[i]();
        PRINT_VALUE(primary_is_active());
    }
    PRINT_UNBOUND_CALL(cudaDeviceReset());
    PRINT_VALUE(primary_is_active());
}

static void test_init_device(void)
{
    PRINT_UNBOUND_CALL(cudaInitDevice(0, cudaDeviceScheduleYield, 0));
    PRINT_VALUE(primary_is_active());
    print_flags();
    PRINT_UNBOUND_CALL(cudaInitDevice(0, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
    print_flags();
    PRINT_CALL(cudaInitDevice(0, 0x100, 0));
    PRINT_CALL(cudaInitDevice(0, cudaDeviceScheduleSpin, 2));
    print_flags();
    PRINT_CALL(cudaInitDevice(0, cudaDeviceScheduleBlockingSync | cudaDeviceMapHost, 3));
    print_flags();
    PRINT_UNBOUND_CALL(cudaSetDevice(0));
}

static void test_each_flag(void)
{
    PRINT_UNBOUND_CALL(cudaSetDeviceFlags(cudaDeviceScheduleAuto));
    for (unsigned flags = 1; flags <= 0x100; flags = flags < 8 ? flags + 1 : flags * 2) {
        PRINT_VALUE(flags);
        PRINT_CALL(cudaSetDeviceFlags(flags));
        print_flags();
        PRINT_VALUE(primary_flags());
    }
    ASSERT_SUCCESS(cudaSetDeviceFlags(cudaDeviceScheduleYield));
}

static void test_reset(void)
{
    PRINT_CALL(cudaDeviceReset());
    print_context_binding();
    PRINT_VALUE(primary_is_active());
    print_flags();
    PRINT_VALUE(primary_is_active());
    PRINT_CALL(cudaDeviceReset());
    PRINT_CALL(cudaDeviceSynchronize());
    print_flags();
    ASSERT_SUCCESS(cuDevicePrimaryCtxReset(0));
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_UNBOUND_CALL(cudaDeviceReset());
    PRINT_VALUE(primary_is_active());
}

static CUcontext create_user_context(void)
{
    CUcontext context;
#if CUDA_VERSION >= 13000
    ASSERT_SUCCESS(cuCtxCreate(&context, NULL, CU_CTX_SCHED_BLOCKING_SYNC, 0));
#else
    ASSERT_SUCCESS(cuCtxCreate(&context, CU_CTX_SCHED_BLOCKING_SYNC, 0));
#endif
    return context;
}

static void test_user_context(void)
{
    ASSERT_SUCCESS(cudaSetDevice(0));
    CUcontext own = create_user_context();
    print_flags();
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_VALUE(current_context() == own);
    PRINT_CALL(cudaDeviceEnablePeerAccess(0, 0));
    PRINT_CALL(cudaDeviceDisablePeerAccess(0));
    PRINT_CALL(cudaDeviceEnablePeerAccess(NO_DEVICE, 0));
    PRINT_CALL(cudaSetDeviceFlags(0x100));
    PRINT_CALL(cudaSetDeviceFlags(cudaDeviceScheduleSpin));
    PRINT_VALUE(current_context() == own);
    print_flags();
    ASSERT_SUCCESS(cuCtxSetCurrent(own));
    PRINT_CALL(cudaInitDevice(0, 0, 0));
    PRINT_VALUE(current_context() == own);
    PRINT_CALL(cudaDeviceReset());
    PRINT_VALUE(current_context() == own);
    PRINT_VALUE(primary_is_active());
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_CALL(cudaSetDevice(0));
    PRINT_VALUE(current_context() == own);
    print_flags();
}

static void destroy_context(void *context)
{
    ASSERT_SUCCESS(cuCtxDestroy(context));
}

/* Another thread destroys the context, so that it stays current in this one. */
static void test_destroyed_context(void)
{
    int device = -7;
    run_in_thread(destroy_context, create_user_context());
    PRINT_CALL(cudaGetDevice(&device));
    PRINT_VALUE(device);
    print_flags();
    PRINT_CALL(cudaDeviceSynchronize());
    PRINT_CALL(cudaStreamQuery(NULL));
    PRINT_CALL(cudaSetDeviceFlags(0));
    PRINT_CALL(cudaDeviceReset());
    PRINT_CALL(cudaSetDevice(0));
    PRINT_CALL(cudaDeviceSynchronize());
}

static void test_external_retain(void)
{
    CUcontext primary;
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&primary, 0));
    PRINT_CALL(cudaDeviceReset());
    PRINT_VALUE(primary_is_active());
    PRINT_CALL(cudaSetDeviceFlags(cudaDeviceScheduleSpin));
    PRINT_VALUE(primary_is_active());
    ASSERT_SUCCESS(cuDevicePrimaryCtxRelease(0));
    PRINT_VALUE(primary_is_active());
    print_flags();
}

SCENARIO(flags_and_resets)
{
    test_init_device();
    test_each_flag();
    test_reset();
    test_user_context();
    test_external_retain();
    test_destroyed_context();
}

static void test_limits(void)
{
    size_t value = 7;
    PRINT_UNBOUND_CALL(cudaDeviceGetLimit(NULL, cudaLimitStackSize));
    PRINT_CALL(cudaDeviceGetLimit(&value, 99));
    PRINT_VALUE(value);
    PRINT_UNBOUND_CALL(cudaDeviceSetLimit(99, 1));
    PRINT_UNBOUND_CALL(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    PRINT_UNBOUND_CALL(cudaDeviceGetLimit(&value, cudaLimitMallocHeapSize));
    PRINT_VALUE(value);
    PRINT_CALL(cudaDeviceSetLimit(cudaLimitStackSize, (size_t)1 << 40));
}

static void test_cache_configurations(void)
{
    enum cudaFuncCache cache = 77;
    enum cudaSharedMemConfig banks = 77;
    PRINT_UNBOUND_CALL(cudaDeviceGetCacheConfig(&cache));
    PRINT_VALUE(cache);
    PRINT_UNBOUND_CALL(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    PRINT_CALL(cudaDeviceSetCacheConfig(99));
    PRINT_CALL(cudaDeviceGetCacheConfig(&cache));
    PRINT_VALUE(cache);
    PRINT_CALL(cudaDeviceGetCacheConfig(NULL));
    PRINT_UNBOUND_CALL(cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeEightByte));
    PRINT_CALL(cudaDeviceSetSharedMemConfig(99));
    PRINT_UNBOUND_CALL(cudaDeviceGetSharedMemConfig(&banks));
    PRINT_VALUE(banks);
    PRINT_CALL(cudaDeviceGetSharedMemConfig(NULL));
}

static void test_priorities_and_peers(void)
{
    int least = 7, greatest = 7;
    PRINT_UNBOUND_CALL(cudaDeviceGetStreamPriorityRange(&least, NULL));
    PRINT_CALL(cudaDeviceGetStreamPriorityRange(NULL, &greatest));
    PRINT_CALL(cudaDeviceGetStreamPriorityRange(NULL, NULL));
    PRINT_VALUE(least);
    PRINT_VALUE(greatest < 0);
    PRINT_UNBOUND_CALL(cudaDeviceEnablePeerAccess(0, 0));
    PRINT_CALL(cudaDeviceEnablePeerAccess(0, 1));
    PRINT_UNBOUND_CALL(cudaDeviceEnablePeerAccess(NO_DEVICE, 0));
    PRINT_CALL(cudaDeviceEnablePeerAccess(-1, 1));
    PRINT_UNBOUND_CALL(cudaDeviceDisablePeerAccess(0));
    PRINT_UNBOUND_CALL(cudaDeviceDisablePeerAccess(NO_DEVICE));
    PRINT_UNBOUND_CALL(cudaCtxResetPersistingL2Cache());
    PRINT_UNBOUND_CALL(cudaDeviceSynchronize());
    PRINT_CALL(cudaCtxResetPersistingL2Cache());
    PRINT_CALL(cudaSetValidDevices((int[]){0}, 1));
}

#if CUDART_VERSION < 13000
static void test_deprecated_names(void)
{
    size_t value = 0;
    enum cudaFuncCache cache = 77;
    double number = 1.5;
    PRINT_UNBOUND_CALL(cudaThreadSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    PRINT_CALL(cudaThreadSetLimit(99, 1));
    PRINT_UNBOUND_CALL(cudaThreadGetLimit(&value, cudaLimitMallocHeapSize));
    PRINT_CALL(cudaThreadGetLimit(NULL, cudaLimitMallocHeapSize));
    PRINT_VALUE(value);
    PRINT_UNBOUND_CALL(cudaThreadSetCacheConfig(cudaFuncCachePreferShared));
    PRINT_CALL(cudaThreadSetCacheConfig(99));
    PRINT_UNBOUND_CALL(cudaThreadGetCacheConfig(&cache));
    PRINT_CALL(cudaThreadGetCacheConfig(NULL));
    PRINT_VALUE(cache);
    PRINT_UNBOUND_CALL(cudaSetDoubleForDevice(&number));
    PRINT_UNBOUND_CALL(cudaSetDoubleForHost(&number));
    PRINT_VALUE(number == 1.5);
    PRINT_CALL(cudaSetDoubleForDevice(NULL));
    PRINT_CALL(cudaSetDoubleForHost(NULL));
    PRINT_UNBOUND_CALL(cudaThreadSynchronize());
    PRINT_CALL(cudaThreadExit());
    PRINT_VALUE(primary_is_active());
}
#endif

SCENARIO(configuring)
{
    test_limits();
    test_cache_configurations();
    test_priorities_and_peers();
#if CUDART_VERSION < 13000
    test_deprecated_names();
#endif
}

/* The 0xee fill shows which bytes are written. */
static void dump_properties(cudaError_t (*get)(struct cudaDeviceProp *, int))
{
    union {
        struct cudaDeviceProp properties;
        unsigned words[272];
    } buffer;
    memset(&buffer, 0xee, sizeof buffer);
    PRINT_CALL(get(&buffer.properties, 0));
    for (size_t i = 0; i < sizeof buffer / sizeof *buffer.words; i++)
        printf("%08x%c", buffer.words[i], i % 8 == 7 ? '\n' : ' ');
}

static void print_attributes_and_limits(void)
{
    for (int attribute = 1; attribute < 160; attribute++) {
        int value = -7;
        const cudaError_t error = cudaDeviceGetAttribute(&value, attribute, 0);
        printf("attribute %d: error %d, value %d\n", attribute, error, value);
    }
    for (int limit = 0; limit < 12; limit++) {
        size_t value = 7;
        const cudaError_t error = cudaDeviceGetLimit(&value, limit);
        printf("limit %d: error %d, value %zu\n", limit, error, value);
        PRINT_VALUE(cudaDeviceSetLimit(limit, value));
    }
    cudaGetLastError();
}

static void test_rdma_flush(void)
{
    const int target = cudaFlushGPUDirectRDMAWritesTargetCurrentDevice;
    PRINT_UNBOUND_CALL(
        cudaDeviceFlushGPUDirectRDMAWrites(target, cudaFlushGPUDirectRDMAWritesToOwner));
    PRINT_CALL(
        cudaDeviceFlushGPUDirectRDMAWrites(target, cudaFlushGPUDirectRDMAWritesToAllDevices));
    PRINT_CALL(cudaDeviceFlushGPUDirectRDMAWrites(target, 7));
    PRINT_CALL(cudaDeviceFlushGPUDirectRDMAWrites(7, cudaFlushGPUDirectRDMAWritesToOwner));
}

#if CUDART_VERSION >= 13000
static void test_atomic_capabilities(void)
{
    const enum cudaAtomicOperation operations[] = {cudaAtomicOperationIntegerAdd,
                                                   cudaAtomicOperationCAS, 99};
    unsigned capabilities[] = {7, 7, 7};
    PRINT_UNBOUND_CALL(cudaDeviceGetHostAtomicCapabilities(capabilities, operations, 2, 0));
    printf("%u %u %u\n", capabilities[0], capabilities[1], capabilities[2]);
    PRINT_CALL(cudaDeviceGetHostAtomicCapabilities(capabilities, operations, 3, 0));
    PRINT_CALL(cudaDeviceGetHostAtomicCapabilities(capabilities, operations, 0, 0));
    PRINT_CALL(cudaDeviceGetHostAtomicCapabilities(capabilities, operations, 2, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetHostAtomicCapabilities(NULL, operations, 2, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetHostAtomicCapabilities(capabilities, NULL, 2, 0));
    PRINT_UNBOUND_CALL(cudaDeviceGetP2PAtomicCapabilities(capabilities, operations, 2, 0, 0));
    PRINT_CALL(cudaDeviceGetP2PAtomicCapabilities(capabilities, operations, 2, 0, NO_DEVICE));
    PRINT_CALL(cudaDeviceGetP2PAtomicCapabilities(NULL, operations, 2, -1, 0));
    PRINT_CALL(cudaDeviceGetP2PAtomicCapabilities(capabilities, NULL, 0, 0, 0));
}
#else
cudaError_t get_properties_v11(struct cudaDeviceProp *, int) __asm__("cudaGetDeviceProperties");
#endif

GPU_SCENARIO(model)
{
    dump_properties(cudaGetDeviceProperties);
#if CUDART_VERSION >= 13000
    test_atomic_capabilities();
#else
    dump_properties(get_properties_v11);
#endif
    print_attributes_and_limits();
    test_rdma_flush();
}
