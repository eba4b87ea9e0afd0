/* The size, direction and host memory of each copy that a successful call has made. */
#pragma once

#include "observe/common/driver_queries.h"

struct copy_info {
    size_t bytes; /* If 0, the other members are meaningless. */
    enum copy_direction direction;
    /* Of the operand on the host, pageable if either is; MEMORY_DEVICE if neither is on it. */
    enum memory_type host_memory;
};

/* Returns 0 for a call that has failed, or that does not copy. */
static inline size_t copies_get_count(const struct call *call)
{
    const struct call_traits *traits = call->traits;
    if (!call_is_copy(call) || call->error)
        return 0;
    return traits->action == ACTION_COPY_LIST ? traits->transfer_list.count : 1;
}

/* For COPIES_LIST. The arguments are the arrays of destinations, sources and sizes. */
struct transfer copies_get_batch_item(const void *const arguments[], size_t index);

size_t copies_get_total_bytes(const struct call *call);
struct copy_info copies_get_info(const struct call *call, size_t index);

const char *copies_get_memory_name(enum memory_type type);
const char *copies_get_reason_text(enum staging_reason reason);
