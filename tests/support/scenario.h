/* A scenario calls the runtime API and prints what it observes. It is built against NVIDIA's
 * headers and library, and must print the same transcript under ours. */
#pragma once

#include "assertions.h"
#include "common.h"
#include "fixtures.h"
#include "stream_gate.h"

#include <cuda_runtime_api.h>

#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Its output must not depend on the GPU model, since NVIDIA's transcript is replayed on the
 * emulator. */
#define SCENARIO(name) SCENARIO_OF_KIND(name, "replayed")

/* Compared only on a GPU. Its output must still be deterministic. */
#define GPU_SCENARIO(name) SCENARIO_OF_KIND(name, "gpu")

/* Runs on the emulator, but has no transcript yet, so it is compared only on a GPU. Make it a
 * SCENARIO when "make check-gpu" has recorded one. */
#define UNRECORDED_SCENARIO(name) SCENARIO_OF_KIND(name, "gpu")

/* Runs on a GPU under our library only, and must exit with 0. For cases that can crash NVIDIA's. */
#define OWN_SCENARIO(name) SCENARIO_OF_KIND(name, "own")

/* Prints the call, its result, and the last error if that differs. Clears the last error, and
 * returns the result. */
#define PRINT_CALL(...) scenario_print_call(#__VA_ARGS__, (__VA_ARGS__))

/* Prints an integer expression and its value. */
#define PRINT_VALUE(...) scenario_print_value(#__VA_ARGS__, (long long)(__VA_ARGS__))

/* The headers declare a _ptds or _ptsz variant only instead of its base function. */
#ifdef __cplusplus
#define DECLARE_PER_THREAD_VARIANT(base, variant) extern "C" __typeof__(base) variant
#else
#define DECLARE_PER_THREAD_VARIANT(base, variant) extern __typeof__(base) variant
#endif

#define SCENARIO_OF_KIND(name, kind)                          \
    static void scenario_##name(void);                        \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        scenario_add(#name, kind, scenario_##name);           \
    }                                                         \
    static void scenario_##name(void)

void scenario_add(const char *name, const char *kind, void (*run)(void));
cudaError_t scenario_print_call(const char *text, cudaError_t result);
void scenario_print_value(const char *text, long long value);

/* Runs `function` in a forked child, and prints and returns the child's wait status. */
int print_child_status(void (*function)(void *), void *argument);

#ifdef __cplusplus
}
#endif
