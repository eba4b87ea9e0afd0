/* Work that a GPU would do and the emulator cannot. A test that meets it must not pass. */
#include "core.h"
#include "exit_status.h"
#include "util/demangle.h"
#include "util/log.h"

void unsupported_fail_process(void)
{
    if (options_get()->emulate_strict)
        exit_status_override(EXIT_STATUS_UNSUPPORTED);
}

CUresult unsupported_reject_feature(const char *feature, atomic_flag *is_reported)
{
    if (!atomic_flag_test_and_set(is_reported))
        log_message("the emulator does not support %s; run this part of the program on a GPU",
                    feature);
    unsupported_fail_process();
    if (options.emulate_strict && context_get_current())
        context_set_fault(context_get_current(), CUDA_ERROR_NOT_SUPPORTED);
    return CUDA_ERROR_NOT_SUPPORTED;
}

CUresult unsupported_reject_code(const char *name, const char *reason)
{
    struct strbuf demangled;
    strbuf_init(&demangled, false);
    demangle_append_name(&demangled, name);
    if (!context_get_current() || !context_get_current()->fault)
        log_message("cannot load %.400s: %s", strbuf_get_string(&demangled), reason);
    unsupported_fail_process();
    if (context_get_current())
        context_set_fault(context_get_current(), CUDA_ERROR_NO_BINARY_FOR_GPU);
    return CUDA_ERROR_NO_BINARY_FOR_GPU;
}
