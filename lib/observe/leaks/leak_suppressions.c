#include "observe/leaks/leak_suppressions.h"

#include "util/options.h"
#include "util/symbolizer.h"

/* Caches that these libraries keep until the process ends, by design. */
static const char builtin_suppressions[] =
    /* PyTorch's device allocator and stream pool, and its pinned memory allocator. */
    "leak:/libc10_cuda.so$\n"
    "leak:at::*CachingHostAllocator\n"
    /* CuPy's memory pools, and the events that guard its pinned upload buffers. */
    "leak:/cupy/cuda/memory.*.so$\n"
    "leak:/cupy/cuda/pinned_memory.*.so$\n"
    "leak:/cupy/_core/core.*.so$\n"
    /* What NVIDIA's libraries create through the driver for their own use. */
    "leak:/libcublas*.so\n"
    "leak:/libcudnn*.so\n"
    "leak:/libcufft*.so\n"
    "leak:/libcufile*.so\n"
    "leak:/libcupti*.so\n"
    "leak:/libcurand*.so\n"
    "leak:/libcusolver*.so\n"
    "leak:/libcusparse*.so\n"
    "leak:/libcutensor*.so\n"
    "leak:/libnccl*.so\n"
    "leak:/libnpp*.so\n"
    "leak:/libnvjpeg*.so\n"
    "leak:/libnvshmem*.so\n";

static const struct suppression *find_by_name(const char *name)
{
    static const struct suppression *list;
    if (!list) {
        list = options.suppressions;
        suppressions_parse(builtin_suppressions, &list);
    }
    return name ? suppressions_find(list, SUPPRESSION_LEAK, name) : NULL;
}

const struct suppression *leak_suppressions_find(const struct call_site *site)
{
    const struct suppression *match = find_by_name(site->function->source_name);
    for (size_t i = 0; !match && i < site->depth; i++) {
        const struct code_location *location = symbolizer_locate(site->frames[i]);
        if (!location->module)
            continue;
        match = find_by_name(location->module);
        if (!match)
            match = find_by_name(location->function);
    }
    return match;
}
