/* Large pinned blocks, which the interposer's layer maps and registers itself. */
#include "driver/driver.h"
#include "fastpath/fastpath.h"
#include "fastpath/pinned/pinned.h"
#include "mock_driver.h"
#include "suite.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { LARGE_BYTES = 64 * MIB };

static bool uses_host_page_tables;
static int collapse_errno;
static CUresult register_result, unregister_result;
static const char *memory_limit = "max\n";
static void *registered_start;

MOCK(cuDeviceGetAttribute)(int *value, CUdevice_attribute attribute, CUdevice device)
{
    const CUresult result = cuDeviceGetAttribute(value, attribute, device);
    if (attribute == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS_USES_HOST_PAGE_TABLES)
        *value = uses_host_page_tables && device == 1;
    return result;
}

MOCK(cuMemHostRegister)(void *start, size_t size, unsigned flags)
{
    registered_start = start;
    return register_result ? register_result : cuMemHostRegister(start, size, flags);
}

MOCK(cuMemHostUnregister)(void *start)
{
    return unregister_result ? unregister_result : cuMemHostUnregister(start);
}

/* Not every kernel can collapse pages. */
int madvise(void)
{
    errno = collapse_errno;
    return collapse_errno ? -1 : 0;
}

FILE *fopen(const char *filename, const char *modes)
{
    const char *text = strcmp(filename, "/proc/self/cgroup") == 0           ? "0::/\n"
                       : strcmp(filename, "/sys/fs/cgroup/memory.max") == 0 ? memory_limit
                       : strstr(filename, "/sys/fs/cgroup") == filename     ? "max\n"
                                                                            : NULL;
    return text ? fmemopen((void *)text, strlen(text), "r")
                : ((__typeof__(fopen) *)dlsym(RTLD_NEXT, "fopen"))(filename, modes);
}

static void install_layer(void)
{
    CUcontext context;
    ASSERT_SUCCESS(driver_bind(dlopen(getenv("OPENCUDART_DRIVER"), RTLD_NOW)));
    fastpath_install_transfers(true);
    ASSERT_SUCCESS(cuInit(0));
    ASSERT_SUCCESS(cuDevicePrimaryCtxRetain(&context, 0));
    ASSERT_SUCCESS(cuCtxSetCurrent(context));
}

static char *allocate_block(size_t size, unsigned flags)
{
    void *block;
    ASSERT_SUCCESS(driver.cuMemHostAlloc(&block, size, flags));
    return block;
}

static bool is_mapped(void *page)
{
    unsigned char is_resident;
    return syscall(SYS_mincore, page, 1, &is_resident) == 0;
}

TEST_LOOP(blocks_are_portable_and_report_their_own_flags, 0, 2)
{
    const unsigned requested = _i ? CU_MEMHOSTALLOC_PORTABLE : 0;
    unsigned flags;
    install_layer();
    char *block = allocate_block(LARGE_BYTES, requested);
    ck_assert_ptr_eq(registered_start, block);
    ASSERT_SUCCESS(cuMemHostGetFlags(&flags, block));
    ASSERT_TRUE(flags & CU_MEMHOSTALLOC_PORTABLE);
    ASSERT_SUCCESS(driver.cuMemHostGetFlags(&flags, block + 1));
    ck_assert_uint_eq(flags, requested | CU_MEMHOSTALLOC_DEVICEMAP);
}

TEST(a_block_can_only_be_freed_from_its_start)
{
    install_layer();
    char *block = allocate_block(LARGE_BYTES, 0);
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, driver.cuMemHostUnregister(block));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, driver.cuMemHostRegister(block - 1, 2, 0));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, driver.cuMemFreeHost(block + 1));
    ASSERT_SUCCESS(driver.cuMemFreeHost(block));
    ASSERT_FALSE(is_mapped(block));
    ASSERT_RETURNS(CUDA_ERROR_INVALID_VALUE, driver.cuMemFreeHost(block));
}

TEST_LOOP(the_driver_allocates_what_is_not_eligible, 0, 4)
{
    uses_host_page_tables = _i == 2;
    collapse_errno = _i == 3 ? EINVAL : 0;
    install_layer();
    char *block =
        allocate_block(LARGE_BYTES - (_i == 0), _i == 1 ? CU_MEMHOSTALLOC_WRITECOMBINED : 0);
    ck_assert_ptr_null(registered_start);
    ASSERT_SUCCESS(driver.cuMemFreeHost(block));
}

TEST(blocks_take_less_than_half_of_the_cgroups_memory_limit)
{
    memory_limit = "209715200\n";
    install_layer();
    char *first = allocate_block(LARGE_BYTES, 0);
    ASSERT_TRUE(pinned_overlaps_block(first, 1));
    ASSERT_FALSE(pinned_overlaps_block(allocate_block(LARGE_BYTES, 0), 1));
    ASSERT_SUCCESS(driver.cuMemFreeHost(first));
    ASSERT_TRUE(pinned_overlaps_block(allocate_block(LARGE_BYTES, 0), 1));
}

TEST(the_driver_allocates_if_registration_fails)
{
    register_result = CUDA_ERROR_OUT_OF_MEMORY;
    install_layer();
    char *block = allocate_block(LARGE_BYTES, 0);
    ck_assert_ptr_nonnull(registered_start);
    ASSERT_FALSE(pinned_overlaps_block(block, 1));
    ASSERT_SUCCESS(driver.cuMemFreeHost(block));
    ASSERT_FALSE(is_mapped(registered_start));
}

TEST(a_failed_free_can_be_repeated)
{
    install_layer();
    char *block = allocate_block(LARGE_BYTES, 0);
    unregister_result = CUDA_ERROR_OUT_OF_MEMORY;
    ASSERT_RETURNS(CUDA_ERROR_OUT_OF_MEMORY, driver.cuMemFreeHost(block));
    ASSERT_TRUE(is_mapped(block));
    unregister_result = CUDA_SUCCESS;
    ASSERT_SUCCESS(driver.cuMemFreeHost(block));
    ASSERT_FALSE(is_mapped(block));
}

TEST(a_reset_unmaps_the_blocks)
{
    install_layer();
    char *block = allocate_block(LARGE_BYTES, 0);
    ASSERT_SUCCESS(driver.cuDevicePrimaryCtxReset(0));
    ASSERT_FALSE(is_mapped(block));
}
