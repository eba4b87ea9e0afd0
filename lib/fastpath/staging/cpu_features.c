#include "fastpath/staging/cpu_features.h"

#ifdef __x86_64__
#include <cpuid.h>
#include <pthread.h>
#include <sys/mman.h>

enum { PROTECTION_KEY_COUNT = 16 };

static unsigned features;

static void read_features(void)
{
    unsigned eax, ebx, edx;
    __get_cpuid_count(7, 0, &eax, &ebx, &features, &edx);
}

/* In a virtual machine, cpuid takes many microseconds. */
static bool has_feature(unsigned bit)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_features);
    return features & bit;
}

bool cpu_has_cldemote(void)
{
    return has_feature(bit_CLDEMOTE);
}

bool cpu_may_use_protection_keys(void)
{
    if (!has_feature(bit_OSPKE))
        return false;
    for (int key = 1; key < PROTECTION_KEY_COUNT; key++)
        if (!(pkey_get(key) & PKEY_DISABLE_ACCESS))
            return true;
    return false;
}

#else
#include <sys/auxv.h>

/* AArch64's permission overlays, which glibc names from 2.41. */
#define PERMISSION_OVERLAY_CAPABILITY (1UL << 63)

bool cpu_has_cldemote(void)
{
    return false;
}

bool cpu_may_use_protection_keys(void)
{
    return getauxval(AT_HWCAP2) & PERMISSION_OVERLAY_CAPABILITY;
}
#endif
