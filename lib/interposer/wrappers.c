#include "interposer/wrappers.h"

#include "fastpath/pinned/pinned.h"
#include "fastpath/tuning.h"
#include "interposer/front_end.h"
#include "interposer/next_driver.h"
#include "interposer/rows.h"
#include "interposer/startup.h"
#include "interposer/trait_values.h"
#include "util/macros.h"
#include "util/options.h"

#include <pthread.h>
#include <string.h>

enum {
#define CALL(symbol, ...) INDEX_##symbol,
#include "interposer/calls/all.def"
    CALL_COUNT
};

/* The driver's own function for each row, or a stub if it lacks that function. */
static void *next_functions[CALL_COUNT];
static atomic_bool is_ready;

static void *find_next_function(const char *name, int version, cuuint64_t flags)
{
    void *function = next_driver_find_function(name, version, flags);
    return function ? function : __extension__(void *) driver_return_unsupported;
}

static void fill_next_functions(void)
{
    void **next = next_functions;
#define CALL(symbol, name, version, flags, ...) *next++ = find_next_function(name, version, flags);
#include "interposer/calls/all.def"
}

static void resolve_next_functions(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_next_functions);
}

static CUresult ensure_ready(void)
{
    if (is_ready)
        return CUDA_SUCCESS;
    RETURN_ON_ERROR(interposer_ensure_started());
    resolve_next_functions();
    is_ready = true;
    return CUDA_SUCCESS;
}

static bool overlaps_pinned_block(const void *start, size_t size)
{
    return driver.cuMemHostRegister != driver_direct.cuMemHostRegister &&
           pinned_overlaps_block(start, size);
}

static CUresult unmap_stale_blocks(CUresult result)
{
    if (result == CUDA_SUCCESS)
        pinned_unmap_stale_blocks();
    return result;
}

/* Brings NEXT into scope. */
#define DECLARE_NEXT(wrapper, index)                                   \
    typedef __typeof__(wrapper) function_type __attribute__((unused)); \
    enum { call_index = index }
#define NEXT (__extension__(function_type *) next_functions[call_index])

/* The assembler name avoids cuda.h's macro or prototype of the same name. */
#define DEFINE_WRAPPER(wrapper, observed, symbol, index, result, parameters, observed_parameters, \
                       observed_arguments, ...)                                                   \
    EXPORT CUresult wrapper parameters __asm__(symbol);                                           \
    static COLD_NOINLINE CUresult observed observed_parameters                                    \
    {                                                                                             \
        CUresult returned;                                                                        \
        DECLARE_NEXT(wrapper, index);                                                             \
        RETURN_ON_ERROR(ensure_ready());                                                          \
        OBSERVE(&driver_front_end, returned = result, &returned, SHAPE(returned), true,           \
                symbol "\0CUresult" #parameters, __VA_ARGS__);                                    \
        return returned;                                                                          \
    }                                                                                             \
    CUresult wrapper parameters                                                                   \
    {                                                                                             \
        if (UNLIKELY(observe_is_enabled() || !is_ready))                                          \
            return observed observed_arguments;                                                   \
        DECLARE_NEXT(wrapper, index);                                                             \
        return result;                                                                            \
    }
#define CALL(symbol, name, version, flags, purpose, result, ...) \
    DEFINE_WRAPPER(wrap_##symbol, observed_##symbol, #symbol, INDEX_##symbol, result, __VA_ARGS__)
#include "interposer/calls/all.def"

/* The name is compared too, because a driver may return one stub for several functions. */
void *wrappers_find(const char *name, void *driver_function)
{
    __extension__ static const struct {
        const char *name;
        enum wrapper_purpose purpose;
        void *function;
    } wrappers[] = {
#define CALL(symbol, name, version, flags, purpose, ...) {name, purpose, (void *)wrap_##symbol},
#include "interposer/calls/all.def"
    };
    const bool is_observed = options_read() && options_has_observer();
    for (size_t index = 0; index < CALL_COUNT; index++) {
        if ((wrappers[index].purpose == OBSERVED_ONLY && !is_observed) ||
            strcmp(wrappers[index].name, name) != 0)
            continue;
        resolve_next_functions();
        if (next_functions[index] == driver_function)
            return wrappers[index].function;
    }
    return driver_function;
}
