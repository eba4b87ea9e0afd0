/* atom and red. The operands are the old value (atom only), the address and two inputs. A block
   runs on one host thread, so only memory outside it needs the host's atomics. */
#include "addresses.h"
#include "atomic_operations.h"

#include <math.h>

enum arithmetic { INTEGER_ARITHMETIC, FLOAT_ADDITION, HANDLER_ARITHMETIC };

/* In the specialized copies of run_atomic, all but op are constants. */
struct atomic {
    const struct simt_op *op;
    enum arithmetic arithmetic;
    enum atomic_operation operation;
    size_t size;
    bool is_shared;
};

SIMT_INLINE uint32_t flush_subnormal(uint32_t bits)
{
    return bits & 0x7f800000 ? bits : bits & 0x80000000;
}

/* On global memory, atom.add.f32 flushes subnormal values to zero. */
SIMT_INLINE uint64_t add_floats(struct atomic atomic, uint64_t old, uint64_t operand)
{
    union {
        uint64_t bits;
        float f32;
        double f64;
    } sum = {old}, addend = {operand};
    if (atomic.size == 8) {
        sum.f64 += addend.f64;
        return sum.bits;
    }
    if (!atomic.is_shared) {
        sum.bits = flush_subnormal((uint32_t)old);
        addend.bits = flush_subnormal((uint32_t)operand);
    }
    sum.f32 += addend.f32;
    if (UNLIKELY(isnan(sum.f32)))
        return INT32_MAX;
    return atomic.is_shared ? sum.bits : flush_subnormal((uint32_t)sum.bits);
}

static uint64_t apply_handler(const struct simt_op *op, uint64_t old, uint64_t operand)
{
    uint32_t lanes[3][SIMT_WARP_SIZE] = {{0}, {(uint32_t)old}, {(uint32_t)operand}};
    const struct simt_call call = {.form = op->form,
                                   .warps = 1,
                                   .lane_masks = &(const uint32_t){1},
                                   .operands = {{lanes[0], 0}, {lanes[1], 0}, {lanes[2], 0}}};
    op->handler(&call);
    return lanes[0][0];
}

SIMT_INLINE uint64_t read_lane(struct atomic atomic, const void *lanes, size_t lane)
{
    if (atomic.size == 8)
        return ((const uint64_t *)lanes)[lane];
    return ((const uint32_t *)lanes)[lane] & (atomic.size == 2 ? UINT16_MAX : UINT32_MAX);
}

struct warp_lanes {
    void *results;
    const void *operands, *replacements, *offsets;
    uintptr_t base;
    bool are_offsets_wide;
};

SIMT_INLINE char *get_pointer(struct warp_lanes lanes, size_t lane)
{
    return get_host_pointer(lanes.base, lanes.offsets, lanes.are_offsets_wide, lane);
}

/* Records old as lane's result, and returns the new value. */
SIMT_INLINE uint64_t apply_lane(struct atomic atomic, struct warp_lanes lanes, size_t lane,
                                uint64_t old)
{
    const uint64_t operand = read_lane(atomic, lanes.operands, lane);
    uint64_t result;
    if (atomic.arithmetic == INTEGER_ARITHMETIC)
        result = apply_integer_atomic(atomic.operation, atomic.size, atomic.op->is_signed, old,
                                      operand, read_lane(atomic, lanes.replacements, lane));
    else if (atomic.arithmetic == FLOAT_ADDITION)
        result = add_floats(atomic, old, operand);
    else
        result = apply_handler(atomic.op, old, operand);
    if (atomic.size == 8)
        ((uint64_t *)lanes.results)[lane] = old;
    else
        ((uint32_t *)lanes.results)[lane] = (uint32_t)old;
    return result & UINT64_MAX >> (64 - 8 * atomic.size);
}

#define BY_SIZE(size, OPERATION) \
    ((size) == 4 ? OPERATION(uint32_t) : (size) == 8 ? OPERATION(uint64_t) : OPERATION(uint16_t))

SIMT_INLINE uint64_t load_word(struct atomic atomic, const char *pointer)
{
#define LOAD(type) __atomic_load_n((const type *)pointer, __ATOMIC_ACQUIRE)
    return BY_SIZE(atomic.size, LOAD);
}

SIMT_INLINE bool replace_word(struct atomic atomic, char *pointer, uint64_t old,
                              uint64_t replacement)
{
#define STORE(type) (*(type *)pointer = (type)replacement, true)
#define SWAP(type) __sync_bool_compare_and_swap((type *)pointer, (type)old, (type)replacement)
    return atomic.is_shared ? BY_SIZE(atomic.size, STORE)
                            : old == replacement || BY_SIZE(atomic.size, SWAP);
}

