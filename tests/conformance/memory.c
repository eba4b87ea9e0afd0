/* Allocation, deallocation and pointer attributes. */
#include "scenario.h"

#include <cuda.h>
#include <stdint.h>

static void *const UNTOUCHED = (void *)0x77;

static void print_pointer_attributes(const char *label, const void *pointer)
{
    struct cudaPointerAttributes a;
    memset(&a, 0x55, sizeof a);
    const cudaError_t error = cudaPointerGetAttributes(&a, pointer);
    printf("%s: %s, type %d, device %d, on the device %s, on the host %s\n", label,
           cudaGetErrorName(error), a.type, a.device,
           !a.devicePointer             ? "nowhere"
           : a.devicePointer == pointer ? "here"
                                        : "elsewhere",
           !a.hostPointer             ? "nowhere"
           : a.hostPointer == pointer ? "here"
                                      : "elsewhere");
}

static void test_invalid_allocations(void)
{
    void *p = UNTOUCHED;
    PRINT_CALL(cudaMalloc(NULL, 16));
    PRINT_CALL(cudaMalloc(NULL, 0));
    PRINT_CALL(cudaMalloc(&p, 0));
    PRINT_VALUE((uintptr_t)p);
    p = UNTOUCHED;
    PRINT_CALL(cudaMalloc(&p, (size_t)1 << 50));
    PRINT_VALUE((uintptr_t)p);
    PRINT_CALL(cudaMalloc(&p, SIZE_MAX));
}

static void allocate_and_free(void)
{
    char *p, on_stack;
    CUdeviceptr base;
    size_t size;
    PRINT_CALL(cudaMalloc((void **)&p, 1000));
    PRINT_VALUE((uintptr_t)p % 256);
    ASSERT_SUCCESS(cuMemGetAddressRange(&base, &size, (CUdeviceptr)p + 999));
    PRINT_VALUE(size);
    print_pointer_attributes("device", p);
    print_pointer_attributes("its last byte", p + 999);
    print_pointer_attributes("past it", p + 1000);
    PRINT_CALL(cudaFree(p + 1));
    PRINT_CALL(cudaFreeHost(p));
    PRINT_CALL(cudaFree(p));
    print_pointer_attributes("freed", p);
    PRINT_CALL(cudaFree(p));
    PRINT_CALL(cudaFree(NULL));
    PRINT_CALL(cudaFree(&on_stack));

    ASSERT_SUCCESS(cudaMalloc((void **)&p, 16));
    PRINT_VALUE(cuMemFree((CUdeviceptr)p));
    ASSERT_SUCCESS(cuMemAlloc(&base, 16));
    PRINT_CALL(cudaFree((void *)base));
}

static void allocate_pitched(void)
{
    void *p = UNTOUCHED;
    size_t pitch = 7;
    PRINT_CALL(cudaMallocPitch(NULL, &pitch, 10, 10));
    PRINT_CALL(cudaMallocPitch(&p, NULL, 10, 10));
    PRINT_CALL(cudaMallocPitch(NULL, NULL, 0, 0));
    PRINT_CALL(cudaMallocPitch(&p, &pitch, 0, 10));
    PRINT_VALUE((uintptr_t)p);
    PRINT_VALUE(pitch);
    PRINT_CALL(cudaMallocPitch(&p, &pitch, 10, 0));
    PRINT_VALUE(pitch);
    PRINT_CALL(cudaMallocPitch(&p, &pitch, 1 << 30, 1 << 20));
    PRINT_CALL(cudaMallocPitch(&p, &pitch, 513, 3));
    PRINT_VALUE(pitch);
    PRINT_CALL(cudaFree(p));

    struct cudaPitchedPtr box = {UNTOUCHED, 7, 7, 7};
    PRINT_CALL(cudaMalloc3D(NULL, (struct cudaExtent){1, 1, 1}));
    PRINT_CALL(cudaMalloc3D(&box, (struct cudaExtent){10, 20, 0}));
    printf("%d %zu %zu %zu\n", !box.ptr, box.pitch, box.xsize, box.ysize);
    PRINT_CALL(cudaMalloc3D(&box, (struct cudaExtent){10, 20, 30}));
    printf("%d %zu %zu %zu\n", !box.ptr, box.pitch, box.xsize, box.ysize);
    PRINT_CALL(cudaFree(box.ptr));
    PRINT_CALL(cudaMalloc3D(&box, (struct cudaExtent){1 << 20, 1 << 20, 1 << 10}));
}

