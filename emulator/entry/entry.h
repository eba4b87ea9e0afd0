/* What the table of functions needs, beyond the modules that do the work. */
#pragma once

/* This has cuda.h declare every version and per-thread form of a function under its own name, so
   that the compiler checks each row. */
#define __CUDA_API_VERSION_INTERNAL
#include "../calls/calls.h"
#include "../graphs/conditional.h"
#include "../memory/sharing.h"
#include "../textures/textures.h"

/* The emulator's own function, for tests of what follows a fault in device code. */
CUresult cuEmulatorFault(CUstream stream);
/* Not every Toolkit has cudaProfiler.h. */
CUresult cuProfilerStart(void);
CUresult cuProfilerStop(void);
/* The headers of CUDA 13.0 lack these. */
CUresult cuFuncGetParamCount(CUfunction function, size_t *count);
CUresult cuKernelGetParamCount(CUkernel kernel, size_t *count);

/* lookup.c */
struct symbol {
    const char *name;
    int version;
    bool per_thread;
    void (*function)(void);
};
extern const struct symbol symbols[]; /* ends with a null name */
CUresult symbol_find(const char *name, void **out, int version, cuuint64_t flags,
                     CUdriverProcAddressQueryResult *status);
CUresult symbol_require(const char *name, void **out, int version, cuuint64_t flags);
