/* Marks the part of a run that a profiler records. */
#ifndef __CUDA_PROFILER_API_H__
#define __CUDA_PROFILER_API_H__

#include "cuda_runtime_api.h"

OPENCUDART_BEGIN_C

cudaError_t cudaProfilerStart(void);
cudaError_t cudaProfilerStop(void);

OPENCUDART_END_C

#endif
