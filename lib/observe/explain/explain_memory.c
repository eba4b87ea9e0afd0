#include "observe/explain/explain_memory.h"

#include "observe/common/driver_queries.h"
#include "observe/explain/runtime_errors.h"

static const char *const memory_descriptions[] = {
    [MEMORY_PAGEABLE] = "pageable host memory, or has been freed",
    [MEMORY_PINNED] = "pinned host memory",
    [MEMORY_DEVICE] = "device memory",
    [MEMORY_MANAGED] = "managed memory",
};

static void append_free_memory(struct strbuf *explanation, const struct driver_access *access)
{
    const struct context_info context = driver_query_context(access);
    size_t free_bytes, total_bytes;
    if (context.handle && access->get_memory_info(&free_bytes, &total_bytes) == CUDA_SUCCESS)
        strbuf_printf(explanation, ", and device %d has %zu of %zu bytes free", context.device,
                      free_bytes, total_bytes);
}

static bool explain_out_of_memory(struct strbuf *explanation, const struct call *call)
{
    const struct resource_request *request = &call->traits->resource;
    if (call->traits->action != ACTION_CREATE || request->dimension_count == 0)
        return false;
    strbuf_append(explanation, "out of memory: asked for ");
    for (unsigned i = 0; i < request->dimension_count; i++)
        strbuf_printf(explanation, "%s%zu", i ? " by " : "", request->extent[i]);
    strbuf_append(explanation, request->kind == RESOURCE_ARRAY ? " elements" : " bytes");
    if (request->kind == RESOURCE_PINNED_MEMORY)
        strbuf_append(explanation, " of pinned host memory");
    else
        append_free_memory(explanation, call_get_driver(call));
    return true;
}

static bool explain_free(struct strbuf *explanation, const struct call *call)
{
    const struct front_end *front_end = call->traits->front_end;
    const void *pointer = call->traits->resource.handle;
    const struct memory_info memory = driver_query_memory(call_get_driver(call), pointer);
    const bool is_pinned = memory.type == MEMORY_PINNED;
    if (memory.type == MEMORY_PAGEABLE)
        return strbuf_printf(explanation,
                             "%p is not allocated: it was freed before, or never came from CUDA",
                             pointer);
    if (memory.offset > 0)
        return strbuf_printf(explanation,
                             "%p is %zu bytes into a %zu-byte allocation, not at its start",
                             pointer, memory.offset, memory.size);
    return is_pinned != (call->traits->resource.kind == RESOURCE_PINNED_MEMORY) &&
           strbuf_printf(explanation, "%p is %s, which %s frees", pointer,
                         memory_descriptions[memory.type],
                         is_pinned ? front_end->pinned_free_name : front_end->device_free_name);
}

static bool explain_overrun(struct strbuf *explanation, size_t bytes, size_t offset, size_t size,
                            const char *object)
{
    return (offset > size || bytes > size - offset) &&
           strbuf_printf(explanation, "%zu bytes at offset %zu overrun a %zu-byte %s", bytes,
                         offset, size, object);
}

static bool explain_pointer_range(struct strbuf *explanation, const struct call *call,
                                  const struct operand *operand)
{
    const struct transfer *transfer = &call->traits->transfer;
    const struct memory_info memory = driver_query_memory(call_get_driver(call), operand->handle);
    const size_t last_row = transfer->row_count > 0 ? transfer->row_count - 1 : 0;
    return memory.type != MEMORY_PAGEABLE &&
           explain_overrun(explanation, operand->pitch * last_row + transfer->width_bytes,
                           memory.offset, memory.size, "allocation");
}

static bool explain_range(struct strbuf *explanation, const struct call *call,
                          const struct operand *operand)
{
    const size_t width = call->traits->transfer.width_bytes;
    struct symbol_info variable;
    if (operand->pitch_name && operand->pitch < width)
        return strbuf_printf(explanation, "%s is %zu, less than the width of %zu",
                             operand->pitch_name, operand->pitch, width);
    if (operand->type != OPERAND_NONE && !operand->handle)
        return strbuf_printf(explanation, "%s is null", operand->name);
    if (operand->type == OPERAND_VARIABLE)
        return call->traits->front_end->get_symbol_info(operand->handle, &variable) &&
               variable.size > 0 &&
               explain_overrun(explanation, width, operand->offset, variable.size, "variable");
    return operand->type == OPERAND_POINTER && explain_pointer_range(explanation, call, operand);
}

/* device_direction is the direction between host and device that puts operand on the device. */
static bool explain_location(struct strbuf *explanation, const struct call *call,
                             const struct operand *operand, enum copy_direction device_direction)
{
    const unsigned direction = call->traits->transfer.direction;
    if (operand->type != OPERAND_POINTER || direction >= DIRECTION_INFERRED)
        return false;
    const enum memory_type type = driver_query_memory(call_get_driver(call), operand->handle).type;
    if (direction == DIRECTION_DEVICE_TO_DEVICE || direction == device_direction)
        return type == MEMORY_PAGEABLE &&
               strbuf_printf(explanation, "%s must be device memory, and is %s", operand->name,
                             memory_descriptions[type]);
    return type == MEMORY_DEVICE && strbuf_printf(explanation, "%s must be host memory, and is %s",
                                                  operand->name, memory_descriptions[type]);
}

static bool explain_transfer(struct strbuf *explanation, const struct call *call)
{
    const struct transfer *transfer = &call->traits->transfer;
    return explain_range(explanation, call, &transfer->dst) ||
           explain_range(explanation, call, &transfer->src) ||
           explain_location(explanation, call, &transfer->dst, DIRECTION_HOST_TO_DEVICE) ||
           explain_location(explanation, call, &transfer->src, DIRECTION_DEVICE_TO_HOST);
}

bool explain_memory(struct strbuf *explanation, const struct call *call)
{
    const enum call_action action = call->traits->action;
    if (call->error == CUDA_ERROR_OUT_OF_MEMORY)
        return explain_out_of_memory(explanation, call);
    if (call->error != CUDA_ERROR_INVALID_VALUE && call->error != RUNTIME_ERROR_INVALID_PITCH)
        return false;
    if (action == ACTION_FREE)
        return explain_free(explanation, call);
    return (action == ACTION_COPY || action == ACTION_FILL) && explain_transfer(explanation, call);
}
