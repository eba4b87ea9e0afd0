/* Memory use stays constant while a long-lived process repeats an operation. */
#include "workload.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>

#define STRINGIFY(text) #text
#define PLUGIN(major, name) BUILD_DIRECTORY "/tests/unit/" STRINGIFY(major) "/" name

#ifdef __SANITIZE_THREAD__
enum { SANITIZER_MAPS_FOR_EACH_DLOPEN = true };
#else
enum { SANITIZER_MAPS_FOR_EACH_DLOPEN = false };
#endif

static const char kernel;

/* mallinfo2 counts the free blocks of glibc's per-thread caches as in use, and those fill slowly.
 * They can only be turned off at start-up. */
__attribute__((constructor)) static void restart_without_malloc_caches(int argc, char **argv)
{
    if (argc && !getenv("GLIBC_TUNABLES") &&
        !setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 1))
        execv("/proc/self/exe", argv);
}

static size_t get_heap_bytes(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

static size_t get_mapped_bytes(void)
{
    return read_proc_field("/proc/self/status", "VmSize:", 10) << 10;
}

/* Leaking the smallest heap block in each cycle exceeds HEAP_TOLERANCE_BYTES.
 * MAPPED_TOLERANCE_BYTES allows for the cached stacks of exited threads. */
static void expect_constant_memory(void (*cycle)(int), int count)
{
    enum {
        WARM_UP_CYCLES = 10,
        HEAP_TOLERANCE_BYTES = 24 << 10,
        MAPPED_TOLERANCE_BYTES = 100 * MIB
    };
    mallopt(M_ARENA_MAX, 1);
    for (int i = 0; i < WARM_UP_CYCLES; i++)
        cycle(i);
    const size_t heap = get_heap_bytes(), mapped_bytes = get_mapped_bytes();
    for (int i = 1; i <= count; i++)
        cycle(i);
    ck_assert_uint_lt(get_heap_bytes(), heap + HEAP_TOLERANCE_BYTES);
    if (!SANITIZER_MAPS_FOR_EACH_DLOPEN)
        ck_assert_uint_lt(get_mapped_bytes(), mapped_bytes + MAPPED_TOLERANCE_BYTES);
}

static void submit_and_synchronize(void *device)
{
    ASSERT_SUCCESS(cudaMemsetAsync(device, 1, 1, cudaStreamPerThread) || kernel_launch(&kernel) ||
                   cudaStreamSynchronize(cudaStreamPerThread));
}

static void run_short_lived_thread(int cycle)
{
    static void *device;
    if (!cycle)
        ASSERT_SUCCESS(cudaMalloc(&device, 1));
    run_in_thread(submit_and_synchronize, device);
}

TEST(short_lived_threads)
{
    kernel_register(&kernel);
    expect_constant_memory(run_short_lived_thread, 10000);
}

static void use_and_reset(int cycle)
{
    void *pinned;
    if (cycle % 100 == 0) {
        start_staging();
        ASSERT_SUCCESS(reuse_blocks() || cudaMallocHost(&pinned, (size_t)64 * MIB));
    }
    ASSERT_SUCCESS(copy_round_trip(100) || kernel_launch(&kernel) || cudaDeviceReset());
}

TEST(device_resets)
{
    kernel_register(&kernel);
    expect_constant_memory(use_and_reset, 1000);
    ck_assert_int_gt(host_registration_count, 10);
    ck_assert_int_eq(loaded_library_count, 1);
}

static void use_plugin(const char *path, const char *name, size_t argument)
{
    void *plugin = dlopen(path, RTLD_NOW);
    ck_assert_msg(plugin, "%s", dlerror());
    ASSERT_SUCCESS(((int (*)(size_t))dlsym(plugin, name))(argument));
    ASSERT_SUCCESS(dlclose(plugin));
}

static void reload_plugin(int cycle)
{
    const int before = launch_count;
    use_plugin(PLUGIN(OPENCUDART_MAJOR, "plugin.so"), "plugin_launch", cycle + 1);
    ck_assert_int_eq(launch_count, before + 1);
    ck_assert_int_eq(loaded_library_count, 0);
}

TEST(repeated_plugin_loads)
{
    expect_constant_memory(reload_plugin, 1000);
}

static const char *const static_plugin_path = PLUGIN(OPENCUDART_MAJOR, "static_plugin.so");

static bool is_primary_context_active(void)
{
    int is_active;
    ASSERT_SUCCESS(cuDevicePrimaryCtxGetState(0, &(unsigned){0}, &is_active));
    return is_active;
}

/* The plugin's own destructor may start workers during dlclose. */
TEST_LOOP(a_statically_linked_plugin_unloads_completely, 0, 2)
{
    for (int cycle = 1; cycle <= 3; cycle++) {
        use_plugin(static_plugin_path, _i ? "plugin_copy_when_closed" : "plugin_copy",
                   (size_t)32 * MIB);
        ck_assert_ptr_null(dlopen(static_plugin_path, RTLD_NOW | RTLD_NOLOAD));
        ck_assert_int_eq(host_registration_count, cycle);
        WAIT_UNTIL(!find_workers(&(int){0}, 1));
        ASSERT_FALSE(is_primary_context_active());
    }
}

static void run_no_test_with_plugin_preloaded(void)
{
    execle("/proc/self/exe", "steady_state", NULL,
           (const char *[]){"LD_PRELOAD=" PLUGIN(OPENCUDART_MAJOR, "static_plugin.so"),
                            "PLUGIN_STARTS_EARLY=1", "CK_RUN_CASE=none",
                            "OPENCUDART_DRIVER=" BUILD_DIRECTORY
                            "/stage/lib/opencudart/emulator/libcuda.so.1",
                            "ASAN_OPTIONS=verify_asan_link_order=0", NULL});
    abort();
}

TEST(exit_releases_nothing_of_a_library_that_started_before_main)
{
    ASSERT_SUCCESS(run_in_child(run_no_test_with_plugin_preloaded));
}

static void reload_static_plugin(int cycle)
{
    use_plugin(static_plugin_path, "plugin_launch", cycle + 1);
    if (cycle % 40 == 0)
        use_plugin(static_plugin_path, "plugin_copy", (size_t)32 * MIB);
}

TEST(repeated_loads_of_a_statically_linked_plugin)
{
    ASSERT_SUCCESS(cudaFree(NULL));
    expect_constant_memory(reload_static_plugin, 200);
}

TEST(a_reloaded_plugin_leaks_no_cached_blocks)
{
    size_t available, total;
    ASSERT_SUCCESS(cudaFree(NULL));
    for (int i = 0; i < 5; i++) {
        void *plugin = dlopen(static_plugin_path, RTLD_NOW);
        for (int j = 0; j < 3; j++)
            use_plugin(static_plugin_path, "plugin_copy", MIB + 1);
        ASSERT_SUCCESS(dlclose(plugin));
    }
    ASSERT_SUCCESS(cudaMemGetInfo(&available, &total));
    ck_assert_uint_eq(total - available, 0);
}

MOCK(cuModuleGetLoadingMode)(CUmoduleLoadingMode *mode)
{
    *mode = getenv("CUDA_MODULE_LOADING") ? CU_MODULE_EAGER_LOADING : CU_MODULE_LAZY_LOADING;
    return CUDA_SUCCESS;
}

TEST_LOOP(code_is_loaded_at_first_use_unless_loading_is_eager, 0, 2)
{
    static const char late_kernel;
    ASSERT_SUCCESS(_i ? setenv("CUDA_MODULE_LOADING", "EAGER", 1)
                      : unsetenv("CUDA_MODULE_LOADING"));
    kernel_register(&kernel);
    ASSERT_SUCCESS(cudaFree(NULL));
    ck_assert_int_eq(loaded_library_count, _i);
    void **module = kernel_register(&late_kernel);
    ck_assert_int_eq(loaded_library_count, _i ? 2 : 0);
    ASSERT_SUCCESS(kernel_launch(&kernel));
    __cudaUnregisterFatBinary(module);
    ck_assert_int_eq(loaded_library_count, 1);
}
