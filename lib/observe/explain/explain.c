#include "observe/explain/explain.h"

#include "observe/explain/explain_kernel.h"
#include "observe/explain/explain_memory.h"
#include "observe/format/arguments.h"
#include "observe/inject/fail_rules.h"
#include "util/demangle.h"
#include "util/log.h"
#include "util/macros.h"

#define KERNEL_FAULT(what) "a kernel " what ", and the context is unusable from then on"

/* Errors that have a single cause. */
static const struct {
    CUresult error;
    const char *cause;
} fixed_causes[] = {
    {CUDA_ERROR_DEINITIALIZED, "the process is exiting, and the driver has already shut down"},
    {CUDA_ERROR_STUB_LIBRARY,
     "the libcuda.so.1 that was found is the Toolkit's stub, not a driver"},
    {CUDA_ERROR_NO_DEVICE, "the driver sees no GPU; check CUDA_VISIBLE_DEVICES"},
    {CUDA_ERROR_DEVICE_UNAVAILABLE,
     "the device is in prohibited mode, another process holds it exclusively, or a kernel of this "
     "process faulted on it, which a reset does not clear"},
    {CUDA_ERROR_ILLEGAL_ADDRESS, KERNEL_FAULT("used an address that is not mapped")},
    {CUDA_ERROR_MISALIGNED_ADDRESS, KERNEL_FAULT("used a misaligned address")},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION, KERNEL_FAULT("ran an illegal instruction")},
    {CUDA_ERROR_ASSERT, KERNEL_FAULT("failed an assertion")},
    {CUDA_ERROR_LAUNCH_FAILED, KERNEL_FAULT("faulted")},
    {CUDA_ERROR_LAUNCH_TIMEOUT, KERNEL_FAULT("exceeded the display watchdog's timeout")},
    {CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
     "the program's PTX comes from a Toolkit newer than the driver"},
    {CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "this is not allowed while a stream is being captured"},
    {CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "an earlier error has invalidated the capture"},
    {CUDA_ERROR_STREAM_CAPTURE_UNJOINED,
     "a stream that was forked in the capture was not joined to the origin stream"},
    {CUDA_ERROR_STREAM_CAPTURE_UNMATCHED, "the capture began in another stream"},
    {CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "the capture began in another thread"},
    {CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
     "the legacy default stream would wait for a blocking stream that is being captured"},
    {CUDA_ERROR_CAPTURED_EVENT, "the event was last recorded in a capturing stream"},
    {CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "part of this range is already registered"},
    {CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED, "no range that starts at this address is registered"},
    {CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "access to this peer is already enabled"},
    {CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, "access to this peer was never enabled"},
};

static bool explain_injection(struct strbuf *explanation, const struct call *call)
{
    const struct fail_rule *rule = call->injected_by;
    if (!rule)
        return false;
    if (!*rule->function)
        return strbuf_printf(explanation, "OPENCUDART_FAIL is invalid");
    const char *function = fail_rule_has_wildcard(rule) ? "any function" : rule->function;
    if (rule->call_number == FAIL_EVERY_CALL)
        return strbuf_printf(explanation, "OPENCUDART_FAIL makes every call of %s fail", function);
    return strbuf_printf(explanation, "OPENCUDART_FAIL makes call %llu of %s fail",
                         rule->call_number, function);
}

static bool explain_in_front_end(struct strbuf *explanation, const struct call *call)
{
    return call->traits->front_end->explain_failure(explanation, call);
}

static bool explain_ordinal(struct strbuf *explanation, const struct call *call)
{
    const struct driver_access *access = call_get_driver(call);
    int count;
    if (call->error != CUDA_ERROR_INVALID_DEVICE || !access ||
        access->table->cuDeviceGetCount(&count) != CUDA_SUCCESS)
        return false;
    for (size_t i = 0; call->function->parameters[i].name; i++) {
        const int *device = call->arguments[i];
        if (call->function->parameters[i].role == ROLE_ORDINAL && (*device < 0 || *device >= count))
            return strbuf_printf(explanation,
                                 "there is no device %d; this process sees %d, numbered from 0",
                                 *device, count);
    }
    return false;
}

static bool explain_fixed_cause(struct strbuf *explanation, const struct call *call)
{
    for (size_t i = 0; i < COUNT_OF(fixed_causes); i++)
        if ((int)fixed_causes[i].error == call->error)
            return strbuf_printf(explanation, "%s", fixed_causes[i].cause);
    return false;
}

/* The first parameter is a call's object or its output, and only a stream may be null there. */
static bool explain_null(struct strbuf *explanation, const struct call *call)
{
    const bool is_plausible =
        call->error == CUDA_ERROR_INVALID_VALUE || call->error == CUDA_ERROR_INVALID_HANDLE;
    const struct parameter *first = call->function->parameters;
    return is_plausible && first->shape == SHAPE((void *)0) && first->role != ROLE_STREAM &&
           !*(const void *const *)call->arguments[0] &&
           strbuf_printf(explanation, "%s is null", first->name);
}

static bool append_arguments(struct strbuf *explanation, const struct call *call)
{
    strbuf_append(explanation, call->function->parameters->name ? "failed with " : "failed");
    arguments_append_all(explanation, call);
    return true;
}

static void append_subject(struct strbuf *line, const struct call *call)
{
    const struct call_traits *traits = call->traits;
    struct symbol_info kernel;
    if (!traits->kernel || !traits->front_end->get_symbol_info(traits->kernel, &kernel)) {
        strbuf_append(line, call->function->source_name);
        return;
    }
    const bool is_launch = traits->action == ACTION_LAUNCH && !traits->is_graph_node;
    strbuf_printf(line, "%s of ", is_launch ? "launch" : call->function->source_name);
    demangle_append_name(line, kernel.name);
}

void explain_call(const struct call *call)
{
    static bool (*const explainers[])(struct strbuf *, const struct call *) = {
        explain_injection, explain_in_front_end, explain_ordinal, explain_fixed_cause,
        explain_kernel,    explain_null,         explain_memory,  append_arguments,
    };
    struct strbuf line;
    strbuf_init(&line, false);
    append_subject(&line, call);
    strbuf_append(&line, ": ");
    for (size_t i = 0; !explainers[i](&line, call); i++)
        continue;
    const char *error_name = call->traits->front_end->get_error_name(call->error);
    log_message("%s (%s)", strbuf_get_string(&line), error_name ? error_name : "unknown error");
}
