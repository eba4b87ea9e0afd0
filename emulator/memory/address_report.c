/* Describes a faulting address by the nearest allocation, live or recently freed. */
#include "memory.h"

#include <stdio.h>

enum { FREE_HISTORY_LENGTH = 256 };

const char *const memory_type_names[] = {[MEMORY_DEVICE] = "device",
                                         [MEMORY_MANAGED] = "managed",
                                         [MEMORY_PINNED] = "pinned",
                                         [MEMORY_REGISTERED] = "registered"};

struct allocation {
    CUdeviceptr address;
    size_t size;
    enum memory_type type;
    bool is_freed;
    const char *variable_name;
};

static struct allocation free_history[FREE_HISTORY_LENGTH];
static size_t free_count;

void address_report_record_free(const struct block *block)
{
    free_history[free_count++ % FREE_HISTORY_LENGTH] =
        (struct allocation){block->address, block->size, block->type, .is_freed = true};
}

/* 0 inside the allocation, and 1 for the bytes next to it. */
static uint64_t get_distance(const struct allocation *allocation, CUdeviceptr address)
{
    if (!allocation->size)
        return UINT64_MAX;
    if (address < allocation->address)
        return allocation->address - address;
    const uint64_t offset = address - allocation->address;
    return offset < allocation->size ? 0 : offset - allocation->size + 1;
}

static void select_if_nearer(struct allocation *nearest, struct allocation candidate,
                             CUdeviceptr address)
{
    if (get_distance(&candidate, address) < get_distance(nearest, address))
        *nearest = candidate;
}

static struct allocation describe_range(struct address_range *range, const struct reader *reader)
{
    if (!range)
        return (struct allocation){0};
    const struct block *block = block_from_range(range);
    return (struct allocation){block->address, block->size, block->type,
                               block->free_id < reader->id,
                               block->object.live ? block->variable_name : NULL};
}

static struct allocation find_nearest(CUdeviceptr address, const struct reader *reader)
{
    struct allocation nearest = describe_range(address_map_find_previous(address), reader);
    select_if_nearer(&nearest, describe_range(address_map_find_next(address), reader), address);
    for (size_t age = 1; age <= FREE_HISTORY_LENGTH; age++)
        select_if_nearer(&nearest, free_history[(free_count - age) % FREE_HISTORY_LENGTH], address);
    return nearest;
}

void address_report_format_position(char *text, size_t text_size, CUdeviceptr address,
                                    CUdeviceptr start, size_t size, const char *description)
{
    const bool is_before = address < start, is_after = !is_before && address - start >= size;
    snprintf(text, text_size, "%llu bytes %s the %s (%zu bytes at %#llx)",
             is_before ? start - address : address - start - (is_after ? size : 0),
             is_before  ? "before"
             : is_after ? "after"
                        : "inside",
             description, size, start);
}

void address_report_format(char *text, size_t text_size, CUdeviceptr address,
                           const struct reader *reader)
{
    const struct allocation nearest = find_nearest(address, reader);
    char description[256];
    if (nearest.variable_name)
        snprintf(description, sizeof description, "variable %s", nearest.variable_name);
    else
        snprintf(description, sizeof description, "%s%s allocation",
                 nearest.is_freed ? "freed " : "", memory_type_names[nearest.type]);
    if (nearest.size)
        address_report_format_position(text, text_size, address, nearest.address, nearest.size,
                                       description);
    else
        snprintf(text, text_size, "in no allocation");
}
