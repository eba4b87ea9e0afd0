/* The calls that span streams, memory and graphs. */
#pragma once

#include "../graphs/graphs.h"

/* process.c */
CUresult process_initialize(unsigned flags);
CUmoduleLoadingMode process_get_loading_mode(void);
/* Which default stream a function has, and whether a host function may call it. */
enum { PER_THREAD = 1, IN_HOST_FUNCTIONS = 2 };
/* Takes the lock, if it succeeds. */
CUresult call_begin(unsigned traits);
CUresult call_end(CUresult result);

/* unsupported_calls.c. The caller does not hold the lock. */
CUresult call_reject_unsupported(const char *name, atomic_flag *is_reported);
CUresult call_reject_export_table(const void **table, const CUuuid *id, const void *caller);

/* contexts.c */
CUresult context_create(CUcontext *out, unsigned flags, CUdevice device);
CUresult context_destroy(CUcontext context);
CUresult primary_retain(CUcontext *out, CUdevice device);
CUresult primary_release(CUdevice device);
CUresult primary_reset(CUdevice device);
CUresult primary_set_flags(CUdevice device, unsigned flags);
CUresult primary_get_state(CUdevice device, unsigned *flags, int *active);

/* settings.c */
void context_reset_settings(CUcontext context);
CUresult context_check_flags(unsigned flags);
CUresult context_get_flags(unsigned *out);
CUresult context_set_flags(CUcontext context, unsigned flags);
CUresult context_get_limit(size_t *out, CUlimit limit);
CUresult context_set_limit(CUlimit limit, size_t value);
CUresult context_set_cache_config(CUfunc_cache config);
CUresult context_get_priority_range(int *least, int *greatest);

/* copy.c */
enum call { SYNC, ASYNC };
CUresult copy_3d(const CUDA_MEMCPY3D *copy, CUstream stream, enum call call);
CUresult copy_2d(const CUDA_MEMCPY2D *copy, CUstream stream, enum call call);
CUresult copy_3d_peer(const CUDA_MEMCPY3D_PEER *copy, CUstream stream, enum call call);
CUDA_MEMCPY3D copy_make_linear(CUmemorytype to_type, CUdeviceptr to, CUmemorytype from_type,
                               CUdeviceptr from, size_t size);
CUresult copy_1d(CUDA_MEMCPY3D copy, CUstream stream, enum call call);
CUresult copy_1d_peer(CUDA_MEMCPY3D copy, CUstream stream, enum call call);
CUresult fill_2d(CUDA_MEMSET_NODE_PARAMS_v2 fill, CUstream stream, enum call call);

/* batch.c */
CUresult copy_batch(const CUdeviceptr *to, const CUdeviceptr *from, const size_t *sizes,
                    size_t count, const CUmemcpyAttributes *attributes, const size_t *first_indices,
                    size_t attribute_count, size_t *failed, CUstream stream);
CUresult copy_batch_3d(size_t count, const CUDA_MEMCPY3D_BATCH_OP *copies, size_t *failed,
                       unsigned long long flags, CUstream stream);

/* stream_ordered.c */
CUresult event_record(CUevent event, CUstream stream, unsigned flags);
CUresult stream_wait_event(CUstream stream, CUevent event, unsigned flags);
CUresult host_launch_function(CUstream stream, CUhostFn function, void *data);
CUresult pool_allocate(CUdeviceptr *out, size_t size, CUmemoryPool pool, CUstream stream);
CUresult pool_allocate_current(CUdeviceptr *out, size_t size, CUstream stream);
CUresult pool_free(CUdeviceptr address, CUstream stream);

/* memory_operations.c */
CUresult stream_run_operations(CUstream stream, unsigned count,
                               CUstreamBatchMemOpParams *operations, unsigned flags);

/* launch.c */
CUresult launch_kernel(const CUlaunchConfig *config, CUfunction function, void **arguments,
                       void **extra);
CUresult launch_cooperative_kernel(CUlaunchConfig config, CUfunction function, void **arguments);

/* deprecated_launch.c */
CUresult deprecated_prepare_function(CUfunction function);
CUresult deprecated_set_block_size(CUfunction function, int x, int y, int z);
CUresult deprecated_set_parameter_size(CUfunction function, unsigned size);
CUresult deprecated_set_argument(CUfunction function, int offset, const void *value, size_t size);
CUresult deprecated_launch_grid(CUfunction function, int width, int height, CUstream stream);

/* synchronization.c */
CUresult stream_query(CUstream stream);
CUresult stream_synchronize(CUstream stream);
CUresult event_query(CUevent event);
CUresult event_synchronize(CUevent event);
CUresult context_synchronize(CUcontext context);
