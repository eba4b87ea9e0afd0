/* Splits a gang's load, store or atomic into runs of consecutive addresses, and checks each. An
   address without a shadow is skipped: it is private to its thread, or the executor will fault. */
#include "block_state.h"
#include "operands.h"
#include "report.h"

enum {
    MAX_DEFERRED_READS = 4096,
    MAX_ELEMENT_BYTES = 32,
    STRUCT_ALIGNMENT_BYTES = 16,
};

struct gang_check {
    struct block_state *state;
    const struct simt_gang *gang;
    const struct simt_op *op;
    const struct op_checks *checks;
    enum ptx_space space;
    enum access_kind kind;
    size_t element_bytes;
    struct accessor accessors[2]; /* by whether the memory is shared */
    const char *values;           /* of a store, by lane */
    uint64_t flags;               /* of a strong access */
};

static void flush_deferred_reads(struct block_state *state);

static void begin_check(struct gang_check *check, struct block_state *state,
                        const struct simt_gang *gang, const struct gang_event *event, uint32_t tick)
{
    const struct simt_op *op = event->op;
    const struct op_checks *checks = get_checks(event->code, op);
    *check = (struct gang_check){
        state, gang, op, checks, op->space, op->access_kind, .element_bytes = op->access_bytes};
    for (size_t is_shared = 0; is_shared < 2; is_shared++) {
        const bool is_strong = checks->is_strong && (is_shared || checks->scope == SCOPE_DEVICE);
        check->accessors[is_shared] =
            (struct accessor){state->order.task,
                              &state->order,
                              ordering_get_window(&state->order, is_shared),
                              cell_make(tick, checks->site, 0) | (is_strong ? CELL_IS_STRONG : 0),
                              op->access_kind != ACCESS_READ,
                              checks->is_strong};
    }
}

static bool contains(const struct shadow *shadow, uint64_t address)
{
    return shadow && address - shadow->allocation.address < shadow->allocation.size;
}

/* Also turns a generic address of shared memory into a shared one. */
static struct shadow *find_shadow(const struct gang_check *check, uint64_t *address)
{
    struct block_state *state = check->state;
    if (check->space == PTX_SHARED)
        return &state->shared;
    if (check->space == PTX_GENERIC && *address >= SHARED_WINDOW) {
        *address -= SHARED_WINDOW;
        return &state->shared;
    }
    struct shadow **cached = &state->shadow_cache[check->op->cache_index];
    if (UNLIKELY(!contains(*cached, *address)))
        *cached = state->order.task->find_shadow(check->gang->worker->grid->launch->host_context,
                                                 *address);
    return *cached;
}

static bool is_uninitialized(const struct gang_check *check, const struct shadow *shadow,
                             size_t offset)
{
    const size_t count =
        check->op->output_count && !check->op->is_warp_wide ? check->op->output_count : 1;
    const size_t size = check->element_bytes / count;
    for (size_t i = 0; i < count; i++) {
        const enum value_use use = check->checks->uses[i];
        if ((use == USE_COMPUTATION && !shadow_is_any_written(shadow, offset + i * size, size)) ||
            (use == USE_COPY && !shadow_is_any_written(shadow, offset, check->element_bytes)) ||
            (use == USE_STRUCT_COPY &&
             !shadow_is_any_written(shadow, offset - offset % STRUCT_ALIGNMENT_BYTES,
                                    STRUCT_ALIGNMENT_BYTES)))
            return true;
    }
    return false;
}

static void check_initialization(const struct gang_check *check, const struct access_run *run)
{
    if ((run->shadow->grid && check->checks->may_read_unwritten_shared) ||
        shadow_is_all_written(run->shadow, run->offset, run->thread_count * run->element_bytes))
        return;
    for (uint32_t i = 0; i < run->thread_count; i++) {
        const size_t offset = run->offset + i * run->element_bytes;
        if (is_uninitialized(check, run->shadow, offset)) {
            report_finding(
                &(struct finding){FINDING_UNINITIALIZED_READ,
                                  check->accessors->cell | cell_make(0, 0, run->first_thread + i),
                                  0, run->shadow, offset});
            return;
        }
    }
}

/* NOLINTBEGIN(misc-no-recursion): a write flushes reads, which flush nothing */
static void note_shared_write(const struct gang_check *check, const struct shadow *shadow)
{
    if (shadow->grid && check->kind != ACCESS_READ && !check->state->has_written_shared) {
        check->state->has_written_shared = true;
        flush_deferred_reads(check->state);
    }
}

