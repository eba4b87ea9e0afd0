/* A CUDA library as nvcc would generate it. It is built once against the shared runtime and once
 * against the static one. */
#include "compiler_abi.h"

#include <stdlib.h>
#include <sys/mman.h>

int __cxa_atexit(void (*handler)(void *), void *argument, void *owner);
extern void *__dso_handle;

static const char kernel;
static size_t destructor_copy_size;

static void unregister_module(void *module)
{
    __cudaUnregisterFatBinary(module);
}

__attribute__((constructor)) static void register_kernel(void)
{
    void **module = __cudaRegisterFatBinary(EMPTY_KERNEL_PTX);
    __cudaRegisterFunction(module, &kernel, NULL, "kernel", -1, NULL, NULL, NULL, NULL, NULL);
    __cudaRegisterFatBinaryEnd(module);
    __cxa_atexit(unregister_module, module, &__dso_handle);
}

int plugin_launch(size_t threads)
{
    return cudaLaunchKernel(&kernel, (dim3){1, 1, 1}, (dim3){threads, 1, 1}, NULL, 0, NULL) ||
           cudaDeviceSynchronize();
}

int plugin_copy(size_t size)
{
    void *device, *host = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const int failed = cudaMalloc(&device, size) ||
                       cudaMemcpy(device, host, size, cudaMemcpyDefault) || cudaFree(device);
    munmap(host, size);
    return failed;
}

int plugin_copy_when_closed(size_t size)
{
    destructor_copy_size = size;
    return cudaFree(NULL);
}

__attribute__((destructor)) static void copy_in_destructor(void)
{
    if (destructor_copy_size)
        plugin_copy(destructor_copy_size);
}

/* This needs no driver call while the devices' properties are cached. */
static cudaError_t choose_device(void)
{
    return cudaChooseDevice(&(int){0}, &(struct cudaDeviceProp){0});
}

static void check_cache_at_exit(int status, void *unused)
{
    (void)unused;
    _Exit(status || choose_device());
}

/* An exit handler that is registered before main runs after every destructor. */
__attribute__((constructor)) static void start_before_main(void)
{
    if (getenv("PLUGIN_STARTS_EARLY") && (choose_device() || on_exit(check_cache_at_exit, NULL)))
        abort();
}