static void allocate_managed(void)
{
    char *p = UNTOUCHED;
    PRINT_CALL(cudaMallocManaged(NULL, 16, cudaMemAttachGlobal));
    PRINT_CALL(cudaMallocManaged((void **)&p, 16, 0));
    PRINT_VALUE((uintptr_t)p);
    PRINT_CALL(cudaMallocManaged((void **)&p, 16, cudaMemAttachSingle));
    p = UNTOUCHED;
    PRINT_CALL(cudaMallocManaged((void **)&p, 0, cudaMemAttachGlobal));
    PRINT_VALUE((uintptr_t)p);
    PRINT_CALL(cudaMallocManaged((void **)&p, 0, 0));
    PRINT_CALL(cudaMallocManaged((void **)&p, 100, cudaMemAttachHost));
    PRINT_VALUE(bytes_are(p, 100, 0));
    print_pointer_attributes("managed", p + 1);
    PRINT_CALL(cudaFreeHost(p));
    PRINT_CALL(cudaFree(p));
}

static void test_memory_info(void)
{
    size_t available = 0, total = 0;
    PRINT_CALL(cudaMemGetInfo(NULL, NULL));
    PRINT_CALL(cudaMemGetInfo(&available, NULL));
    PRINT_CALL(cudaMemGetInfo(NULL, &total));
    PRINT_VALUE(available > 0 && available <= total);
}

SCENARIO(device)
{
    int local = 0;
    CUcontext context;
    print_pointer_attributes("the stack", &local);
    print_pointer_attributes("null", NULL);
    PRINT_CALL(cudaPointerGetAttributes(NULL, &local));
    ASSERT_SUCCESS(cuCtxGetCurrent(&context));
    PRINT_VALUE(context != NULL);
    test_invalid_allocations();
    allocate_and_free();
    allocate_pitched();
    allocate_managed();
    test_memory_info();
}

static void write_in_child(void *block)
{
    PRINT_VALUE(*(char *)block);
    *(char *)block = 2;
}

static void use_pinned(size_t size, unsigned flags)
{
    char *p, *on_device, *device;
    unsigned found = 99;
    printf("%zu bytes with flags %u\n", size, flags);
    if (PRINT_CALL(cudaHostAlloc((void **)&p, size, flags)))
        return;
    PRINT_VALUE(bytes_are(p, size < MIB ? size : MIB, 0) && !p[size - 1]);
    print_pointer_attributes("its last byte", p + size - 1);
    print_pointer_attributes("past it", p + size);
    PRINT_CALL(cudaHostGetFlags(&found, p + 1));
    PRINT_VALUE(found);
    PRINT_CALL(cudaHostGetDevicePointer((void **)&on_device, p + 1, 0));
    PRINT_VALUE(on_device == p + 1);
    PRINT_CALL(cudaHostRegister(p, size, 0));
    PRINT_CALL(cudaHostUnregister(p));

    ASSERT_SUCCESS(cudaMalloc((void **)&device, 16));
    PRINT_CALL(cudaMemcpy(device, p + size - 8, 8, cudaMemcpyHostToDevice));
    PRINT_CALL(cudaMemcpy(device, p + size - 8, 9, cudaMemcpyHostToDevice));
    ASSERT_SUCCESS(cudaFree(device));

    if (!flags) {
        *p = 1;
        print_child_status(write_in_child, p);
        PRINT_VALUE(*p);
    }
    PRINT_CALL(cudaFreeHost(p + 1));
    PRINT_CALL(cudaFree(p));
    PRINT_CALL(cudaFreeHost(p));
    print_pointer_attributes("freed", p);
    PRINT_CALL(cudaFreeHost(p));
}

