/* What the runtime keeps for each thread. None of it needs a destructor. */
#pragma once

#include "runtime/core/status.h"

/* A reset keeps the handle, so state that belongs to a context is keyed on the id. */
struct context {
    CUcontext handle;
    unsigned long long id;
    int device;
    bool is_primary;
};

struct thread {
    /* The context that the driver last reported, and reset_generation at that time. */
    struct context context;
    unsigned reset_generation;

    cudaError_t last_error;

    /* The devices to try, in order, while no context is current. Empty means all of them. */
    unsigned char candidate_count;
    unsigned char candidates[MAX_DEVICE_COUNT];
};

extern _Alignas(32) _Thread_local struct thread thread;

/* Keeps the compiler from calling __tls_get_addr again for each use of a thread-local address. */
static inline void *cache_tls_address(void *address)
{
    __asm__("" : "+r"(address));
    return address;
}
