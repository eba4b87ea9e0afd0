/* The runtime's OpenGL, EGL and VDPAU functions, declared without the headers of those APIs. */
#pragma once

#include <cuda_runtime_api.h>
#include <stdint.h>

struct egl_frame {
    union {
        cudaArray_t arrays[3];
        struct cudaPitchedPtr pointers[3];
    };
    struct egl_plane {
        unsigned width, height, depth, pitch, channels;
        struct cudaChannelFormatDesc format;
        unsigned reserved[4];
    } planes[3];
    unsigned plane_count, is_pitched, color_format;
};

cudaError_t cudaGLGetDevices(unsigned *count, int *devices, unsigned capacity, unsigned list);
cudaError_t cudaGLSetGLDevice(int device);
cudaError_t cudaGLRegisterBufferObject(unsigned buffer);
cudaError_t cudaGLUnregisterBufferObject(unsigned buffer);
cudaError_t cudaGLSetBufferObjectMapFlags(unsigned buffer, unsigned flags);
cudaError_t cudaGLMapBufferObject(void **pointer, unsigned buffer);
cudaError_t cudaGLMapBufferObjectAsync(void **pointer, unsigned buffer, cudaStream_t stream);
cudaError_t cudaGLUnmapBufferObject(unsigned buffer);
cudaError_t cudaGLUnmapBufferObjectAsync(unsigned buffer, cudaStream_t stream);
cudaError_t cudaGraphicsGLRegisterBuffer(cudaGraphicsResource_t *resource, unsigned buffer,
                                         unsigned flags);
cudaError_t cudaGraphicsGLRegisterImage(cudaGraphicsResource_t *resource, unsigned image,
                                        unsigned target, unsigned flags);

cudaError_t cudaGraphicsEGLRegisterImage(cudaGraphicsResource_t *resource, void *image,
                                         unsigned flags);
cudaError_t cudaGraphicsResourceGetMappedEglFrame(struct egl_frame *frame,
                                                  cudaGraphicsResource_t resource, unsigned index,
                                                  unsigned level);
cudaError_t cudaEventCreateFromEGLSync(cudaEvent_t *event, void *sync, unsigned flags);
cudaError_t cudaEGLStreamConsumerConnect(void **connection, void *egl_stream);
cudaError_t cudaEGLStreamConsumerConnectWithFlags(void **connection, void *egl_stream,
                                                  unsigned flags);
cudaError_t cudaEGLStreamConsumerDisconnect(void **connection);
cudaError_t cudaEGLStreamConsumerAcquireFrame(void **connection, cudaGraphicsResource_t *resource,
                                              cudaStream_t *stream, unsigned timeout);
cudaError_t cudaEGLStreamConsumerReleaseFrame(void **connection, cudaGraphicsResource_t resource,
                                              cudaStream_t *stream);
cudaError_t cudaEGLStreamProducerConnect(void **connection, void *egl_stream, int32_t width,
                                         int32_t height);
cudaError_t cudaEGLStreamProducerDisconnect(void **connection);
cudaError_t cudaEGLStreamProducerPresentFrame(void **connection, struct egl_frame frame,
                                              cudaStream_t *stream);
cudaError_t cudaEGLStreamProducerReturnFrame(void **connection, struct egl_frame *frame,
                                             cudaStream_t *stream);

typedef int vdpau_get_proc_address(uint32_t device, uint32_t function, void **address);
cudaError_t cudaVDPAUGetDevice(int *device, uint32_t vdpau_device,
                               vdpau_get_proc_address *get_proc_address);
cudaError_t cudaVDPAUSetVDPAUDevice(int device, uint32_t vdpau_device,
                                    vdpau_get_proc_address *get_proc_address);
cudaError_t cudaGraphicsVDPAURegisterVideoSurface(cudaGraphicsResource_t *resource,
                                                  uint32_t surface, unsigned flags);
cudaError_t cudaGraphicsVDPAURegisterOutputSurface(cudaGraphicsResource_t *resource,
                                                   uint32_t surface, unsigned flags);
