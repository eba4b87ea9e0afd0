/* Resources that a graphics API owns, and what is particular to OpenGL and VDPAU. */
#pragma once

#include "runtime/core/status.h"

#include <cuda_gl_interop.h>
#include <cuda_vdpau_interop.h>

cudaError_t graphics_set_map_flags(cudaGraphicsResource_t resource, unsigned flags);
cudaError_t graphics_get_pointer(void **pointer, size_t *size, cudaGraphicsResource_t resource);
cudaError_t graphics_get_array(cudaArray_t *array, cudaGraphicsResource_t resource, unsigned index,
                               unsigned level);
cudaError_t graphics_get_mipmap(cudaMipmappedArray_t *mipmap, cudaGraphicsResource_t resource);

cudaError_t gl_get_devices(unsigned *count, int *devices, unsigned capacity,
                           enum cudaGLDeviceList list);
cudaError_t gl_set_device(int device);
cudaError_t gl_register_buffer(GLuint buffer);
cudaError_t gl_unregister_buffer(GLuint buffer);
cudaError_t gl_map_buffer(void **pointer, GLuint buffer, cudaStream_t stream);
cudaError_t gl_unmap_buffer(GLuint buffer, cudaStream_t stream);

cudaError_t vdpau_get_device(int *device, VdpDevice vdpau_device,
                             VdpGetProcAddress *get_proc_address);
cudaError_t vdpau_set_device(int device, VdpDevice vdpau_device,
                             VdpGetProcAddress *get_proc_address);
