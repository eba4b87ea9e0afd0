/* The OpenGL, EGL and VDPAU functions on a host with no display. */
#include "array_fixtures.h"
#include "interop.h"

static void test_resources(void)
{
    cudaGraphicsResource_t none = NULL;
    cudaMipmappedArray_t mipmap;
    cudaArray_t array;
    void *pointer;
    size_t size;
    for (int count = -1; count < 2; count++) {
        PRINT_UNBOUND_CALL(cudaGraphicsMapResources(count, NULL, NULL));
        PRINT_UNBOUND_CALL(cudaGraphicsUnmapResources(count, NULL, NULL));
    }
    PRINT_UNBOUND_CALL(cudaGraphicsMapResources(1, &none, NULL));
    PRINT_UNBOUND_CALL(cudaGraphicsUnmapResources(1, &none, NULL));
    PRINT_UNBOUND_CALL(cudaGraphicsUnregisterResource(NULL));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceSetMapFlags(NULL, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceSetMapFlags(NULL, 99));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceGetMappedPointer(&pointer, &size, NULL));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceGetMappedPointer(NULL, NULL, NULL));
    PRINT_UNBOUND_CALL(cudaGraphicsSubResourceGetMappedArray(&array, NULL, 0, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsSubResourceGetMappedArray(NULL, NULL, 0, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceGetMappedMipmappedArray(&mipmap, NULL));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceGetMappedMipmappedArray(NULL, NULL));
}

static void test_opengl(void)
{
    cudaGraphicsResource_t resource;
    unsigned count;
    int device;
    void *pointer;
    for (unsigned list = 0; list < 5; list++)
        PRINT_UNBOUND_CALL(cudaGLGetDevices(&count, &device, 1, list));
    PRINT_UNBOUND_CALL(cudaGLGetDevices(NULL, NULL, 0, 1));
    PRINT_UNBOUND_CALL(cudaGLSetGLDevice(99));
    PRINT_UNBOUND_CALL(cudaGLSetGLDevice(0));
    PRINT_UNBOUND_CALL(cudaGraphicsGLRegisterBuffer(&resource, 1, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsGLRegisterBuffer(NULL, 1, 99));
    PRINT_UNBOUND_CALL(cudaGraphicsGLRegisterImage(&resource, 1, 0xde1, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsGLRegisterImage(NULL, 1, 0, 99));
    PRINT_UNBOUND_CALL(cudaGLRegisterBufferObject(1));
    PRINT_UNBOUND_CALL(cudaGLSetBufferObjectMapFlags(1, 0));
    PRINT_UNBOUND_CALL(cudaGLSetBufferObjectMapFlags(1, 99));
    PRINT_UNBOUND_CALL(cudaGLMapBufferObject(&pointer, 1));
    PRINT_UNBOUND_CALL(cudaGLMapBufferObject(NULL, 1));
    PRINT_UNBOUND_CALL(cudaGLMapBufferObjectAsync(&pointer, 1, NULL));
    PRINT_UNBOUND_CALL(cudaGLUnmapBufferObject(1));
    PRINT_UNBOUND_CALL(cudaGLUnmapBufferObjectAsync(1, NULL));
    PRINT_UNBOUND_CALL(cudaGLUnregisterBufferObject(1));
}

static void test_egl(void)
{
    struct egl_frame frame = {.planes[0] = {.channels = 1, .format = FORMAT_UINT8},
                              .plane_count = 1};
    cudaGraphicsResource_t resource;
    cudaEvent_t event;
    void *connection = NULL;
    PRINT_UNBOUND_CALL(cudaGraphicsEGLRegisterImage(&resource, NULL, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsEGLRegisterImage(NULL, NULL, 99));
    /* Prints only the result, since NVIDIA's library does not set the last error here. */
    PRINT_VALUE(cudaEventCreateFromEGLSync(&event, NULL, 0));
    PRINT_VALUE(cudaEventCreateFromEGLSync(NULL, NULL, 99));
    cudaGetLastError();
    PRINT_UNBOUND_CALL(cudaEGLStreamConsumerConnect(NULL, NULL));
    PRINT_UNBOUND_CALL(cudaEGLStreamConsumerConnect(&connection, NULL));
    PRINT_UNBOUND_CALL(cudaEGLStreamConsumerConnectWithFlags(&connection, NULL, 99));
    PRINT_UNBOUND_CALL(cudaEGLStreamConsumerAcquireFrame(&connection, &resource, NULL, 0));
    PRINT_UNBOUND_CALL(cudaEGLStreamConsumerReleaseFrame(&connection, NULL, NULL));
    PRINT_UNBOUND_CALL(cudaEGLStreamConsumerDisconnect(NULL));
    PRINT_UNBOUND_CALL(cudaEGLStreamProducerConnect(&connection, NULL, 8, 8));
    PRINT_UNBOUND_CALL(cudaEGLStreamProducerPresentFrame(&connection, frame, NULL));
    PRINT_UNBOUND_CALL(cudaEGLStreamProducerPresentFrame(&connection, (struct egl_frame){0}, NULL));
    PRINT_UNBOUND_CALL(cudaEGLStreamProducerReturnFrame(&connection, NULL, NULL));
    PRINT_UNBOUND_CALL(cudaEGLStreamProducerReturnFrame(&connection, &frame, NULL));
    PRINT_UNBOUND_CALL(cudaEGLStreamProducerDisconnect(NULL));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceGetMappedEglFrame(NULL, NULL, 0, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceGetMappedEglFrame(&frame, NULL, 0, 0));
}

static int fail_lookup(uint32_t device, uint32_t function, void **address)
{
    (void)device, (void)function;
    *address = NULL;
    return 1;
}

static void test_vdpau(void)
{
    cudaGraphicsResource_t resource;
    int device;
    PRINT_UNBOUND_CALL(cudaGraphicsVDPAURegisterVideoSurface(&resource, 1, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsVDPAURegisterVideoSurface(NULL, 1, 99));
    PRINT_UNBOUND_CALL(cudaGraphicsVDPAURegisterOutputSurface(&resource, 1, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsVDPAURegisterOutputSurface(NULL, 1, 99));
    PRINT_UNBOUND_CALL(cudaVDPAUGetDevice(&device, 1, fail_lookup));
    PRINT_UNBOUND_CALL(cudaVDPAUGetDevice(NULL, 1, fail_lookup));
    PRINT_UNBOUND_CALL(cudaVDPAUGetDevice(&device, 1, NULL));
    PRINT_UNBOUND_CALL(cudaVDPAUSetVDPAUDevice(99, 1, fail_lookup));
    PRINT_UNBOUND_CALL(cudaVDPAUSetVDPAUDevice(0, 1, fail_lookup));
    PRINT_UNBOUND_CALL(cudaVDPAUSetVDPAUDevice(0, 1, NULL));
}

GPU_SCENARIO(headless)
{
    test_resources();
    test_opengl();
    test_egl();
    test_vdpau();
}