static void check_run(struct gang_check *check, uint64_t address, size_t lane, size_t lane_count)
{
    const size_t size = lane_count * check->element_bytes;
    struct shadow *shadow = find_shadow(check, &address);
    if (UNLIKELY(!shadow ||
                 !is_within(address - shadow->allocation.address, size, shadow->allocation.size) ||
                 address & check->op->alignment_mask)) {
        check->flags |= ordering_hash_flags(address, size, 0);
        return;
    }
    const struct access_run run = {shadow,
                                   address - shadow->origin,
                                   check->element_bytes,
                                   check->gang->first_thread + (uint32_t)lane,
                                   (uint32_t)lane_count,
                                   check->values ? check->values + lane * check->element_bytes
                                                 : NULL};
    if (check->checks->is_strong)
        check->flags |= ordering_hash_flags(run.offset, size, shadow->serial_number);
    note_shared_write(check, shadow);
    if (!shadow->is_initialized && check->kind != ACCESS_WRITE)
        check_initialization(check, &run);
    if (!shadow->is_initialized && check->kind != ACCESS_READ)
        shadow_mark_written(shadow, run.offset, size);
    conflicts_check_run(&check->accessors[shadow->grid != NULL], &run);
}

/* The common case of a gather or a scatter: whole words of one allocation, of which none is read
   unwritten. Otherwise it does nothing, and returns false. */
SHADOW_ACCESS static bool try_words(struct gang_check *check, const uint64_t *addresses,
                                    size_t lane, size_t end)
{
    uint64_t first_address = addresses[lane];
    struct shadow *shadow = find_shadow(check, &first_address);
    if (!shadow || shadow->free_cell || shadow->allocation.size < WORD_BYTES)
        return false;
    const uint64_t start = shadow->allocation.address, limit = shadow->allocation.size - WORD_BYTES;
    const bool is_initialized = shadow->is_initialized;
    uint64_t flags = 0;
    for (size_t i = lane; i < end; i++) {
        const uint64_t offset = addresses[i] - shadow->origin;
        if (addresses[i] - start > limit || offset % WORD_BYTES ||
            (!is_initialized && check->kind != ACCESS_WRITE &&
             shadow->written_bytes[offset / WORD_BYTES] != CELL_BYTES_MASK))
            return false;
        flags |= ordering_hash_flags(offset, WORD_BYTES, shadow->serial_number);
    }
    check->flags |= flags;
    note_shared_write(check, shadow);
    for (size_t i = lane; !is_initialized && check->kind == ACCESS_WRITE && i < end; i++)
        shadow->written_bytes[(addresses[i] - shadow->origin) / WORD_BYTES] = CELL_BYTES_MASK;
    const struct access_run run = {
        shadow, .first_thread = check->gang->first_thread + (uint32_t)lane,
        .thread_count = (uint32_t)(end - lane),
        .values = check->values ? check->values + lane * WORD_BYTES : NULL};
    conflicts_check_words(&check->accessors[shadow->grid != NULL], &run, addresses + lane);
    return true;
}

/* Of consecutive lanes with one address, two stand for all, unless they store values. */
static void check_lanes(struct gang_check *check, const uint64_t *addresses, size_t lane,
                        size_t end)
{
    const size_t last = end - 1;
    if (check->element_bytes == WORD_BYTES && addresses[last] != addresses[lane] &&
        addresses[last] - addresses[lane] != (last - lane) * WORD_BYTES &&
        try_words(check, addresses, lane, end))
        return;
    while (lane < end) {
        const uint64_t address = addresses[lane];
        size_t count = 1;
        while (lane + count < end &&
               addresses[lane + count] == address + count * check->element_bytes)
            count++;
        check_run(check, address, lane, count);
        lane += count;
        while (!check->values && lane + 1 < end && addresses[lane + 1] == address &&
               addresses[lane] == address)
            lane++;
    }
}

static void check_scattered(struct gang_check *check, const struct simt_value *address,
                            simt_mask lanes)
{
    uint64_t addresses[GANG_LANES];
    const uint64_t address_mask = address->lane_bytes == 8 ? UINT64_MAX : UINT32_MAX;
    const uint64_t offset = check->op->offset;
    SIMT_EACH_BIT(warp, mask_get_warps(lanes)) {
        const size_t first = warp * SIMT_WARP_SIZE;
        operands_read_warp(check->gang, address, first, addresses + first);
        SIMT_EACH_LANE(lane)
            addresses[first + lane] = (addresses[first + lane] + offset) & address_mask;
        for (uint64_t rest = lanes[warp]; rest; rest &= rest + (rest & -rest))
            check_lanes(check, addresses, first + (size_t)__builtin_ctzll(rest),
                        first + (size_t)__builtin_ctzll(rest + (rest & -rest)));
    }
}

/* Returns the first lane from lane on whose bit is set, or GANG_LANES. */
static size_t find_next_lane(simt_mask lanes, size_t lane)
{
    for (; lane < GANG_LANES; lane += SIMT_WARP_SIZE - lane % SIMT_WARP_SIZE) {
        const uint32_t bits = lanes[lane / SIMT_WARP_SIZE] >> lane % SIMT_WARP_SIZE;
        if (bits)
            return lane + find_first_bit(bits);
    }
    return GANG_LANES;
}

/* The first and the last lane stand for all. */
static void check_uniform(struct gang_check *check, uint64_t address, simt_mask lanes)
{
    const size_t warp = find_last_bit(mask_get_warps(lanes));
    check_run(check, address, mask_find_first_lane(lanes), 1);
    check_run(check, address, warp * SIMT_WARP_SIZE + find_last_bit(lanes[warp]), 1);
}

