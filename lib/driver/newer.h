/* The driver's prototypes that the headers of CUDA 13.0 lack. C allows a typedef to be repeated, so
 * a build against a later Toolkit checks these against its own. */
#pragma once

#include <cuda.h>

/* A Toolkit ships these apart, with the profiler. */
typedef CUresult (*PFN_cuProfilerStart_v4000)(void);
typedef CUresult (*PFN_cuProfilerStop_v4000)(void);

/* CUDA 13.1 */

struct CU_DEV_SM_RESOURCE_GROUP_PARAMS_st;

typedef CUresult (*PFN_cuDevSmResourceSplit_v13010)(CUdevResource *, unsigned,
                                                    const CUdevResource *, CUdevResource *,
                                                    unsigned,
                                                    struct CU_DEV_SM_RESOURCE_GROUP_PARAMS_st *);
typedef CUresult (*PFN_cuGraphExecGetId_v13010)(CUgraphExec, unsigned *);
typedef CUresult (*PFN_cuGraphGetId_v13010)(CUgraph, unsigned *);
typedef CUresult (*PFN_cuGraphNodeGetContainingGraph_v13010)(CUgraphNode, CUgraph *);
typedef CUresult (*PFN_cuGraphNodeGetLocalId_v13010)(CUgraphNode, unsigned *);
typedef CUresult (*PFN_cuGraphNodeGetToolsId_v13010)(CUgraphNode, unsigned long long *);

/* CUDA 13.2 */

typedef CUresult (*PFN_cuFuncGetParamCount_v13020)(CUfunction, size_t *);
typedef CUresult (*PFN_cuGraphNodeGetParams_v13020)(CUgraphNode, CUgraphNodeParams *);
typedef CUresult (*PFN_cuMemcpy3DWithAttributesAsync_v13020)(CUDA_MEMCPY3D_BATCH_OP *,
                                                             unsigned long long, CUstream);
typedef CUresult (*PFN_cuMemcpyWithAttributesAsync_v13020)(CUdeviceptr, CUdeviceptr, size_t,
                                                           CUmemcpyAttributes *, CUstream);

/* The Toolkit dates this one 13.1, but first declares it in 13.2. A driver that lacks it answers
 * with the older cuLaunchHostFunc, so it is asked for at the later version. */
typedef CUresult (*PFN_cuLaunchHostFunc_v13020)(CUstream, CUhostFn, void *, unsigned);
