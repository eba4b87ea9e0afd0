/* Wraps the runtime's calls to the driver and to libc, to inject faults and count resources. */
#include "fault_injection.h"
#include "mock_driver.h"
#include "resource_counts.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Matches any driver prototype: none has more parameters, or a floating-point one. */
#define FOR_EACH_PARAMETER(X) \
    X(a), X(b), X(c), X(d), X(e), X(f), X(g), X(h), X(i), X(j), X(k), X(l), X(m), X(n)
#define DECLARATION(name) uintptr_t name
#define ARGUMENT(name) name

struct target {
    const char *name;
    CUresult (*function)(FOR_EACH_PARAMETER(DECLARATION));
    bool is_polled;
};

/* If the call that restores the capture mode fails, the runtime cannot leave relaxed mode. Restore
 * the mode here, so that the later check does not count that as the runtime's error. */
static void restore_capture_mode(const char *name, uintptr_t mode)
{
    if (strcmp(name, "cuThreadExchangeStreamCaptureMode") == 0 &&
        *(CUstreamCaptureMode *)mode != CU_STREAM_CAPTURE_MODE_RELAXED)
        cuThreadExchangeStreamCaptureMode(&(CUstreamCaptureMode){*(CUstreamCaptureMode *)mode});
}

/* Polling until the result is no longer CUDA_ERROR_NOT_READY counts as one call. */
static CUresult intercept(struct target *target, FOR_EACH_PARAMETER(DECLARATION))
{
    CUresult result = target->is_polled ? CUDA_SUCCESS : fault_inject_driver_call(target->name);
    if (result)
        restore_capture_mode(target->name, a);
    else
        result = target->function(FOR_EACH_PARAMETER(ARGUMENT));
    target->is_polled = result == CUDA_ERROR_NOT_READY;
    resource_track_call(target->name, (uintptr_t[]){a, b}, (int)result);
    return result;
}

/* One thunk for each function that the runtime can look up. */
#define DRIVER(name, version) THUNK(name)
#define DRIVER_AS(member, name, version) THUNK(member)
#define BLOCKING(name, version) THUNK(name) THUNK(name##_per_thread)

#define THUNK(id)                                                     \
    static struct target target_##id;                                 \
    static CUresult thunk_##id(FOR_EACH_PARAMETER(DECLARATION))       \
    {                                                                 \
        return intercept(&target_##id, FOR_EACH_PARAMETER(ARGUMENT)); \
    }
#include "../../lib/driver/functions.def"
#undef THUNK

void *mock_wrap_function(const char *name, void *function)
{
    static const struct thunk {
        struct target *target;
        void *function;
    } thunks[] =
        {
#define THUNK(id) {&target_##id, thunk_##id},
#include "../../lib/driver/functions.def"
        },
      *next = thunks;
    *next->target = (struct target){.name = name, .function = function};
    return next++->function;
}

static void *track_heap_block(void *block)
{
    if (block)
        resource_add(RESOURCE_HEAP_BLOCK, (uintptr_t)block);
    return block;
}

void *intercepted_malloc(size_t size)
{
    return fault_inject_system_call("malloc") ? NULL : track_heap_block(malloc(size));
}

void *intercepted_calloc(size_t count, size_t size)
{
    return fault_inject_system_call("calloc") ? NULL : track_heap_block(calloc(count, size));
}

void *intercepted_realloc(void *block, size_t size)
{
    if (fault_inject_system_call("realloc"))
        return NULL;
    resource_remove(RESOURCE_HEAP_BLOCK, (uintptr_t)block);
    return track_heap_block(realloc(block, size));
}

void intercepted_free(void *block)
{
    resource_remove(RESOURCE_HEAP_BLOCK, (uintptr_t)block);
    free(block);
}

void *intercepted_mmap(void *start, size_t size, int protection, int flags, int file, off_t offset)
{
    if (fault_inject_system_call("mmap"))
        return MAP_FAILED;
    resource_add_mapped_bytes(flags & MAP_FIXED ? 0 : (long)size);
    return mmap(start, size, protection, flags, file, offset);
}

/* Unmapping a registered range would leave the driver using the old pages for the next mapping at
 * that address. */
int intercepted_munmap(void *start, size_t size)
{
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned type = 0;
    cuPointerGetAttributes(1, &attribute, &(void *){&type}, (uintptr_t)start);
    ASSERT_TRUE(!type || fault_was_injected("cuMemHostUnregister"));
    resource_add_mapped_bytes(-(long)size);
    return munmap(start, size);
}

int intercepted_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                               void *(*function)(void *), void *argument)
{
    return fault_inject_system_call("pthread_create")
               ? EAGAIN
               : pthread_create(thread, attributes, function, argument);
}

int intercepted_pthread_atfork(void (*prepare)(void), void (*parent)(void), void (*child)(void))
{
    return fault_inject_system_call("pthread_atfork") ? ENOMEM
                                                      : pthread_atfork(prepare, parent, child);
}

/* These three mocks give every host huge pages, two CPUs, no CPU quota and no debugger. */
int intercepted_madvise(void)
{
    return 0;
}

int intercepted_sched_getaffinity(pid_t process, size_t size, cpu_set_t *set)
{
    (void)process;
    CPU_ZERO_S(size, set);
    CPU_SET_S(0, size, set);
    CPU_SET_S(1, size, set);
    return 0;
}

FILE *intercepted_fopen(void)
{
    return NULL;
}
