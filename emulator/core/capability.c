/* The compute capabilities that can be emulated, and the limits that differ between them. */
#include "core.h"
#include "util/log.h"

static const struct capability capabilities[] = {
    {70, 2048, 32, 96 << 10, 0, 256},      {75, 1024, 16, 64 << 10, 0, 256},
    {80, 2048, 32, 164 << 10, 1024, 128},  {86, 1536, 16, 100 << 10, 1024, 128},
    {87, 1536, 16, 164 << 10, 1024, 128},  {89, 1536, 24, 100 << 10, 1024, 128},
    {90, 2048, 32, 228 << 10, 1024, 128},  {100, 2048, 32, 228 << 10, 1024, 128},
    {120, 1536, 24, 100 << 10, 1024, 128},
};

const struct capability *capability;

CUresult capability_initialize(void)
{
    const int major = options.emulate_capability / 1000;
    const int minor = options.emulate_capability % 1000 / 10;
    for (size_t i = 0; i < COUNT_OF(capabilities); i++)
        if (capabilities[i].architecture / 10 == major &&
            capabilities[i].architecture % 10 == minor)
            capability = &capabilities[i];
    if (capability)
        return CUDA_SUCCESS;
    log_message("OPENCUDART_EMULATE_CAPABILITY is %d.%d, but must be 7.0, 7.5, 8.0, 8.6, 8.7, 8.9, "
                "9.0, 10.0 or 12.0",
                major, minor);
    /* Many tests skip themselves when cuInit fails. */
    unsupported_fail_process();
    return CUDA_ERROR_INVALID_VALUE;
}
