#include "interposer/front_end.h"

#include "interposer/function_list.h"
#include "interposer/startup.h"
#include "observe/common/error_names.h"
#include "observe/event/call.h"
#include "observe/format/decoders.h"
#include "observe/format/symbol_names.h"

/* Launches accept a CUkernel in place of a CUfunction. */
static bool get_symbol_info(const void *handle, struct symbol_info *info)
{
    *info = (struct symbol_info){.is_kernel = true};
    if (!handle)
        return false;
    if (driver.cuFuncGetName(&info->name, (CUfunction)handle) == CUDA_SUCCESS) {
        info->function = (CUfunction)handle;
        return true;
    }
    return driver.cuKernelGetName(&info->name, (CUkernel)handle) == CUDA_SUCCESS;
}

static void format_kernel(struct strbuf *buffer, const void *value)
{
    const void *handle = *(const void *const *)value;
    struct symbol_info info;
    symbol_names_append(buffer, handle, get_symbol_info(handle, &info) ? info.name : NULL);
}

static void format_result(struct strbuf *buffer, const void *value)
{
    const int result = *(const int *)value;
    const char *name = result ? error_names_get_driver_name(result) : "CUDA_SUCCESS";
    if (name)
        strbuf_append(buffer, name);
    else
        format_int(buffer, value);
}

static void format_stream(struct strbuf *buffer, const void *value)
{
    CUstream stream = *(const CUstream *)value;
    if (stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD)
        strbuf_append(buffer,
                      stream == CU_STREAM_LEGACY ? "CU_STREAM_LEGACY" : "CU_STREAM_PER_THREAD");
    else
        format_pointer(buffer, value);
}

STRUCT_FORMATTER(format_launch_config, CUlaunchConfig, MEMBER(gridDimX, format_unsigned),
                 MEMBER(gridDimY, format_unsigned), MEMBER(gridDimZ, format_unsigned),
                 MEMBER(blockDimX, format_unsigned), MEMBER(blockDimY, format_unsigned),
                 MEMBER(blockDimZ, format_unsigned), MEMBER(sharedMemBytes, format_unsigned),
                 MEMBER(hStream, format_stream))
STRUCT_FORMATTER(format_2d_copy, CUDA_MEMCPY2D, MEMBER(WidthInBytes, format_size),
                 MEMBER(Height, format_size))
STRUCT_FORMATTER(format_3d_copy, CUDA_MEMCPY3D, MEMBER(WidthInBytes, format_size),
                 MEMBER(Height, format_size), MEMBER(Depth, format_size))

static const struct decoder decoders[] = {
    {"CUDA_MEMCPY2D", format_2d_copy, STYLE_TOKEN},
    {"CUDA_MEMCPY3D", format_3d_copy, STYLE_TOKEN},
    {"CUDA_MEMCPY3D_PEER", format_3d_copy, STYLE_TOKEN},
    {"CUarray", format_pointer, STYLE_TOKEN},
    {"CUdeviceptr", format_pointer, STYLE_TOKEN},
    {"CUevent", format_pointer, STYLE_TOKEN},
    {"CUfunction", format_pointer, STYLE_TOKEN},
    {"CUgraph", format_pointer, STYLE_TOKEN},
    {"CUgraphExec", format_pointer, STYLE_TOKEN},
    {"CUgraphNode", format_pointer, STYLE_TOKEN},
    {"CUkernel", format_pointer, STYLE_TOKEN},
    {"CUlaunchConfig", format_launch_config, STYLE_TOKEN},
    {"CUlibrary", format_pointer, STYLE_TOKEN},
    {"CUmemGenericAllocationHandle", format_pointer, STYLE_TOKEN},
    {"CUmipmappedArray", format_pointer, STYLE_TOKEN},
    {"CUmodule", format_pointer, STYLE_TOKEN},
    {"CUresult", format_result, STYLE_TOKEN},
    {"CUstream", format_stream, STYLE_TOKEN},
    {0},
};

static const struct enumerator enumerators[] = {
    ENUMERATOR(CUstreamCaptureMode, CU_STREAM_CAPTURE_MODE_GLOBAL),
    ENUMERATOR(CUstreamCaptureMode, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL),
    ENUMERATOR(CUstreamCaptureMode, CU_STREAM_CAPTURE_MODE_RELAXED),
    {0},
};

static const struct driver_access *get_driver(void)
{
    return interposer_is_started ? &local_driver_access : NULL;
}

static void finish_call(struct call *call)
{
    call->error = *(const int *)call->result;
    if (call->function && call_is_copy(call))
        call->copy_outcome = copy_outcome_take();
}

static bool explain_failure(struct strbuf *explanation, const struct call *call)
{
    CUcontext context;
    switch (call->error) {
    case CUDA_ERROR_NOT_INITIALIZED:
        return strbuf_printf(explanation, "cuInit has not succeeded in this process, or the "
                                          "process was forked after it");
    case CUDA_ERROR_INVALID_CONTEXT:
        return driver.cuCtxGetCurrent(&context) == CUDA_SUCCESS && !context &&
               strbuf_printf(explanation, "no context is current in this thread");
    case CUDA_ERROR_CONTEXT_IS_DESTROYED:
        return strbuf_printf(explanation, "the context has been destroyed or reset");
    default:
        return false;
    }
}

const struct front_end driver_front_end = {
    .name = "driver API",
    .functions = &driver_function_list,
    .device_free_name = "cuMemFree",
    .pinned_free_name = "cuMemFreeHost",
    .decoders = decoders,
    .enumerators = enumerators,
    .symbol_decoder = {.format = format_kernel},
    .get_error_name = error_names_get_driver_name,
    .get_driver = get_driver,
    .finish_call = finish_call,
    .get_symbol_info = get_symbol_info,
    .explain_failure = explain_failure,
};
