#include "host_stack.h"

#include "support.h"
#include "util/macros.h"

#include <execinfo.h>
#include <fnmatch.h>
#include <string.h>

const struct host_stack *host_stack_capture(void)
{
    struct host_stack stack = {0};
    backtrace(stack.frames, HOST_STACK_DEPTH);
    return sanitizer_intern(&stack, sizeof stack);
}

/* The driver, the runtime, its headers' overloads, and nvcc's launch stubs. */
static bool is_cuda_frame(const struct code_location *frame)
{
    static const char *const modules[] = {"*/libcuda.so*", "*/libcudart.so*", "*/lib[at]san.so*"};
    static const char *const symbols[] = {"_Z*[0-9]cuda[A-Z]*I*E9cudaError*", "*__device_stub_*",
                                          "*__cudaLaunchKernel*"};
    bool is_match = !frame->module;
    for (size_t i = 0; i < COUNT_OF(modules); i++)
        is_match = is_match || fnmatch(modules[i], frame->module, 0) == 0;
    for (size_t i = 0; i < COUNT_OF(symbols); i++)
        is_match = is_match || fnmatch(symbols[i], frame->symbol, 0) == 0;
    return is_match;
}

size_t host_stack_symbolize(const struct host_stack *stack,
                            const struct code_location *frames[HOST_STACK_DEPTH])
{
    size_t count = 0;
    for (size_t i = 0; i < HOST_STACK_DEPTH && stack->frames[i]; i++) {
        const struct code_location *frame = symbolizer_locate(stack->frames[i]);
        if (!is_cuda_frame(frame))
            frames[count++] = frame;
        if (strcmp(frame->symbol, "main") == 0)
            break;
    }
    return count;
}
