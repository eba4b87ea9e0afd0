/* Memory that has several addresses: virtual memory management, and sharing between processes. */
#pragma once

#include "memory.h"

#include <sys/types.h>

/* shared_memory.c */
enum shared_content { SHARED_ALLOCATION = 1, SHARED_BLOCK, SHARED_EVENT, SHARED_POOL };

/* Follows the bytes in the file, so that a descriptor alone is enough to import them. */
struct shared_trailer {
    uint64_t magic, size;
    int32_t content, physical_device;
};

struct shared_memory {
    struct object object;
    char *bytes;
    int descriptor; /* -1 unless it is exportable */
    struct shared_trailer trailer;
};

/* What an IPC handle holds. */
struct shared_name {
    uint64_t magic, inode;
    int32_t process, descriptor;
};

/* The caller of these three releases the result. */
CUresult shared_memory_create(struct shared_memory **out, size_t size, enum shared_content content,
                              CUdevice device, bool is_exportable);
CUresult shared_memory_import(struct shared_memory **out, int descriptor,
                              enum shared_content content);
CUresult shared_memory_open(struct shared_memory **out, const void *handle,
                            enum shared_content content);
/* Writes a new descriptor to the int at out. */
CUresult shared_memory_export(void *out, const struct shared_memory *memory);
/* Fills the CU_IPC_HANDLE_SIZE bytes at handle. */
void shared_memory_get_handle(void *handle, const struct shared_memory *memory);
bool shared_memory_has_handle(const struct shared_memory *memory, const void *handle);
bool shared_memory_is_own_handle(const void *handle);
/* Returns default_device if the exporter's device is not visible in this process. */
CUdevice shared_memory_get_device(const struct shared_memory *memory, CUdevice default_device);

/* physical_allocation.c */
enum { MAPPING_GRANULARITY_BYTES = 2 << 20 };

/* It is live while the program has a handle or a mapping of it. */
struct physical_allocation {
    struct object object;
    struct shared_memory *memory;
    CUmemAllocationProp properties;
    size_t handle_count, mapping_count, charged_bytes;
};

CUresult allocation_get_granularity(size_t *out, const CUmemAllocationProp *properties,
                                    CUmemAllocationGranularity_flags option);
CUresult allocation_create(CUmemGenericAllocationHandle *out, size_t size,
                           const CUmemAllocationProp *properties, unsigned long long flags);
CUresult allocation_check(CUmemGenericAllocationHandle handle);
CUresult allocation_release(struct physical_allocation *allocation);
void allocation_remove_mapping(struct physical_allocation *allocation);
CUresult allocation_retain_at(CUmemGenericAllocationHandle *out, CUdeviceptr address);
CUresult allocation_export(void *out, const struct physical_allocation *allocation,
                           CUmemAllocationHandleType type, unsigned long long flags);
CUresult allocation_import(CUmemGenericAllocationHandle *out, void *descriptor,
                           CUmemAllocationHandleType type);

/* virtual_memory.c */
CUresult virtual_reserve_range(CUdeviceptr *out, size_t size, size_t alignment, CUdeviceptr hint,
                               unsigned long long flags);
CUresult virtual_free_range(CUdeviceptr address, size_t size);
CUresult virtual_map_range(CUdeviceptr address, size_t size, size_t offset,
                           struct physical_allocation *allocation, unsigned long long flags);
CUresult virtual_unmap_range(CUdeviceptr address, size_t size);
CUresult virtual_set_access(CUdeviceptr address, size_t size, const CUmemAccessDesc *descriptors,
                            size_t count);
CUresult virtual_get_access(unsigned long long *out, const CUmemLocation *location,
                            CUdeviceptr address);

/* ipc_memory.c */
CUresult ipc_export_memory(CUipcMemHandle *out, CUdeviceptr address);
CUresult ipc_open_memory(CUdeviceptr *out, const CUipcMemHandle *handle, unsigned flags);
CUresult ipc_close_memory(CUdeviceptr address);
CUresult ipc_export_pool(void *out, CUmemoryPool pool, CUmemAllocationHandleType type,
                         unsigned long long flags);
CUresult ipc_import_pool(CUmemoryPool *out, void *descriptor, CUmemAllocationHandleType type,
                         unsigned long long flags);
CUresult ipc_export_pointer(CUmemPoolPtrExportData *out, CUdeviceptr address);
CUresult ipc_import_pointer(CUdeviceptr *out, CUmemoryPool pool,
                            const CUmemPoolPtrExportData *data);

/* ipc_event.c */
CUresult ipc_export_event(CUipcEventHandle *out, CUevent event);
CUresult ipc_open_event(CUevent *out, const CUipcEventHandle *handle);
/* Queues the event's marker, which tells the other processes when it is reached. */
CUresult ipc_record_event(CUevent event, CUstream stream);
/* Makes the event's marker follow a newer record by another process, if there is one. */
CUresult ipc_update_event(CUevent event);
