/* Finds the host memory behind an address of any state space. */
#include "../gang.h"

/* Returns the state space that access reaches. */
static enum ptx_space classify_address(const struct memory_access *access)
{
    static const enum ptx_space windows[] = {PTX_SHARED, PTX_LOCAL, PTX_PARAM};
    const uint64_t window = (access->address - SHARED_WINDOW) / WINDOW_BYTES;
    if (access->space != PTX_GENERIC)
        return access->space;
    return window < COUNT_OF(windows) ? windows[window] : PTX_GLOBAL;
}

static struct memory_range get_window_range(const struct simt_gang *gang, enum ptx_space space)
{
    const struct simt_launch *launch = gang->worker->grid->launch;
    if (space == PTX_SHARED)
        return gang->block->shared;
    if (space == PTX_LOCAL)
        return (struct memory_range){0, gang->frame->stack_top, gang->local_bytes,
                                     gang->local_stride};
    return (struct memory_range){0, launch->kernel->parameter_bytes, (char *)launch->parameters, 0};
}

static const struct memory_range *find_global_range(struct simt_worker *worker,
                                                    const struct memory_access *access)
{
    const struct simt_launch *launch = worker->grid->launch;
    struct memory_range *cached = &worker->region_cache[access->cache_index];
    struct simt_region region;
    if (is_within(access->address - cached->address, access->size, cached->size))
        return cached;
    if (!launch->host->find_region(launch->host_context, access->address, &region) ||
        (region.is_read_only && access->kind != ACCESS_READ))
        region = (struct simt_region){0};
    *cached = (struct memory_range){region.address, region.size, region.bytes, 0};
    return cached;
}

static bool is_permitted(enum ptx_space space, enum access_kind kind)
{
    if (space == PTX_PARAM || space == PTX_CONST)
        return kind == ACCESS_READ;
    return space != PTX_LOCAL || kind != ACCESS_ATOMIC;
}

const struct memory_range *simt_find_range(struct simt_gang *gang,
                                           const struct memory_access *access)
{
    const enum ptx_space space = classify_address(access);
    struct memory_range *window = &gang->worker->window;
    if (!is_permitted(space, access->kind)) {
        *window = (struct memory_range){0};
    } else if (space == PTX_GLOBAL || space == PTX_CONST) {
        return find_global_range(gang->worker, access);
    } else {
        *window = get_window_range(gang, space);
        window->address += access->space == PTX_GENERIC ? get_window(space) : 0;
    }
    return window;
}

static _Noreturn void report_bad_access(struct simt_gang *gang, const struct simt_op *op,
                                        size_t lane, const struct memory_access *access,
                                        enum simt_status status)
{
    static const char *const kinds[] = {"read of", "write to", "atomic operation on"};
    static const char *const spaces[] = {[PTX_GLOBAL] = "",
                                         [PTX_CONST] = "constant ",
                                         [PTX_SHARED] = "shared ",
                                         [PTX_LOCAL] = "local ",
                                         [PTX_PARAM] = "parameter "};
    const enum ptx_space space = classify_address(access);
    struct simt_result result = {.status = status,
                                 .has_global_address = space == PTX_GLOBAL || space == PTX_CONST,
                                 .address =
                                     access->address - (access->space ? 0 : get_window(space))};
    simt_describe_thread(&result, gang, lane);
    simt_append_message(&result, "%s %lu-byte %s %saddress 0x%lx",
                        status == SIMT_MISALIGNED_ADDRESS ? "misaligned" : "illegal", access->size,
                        kinds[access->kind], spaces[space], result.address);
    if (status == SIMT_ILLEGAL_ADDRESS && !result.has_global_address) {
        const struct memory_range valid = get_window_range(gang, space);
        simt_append_message(&result, " (%smemory has %lu bytes from 0x%lx)", spaces[space],
                            valid.size, valid.address);
    }
    simt_append_op_location(&result, gang->frame, op, gang->worker->grid);
    simt_fail(gang->worker, &result);
}

char *simt_resolve_access(struct simt_gang *gang, const struct simt_op *op, size_t lane,
                          const struct memory_access *access)
{
    const struct memory_range *range = simt_find_range(gang, access);
    const uint64_t offset = access->address - range->address;
    if (access->address & access->alignment_mask)
        report_bad_access(gang, op, lane, access, SIMT_MISALIGNED_ADDRESS);
    if (!is_within(offset, access->size, range->size))
        report_bad_access(gang, op, lane, access,
                          is_permitted(classify_address(access), access->kind)
                              ? SIMT_ILLEGAL_ADDRESS
                              : SIMT_INVALID_ADDRESS_SPACE);
    return range->bytes + offset + lane * range->lane_stride;
}

void *simt_resolve_address(const struct simt_call *call, size_t warp, size_t lane, uint64_t address,
                           size_t size, size_t alignment, bool is_write)
{
    struct simt_gang *gang = call->gang;
    const size_t cache_index = is_write ? REGION_CACHE_ENTRIES - 1 : gang->call_op->cache_index;
    const struct memory_range *range = call->form->space == PTX_SHARED
                                           ? &gang->block->shared
                                           : &gang->worker->region_cache[cache_index];
    gang->worker->has_written |= is_write;
    if (!gang->block->instrumentation && is_within(address - range->address, size, range->size) &&
        !(address & (alignment - 1)))
        return range->bytes + (address - range->address);
    const struct memory_access access = {
        address,    size, alignment - 1, call->form->space, is_write ? ACCESS_WRITE : ACCESS_READ,
        cache_index};
    if (gang->block->instrumentation)
        simt_instrumentation->check_handler_access(gang, warp * SIMT_WARP_SIZE + lane, &access);
    return simt_resolve_access(gang, gang->call_op, warp * SIMT_WARP_SIZE + lane, &access);
}

void simt_clear_region_cache(struct simt_worker *worker)
{
    worker->free_count = worker->grid->free_count;
    memset(worker->region_cache, 0, sizeof worker->region_cache);
}
