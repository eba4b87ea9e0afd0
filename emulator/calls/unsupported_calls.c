/* The driver's calls that the emulator lacks. */
#include "calls.h"
#include "util/log.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

/* Before cuInit, in a forked child and at exit, a real driver would not run the call either. */
CUresult call_reject_unsupported(const char *name, atomic_flag *is_reported)
{
    REQUIRE(call_begin(IN_HOST_FUNCTIONS) == CUDA_SUCCESS, CUDA_ERROR_NOT_SUPPORTED);
    return call_end(unsupported_reject_feature(name, is_reported));
}

static const char *get_object_path(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) && *info.dli_fname ? info.dli_fname : program_invocation_name;
}

/* NVIDIA's compiler libraries ask for an export table, and work without it. */
static bool is_compiler_library(const char *path)
{
    return strstr(basename(path), "libnvrtc") || strstr(basename(path), "libnvJitLink") ||
           strstr(basename(path), "libnvvm");
}

/* NVIDIA's runtime asks for the private export tables when it starts. It then fails as if there
   were no GPU, which many programs take as a reason to skip their tests. */
CUresult call_reject_export_table(const void **table, const CUuuid *id, const void *caller)
{
    static const CUuuid null_id;
    static atomic_flag is_reported = ATOMIC_FLAG_INIT;
    VALID(table && id && memcmp(id, &null_id, sizeof *id) != 0);
    const char *path = get_object_path(caller);
    REQUIRE(!is_compiler_library(path), CUDA_ERROR_NOT_SUPPORTED);
    if (!atomic_flag_test_and_set(&is_reported))
        log_message(
            "%s has a closed copy of NVIDIA's runtime (a stripped static runtime, cuBLAS or "
            "the like), which cannot run on the emulator; see \"opencudart check %s\"",
            path, path);
    unsupported_fail_process();
    return CUDA_ERROR_NOT_SUPPORTED;
}
