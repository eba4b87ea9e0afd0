/* The driver's functions for OpenGL, EGL and VDPAU. Its own headers for them need those of the
 * three APIs, whose handles are only numbers and pointers. */
#pragma once

#include <cuda.h>

/* OpenGL */
typedef CUresult (*PFN_cuGLInit_v2000)(void);
typedef CUresult (*PFN_cuGLGetDevices_v6050)(unsigned *count, CUdevice *devices, unsigned room,
                                             unsigned list);
typedef CUresult (*PFN_cuGLRegisterBufferObject_v2000)(unsigned buffer);
typedef CUresult (*PFN_cuGLUnregisterBufferObject_v2000)(unsigned buffer);
typedef CUresult (*PFN_cuGLSetBufferObjectMapFlags_v2030)(unsigned buffer, unsigned flags);
typedef CUresult (*PFN_cuGLMapBufferObjectAsync_v3020)(CUdeviceptr *address, size_t *size,
                                                       unsigned buffer, CUstream stream);
typedef CUresult (*PFN_cuGLUnmapBufferObjectAsync_v2030)(unsigned buffer, CUstream stream);
typedef CUresult (*PFN_cuGraphicsGLRegisterBuffer_v3000)(CUgraphicsResource *resource,
                                                         unsigned buffer, unsigned flags);
typedef CUresult (*PFN_cuGraphicsGLRegisterImage_v3000)(CUgraphicsResource *resource,
                                                        unsigned image, unsigned target,
                                                        unsigned flags);

/* EGL */
typedef struct CUeglStreamConnection_st *egl_connection;

struct egl_frame {
    void *planes[3]; /* Arrays or device addresses, by the type. */
    unsigned width, height, depth, pitch;
    unsigned plane_count, channels;
    unsigned type, color;
    CUarray_format format;
};

typedef CUresult (*PFN_cuEGLStreamConsumerConnect_v7000)(egl_connection *connection,
                                                         void *egl_stream);
typedef CUresult (*PFN_cuEGLStreamConsumerConnectWithFlags_v8000)(egl_connection *connection,
                                                                  void *egl_stream, unsigned flags);
typedef CUresult (*PFN_cuEGLStreamConsumerDisconnect_v7000)(egl_connection *connection);
typedef CUresult (*PFN_cuEGLStreamConsumerAcquireFrame_v7000)(egl_connection *connection,
                                                              CUgraphicsResource *resource,
                                                              CUstream *stream, unsigned timeout);
typedef CUresult (*PFN_cuEGLStreamConsumerReleaseFrame_v7000)(egl_connection *connection,
                                                              CUgraphicsResource resource,
                                                              CUstream *stream);
typedef CUresult (*PFN_cuEGLStreamProducerConnect_v7000)(egl_connection *connection,
                                                         void *egl_stream, int width, int height);
typedef CUresult (*PFN_cuEGLStreamProducerDisconnect_v7000)(egl_connection *connection);
typedef CUresult (*PFN_cuEGLStreamProducerPresentFrame_v7000)(egl_connection *connection,
                                                              struct egl_frame frame,
                                                              CUstream *stream);
typedef CUresult (*PFN_cuEGLStreamProducerReturnFrame_v7000)(egl_connection *connection,
                                                             struct egl_frame *frame,
                                                             CUstream *stream);
typedef CUresult (*PFN_cuEventCreateFromEGLSync_v9000)(CUevent *event, void *sync, unsigned flags);
typedef CUresult (*PFN_cuGraphicsEGLRegisterImage_v7000)(CUgraphicsResource *resource, void *image,
                                                         unsigned flags);
typedef CUresult (*PFN_cuGraphicsResourceGetMappedEglFrame_v7000)(struct egl_frame *frame,
                                                                  CUgraphicsResource resource,
                                                                  unsigned index, unsigned level);

/* VDPAU */
typedef void any_function(void);

typedef CUresult (*PFN_cuVDPAUGetDevice_v3010)(CUdevice *device, uint32_t vdpau_device,
                                               any_function *look_up);
typedef CUresult (*PFN_cuVDPAUCtxCreate_v3020)(CUcontext *context, unsigned flags, CUdevice device,
                                               uint32_t vdpau_device, any_function *look_up);
typedef CUresult (*PFN_cuGraphicsVDPAURegisterVideoSurface_v3010)(CUgraphicsResource *resource,
                                                                  uint32_t surface, unsigned flags);
typedef CUresult (*PFN_cuGraphicsVDPAURegisterOutputSurface_v3010)(CUgraphicsResource *resource,
                                                                   uint32_t surface,
                                                                   unsigned flags);