/* Consecutive lanes with one address share one compare-and-swap. Returns whether memory changed. */
SIMT_INLINE bool run_warp(struct atomic atomic, struct warp_lanes lanes, uint32_t remaining)
{
    uint64_t changes = 0;
    while (remaining) {
        char *pointer = get_pointer(lanes, find_first_bit(remaining));
        const uint64_t old = load_word(atomic, pointer);
        uint64_t value = old;
        uint32_t rest = remaining;
        do {
            value = apply_lane(atomic, lanes, find_first_bit(rest), value);
            rest &= rest - 1;
        } while (!atomic.is_shared && rest && get_pointer(lanes, find_first_bit(rest)) == pointer);
        if (LIKELY(replace_word(atomic, pointer, old, value)))
            remaining = rest;
        changes |= old ^ value;
    }
    return changes;
}

/* The inner loop of a histogram. Inlined, it would run short of registers. */
__attribute__((noinline)) KERNEL_MEMORY_ACCESS static void
add_to_shared_counters(uintptr_t base, const int32_t *offsets, const uint32_t *addends)
{
#pragma GCC unroll 8
    for (size_t lane = 0; lane < SIMT_WARP_SIZE; lane++)
        *(uint32_t *)get_host_pointer(base, offsets, false, lane) += addends[lane];
}

SIMT_INLINE const struct simt_op *run_atomic(struct simt_gang *gang, struct atomic atomic)
{
    const struct simt_op *op = atomic.op;
    const size_t words = atomic.size == 8 ? 2 : 1;
    const struct gang_access access = begin_access(gang, op);
    const struct host_addresses addresses = simt_resolve_gang(&access);
    const struct simt_operand operands =
        get_view(gang, get_operand(gang, op, op->output_count + 1U));
    const struct simt_operand replacements =
        get_view(gang, get_operand(gang, op, op->output_count + 2U));
    const struct simt_operand results =
        op->output_count ? begin_output(gang, get_operand(gang, op, 0), 0, SIZE_MAX)
                         : (struct simt_operand){gang->worker->scratch[0], 0};
    const bool is_shared_count = atomic.is_shared && atomic.arithmetic == INTEGER_ARITHMETIC &&
                                 atomic.operation == ATOMIC_ADD && atomic.size == 4 &&
                                 !op->output_count;
    bool has_changed = is_shared_count;
    SIMT_EACH_BIT(warp, gang->active_warps) {

        const struct warp_lanes lanes = {SIMT_LANES(uint32_t, results, warp * words),
                                         SIMT_LANES(uint32_t, operands, warp * words),
                                         SIMT_LANES(uint32_t, replacements, warp * words),
                                         get_warp_offsets(addresses, warp),
                                         addresses.base,
                                         addresses.are_offsets_wide};
        if (is_shared_count && !lanes.are_offsets_wide && gang->active[warp] == UINT32_MAX)
            add_to_shared_counters(lanes.base, lanes.offsets, lanes.operands);
        else
            has_changed |= run_warp(atomic, lanes, gang->active[warp]);
    }
    if (op->output_count)
        finish_output(gang, get_operand(gang, op, 0), results);
    gang->worker->has_written |= has_changed;
    if (op->is_polling && !has_changed)
        charge_budget(gang, FAILED_ATOMIC_COST);
    return op + 1;
}

KERNEL_MEMORY_ACCESS DEFINE_EXECUTOR(atomic)
{
    const bool is_shared = op->space == PTX_SHARED;
    const bool is_float = op->type == PTX_F32 || op->type == PTX_F64;
    const enum arithmetic arithmetic =
        op->handler ? HANDLER_ARITHMETIC : (is_float ? FLOAT_ADDITION : INTEGER_ARITHMETIC);
    if (op->access_bytes != 4 || op->operation != ATOMIC_ADD || op->handler)
        return run_atomic(
            gang, (struct atomic){op, arithmetic, op->operation, op->access_bytes, is_shared});
    if (is_float)
        return run_atomic(gang, (struct atomic){op, FLOAT_ADDITION, ATOMIC_ADD, 4, is_shared});
    if (is_shared)
        return run_atomic(gang, (struct atomic){op, INTEGER_ARITHMETIC, ATOMIC_ADD, 4, true});
    return run_atomic(gang, (struct atomic){op, INTEGER_ARITHMETIC, ATOMIC_ADD, 4, false});
}
