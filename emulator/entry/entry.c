/* Turns each row of functions.def into an exported function, and into a row of the symbol table. */
#include "entry.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define EXPORT __attribute__((visibility("default")))

/* A function that is newer than the emulated driver stays linkable, but does not work. */
static CUresult check_version(size_t version)
{
    return UNLESS((int)version <= options_get()->emulate_driver,
                  CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER);
}

#define UNLOCKED(name, version, parameters, action) \
    EXPORT CUresult name parameters                 \
    {                                               \
        TRY(check_version(version));                \
        return action;                              \
    }

#define LOCKED(name, version, traits, parameters, check, action)           \
    EXPORT CUresult name parameters                                        \
    {                                                                      \
        TRY(check_version(version));                                       \
        TRY(call_begin(traits));                                           \
        const CUresult check_result = check;                               \
        return call_end(check_result ? check_result : (CUresult)(action)); \
    }

/* These ignore their arguments, so they need no prototype, and the label avoids cuda.h's. */
#define UNSUPPORTED(name, version, traits)                   \
    EXPORT CUresult unsupported_##name(void) __asm__(#name); \
    CUresult unsupported_##name(void)                        \
    {                                                        \
        static atomic_flag is_reported = ATOMIC_FLAG_INIT;   \
        return call_reject_unsupported(#name, &is_reported); \
    }

#include "functions.def"

#undef UNLOCKED
#undef LOCKED
#undef UNSUPPORTED
#define UNLOCKED(name, version, ...) LOCKED(name, version, 0, )
#define LOCKED(name, version, traits, ...) \
    {#name, version, (traits)&PER_THREAD, (void (*)(void))name},
#define UNSUPPORTED(name, version, traits) \
    {#name, version, (traits)&PER_THREAD, (void (*)(void))unsupported_##name},

const struct symbol symbols[] = {
#include "functions.def"
    {0}};
