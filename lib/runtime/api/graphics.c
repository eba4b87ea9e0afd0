#include "runtime/api/graphics.h"

#include "runtime/context/context.h"

#include <string.h>
#include <sys/param.h>

ASSERT_SAME_VALUE(cudaGraphicsMapFlagsWriteDiscard, CU_GRAPHICS_MAP_RESOURCE_FLAGS_WRITE_DISCARD);
ASSERT_SAME_VALUE(cudaGraphicsRegisterFlagsTextureGather,
                  CU_GRAPHICS_REGISTER_FLAGS_TEXTURE_GATHER);

/* NVIDIA's library takes unknown flags for none, although its documentation says that they fail. */
cudaError_t graphics_set_map_flags(cudaGraphicsResource_t resource, unsigned flags)
{
    TRY(context_ensure());
    const bool known = flags <= cudaGraphicsMapFlagsWriteDiscard;
    return from_driver(driver.cuGraphicsResourceSetMapFlags(
        (CUgraphicsResource)resource, known ? flags : cudaGraphicsMapFlagsNone));
}

cudaError_t graphics_get_pointer(void **pointer, size_t *size, cudaGraphicsResource_t resource)
{
    TRY(runtime_ensure());
    return from_driver(driver.cuGraphicsResourceGetMappedPointer((CUdeviceptr *)pointer, size,
                                                                 (CUgraphicsResource)resource));
}

cudaError_t graphics_get_array(cudaArray_t *array, cudaGraphicsResource_t resource, unsigned index,
                               unsigned level)
{
    CUarray discarded;
    TRY(context_ensure());
    return from_driver(driver.cuGraphicsSubResourceGetMappedArray(
        array ? (CUarray *)array : &discarded, (CUgraphicsResource)resource, index, level));
}

cudaError_t graphics_get_mipmap(cudaMipmappedArray_t *mipmap, cudaGraphicsResource_t resource)
{
    CUmipmappedArray discarded;
    TRY(context_ensure());
    return from_driver(driver.cuGraphicsResourceGetMappedMipmappedArray(
        mipmap ? (CUmipmappedArray *)mipmap : &discarded, (CUgraphicsResource)resource));
}

/* The count is of all the devices, even those beyond capacity. */
cudaError_t gl_get_devices(unsigned *count, int *devices, unsigned capacity,
                           enum cudaGLDeviceList list)
{
    CUdevice found[MAX_DEVICE_COUNT];
    unsigned found_count;
    REQUIRE(list >= cudaGLDeviceListAll && list <= cudaGLDeviceListNextFrame,
            cudaErrorInvalidValue);
    TRY(runtime_ensure());
    TRY_DRIVER(cuGLGetDevices(&found_count, found, MAX_DEVICE_COUNT, list));
    if (count)
        *count = found_count;
    if (devices)
        memcpy(devices, found, MIN(found_count, capacity) * sizeof *found);
    return cudaSuccess;
}

static cudaError_t check_inactive(int device, unsigned *flags)
{
    int active;
    TRY(device_ensure(device));
    TRY_DRIVER(cuDevicePrimaryCtxGetState(device, flags, &active));
    return active || primary_has_substitute(device) ? cudaErrorSetOnActiveProcess : cudaSuccess;
}

/* Since CUDA 5, any context can work with OpenGL. */
cudaError_t gl_set_device(int device)
{
    unsigned flags;
    TRY(check_inactive(device, &flags));
    return context_select(device);
}

static cudaError_t gl_ensure(void)
{
    TRY(context_ensure());
    return from_driver(driver.cuGLInit());
}

cudaError_t gl_register_buffer(GLuint buffer)
{
    TRY(gl_ensure());
    return from_driver(driver.cuGLRegisterBufferObject(buffer));
}

cudaError_t gl_unregister_buffer(GLuint buffer)
{
    TRY(gl_ensure());
    return from_driver(driver.cuGLUnregisterBufferObject(buffer));
}

cudaError_t gl_map_buffer(void **pointer, GLuint buffer, cudaStream_t stream)
{
    size_t size;
    TRY(context_ensure());
    return from_driver(
        driver.cuGLMapBufferObjectAsync((CUdeviceptr *)pointer, &size, buffer, stream));
}

cudaError_t gl_unmap_buffer(GLuint buffer, cudaStream_t stream)
{
    TRY(context_ensure());
    return from_driver(driver.cuGLUnmapBufferObjectAsync(buffer, stream));
}

cudaError_t vdpau_get_device(int *device, VdpDevice vdpau_device,
                             VdpGetProcAddress *get_proc_address)
{
    TRY(runtime_ensure());
    return from_driver(
        driver.cuVDPAUGetDevice(device, vdpau_device, (any_function *)get_proc_address));
}

/* The documented driver API gives VDPAU only to a new context, which replaces the primary one. */
cudaError_t vdpau_set_device(int device, VdpDevice vdpau_device,
                             VdpGetProcAddress *get_proc_address)
{
    CUcontext context;
    unsigned flags;
    TRY(check_inactive(device, &flags));
    TRY_DRIVER(
        cuVDPAUCtxCreate(&context, flags, device, vdpau_device, (any_function *)get_proc_address));
    TRY(primary_substitute(device, context));
    return context_select(device);
}
