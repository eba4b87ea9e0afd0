#include "fastpath/staging/layer.h"

#include "fastpath/staging/batch.h"
#include "fastpath/staging/staging.h"

#define WRAPPER(wrapper, parameters, descriptor, stream, is_blocking, fallback)                \
    static CUresult wrapper parameters                                                         \
    {                                                                                          \
        const union copy_descriptor described = descriptor;                                    \
        CUresult result;                                                                       \
        return staging_try_copy(&described, stream, is_blocking, &result) ? result : fallback; \
    }

#define BLOCKING_COPY(name, parameters, arguments, descriptor)                              \
    WRAPPER(stage_##name, parameters, descriptor, NULL, true, driver_direct.name arguments) \
    WRAPPER(stage_per_thread_##name, parameters, descriptor, CU_STREAM_PER_THREAD, true,    \
            driver_direct_per_thread.name arguments)
#define ASYNC_COPY(name, parameters, arguments, descriptor)                                \
    WRAPPER(stage_##name, (UNPACK parameters, CUstream stream), descriptor, stream, false, \
            driver_direct.name(UNPACK arguments, stream))
#define BATCH_COPY(name, parameters, arguments, members)                         \
    static CUresult stage_##name(UNPACK parameters, CUstream stream)             \
    {                                                                            \
        const struct batch original = {UNPACK members};                          \
        const struct batch batch = batch_shrink_staged_items(&original, stream); \
        const CUresult result = driver_direct.name(UNPACK arguments, stream);    \
        return batch_copy_staged_items(&original, &batch, stream, result);       \
    }
#include "fastpath/copies.def"

void staging_install(void)
{
#define BLOCKING_COPY(name, ...) \
    driver.name = stage_##name;  \
    driver_per_thread.name = stage_per_thread_##name;
#define ASYNC_COPY(name, ...) driver.name = stage_##name;
#define BATCH_COPY(name, ...) driver.name = stage_##name;
#include "fastpath/copies.def"
}
