/* Which runtime served the run, and how often each of its fast paths was seen to be taken. */
#include "model.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const names[PATHS] = {
    "staged-up-1d",   "staged-up-2d", "staged-up-3d",  "staged-down-1d", "staged-down-2d",
    "staged-down-3d", "staged-batch", "cached-device", "cached-pinned",  "large-pinned",
};
static atomic_ulong counts[PATHS];
static unsigned long (*events_recorded)(void);

void paths_prepare(void)
{
    const char *spy = getenv("OPENCUDART_DRIVER");
    int version;
    if (!spy)
        return;
    events_recorded = dlsym(dlopen(spy, RTLD_NOW), "spy_events_recorded");
    /* The emulator reads its count of devices now. The runtime would take it and skip the spy. */
    ASSERT_SUCCESS(cuDriverGetVersion(&version));
    unsetenv("OPENCUDART_EMULATE");
}

unsigned long paths_events_recorded(void)
{
    return events_recorded ? events_recorded() : 0;
}

void paths_count(enum path path, bool reached)
{
    counts[path] += reached;
}

void paths_print(void)
{
    Dl_info runtime;
    ASSERT_TRUE(dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &runtime));
    printf("runtime %s\n", runtime.dli_fname);
    for (int path = 0; path < PATHS; path++)
        printf("%s %lu\n", names[path], counts[path]);
}
