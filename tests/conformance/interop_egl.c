/* OpenGL's buffers and textures and EGL's streams, on a GPU with no display. */
#include "array_fixtures.h"
#include "interop.h"

#include <stdlib.h>

enum {
    EGL_NONE = 0x3038,
    EGL_OPENGL_API = 0x30a2,
    EGL_PLATFORM_DEVICE = 0x313f,
    EGL_CUDA_DEVICE = 0x323a,
    GL_TEXTURE_2D = 0xde1,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_RGBA = 0x1908,
    GL_RGBA8 = 0x8058,
    GL_ARRAY_BUFFER = 0x8892,
    GL_DYNAMIC_DRAW = 0x88e8,
};
enum { EDGE_PIXELS = 64, SIZE = EDGE_PIXELS * EDGE_PIXELS * 4 };

static void *(*get_proc_address)(const char *name);
static void *display;

/* Looks up an EGL or OpenGL function, given its return type, name and parameter types. */
#define GL(result, name, ...) ((result(*)(__VA_ARGS__))get_proc_address(#name))

static void *find_cuda_device(void)
{
    void *devices[16], *library = dlopen("libEGL.so.1", RTLD_NOW);
    int count = 0;
    if (!library)
        return NULL;
    get_proc_address = dlsym(library, "eglGetProcAddress");
    GL(unsigned, eglQueryDevicesEXT, int, void **, int *)(COUNT_OF(devices), devices, &count);
    for (intptr_t i = 0, ordinal; i < count; i++)
        if (GL(unsigned, eglQueryDeviceAttribEXT, void *, int,
               intptr_t *)(devices[i], EGL_CUDA_DEVICE, &ordinal) &&
            ordinal == 0)
            return devices[i];
    return NULL;
}

static bool open_display(void)
{
    void *device = find_cuda_device();
    if (!device) {
        fputs("no EGL device matches CUDA device 0, so this scenario is skipped\n", stderr);
        return false;
    }
    display = GL(void *, eglGetPlatformDisplayEXT, unsigned, void *, int *)(EGL_PLATFORM_DEVICE,
                                                                            device, NULL);
    ASSERT_TRUE(GL(unsigned, eglInitialize, void *, int *, int *)(display, NULL, NULL));
    return true;
}

static void start_opengl(void)
{
    ASSERT_TRUE(GL(unsigned, eglBindAPI, unsigned)(EGL_OPENGL_API));
    void *context =
        GL(void *, eglCreateContext, void *, void *, void *, int *)(display, NULL, NULL, NULL);
    ASSERT_TRUE(context && GL(unsigned, eglMakeCurrent, void *, void *, void *,
                              void *)(display, NULL, NULL, context));
}

static void *create_pattern(unsigned seed)
{
    void *bytes = allocate_pageable(SIZE);
    pattern_fill(bytes, SIZE, seed);
    return bytes;
}

static unsigned create_buffer(void)
{
    unsigned buffer;
    GL(void, glGenBuffers, int, unsigned *)(1, &buffer);
    GL(void, glBindBuffer, unsigned, unsigned)(GL_ARRAY_BUFFER, buffer);
    GL(void, glBufferData, unsigned, intptr_t, void *, unsigned)
    (GL_ARRAY_BUFFER, SIZE, create_pattern(1), GL_DYNAMIC_DRAW);
    return buffer;
}

static bool buffer_matches(unsigned seed)
{
    void *bytes = allocate_pageable(SIZE);
    GL(void, glGetBufferSubData, unsigned, intptr_t, intptr_t, void *)
    (GL_ARRAY_BUFFER, 0, SIZE, bytes);
    return pattern_holds(bytes, SIZE, seed);
}

static void read_and_write(void *pointer)
{
    void *bytes = allocate_pageable(SIZE);
    PRINT_CALL(cudaMemcpy(bytes, pointer, SIZE, cudaMemcpyDeviceToHost));
    PRINT_VALUE(pattern_holds(bytes, SIZE, 1));
    PRINT_CALL(cudaMemcpy(pointer, create_pattern(2), SIZE, cudaMemcpyHostToDevice));
}

