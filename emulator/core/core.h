/* Threads, devices and their contexts. One lock guards all of the emulator's
   state: each call holds it, except while it waits or moves bytes. */
#pragma once

#include "object.h"
#include "util/options.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

enum { MAX_DEVICES = OPTION_MAX_DEVICE_COUNT };

/* thread.c */
extern pthread_mutex_t global_lock;
struct thread_state {
    CUcontext *stack;
    size_t depth;
    CUstream default_stream; /* what the null stream means in this call */
    CUstreamCaptureMode capture_mode;
    unsigned long long id;
    bool is_worker;
};
extern _Thread_local struct thread_state this_thread;
CUresult threads_initialize(void (*end_thread)(void *));
/* Assigns this thread an id, and registers the destructor of its state. */
CUresult thread_register(void);

/* device.c */
struct device {
    int physical_index; /* index before CUDA_VISIBLE_DEVICES is applied */
    unsigned retain_count;
    CUcontext primary;
    size_t used;
    CUresult fault; /* outlives a reset: the process gets no new context here */
};
extern struct device devices[MAX_DEVICES];
extern int device_count;
CUresult devices_initialize(void);
CUresult device_check(CUdevice device);
CUresult device_get_name(char *name, int size);
CUuuid device_get_uuid(int physical_index);
CUresult device_get_bus_id(char *text, int size, CUdevice device);
CUresult device_find_by_bus_id(CUdevice *out, const char *text);
CUresult device_charge(CUdevice device, size_t size);

static inline uint64_t device_bit(CUdevice device)
{
    return UINT64_C(1) << (device < 0 ? MAX_DEVICES : device);
}

/* capability.c */
struct capability {
    int architecture; /* 86 for compute capability 8.6 */
    int max_threads_per_sm, max_blocks_per_sm;
    int shared_bytes_per_sm, reserved_shared_bytes_per_block, shared_granularity_bytes;
};
extern const struct capability *capability;
CUresult capability_initialize(void);

/* attributes.c */
CUresult device_get_attribute(int *out, CUdevice_attribute attribute, CUdevice device);
int device_get_fixed_attribute(CUdevice_attribute attribute);

/* context.c */
enum { LIMIT_COUNT = CU_LIMIT_PERSISTING_L2_CACHE_SIZE + 1 };
struct CUctx_st {
    struct object object;
    CUdevice device;
    bool active;
    CUresult fault;
    atomic_bool is_faulted; /* for running kernels, which hold no lock */
    unsigned flags;
    _Atomic uint64_t peers; /* for running kernels too */
    CUstream legacy_stream;
    size_t limits[LIMIT_COUNT];
    CUfunc_cache cache_config;
    struct device_heap *_Atomic heap;
};
extern struct kind context_kind;

static inline bool is_primary(CUcontext context)
{
    return context == devices[context->device].primary;
}

/* Each turns NULL into the current context. The second also requires it to be active and
 * fault-free. */
CUresult context_find(CUcontext *context);
CUresult context_resolve(CUcontext *context);
CUresult context_check(CUcontext context);
CUcontext context_get_current(void);
/* The first fault stays until a reset, and cancels the context's running kernels. */
void context_set_fault(CUcontext context, CUresult error);
/* For a fault of the device, which a reset does not clear. */
void context_set_device_fault(CUcontext context, CUresult error);
CUresult context_push(CUcontext context);
CUresult context_pop(CUcontext *out);
CUresult context_set_current(CUcontext context);

/* peers.c */
CUresult peer_can_access(int *out, CUdevice device, CUdevice peer);
CUresult peer_get_attribute(int *out, CUdevice_P2PAttribute attribute, CUdevice device,
                            CUdevice peer);
CUresult peer_enable(CUcontext peer, unsigned flags);
CUresult peer_disable(CUcontext peer);
CUresult peer_check_both(CUcontext one, CUcontext other);
void peers_disable_all(CUcontext context);

/* unsupported.c */
/* Turns exit status 0 into 24, unless --emulate-strict=0. Needs no lock. */
void unsupported_fail_process(void);
/* These report the cause, fail the process, and make the current context's later calls fail. Under
   --emulate-strict=0, a rejected feature leaves the context usable. */
CUresult unsupported_reject_code(const char *name, const char *reason);
CUresult unsupported_reject_feature(const char *feature, atomic_flag *is_reported);
#define REQUIRE_SUPPORTED(condition, feature)                          \
    do {                                                               \
        static atomic_flag is_reported_ = ATOMIC_FLAG_INIT;            \
        if (!(condition))                                              \
            return unsupported_reject_feature(feature, &is_reported_); \
    } while (0)

/* errors.c */
CUresult error_get_name(CUresult error, const char **out);
CUresult error_get_description(CUresult error, const char **out);