static void test_invalid_pinned_allocations(void)
{
    void *p = UNTOUCHED;
    unsigned flags;
    PRINT_CALL(cudaMallocHost(NULL, 16));
    PRINT_CALL(cudaMallocHost(NULL, 0));
    PRINT_CALL(cudaMallocHost(&p, 0));
    PRINT_VALUE((uintptr_t)p);
    p = UNTOUCHED;
    PRINT_CALL(cudaHostAlloc(&p, 16, 8));
    PRINT_VALUE((uintptr_t)p);
    PRINT_CALL(cudaHostAlloc(&p, 0, 8));
    PRINT_CALL(cudaHostAlloc(&p, 70 * MIB, 8));
    PRINT_CALL(cudaMallocHost(&p, (size_t)1 << 50));
    PRINT_CALL(cudaFreeHost(NULL));
    PRINT_CALL(cudaFreeHost(&flags));
    PRINT_CALL(cudaHostGetFlags(&flags, &flags));
    PRINT_CALL(cudaHostGetFlags(&flags, NULL));
    p = UNTOUCHED;
    PRINT_CALL(cudaHostGetDevicePointer(&p, &flags, 0));
    PRINT_VALUE((uintptr_t)p);
}

static void register_memory(void)
{
    char *p = allocate_pageable(64 * KIB);
    void *on_device;
    unsigned flags = 99;
    PRINT_CALL(cudaHostRegister(NULL, 16, 0));
    PRINT_CALL(cudaHostRegister(p, 0, 0));
    PRINT_CALL(cudaHostRegister(p, 16, 0x100));
    PRINT_CALL(cudaHostUnregister(NULL));
    PRINT_CALL(cudaHostUnregister(p));
    PRINT_CALL(cudaHostRegister(p + 10, 9 * KIB, cudaHostRegisterPortable));
    PRINT_CALL(cudaHostRegister(p + 20, 16, 0));
    print_pointer_attributes("before it", p + 9);
    print_pointer_attributes("registered", p + 10);
    PRINT_CALL(cudaHostGetFlags(&flags, p + 10));
    PRINT_VALUE(flags);
    PRINT_CALL(cudaHostGetFlags(NULL, p + 10));
    PRINT_CALL(cudaHostGetDevicePointer(NULL, p + 10, 0));
    PRINT_CALL(cudaHostGetDevicePointer(&on_device, p + 10, 1));
    PRINT_CALL(cudaFreeHost(p + 10));
    PRINT_CALL(cudaHostUnregister(p + 11));
    PRINT_CALL(cudaHostUnregister(p + 10));
    PRINT_CALL(cudaHostUnregister(p + 10));
}

SCENARIO(pinned)
{
    test_invalid_pinned_allocations();
    register_memory();
    use_pinned(1000, cudaHostAllocDefault);
    use_pinned(1000, cudaHostAllocWriteCombined);
    for (unsigned flags = 0; flags <= (cudaHostAllocPortable | cudaHostAllocMapped); flags++)
        use_pinned(64 * MIB + 1000, flags);
}

SCENARIO(after_reset)
{
    void *device, *small, *large;
    for (int by_driver = 0; by_driver < 2; by_driver++) {
        ASSERT_SUCCESS(cudaMalloc(&device, 1000));
        ASSERT_SUCCESS(cudaMallocHost(&small, 1000));
        ASSERT_SUCCESS(cudaMallocHost(&large, 64 * MIB));
        ASSERT_SUCCESS(by_driver ? (int)cuDevicePrimaryCtxReset(0) : (int)cudaDeviceReset());
        print_pointer_attributes("device", device);
        print_pointer_attributes("small pinned", small);
        print_pointer_attributes("large pinned", large);
        PRINT_CALL(cudaFree(device));
        PRINT_CALL(cudaFreeHost(small));
        PRINT_CALL(cudaFreeHost(large));
    }
}
