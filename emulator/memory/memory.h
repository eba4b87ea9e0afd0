/* Memory of every type, and the copies and memsets on it. */
#pragma once

#include "../sanitize/sanitize.h"
#include "../streams/streams.h"
#include "address_map.h"

enum memory_type { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_PINNED, MEMORY_REGISTERED };
extern const char *const memory_type_names[];

/* Only an allocated block is charged to its device or pool. */
enum block_origin { ORIGIN_ALLOCATED, ORIGIN_MAPPED, ORIGIN_IMPORTED, ORIGIN_DESCRIPTOR };

/* One allocation. A device block's address is a page that cannot be touched; its bytes lie
 * elsewhere. */
struct block {
    struct object object;
    enum memory_type type;
    CUdeviceptr address;
    size_t size;
    char *bytes;
    CUdevice device;
    unsigned flags;
    bool allocated; /* a graph's block keeps its address while it is not */
    bool sync_memops;
    struct reservation *reservation;
    CUmemoryPool pool;
    struct advice *advice;
    const char *variable_name; /* for a module's variable, which the program cannot free */
    bool is_read_only;         /* for kernels */
    enum block_origin origin;
    void *backing; /* the object that owns bytes, or NULL if the block does */
    struct physical_allocation *physical_allocation; /* of a mapped block */
    _Atomic uint64_t readers, writers;               /* a device_bit for each */
    bool follows_peer_access;                        /* which gives more devices access */
    unsigned open_count;                             /* by cuIpcOpenMemHandle */
    /* A kernel may access the block if it was submitted before this id. */
    _Atomic unsigned long long free_id;
    struct shadow *shadow; /* with --sanitize */
    struct address_range range;
    struct deferred_call deferred_call;
};

static inline struct block *block_from_range(struct address_range *range)
{
    return (struct block *)((char *)range - offsetof(struct block, range));
}

struct usage {
    cuuint64_t now, high;
};

struct CUmemPoolHandle_st {
    struct object object;
    CUmemPoolProps properties;
    enum pool_role { POOL_CREATED, POOL_DEFAULT, POOL_GRAPHS, POOL_IMPORTED } role;
    CUmemoryPool replacement; /* the current pool, if it is not this default one */
    struct usage used, reserved;
    cuuint64_t threshold;
    int reuse[CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES + 1];
    uint64_t readers, writers;
};

static inline CUdeviceptr as_address(const void *pointer)
{
    return (uintptr_t)pointer;
}

static inline void *as_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address;
}

static inline CUmemLocation device_location(CUdevice device)
{
    return (CUmemLocation){.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device};
}

static inline bool is_host_block(const struct block *block)
{
    return block->type == MEMORY_PINNED || block->type == MEMORY_REGISTERED;
}

static inline bool block_covers(const struct block *block, CUdeviceptr address, size_t size)
{
    return size <= block->size - (address - block->address);
}

/* By cuMemFree or cuMemFreeAsync. */
static inline bool block_is_freeable(const struct block *block)
{
    return !block->variable_name && (block->pool || block->origin == ORIGIN_ALLOCATED);
}

static inline bool block_is_ipc_capable(const struct block *block)
{
    return block->type == MEMORY_DEVICE && !block->pool && block_is_freeable(block);
}

/* block.c */
extern struct kind block_kind;
/* A new block has its address, and is not yet allocated. A pool's block belongs to no context. */
CUresult block_reserve(struct block **out, enum memory_type type, size_t size, CUmemoryPool pool);
CUresult block_allocate(struct block *block);
CUresult block_create(struct block **out, enum memory_type type, size_t size, CUmemoryPool pool);
/* The variable is managed if context is NULL. name must stay valid until the block is retired. */
CUresult block_create_variable(struct block **out, const char *name, size_t size,
                               CUcontext context);
CUresult block_register(CUdeviceptr address, size_t size, unsigned flags);
/* A device block whose bytes belong to backing. With an address of 0 it gets a new one. */
struct block_view {
    enum block_origin origin;
    CUdeviceptr address;
    size_t size;
    char *bytes;
    void *backing;
    CUdevice device;
    CUcontext context;
    CUmemoryPool pool;
};
CUresult block_create_view(struct block **out, const struct block_view *view);
void block_free(struct block *block);
/* The first finds a block that overlaps a range; the second only an allocated one. */
struct block *block_find_overlapping(CUdeviceptr address, size_t size);
struct block *block_find(CUdeviceptr address);
/* Needs no lock. The block and its bytes stay valid until the reader is removed. */
const struct block *block_find_for_reader(CUdeviceptr address, const struct reader *reader);

/* block_checks.c: what --sanitize needs to know of blocks. */
/* Does nothing without --sanitize. */
CUresult block_create_shadow(struct block *block);
void block_destroy_shadow(struct block *block);
/* Without --sanitize, these are markers that hold block. */
struct job block_make_free_job(struct block *block);
struct job block_make_reuse_job(struct block *block);
/* Needs no lock. to and from are rows of job, and from is NULL for a fill. */
void block_check_transfer(const struct job *job, const char *to, const char *from);

/* pages.c */
/* An anonymous mapping, or NULL. */
void *pages_map(size_t size, int protection, int flags);
/* As pages_map, but avoids recently freed addresses. */
void *pages_map_block_range(size_t size, int protection, int flags);
bool pages_allocate(struct block *block);
void pages_free_bytes(struct block *block);
void pages_free(struct block *block);
void pages_delay_address_reuse(void);

/* pinned_slab.c */
/* Returns NULL on failure. May set block->backing. */
char *pinned_allocate_pages(struct block *block, size_t size);
void pinned_release_pages(const struct block *block);

