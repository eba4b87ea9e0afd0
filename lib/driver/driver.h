/* The driver, loaded at run time, as dispatch tables. */
#pragma once

#include "driver/interop.h"
#include "driver/newer.h"

#include <cuda.h>
#include <cudaTypedefs.h>

#include <stdbool.h>
#include <stdint.h>

/* Devices past this count are not used. */
enum { MAX_DEVICE_COUNT = 128 };

/* No member is NULL once the driver is loaded: a function that it lacks returns
 * CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER. */
struct driver {
#define DRIVER(name, version) PFN_##name##_v##version name;
#define DRIVER_AS(member, name, version) PFN_##name##_v##version member;
#define BLOCKING(name, version) PFN_##name##_v##version name;
#include "driver/functions.def"
#undef DRIVER
#undef DRIVER_AS
#undef BLOCKING
};

/* What a front end calls. A layer may replace entries. A per-thread table holds only the BLOCKING
 * rows: other functions take CU_STREAM_PER_THREAD instead. */
extern struct driver driver, driver_per_thread;

/* The same with no layer, for the layers' own calls. */
extern struct driver driver_direct, driver_direct_per_thread;

/* Such as 13000, or 0 while no driver is loaded. */
extern int driver_version;

/* Fills the tables from a dlopen handle, or from two of the driver's functions, which may be NULL.
 */
CUresult driver_bind(void *library);
CUresult driver_bind_functions(PFN_cuDriverGetVersion_v2020 get_version,
                               PFN_cuGetProcAddress_v12000 get_proc_address);

/* Fits any prototype: on every ABI that CUDA supports, the caller pops the arguments. */
CUresult driver_return_unsupported(void);

/* Returns the result of a driver call that failed. */
#define RETURN_ON_ERROR(call)                \
    do {                                     \
        const CUresult call_result = (call); \
        if (call_result != CUDA_SUCCESS)     \
            return call_result;              \
    } while (0)

static inline CUdeviceptr to_address(const void *pointer)
{
    return (CUdeviceptr)(uintptr_t)pointer;
}

static inline void *to_pointer(CUdeviceptr address)
{
    return (void *)(uintptr_t)address;
}
