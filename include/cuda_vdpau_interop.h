/* Sharing video surfaces with VDPAU. */
#include "parts/base.h"

#ifdef OPENCUDART_DEVICE_COMPILER
#pragma GCC system_header
#include_next <cuda_vdpau_interop.h>

#elif !defined(__CUDA_VDPAU_INTEROP_H__)
#define __CUDA_VDPAU_INTEROP_H__

#include "cuda_runtime_api.h"

#ifdef OPENCUDART_BUILDING
#include <stdint.h>
typedef uint32_t VdpDevice;
typedef uint32_t VdpOutputSurface;
typedef uint32_t VdpVideoSurface;
/* An enum in vdpau.h. The runtime only passes the function on. */
typedef unsigned int VdpStatus;
typedef VdpStatus VdpGetProcAddress(VdpDevice device, uint32_t function_id, void **function);
#else
#include <vdpau/vdpau.h>
#endif

OPENCUDART_BEGIN_C

cudaError_t cudaVDPAUGetDevice(int *device, VdpDevice vdpDevice,
                               VdpGetProcAddress *vdpGetProcAddress);
cudaError_t cudaVDPAUSetVDPAUDevice(int device, VdpDevice vdpDevice,
                                    VdpGetProcAddress *vdpGetProcAddress);
cudaError_t cudaGraphicsVDPAURegisterVideoSurface(struct cudaGraphicsResource **resource,
                                                  VdpVideoSurface vdpSurface, unsigned int flags);
cudaError_t cudaGraphicsVDPAURegisterOutputSurface(struct cudaGraphicsResource **resource,
                                                   VdpOutputSurface vdpSurface, unsigned int flags);

OPENCUDART_END_C

#endif
