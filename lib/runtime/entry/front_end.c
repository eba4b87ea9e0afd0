#include "runtime/entry/front_end.h"

#include "observe/event/call.h"
#include "observe/explain/runtime_errors.h"
#include "runtime/context/context.h"
#include "runtime/core/errors.h"
#include "runtime/core/major.h"
#include "runtime/entry/decoders.h"
#include "runtime/entry/function_list.h"
#include "runtime/registry/bindings.h"

ASSERT_SAME_VALUE(cudaErrorInvalidConfiguration, RUNTIME_ERROR_INVALID_CONFIGURATION);
ASSERT_SAME_VALUE(cudaErrorInvalidPitchValue, RUNTIME_ERROR_INVALID_PITCH);
ASSERT_SAME_VALUE(cudaMemcpyHostToDevice, DIRECTION_HOST_TO_DEVICE);
ASSERT_SAME_VALUE(cudaMemcpyDeviceToHost, DIRECTION_DEVICE_TO_HOST);
ASSERT_SAME_VALUE(cudaMemcpyDefault, DIRECTION_INFERRED);

static const char *get_error_name(int error)
{
    return error_name((cudaError_t)error);
}

static const struct driver_access *get_driver(void)
{
    return runtime_running ? &local_driver_access : NULL;
}

static void finish_call(struct call *call)
{
    cudaError_t *status = call->result;
    if ((call->signature->returns_status || call->injected_by) && *status != cudaSuccess) {
        *status = error_record(*status, call->traits->is_release);
        call->error = (int)*status;
    }
    if (call->function && call_is_copy(call))
        call->copy_outcome = copy_outcome_take();
}

static bool get_symbol_info(const void *handle, struct symbol_info *info)
{
    struct symbol *symbol = find_symbol_by_handle(handle);
    const struct binding *binding;
    if (!symbol)
        return false;
    *info = (struct symbol_info){.name = symbol->name,
                                 .is_kernel = symbol->kind == SYMBOL_KERNEL,
                                 .fatbin = symbol->module->wrapper};
    /* Binding a symbol that was never bound would load its module. */
    if (!runtime_running || !thread.context.handle || !symbol->bindings ||
        symbol_bind(symbol, &thread.context, &binding) != cudaSuccess)
        return true;
    if (info->is_kernel)
        info->function = binding->function;
    else
        info->size = binding->size;
    return true;
}

static bool explain_driver_version(struct strbuf *explanation, cudaError_t error)
{
    const int major = driver_version / 1000, minor = driver_version % 1000 / 10;
    if (error == cudaErrorCallRequiresNewerDriver)
        return strbuf_printf(explanation, "the driver is for CUDA %d.%d, which lacks this", major,
                             minor);
    if (driver_version == 0)
        return strbuf_printf(explanation, "no NVIDIA driver (libcuda.so.1) could be loaded; "
                                          "--emulate runs the program without one");
    return driver_version < OLDEST_DRIVER &&
           strbuf_printf(explanation, "the driver is for CUDA %d.%d, and the program needs CUDA %d",
                         major, minor, OPENCUDART_MAJOR);
}

static bool explain_direction(struct strbuf *explanation, const struct transfer *transfer)
{
    static const char *const kind_names[] = {"HostToHost", "HostToDevice", "DeviceToHost"};
    const unsigned kind = transfer->direction;
    if (kind > cudaMemcpyDefault)
        return strbuf_printf(explanation, "%d is no cudaMemcpyKind", (int)kind);
    const bool is_dst_wrong =
        kind != cudaMemcpyHostToDevice && transfer->dst.type != OPERAND_POINTER;
    const struct operand *operand = is_dst_wrong ? &transfer->dst : &transfer->src;
    return kind < COUNT_OF(kind_names) && operand->type != OPERAND_POINTER &&
           strbuf_printf(explanation, "kind is cudaMemcpy%s, but %s is a %s", kind_names[kind],
                         operand->name,
                         operand->type == OPERAND_ARRAY ? "CUDA array" : "device variable");
}

static bool explain_unknown_kernel(struct strbuf *explanation, const void *handle)
{
    const struct symbol *symbol = handle ? find_symbol_by_handle(handle) : NULL;
    return handle && (!symbol || symbol->kind != SYMBOL_KERNEL) &&
           strbuf_printf(explanation, "%p is no kernel of this program", handle);
}

static bool explain_failure(struct strbuf *explanation, const struct call *call)
{
    switch (call->error) {
    case cudaErrorInitializationError:
        return runtime_is_forked &&
               strbuf_printf(explanation,
                             "this process was forked after its parent had initialized "
                             "CUDA, and cannot use it; fork earlier, or exec");
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
        return explain_driver_version(explanation, (cudaError_t)call->error);
    case cudaErrorInvalidSymbol:
        return strbuf_printf(explanation, "symbol is no __device__ variable of the program; pass "
                                          "the variable itself, not its name or device address");
    case cudaErrorInvalidMemcpyDirection:
        return call->traits->action == ACTION_COPY &&
               explain_direction(explanation, &call->traits->transfer);
    case cudaErrorInvalidDeviceFunction:
        return explain_unknown_kernel(explanation, call->traits->kernel);
    default:
        return false;
    }
}

const struct front_end runtime_front_end = {
    .name = BY_MAJOR("CUDA 12", "CUDA 13"),
    .functions = &runtime_function_list,
    .device_free_name = "cudaFree",
    .pinned_free_name = "cudaFreeHost",
    .decoders = runtime_decoders,
    .enumerators = runtime_enumerators,
    .symbol_decoder = {.format = format_symbol},
    .get_error_name = get_error_name,
    .get_driver = get_driver,
    .finish_call = finish_call,
    .get_symbol_info = get_symbol_info,
    .explain_failure = explain_failure,
};
