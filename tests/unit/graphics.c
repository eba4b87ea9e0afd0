/* The driver calls that graphics resource, OpenGL and VDPAU functions make. */
#include "call_recorder.h"
#include "interop.h"

#include "fixtures.h"

#include <stdlib.h>

MOCK(cuGraphicsMapResources)(unsigned count, void *resources, CUstream stream)
{
    return record_call("map %u at %u in %u", count, HANDLE_ID(resources), HANDLE_ID(stream));
}

MOCK(cuGraphicsUnmapResources)(unsigned count, void *resources, CUstream stream)
{
    return record_call("unmap %u at %u in %u", count, HANDLE_ID(resources), HANDLE_ID(stream));
}

MOCK(cuGraphicsUnregisterResource)(void *resource)
{
    return record_call("unregister %u", HANDLE_ID(resource));
}

MOCK(cuGraphicsResourceSetMapFlags)(void *resource, unsigned flags)
{
    return record_call("flags of %u are %u", HANDLE_ID(resource), flags);
}

MOCK(cuGraphicsResourceGetMappedPointer)(void **pointer, size_t *size, void *resource)
{
    *size = 88;
    return RECORD_CREATION(pointer, "pointer of %u", HANDLE_ID(resource));
}

MOCK(cuGraphicsSubResourceGetMappedArray)
(void **array, void *resource, unsigned index, unsigned level)
{
    return RECORD_CREATION(array, "array %u %u of %u", index, level, HANDLE_ID(resource));
}

MOCK(cuGraphicsResourceGetMappedMipmappedArray)(void **mipmap, void *resource)
{
    return RECORD_CREATION(mipmap, "mipmap of %u", HANDLE_ID(resource));
}

TEST(resources_are_mapped_and_unregistered)
{
    size_t size;
    ASSERT_FORWARDS("map 3 at 5 in 2", cudaGraphicsMapResources(3, HANDLE(5), cudaStreamPerThread));
    ASSERT_FORWARDS("unmap 3 at 5 in 2",
                    cudaGraphicsUnmapResources(3, HANDLE(5), cudaStreamPerThread));
    ASSERT_FORWARDS("flags of 5 are 2", cudaGraphicsResourceSetMapFlags(HANDLE(5), 2));
    ASSERT_FORWARDS("flags of 5 are 0", cudaGraphicsResourceSetMapFlags(HANDLE(5), 0x33));
    ASSERT_CREATES("pointer of 5", cudaGraphicsResourceGetMappedPointer(OUTPUT, &size, HANDLE(5)));
    ck_assert_uint_eq(size, 88);
    ASSERT_CREATES("array 3 4 of 5",
                   cudaGraphicsSubResourceGetMappedArray(OUTPUT, HANDLE(5), 3, 4));
    ASSERT_FORWARDS("array 3 4 of 5", cudaGraphicsSubResourceGetMappedArray(NULL, HANDLE(5), 3, 4));
    ASSERT_CREATES("mipmap of 5", cudaGraphicsResourceGetMappedMipmappedArray(OUTPUT, HANDLE(5)));
    ASSERT_FORWARDS("mipmap of 5", cudaGraphicsResourceGetMappedMipmappedArray(NULL, HANDLE(5)));
    ASSERT_FORWARDS("unregister 5", cudaGraphicsUnregisterResource(HANDLE(5)));
}

MOCK(cuGLInit)(void)
{
    record_call("start, ");
    return CUDA_SUCCESS;
}

MOCK(cuGLRegisterBufferObject)(unsigned buffer)
{
    return record_call("register %u", buffer);
}

MOCK(cuGLUnregisterBufferObject)(unsigned buffer)
{
    return record_call("unregister %u", buffer);
}

MOCK(cuGLSetBufferObjectMapFlags)(unsigned buffer, unsigned flags)
{
    return record_call("flags of buffer %u are %u", buffer, flags);
}

MOCK(cuGLMapBufferObjectAsync)(void **pointer, size_t *size, unsigned buffer, CUstream stream)
{
    *size = 88;
    return RECORD_CREATION(pointer, "map %u in %u", buffer, HANDLE_ID(stream));
}

MOCK(cuGLUnmapBufferObjectAsync)(unsigned buffer, CUstream stream)
{
    return record_call("unmap %u in %u", buffer, HANDLE_ID(stream));
}

MOCK(cuGraphicsGLRegisterBuffer)(void **resource, unsigned buffer, unsigned flags)
{
    return RECORD_CREATION(resource, "buffer %u %u", buffer, flags);
}

MOCK(cuGraphicsGLRegisterImage)
(void **resource, unsigned image, unsigned target, unsigned flags)
{
    return RECORD_CREATION(resource, "image %u %u %u", image, target, flags);
}

