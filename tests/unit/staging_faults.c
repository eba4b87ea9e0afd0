/* Only the calling thread takes a fault on the program's memory. */
#include "fixtures.h"
#include "staging_fixture.h"

#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

static char *lazy;

/* Makes one MiB accessible before it fills it, which is safe only with one thread. */
static void fill_on_demand(int number, siginfo_t *info, void *context)
{
    (void)number, (void)context;
    const size_t offset = (size_t)((char *)info->si_addr - lazy) / MIB * MIB;
    if (gettid() != getpid())
        _exit(1);
    mprotect(lazy + offset, MIB, PROT_READ | PROT_WRITE);
    memcpy(lazy + offset, host + offset, MIB);
}

/* The middle third faults, after workers have copied the first. */
static void protect_middle(int protection)
{
    lazy = allocate_pageable(SIZE);
    memcpy(lazy, host, SIZE);
    memset(lazy + SIZE / 3, 0, SIZE / 3);
    ASSERT_SUCCESS(mprotect(lazy + SIZE / 3, SIZE / 3, protection));
    ASSERT_SUCCESS(sigaction(
        SIGSEGV, &(struct sigaction){.sa_sigaction = fill_on_demand, .sa_flags = SA_SIGINFO},
        NULL));
}

TEST(a_source_that_a_signal_handler_fills)
{
    allocate_device_and_ring();
    pattern_fill(host, SIZE, 1);
    protect_middle(PROT_NONE);
    ASSERT_SUCCESS(cudaMemcpy(device, lazy, SIZE, cudaMemcpyHostToDevice));
    assert_device_equals(host, SIZE);
}

TEST(a_write_protected_destination)
{
    allocate_device_and_ring();
    protect_middle(PROT_READ);
    ASSERT_SUCCESS(cudaMemset(device, 77, SIZE));
    ASSERT_SUCCESS(cudaMemcpy(lazy, device, SIZE, cudaMemcpyDeviceToHost));
    ASSERT_TRUE(bytes_are(lazy, SIZE, 77));
}

static bool can_probe(void)
{
    return !madvise(allocate_pageable(1), 1, MADV_POPULATE_READ);
}

TEST(accessible_memory_is_staged_beside_a_signal_handler)
{
    signal(SIGSEGV, _exit);
    ASSERT_SUCCESS(cudaMalloc(&device, SIZE));
    ASSERT_TRUE(is_upload_staged(SIZE) == can_probe());
}

TEST(a_probe_leaves_the_gaps_between_rows_unmapped)
{
    enum { WIDTH = 4096, PITCH = 3 * WIDTH, HEIGHT = 1024 };
    unsigned char residency[3];
    char *dst = allocate_pageable(PITCH * HEIGHT);
    madvise(dst, PITCH * HEIGHT, MADV_NOHUGEPAGE);
    allocate_device_and_ring();
    signal(SIGSEGV, _exit);
    ASSERT_SUCCESS(cudaMemcpy2D(dst, PITCH, device, WIDTH, WIDTH, HEIGHT, cudaMemcpyDeviceToHost));
    ASSERT_MEMORY_EQUAL(dst + PITCH, host, WIDTH);
    if (getpagesize() == WIDTH) {
        ASSERT_SUCCESS(mincore(dst, PITCH, residency));
        ASSERT_FALSE(residency[1] & 1);
    }
}

static void exit_if_calling_thread(int number)
{
    /* NOLINTNEXTLINE(bugprone-signal-handler): gettid is a plain system call. */
    _exit(gettid() == getpid() ? 0 : number);
}

static void upload_truncated_file(void)
{
    const int file = memfd_create("truncated", 0);
    ASSERT_SUCCESS(ftruncate(file, SIZE / 2));
    allocate_device_and_ring();
    signal(SIGBUS, exit_if_calling_thread);
    cudaMemcpy(device, mmap(NULL, SIZE, PROT_READ, MAP_SHARED, file, 0), SIZE, cudaMemcpyDefault);
    _exit(1);
}

TEST(a_truncated_file_raises_sigbus_in_the_caller)
{
    ASSERT_SUCCESS(run_in_child(upload_truncated_file));
}

/* The workers start before the key exists, and so have no access to it. Where the CPU has no keys,
 * pkey_alloc returns -1, which pkey_mprotect takes as the default key. */
TEST(memory_under_a_protection_key)
{
    char *src = allocate_pageable(SIZE);
    allocate_device_and_ring();
    signal(SIGSEGV, SIG_DFL);
    signal(SIGBUS, SIG_DFL);
    ASSERT_SUCCESS(pkey_mprotect(src, SIZE, PROT_READ | PROT_WRITE, pkey_alloc(0, 0)));
    pattern_fill(src, SIZE, 2);
    upload_from(src, SIZE);
}