static void test_buffers(void)
{
    cudaGraphicsResource_t resource = NULL;
    cudaArray_t array;
    void *pointer = NULL;
    size_t size = 0;
    PRINT_CALL(cudaGraphicsGLRegisterBuffer(&resource, create_buffer(), 99));
    PRINT_UNBOUND_CALL(cudaGraphicsGLRegisterBuffer(&resource, create_buffer(), 0));
    PRINT_CALL(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsReadOnly));
    PRINT_CALL(cudaGraphicsResourceSetMapFlags(resource, 3));
    PRINT_CALL(cudaGraphicsResourceSetMapFlags(resource, 99));
    PRINT_CALL(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
    PRINT_CALL(cudaGraphicsUnmapResources(1, &resource, NULL));
    PRINT_UNBOUND_CALL(cudaGraphicsMapResources(1, &resource, NULL));
    PRINT_CALL(cudaGraphicsMapResources(1, &resource, NULL));
    PRINT_CALL(cudaGraphicsResourceSetMapFlags(resource, cudaGraphicsMapFlagsNone));
    PRINT_CALL(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    PRINT_UNBOUND_CALL(cudaGraphicsResourceGetMappedPointer(&pointer, &size, resource));
    PRINT_VALUE(size);
    read_and_write(pointer);
    PRINT_CALL(cudaGraphicsUnmapResources(1, &resource, NULL));
    PRINT_VALUE(buffer_matches(2));
    PRINT_CALL(cudaGraphicsUnregisterResource(resource));
}

static void test_legacy_buffers(void)
{
    const unsigned buffer = create_buffer();
    void *pointer = NULL;
    PRINT_CALL(cudaGLMapBufferObject(&pointer, buffer));
    PRINT_UNBOUND_CALL(cudaGLRegisterBufferObject(buffer));
    PRINT_CALL(cudaGLRegisterBufferObject(buffer));
    PRINT_CALL(cudaGLSetBufferObjectMapFlags(buffer, 99));
    PRINT_CALL(cudaGLSetBufferObjectMapFlags(buffer, 0));
    PRINT_UNBOUND_CALL(cudaGLMapBufferObject(&pointer, buffer));
    PRINT_CALL(cudaGLSetBufferObjectMapFlags(buffer, 0));
    read_and_write(pointer);
    PRINT_UNBOUND_CALL(cudaGLUnmapBufferObject(buffer));
    PRINT_VALUE(buffer_matches(2));
    PRINT_CALL(cudaGLUnmapBufferObject(buffer));
    PRINT_CALL(cudaGLMapBufferObjectAsync(&pointer, buffer, cudaStreamPerThread));
    PRINT_CALL(cudaGLUnmapBufferObjectAsync(buffer, cudaStreamPerThread));
    PRINT_CALL(cudaGLUnregisterBufferObject(buffer));
    PRINT_CALL(cudaGLUnregisterBufferObject(buffer));
}

static void test_textures(void)
{
    cudaGraphicsResource_t resource = NULL;
    cudaMipmappedArray_t mipmap;
    cudaArray_t array = NULL;
    void *bytes = allocate_pageable(SIZE);
    unsigned texture;
    GL(void, glGenTextures, int, unsigned *)(1, &texture);
    GL(void, glBindTexture, unsigned, unsigned)(GL_TEXTURE_2D, texture);
    GL(void, glTexImage2D, unsigned, int, int, int, int, int, unsigned, unsigned, void *)
    (GL_TEXTURE_2D, 0, GL_RGBA8, EDGE_PIXELS, EDGE_PIXELS, 0, GL_RGBA, GL_UNSIGNED_BYTE,
     create_pattern(3));
    PRINT_CALL(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D, 0));
    PRINT_CALL(cudaGraphicsMapResources(1, &resource, NULL));
    PRINT_CALL(cudaGraphicsResourceGetMappedMipmappedArray(&mipmap, resource));
    PRINT_CALL(cudaGraphicsSubResourceGetMappedArray(&array, resource, 1, 0));
    PRINT_CALL(cudaGraphicsSubResourceGetMappedArray(&array, resource, 0, 0));
    PRINT_CALL(cudaMemcpyFromArray(bytes, array, 0, 0, SIZE, cudaMemcpyDeviceToHost));
    PRINT_VALUE(pattern_holds(bytes, SIZE, 3));
    PRINT_CALL(cudaGraphicsUnmapResources(1, &resource, NULL));
    PRINT_CALL(cudaGraphicsUnregisterResource(resource));
}

