/* The unit tests' driver. It forwards to the emulator, except for the functions that the test
 * program mocks:
 *
 *     MOCK(cuMemAlloc)(CUdeviceptr *address, size_t size) { ... }
 *
 * The name is the one passed to cuGetProcAddress, so it has no _v2. A mock of cuDriverGetVersion
 * sets the version that the runtime sees. A mock reaches the emulator by calling cuda.h's function.
 */
#pragma once

#include <cuda.h>

#define MOCK(name) __attribute__((visibility("default"))) CUresult mock_##name

/* Optional hook. It receives each function that the runtime looks up, and returns the function for
 * the runtime to use. */
__attribute__((weak, visibility("default"))) void *mock_wrap_function(const char *name,
                                                                      void *function);
