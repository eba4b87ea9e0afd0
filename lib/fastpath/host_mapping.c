#include "fastpath/host_mapping.h"

#include <stdatomic.h>
#include <sys/mman.h>

static atomic_bool is_registration_unsupported;

char *host_mapping_create(size_t size, int sharing)
{
    /* Trimming a larger shared mapping would leave its pages misaligned in the backing object. */
    const size_t reserved_size = size + HUGE_PAGE_BYTES;
    char *reserved = mmap(NULL, reserved_size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (reserved == MAP_FAILED)
        return NULL;
    const size_t padding = -(uintptr_t)reserved % HUGE_PAGE_BYTES;
    char *start = reserved + padding;
    if (mmap(start, size, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
        MAP_FAILED) {
        munmap(reserved, reserved_size);
        return NULL;
    }
    if (padding)
        munmap(reserved, padding);
    munmap(start + size, HUGE_PAGE_BYTES - padding);
    return start;
}

bool host_mapping_can_register(void)
{
    return !is_registration_unsupported;
}

bool host_mapping_register(char *start, size_t size, unsigned flags)
{
    const CUresult result =
        driver_direct.cuMemHostRegister(start, size, flags | CU_MEMHOSTREGISTER_PORTABLE);
    if (result == CUDA_ERROR_NOT_SUPPORTED)
        is_registration_unsupported = true;
    return result == CUDA_SUCCESS;
}
