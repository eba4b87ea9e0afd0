#include "runtime/entry/decoders.h"

#include "observe/format/decoders.h"
#include "observe/format/symbol_names.h"
#include "runtime/core/errors.h"
#include "runtime/registry/bindings.h"
#include "util/strbuf_numbers.h"

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

const struct enumerator runtime_enumerators[] = {
#include "runtime/entry/enumerators.def"
    {0},
};

struct symbol *find_symbol_by_handle(const void *handle)
{
    struct symbol *symbol = symbol_find(handle);
    return symbol ? symbol : symbol_find(kernel_get_host_address(handle));
}

void format_symbol(struct strbuf *buffer, const void *value)
{
    const void *handle = *(const void *const *)value;
    const struct symbol *symbol = find_symbol_by_handle(handle);
    symbol_names_append(buffer, handle, symbol ? symbol->name : NULL);
}

static void format_error(struct strbuf *buffer, const void *value)
{
    const cudaError_t error = *(const cudaError_t *)value;
    const char *name = error == cudaSuccess ? NULL : error_name(error);
    if (error == cudaSuccess)
        strbuf_append(buffer, "cudaSuccess"); /* A constant length, so the copy is inlined. */
    else if (name)
        strbuf_append(buffer, name);
    else
        format_int(buffer, value);
}

static void format_stream(struct strbuf *buffer, const void *value)
{
    cudaStream_t stream = *(const cudaStream_t *)value;
    if (stream == cudaStreamLegacy)
        strbuf_append(buffer, "cudaStreamLegacy");
    else if (stream == cudaStreamPerThread)
        strbuf_append(buffer, "cudaStreamPerThread");
    else
        format_pointer(buffer, value);
}

static void format_dim3(struct strbuf *buffer, const void *value)
{
    const dim3 *dimensions = value;
    strbuf_append_dimensions(buffer, dimensions->x, dimensions->y, dimensions->z);
}

static void format_extent(struct strbuf *buffer, const void *value)
{
    const struct cudaExtent *extent = value;
    strbuf_append_dimensions(buffer, extent->width, extent->height, extent->depth);
}

STRUCT_FORMATTER(format_pitched_pointer, struct cudaPitchedPtr, MEMBER(ptr, format_pointer),
                 MEMBER(pitch, format_size))
STRUCT_FORMATTER(format_location, struct cudaMemLocation, MEMBER(type, format_int),
                 MEMBER(id, format_int))
STRUCT_FORMATTER(format_channel_desc, struct cudaChannelFormatDesc, MEMBER(x, format_int),
                 MEMBER(y, format_int), MEMBER(z, format_int), MEMBER(w, format_int),
                 MEMBER(f, format_int))
STRUCT_FORMATTER(format_copy_params, struct cudaMemcpy3DParms,
                 MEMBER(dstPtr, format_pitched_pointer), MEMBER(dstArray, format_pointer),
                 MEMBER(srcPtr, format_pitched_pointer), MEMBER(srcArray, format_pointer),
                 MEMBER(extent, format_extent))
STRUCT_FORMATTER(format_launch_config, cudaLaunchConfig_t, MEMBER(gridDim, format_dim3),
                 MEMBER(blockDim, format_dim3), MEMBER(dynamicSmemBytes, format_size),
                 MEMBER(stream, format_stream))
STRUCT_FORMATTER(format_kernel_node, struct cudaKernelNodeParams, MEMBER(func, format_symbol),
                 MEMBER(gridDim, format_dim3), MEMBER(blockDim, format_dim3),
                 MEMBER(sharedMemBytes, format_unsigned))

const struct decoder runtime_decoders[] = {
    {"cudaArray_t", format_pointer, STYLE_TOKEN},
    {"cudaChannelFormatDesc", format_channel_desc, STYLE_TOKEN},
    {"cudaError_t", format_error, STYLE_TOKEN},
    {"cudaEvent_t", format_pointer, STYLE_TOKEN},
    {"cudaExtent", format_extent, STYLE_TOKEN},
    {"cudaGraphExec_t", format_pointer, STYLE_TOKEN},
    {"cudaGraphNode_t", format_pointer, STYLE_TOKEN},
    {"cudaGraph_t", format_pointer, STYLE_TOKEN},
    {"cudaKernelNodeParams", format_kernel_node, STYLE_TOKEN},
    {"cudaKernel_t", format_symbol, STYLE_TOKEN},
    {"cudaLaunchConfig_t", format_launch_config, STYLE_TOKEN},
    {"cudaLibrary_t", format_pointer, STYLE_TOKEN},
    {"cudaMemLocation", format_location, STYLE_TOKEN},
    {"cudaMemPool_t", format_pointer, STYLE_TOKEN},
    {"cudaMemcpy3DParms", format_copy_params, STYLE_TOKEN},
    {"cudaMipmappedArray_t", format_pointer, STYLE_TOKEN},
    {"cudaPitchedPtr", format_pitched_pointer, STYLE_TOKEN},
    {"cudaStream_t", format_stream, STYLE_TOKEN},
    {"dim3", format_dim3, STYLE_TOKEN},
    {0},
};