static void check_gang(struct gang_check *check, const struct simt_value *address, simt_mask lanes)
{
    const struct simt_gang *gang = check->gang;
    const struct affine affine = address->affine;
    const uint64_t address_mask = address->lane_bytes == 8 ? UINT64_MAX : UINT32_MAX;
    if (address->shape == SHAPE_UNIFORM && !check->values) {
        check_uniform(check, (affine.base + check->op->offset) & address_mask, lanes);
        return;
    }
    if (!address->shape || affine.column_step != check->element_bytes) {
        check_scattered(check, address, lanes);
        return;
    }
    const bool are_rows_adjacent = affine.row_step == gang->row_width * affine.column_step;
    for (size_t lane = 0, end = 0; (lane = find_next_lane(lanes, lane)) < GANG_LANES;) {
        const size_t row_end = lane + gang->row_width - gang->columns[lane];
        end = end > lane ? end : find_next_lane(~lanes, lane);
        const size_t count = (are_rows_adjacent || end < row_end ? end : row_end) - lane;
        check_run(check, (get_lane(gang, address, lane) + check->op->offset) & address_mask, lane,
                  count);
        lane += count;
    }
}

static void flush_deferred_reads(struct block_state *state)
{
    for (size_t i = 0; i < state->deferred_reads.count; i++) {
        const struct deferred_read *read = &state->deferred_reads.items[i];
        const struct simt_value address = {
            .affine = read->address, .shape = SHAPE_AFFINE, .lane_bytes = sizeof(uint32_t)};
        struct gang_check check;
        begin_check(&check, state, read->gang, &read->event, read->tick);
        check_gang(&check, &address, read->event.lanes);
    }
    state->deferred_reads.count = 0;
}
/* NOLINTEND(misc-no-recursion) */

static bool try_deferring_read(struct block_state *state, const struct simt_gang *gang,
                               const struct gang_event *event, const struct simt_value *address)
{
    const struct simt_op *op = event->op;
    const struct op_checks *checks = get_checks(event->code, op);
    if (op->space != PTX_SHARED || op->access_kind != ACCESS_READ || checks->is_strong ||
        state->has_written_shared || !address->shape ||
        !(state->shared.is_initialized || checks->may_read_unwritten_shared))
        return false;
    if (state->deferred_reads.count == MAX_DEFERRED_READS)
        flush_deferred_reads(state);
    *ARRAY_APPEND(state->order.arena, state->deferred_reads) =
        (struct deferred_read){*event, gang, address->affine, state->order.tick};
    return true;
}

/* Returns the flags that the access touches. */
static uint64_t check_access(struct block_state *state, const struct simt_gang *gang,
                             const struct gang_event *event, const struct simt_value *address)
{
    _Alignas(32) char buffer[GANG_LANES * MAX_ELEMENT_BYTES];
    struct gang_check check;
    begin_check(&check, state, gang, event, state->order.tick);
    if (check.kind == ACCESS_WRITE) {
        check.values = operands_pack_values(gang, event->op, buffer);
        for (size_t i = 0; i < 2 && operands_is_replicated_store(gang, event->op); i++)
            check.accessors[i].cell |= CELL_IS_REPLICATED;
    }
    check_gang(&check, address, gang->active);
    return check.flags;
}

const struct simt_op *sanitizer_execute_access(struct simt_gang *gang, const struct simt_op *op)
{
    struct block_state *state = block_state_get(gang);
    const struct gang_event *event = &state->last_accesses[gang->index];
    const struct op_checks *checks = get_checks(gang->frame->code, op);
    const struct simt_value *address = get_operand(gang, op, op->output_count);
    const uint32_t warps = get_block_warps(gang);
    state->last_accesses[gang->index] = make_event(gang, op);
    state->order.is_tick_used = true;
    if (try_deferring_read(state, gang, event, address))
        return checks->execute(gang, op);
    const uint64_t flags = check_access(state, gang, event, address);
    if (checks->is_release)
        ordering_fence(&state->order, warps, checks->scope);
    if (checks->is_strong && op->access_kind != ACCESS_READ)
        ordering_release(&state->order, warps, flags, checks->scope);
    const struct simt_op *next = checks->execute(gang, op);
    if (checks->is_strong && op->output_count)
        ordering_acquire(&state->order, warps, flags);
    return next;
}

void sanitizer_check_matrix_access(struct simt_gang *gang, size_t lane,
                                   const struct memory_access *access)
{
    struct block_state *state = block_state_get(gang);
    const struct gang_event event = make_event(gang, gang->call_op);
    struct gang_check check;
    begin_check(&check, state, gang, &event, state->order.tick);
    check.space = access->space;
    check.kind = access->kind;
    check.element_bytes = access->size;
    check.accessors[0].is_write = check.accessors[1].is_write = access->kind != ACCESS_READ;
    state->order.is_tick_used = true;
    check_run(&check, access->address, lane, 1);
}
