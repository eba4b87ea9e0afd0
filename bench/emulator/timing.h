#pragma once

#include <cuda_runtime_api.h>
#include <err.h>
#include <time.h>

static inline double read_clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#define CHECK(call) check_status(call, #call)

static inline void check_status(cudaError_t status, const char *call)
{
    if (status != cudaSuccess)
        errx(1, "%s returned %s", call, cudaGetErrorName(status));
}
