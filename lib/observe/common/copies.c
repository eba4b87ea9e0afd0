#include "observe/common/copies.h"

struct transfer copies_get_batch_item(const void *const arguments[], size_t index)
{
    const void *const *dsts = arguments[0], *const *srcs = arguments[1];
    const size_t *sizes = arguments[2];
    if (!dsts || !srcs || !sizes)
        return (struct transfer){0};
    return (struct transfer){{.type = OPERAND_POINTER, .handle = dsts[index]},
                             {.type = OPERAND_POINTER, .handle = srcs[index]},
                             sizes[index],
                             1,
                             DIRECTION_INFERRED};
}

static struct transfer get_transfer(const struct call *call, size_t index)
{
    const struct transfer_list *list = &call->traits->transfer_list;
    return call->traits->action == ACTION_COPY_LIST ? list->get_transfer(list->arguments, index)
                                                    : call->traits->transfer;
}

/* An empty copy succeeds whatever its other arguments are. */
static size_t get_bytes(const struct transfer *transfer)
{
    return transfer->direction <= DIRECTION_INFERRED ? transfer->width_bytes * transfer->row_count
                                                     : 0;
}

size_t copies_get_total_bytes(const struct call *call)
{
    size_t total = 0;
    for (size_t i = 0; i < copies_get_count(call); i++) {
        const struct transfer transfer = get_transfer(call, i);
        total += get_bytes(&transfer);
    }
    return total;
}

static enum memory_type get_memory_type(const struct call *call, const struct operand *operand,
                                        bool is_on_device)
{
    if (is_on_device || operand->type != OPERAND_POINTER)
        return MEMORY_DEVICE;
    return driver_query_memory(call_get_driver(call), operand->handle).type;
}

static enum copy_direction infer_direction(enum memory_type dst, enum memory_type src)
{
    if (src >= MEMORY_DEVICE)
        return dst >= MEMORY_DEVICE ? DIRECTION_DEVICE_TO_DEVICE : DIRECTION_DEVICE_TO_HOST;
    return dst >= MEMORY_DEVICE ? DIRECTION_HOST_TO_DEVICE : DIRECTION_HOST_TO_HOST;
}

struct copy_info copies_get_info(const struct call *call, size_t index)
{
    const struct transfer transfer = get_transfer(call, index);
    const size_t bytes = get_bytes(&transfer);
    if (bytes == 0)
        return (struct copy_info){0};
    const enum copy_direction direction = transfer.direction;
    const bool is_within_device = direction == DIRECTION_DEVICE_TO_DEVICE;
    const enum memory_type dst = get_memory_type(
        call, &transfer.dst, is_within_device || direction == DIRECTION_HOST_TO_DEVICE);
    const enum memory_type src = get_memory_type(
        call, &transfer.src, is_within_device || direction == DIRECTION_DEVICE_TO_HOST);
    const enum memory_type host_memory = dst < src ? dst : src;
    return (struct copy_info){
        bytes, direction == DIRECTION_INFERRED ? infer_direction(dst, src) : direction,
        host_memory < MEMORY_DEVICE ? host_memory : MEMORY_DEVICE};
}

const char *copies_get_memory_name(enum memory_type type)
{
    static const char *const names[] = {"pageable", "pinned", "device", "managed"};
    return names[type];
}

const char *copies_get_reason_text(enum staging_reason reason)
{
#define REASON_TEXT(name, text) text,
    static const char *const texts[] = {STAGING_REASONS(REASON_TEXT)};
    return texts[reason];
}