GPU_SCENARIO(opengl)
{
    unsigned count = 77;
    int device = 77;
    if (!open_display())
        return;
    start_opengl();
    PRINT_UNBOUND_CALL(cudaGLGetDevices(&count, &device, 1, 1));
    PRINT_VALUE(count), PRINT_VALUE(device);
    PRINT_UNBOUND_CALL(cudaGLSetGLDevice(0));
    test_buffers();
    test_legacy_buffers();
    test_textures();
}

static void print_frame(const struct egl_frame *frame)
{
    printf("pitched %u, colour %u\n", frame->is_pitched, frame->color_format);
    for (unsigned i = 0; i < frame->plane_count; i++) {
        const struct egl_plane *plane = &frame->planes[i];
        printf("  %ux%ux%u, pitch %u, %u channels", plane->width, plane->height, plane->depth,
               plane->pitch, plane->channels);
        print_format(plane->format);
        if (frame->is_pitched)
            printf(", rows %zu %zu %zu", frame->pointers[i].pitch, frame->pointers[i].xsize,
                   frame->pointers[i].ysize);
        putchar('\n');
    }
}

static struct egl_frame create_frame(unsigned color, unsigned count, bool is_pitched)
{
    struct egl_frame frame = {.plane_count = count, is_pitched, color};
    for (unsigned i = 0; i < count; i++) {
        const unsigned edge_pixels = i ? EDGE_PIXELS / 2 : EDGE_PIXELS, channels = count == 1 ? 4
                                                                                   : count == 2
                                                                                       ? i + 1
                                                                                       : 1;
        const struct cudaChannelFormatDesc format = {8, channels > 1 ? 8 : 0, channels > 2 ? 8 : 0,
                                                     channels > 2 ? 8 : 0,
                                                     cudaChannelFormatKindUnsigned};
        if (is_pitched)
            ASSERT_SUCCESS(cudaMalloc3D(&frame.pointers[i],
                                        EXTENT((size_t)edge_pixels * channels, edge_pixels, 1)));
        else
            frame.arrays[i] = create_array(format, EXTENT(edge_pixels, edge_pixels, 0),
                                           cudaArraySurfaceLoadStore);
        frame.planes[i] = (struct egl_plane){
            edge_pixels, edge_pixels,     1, is_pitched ? (unsigned)frame.pointers[i].pitch : 0,
            channels,    .format = format};
    }
    return frame;
}

static void transfer_frame(struct egl_frame frame)
{
    enum { EGL_SUPPORT_REUSE = 0x3335, TIMEOUT_US = 200000 };
    void *stream = GL(void *, eglCreateStreamKHR, void *,
                      int *)(display, (int[]){EGL_SUPPORT_REUSE, false, EGL_NONE});
    void *consumer, *producer;
    cudaGraphicsResource_t resource;
    struct egl_frame actual;
    if (PRINT_CALL(cudaEGLStreamConsumerConnect(&consumer, stream)) ||
        PRINT_CALL(cudaEGLStreamProducerConnect(&producer, stream, EDGE_PIXELS, EDGE_PIXELS)) ||
        PRINT_CALL(cudaEGLStreamProducerPresentFrame(&producer, frame, NULL)) ||
        PRINT_CALL(cudaEGLStreamConsumerAcquireFrame(&consumer, &resource, NULL, TIMEOUT_US)))
        return;
    if (!PRINT_CALL(cudaGraphicsResourceGetMappedEglFrame(&actual, resource, 0, 0)))
        print_frame(&actual);
    PRINT_CALL(cudaEGLStreamConsumerReleaseFrame(&consumer, resource, NULL));
    if (!PRINT_CALL(cudaEGLStreamProducerReturnFrame(&producer, &actual, NULL)))
        print_frame(&actual);
    PRINT_CALL(cudaEGLStreamProducerDisconnect(&producer));
    PRINT_CALL(cudaEGLStreamConsumerDisconnect(&consumer));
}

GPU_SCENARIO(streams)
{
    enum { PLANAR_420 = 0, SEMIPLANAR_420 = 1, ARGB = 6 };
    if (!open_display())
        return;
    for (int is_pitched = 0; is_pitched < 2; is_pitched++) {
        transfer_frame(create_frame(ARGB, 1, is_pitched));
        transfer_frame(create_frame(SEMIPLANAR_420, 2, is_pitched));
        transfer_frame(create_frame(PLANAR_420, 3, is_pitched));
    }
}