TEST(opengl_objects_are_registered_and_mapped)
{
    ASSERT_CREATES("buffer 5 2", cudaGraphicsGLRegisterBuffer(OUTPUT, 5, 2));
    ASSERT_CREATES("image 5 6 4", cudaGraphicsGLRegisterImage(OUTPUT, 5, 6, 4));
    ASSERT_FORWARDS("start, register 5", cudaGLRegisterBufferObject(5));
    ASSERT_FORWARDS("flags of buffer 5 are 1", cudaGLSetBufferObjectMapFlags(5, 1));
    ASSERT_CREATES("map 5 in 0", cudaGLMapBufferObject(OUTPUT, 5));
    ASSERT_CREATES("map 5 in 2", cudaGLMapBufferObjectAsync(OUTPUT, 5, cudaStreamPerThread));
    ASSERT_FORWARDS("unmap 5 in 0", cudaGLUnmapBufferObject(5));
    ASSERT_FORWARDS("unmap 5 in 2", cudaGLUnmapBufferObjectAsync(5, cudaStreamPerThread));
    ASSERT_FORWARDS("start, unregister 5", cudaGLUnregisterBufferObject(5));
}

MOCK(cuGLGetDevices)(unsigned *count, CUdevice *devices, unsigned capacity, unsigned list)
{
    ck_assert_uint_ge(capacity, 2);
    *count = 2;
    devices[0] = 1;
    devices[1] = 0;
    return record_call("list %u", list);
}

TEST(opengl_devices_are_listed_up_to_the_capacity)
{
    int devices[] = {-1, -1};
    unsigned count;
    ASSERT_FORWARDS("list 2", cudaGLGetDevices(&count, devices, 1, 2));
    ck_assert(count == 2 && devices[0] == 1 && devices[1] == -1);
    ASSERT_FORWARDS("list 1", cudaGLGetDevices(NULL, NULL, 2, 1));
    ASSERT_NOT_FORWARDED(cudaErrorInvalidValue, cudaGLGetDevices(&count, devices, 2, 4));
}

TEST(only_an_unused_device_is_set_for_graphics)
{
    int device;
    setenv("OPENCUDART_EMULATE", "2", 1);
    ASSERT_SUCCESS(cudaGLSetGLDevice(1));
    ASSERT_SUCCESS(cudaGetDevice(&device));
    ck_assert_int_eq(device, 1);
    ASSERT_RETURNS(cudaErrorSetOnActiveProcess, cudaGLSetGLDevice(1));
    ASSERT_RETURNS(cudaErrorInvalidDevice, cudaGLSetGLDevice(2));
    ASSERT_NOT_FORWARDED(cudaErrorSetOnActiveProcess, cudaVDPAUSetVDPAUDevice(1, 5, NULL));
}

MOCK(cuVDPAUGetDevice)(CUdevice *device, uint32_t vdpau_device, void *get_proc_address)
{
    *device = 1;
    return record_call("device of %u %u", vdpau_device, HANDLE_ID(get_proc_address));
}

MOCK(cuVDPAUCtxCreate)
(void **context, unsigned flags, CUdevice device, uint32_t vdpau_device, void *get_proc_address)
{
    const CUresult result =
        record_call("context on %d with %u of %u %u", device, flags & CU_CTX_SCHED_MASK,
                    vdpau_device, HANDLE_ID(get_proc_address));
    return result ? result : cuCtxCreate((CUcontext *)context, NULL, flags, device);
}

MOCK(cuGraphicsVDPAURegisterVideoSurface)(void **resource, uint32_t surface, unsigned flags)
{
    return RECORD_CREATION(resource, "video %u %u", surface, flags);
}

MOCK(cuGraphicsVDPAURegisterOutputSurface)(void **resource, uint32_t surface, unsigned flags)
{
    return RECORD_CREATION(resource, "output %u %u", surface, flags);
}

TEST(vdpau_surfaces_are_registered)
{
    int device;
    ASSERT_FORWARDS("device of 5 6", cudaVDPAUGetDevice(&device, 5, HANDLE(6)));
    ck_assert_int_eq(device, 1);
    ASSERT_SUCCESS(cuDevicePrimaryCtxSetFlags(0, CU_CTX_SCHED_YIELD));
    ASSERT_FORWARDS("context on 0 with 2 of 5 6", cudaVDPAUSetVDPAUDevice(0, 5, HANDLE(6)));
    ASSERT_CREATES("video 5 1", cudaGraphicsVDPAURegisterVideoSurface(OUTPUT, 5, 1));
    ASSERT_CREATES("output 5 2", cudaGraphicsVDPAURegisterOutputSurface(OUTPUT, 5, 2));
}

static void assert_current_after_set_device(void *expected)
{
    CUcontext current;
    ASSERT_SUCCESS(cudaSetDevice(0) || cuCtxGetCurrent(&current));
    ck_assert_ptr_eq(current, expected);
}

TEST(a_vdpau_context_is_the_primary_context_until_a_reset)
{
    CUcontext context;
    void *block;
    unsigned long long id;
    ASSERT_SUCCESS(cudaVDPAUSetVDPAUDevice(0, 5, NULL) || cuCtxGetCurrent(&context));
    assert_current_after_set_device(context);
    run_in_thread(assert_current_after_set_device, context);
    ASSERT_RETURNS(cudaErrorSetOnActiveProcess, cudaVDPAUSetVDPAUDevice(0, 5, NULL));

    ASSERT_SUCCESS(cudaMalloc(&block, 1) || cudaDeviceReset());
    ASSERT_TRUE(cuCtxGetId(context, &id) != CUDA_SUCCESS);
    ASSERT_RETURNS(cudaErrorInvalidValue, cudaMemset(block, 0, 1));
    ASSERT_SUCCESS(cudaMalloc(&block, 1));
}
