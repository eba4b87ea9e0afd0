/* Sharing buffers and images with OpenGL. */
#include "parts/base.h"

#ifdef OPENCUDART_DEVICE_COMPILER
#pragma GCC system_header
#include_next <cuda_gl_interop.h>

#elif !defined(__CUDA_GL_INTEROP_H__)
#define __CUDA_GL_INTEROP_H__

#include "cuda_runtime_api.h"

#ifdef OPENCUDART_BUILDING
typedef unsigned int GLenum;
typedef unsigned int GLuint;
#elif !defined(GL_VERSION)
#include <GL/gl.h>
#endif

enum cudaGLDeviceList {
    cudaGLDeviceListAll = 1,
    cudaGLDeviceListCurrentFrame = 2,
    cudaGLDeviceListNextFrame = 3,
};

enum cudaGLMapFlags {
    cudaGLMapFlagsNone = 0,
    cudaGLMapFlagsReadOnly = 1,
    cudaGLMapFlagsWriteDiscard = 2,
};

OPENCUDART_BEGIN_C

cudaError_t cudaGLGetDevices(unsigned int *pCudaDeviceCount, int *pCudaDevices,
                             unsigned int cudaDeviceCount, enum cudaGLDeviceList deviceList);
cudaError_t cudaGraphicsGLRegisterImage(struct cudaGraphicsResource **resource, GLuint image,
                                        GLenum target, unsigned int flags);
cudaError_t cudaGraphicsGLRegisterBuffer(struct cudaGraphicsResource **resource, GLuint buffer,
                                         unsigned int flags);

OPENCUDART_DEPRECATED cudaError_t cudaGLSetGLDevice(int device);
OPENCUDART_DEPRECATED cudaError_t cudaGLRegisterBufferObject(GLuint bufObj);
OPENCUDART_DEPRECATED cudaError_t cudaGLMapBufferObject(void **devPtr, GLuint bufObj);
OPENCUDART_DEPRECATED cudaError_t cudaGLUnmapBufferObject(GLuint bufObj);
OPENCUDART_DEPRECATED cudaError_t cudaGLUnregisterBufferObject(GLuint bufObj);
OPENCUDART_DEPRECATED cudaError_t cudaGLSetBufferObjectMapFlags(GLuint bufObj, unsigned int flags);
OPENCUDART_DEPRECATED cudaError_t cudaGLMapBufferObjectAsync(void **devPtr, GLuint bufObj,
                                                             cudaStream_t stream);
OPENCUDART_DEPRECATED cudaError_t cudaGLUnmapBufferObjectAsync(GLuint bufObj, cudaStream_t stream);

OPENCUDART_END_C

#endif