/* access.c */
void access_initialize(struct block *block);
void access_revoke_all(struct block *block);
CUresult access_check_descriptors(const CUmemAccessDesc *descriptors, size_t count);
void access_apply_descriptors(struct block *block, const CUmemAccessDesc *descriptors,
                              size_t count);
/* For the kernels of context. Needs no lock. */
bool access_is_permitted(const struct block *block, CUcontext context, bool is_write);
/* A transfer may continue from a mapped block into the adjacent ones. */
bool access_covers_transfer(const struct block *block, CUdeviceptr address, size_t size,
                            bool is_write);
/* For a copy in one of context's streams, unless it is an explicit peer copy. */
CUresult access_check_transfer(const struct job *job, CUcontext context);

/* address_report.c writes text such as "4 bytes after the device allocation (16 bytes at 0x10)". */
void address_report_record_free(const struct block *block);
void address_report_format(char *text, size_t text_size, CUdeviceptr address,
                           const struct reader *reader);
void address_report_format_position(char *text, size_t text_size, CUdeviceptr address,
                                    CUdeviceptr start, size_t size, const char *description);

/* allocate.c */
CUresult memory_get_info(size_t *available, size_t *total);
CUresult memory_allocate(CUdeviceptr *out, size_t size);
CUresult memory_allocate_pitched(CUdeviceptr *out, size_t *pitch, size_t width, size_t height,
                                 unsigned element_size);
CUresult memory_allocate_managed(CUdeviceptr *out, size_t size, unsigned flags);
CUresult memory_free(CUdeviceptr address);
CUresult host_allocate(void **out, size_t size, unsigned flags);
CUresult host_free(void *pointer);
CUresult host_register(void *pointer, size_t size, unsigned flags);
CUresult host_unregister(void *pointer);

/* pointers.c */
CUresult pointer_get_range(CUdeviceptr *base, size_t *size, CUdeviceptr address);
CUresult pointer_get_device_address(CUdeviceptr *out, void *pointer, unsigned flags);
CUresult pointer_get_host_flags(unsigned *out, void *pointer);
CUresult pointer_get_attribute(void *out, CUpointer_attribute attribute, CUdeviceptr address);
CUresult pointer_get_attributes(unsigned count, const CUpointer_attribute *attributes, void **outs,
                                CUdeviceptr address);
CUresult pointer_set_attribute(const void *value, CUpointer_attribute attribute,
                               CUdeviceptr address);

/* transfer.c: checks a copy or a memset, and makes its job. Graphs may name memory that is not yet
   allocated. */
enum purpose { FOR_STREAM, FOR_GRAPH };
CUresult copy_make_job(struct job *job, const CUDA_MEMCPY3D *copy, enum purpose purpose);
CUresult fill_make_job(struct job *job, const CUDA_MEMSET_NODE_PARAMS_v2 *fill,
                       enum purpose purpose);
/* Reads a copy's source now, into memory that the job owns. */
CUresult copy_stage(struct job *job);
enum { TO, FROM }; /* indices of a job's blocks */
bool batch_runs_are_valid(const size_t *first_indices, size_t run_count, size_t count);

/* pool.c */
CUresult pool_check(CUmemoryPool pool);
CUresult pool_check_properties(const CUmemPoolProps *properties);
CUresult pool_create(CUmemoryPool *out, const CUmemPoolProps *properties);
CUresult pool_destroy(CUmemoryPool pool);
CUresult pool_get_builtin(CUmemoryPool *out, const CUmemLocation *location,
                          CUmemAllocationType type, enum pool_role role);
CUresult pool_get_current(CUmemoryPool *out, const CUmemLocation *location,
                          CUmemAllocationType type);
CUresult pool_set_current(const CUmemLocation *location, CUmemAllocationType type,
                          CUmemoryPool pool);
void pools_release(void);

/* pool_usage.c */
CUresult pool_charge(CUmemoryPool pool, size_t size);
CUresult pool_trim(CUmemoryPool pool, size_t keep);

/* pool_attributes.c */
CUresult pool_get_attribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *out);
CUresult pool_set_attribute(CUmemoryPool pool, CUmemPool_attribute attribute, const void *value);
CUresult pool_get_access(CUmemAccess_flags *out, CUmemoryPool pool, const CUmemLocation *location);
CUresult pool_set_access(CUmemoryPool pool, const CUmemAccessDesc *access_descriptors,
                         size_t count);
/* descriptors has room for every device. Returns the number written. */
size_t pool_list_peer_access(CUmemAccessDesc *descriptors, CUmemoryPool pool);

/* managed.c */
CUmemLocation managed_make_location(CUdevice device);
CUresult managed_advise(CUdeviceptr address, size_t size, CUmem_advise advice, CUmemLocation where);
CUresult managed_advise_device(CUdeviceptr address, size_t size, CUmem_advise advice,
                               CUdevice device);
CUresult managed_prefetch(CUdeviceptr address, size_t size, CUmemLocation where, unsigned flags);
CUresult managed_prefetch_batch(const CUdeviceptr *addresses, const size_t *sizes, size_t count,
                                const CUmemLocation *locations, const size_t *first_indices,
                                size_t location_count, unsigned long long flags, CUstream stream);
CUresult managed_discard(const CUdeviceptr *addresses, const size_t *sizes, size_t count,
                         unsigned long long flags, CUstream stream);
CUresult managed_attach(CUstream stream, CUdeviceptr address, size_t size, unsigned flags);
CUresult managed_get_attribute(void *out, size_t out_size, CUmem_range_attribute attribute,
                               CUdeviceptr address, size_t size);
CUresult managed_get_attributes(void **outs, const size_t *out_sizes,
                                const CUmem_range_attribute *attributes, size_t count,
                                CUdeviceptr address, size_t size);
