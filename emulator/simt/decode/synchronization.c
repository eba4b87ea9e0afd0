/* Barriers, warp collectives and nanosleep. */
#include "decoder.h"

#define BARRIER "bar|barrier.cta?.aligned?"

enum reduction { REDUCE_COUNT, REDUCE_AND, REDUCE_OR };

/* A thread count of 0 stands for the whole block. */
static void emit_barrier(struct decoder *decoder, enum barrier_operation operation,
                         const value_id *inputs, bool has_thread_count, value_id predicate)
{
    const value_id thread_count = has_thread_count ? inputs[1] : get_immediate(decoder, PTX_U32, 0);
    emit_node(decoder, decoder->isa->barrier, 0, VALUES(inputs[0], thread_count, predicate))
        ->op.operation = (uint8_t)operation;
}

static void lower_barrier(struct decoder *decoder, const struct match *match)
{
    value_id inputs[2];
    bind_operands(decoder, match, inputs);
    emit_barrier(decoder, match->form->variant, inputs, decoder->operand_count == 2,
                 get_immediate(decoder, PTX_PRED, 0));
}

/* "or" tests that some predicate is true, and "and" that none is false. */
static void lower_barrier_reduction(struct decoder *decoder, const struct match *match)
{
    const enum reduction reduction = match->form->variant;
    value_id values[4];
    bind_operands(decoder, match, values);
    value_id predicate = values[decoder->operand_count - 1];
    if (reduction == REDUCE_AND)
        predicate =
            emit_named(decoder, "not.pred", VALUES(create_register(decoder, PTX_PRED), predicate));
    emit_barrier(decoder, BARRIER_COUNT_PREDICATES, values + 1, decoder->operand_count == 4,
                 predicate);
    const value_id count =
        reduction == REDUCE_COUNT ? values[0] : create_register(decoder, PTX_U32);
    emit_node(decoder, decoder->isa->barrier_result, 1, VALUES(count));
    if (reduction != REDUCE_COUNT)
        emit_named(decoder, reduction == REDUCE_AND ? "setp.eq.u32" : "setp.ne.u32",
                   VALUES(values[0], count, get_immediate(decoder, PTX_U32, 0)));
}

void emit_warp_synchronization(struct decoder *decoder, value_id members)
{
    emit_node(decoder, decoder->isa->collective, 0, VALUES(members))->op.operation =
        COLLECTIVE_SYNCHRONIZE;
}

static void lower_warp_barrier(struct decoder *decoder, const struct match *match)
{
    value_id members;
    bind_operands(decoder, match, &members);
    emit_warp_synchronization(decoder, members);
}

/* A 64-bit input takes two data inputs. Returns how many value took. */
static size_t add_data_input(struct decoder *decoder, value_id *inputs, value_id value,
                             enum ptx_type type)
{
    if (ptx_types[type].size < 8) {
        inputs[0] = value;
        return 1;
    }
    const value_id high = emit_named(
        decoder, "shr.u64",
        VALUES(create_register(decoder, PTX_U64), value, get_immediate(decoder, PTX_U32, 32)));
    inputs[0] =
        emit_named(decoder, "cvt.u32.u64", VALUES(create_register(decoder, PTX_U32), value));
    inputs[1] = emit_named(decoder, "cvt.u32.u64", VALUES(create_register(decoder, PTX_U32), high));
    return 2;
}

/* Without .sync there is no member mask, and an empty one stands for the active lanes. */
static void lower_collective(struct decoder *decoder, const struct match *match)
{
    const struct simt_form *form = match->form;
    const bool has_members = has_suffix(&match->name, "sync");
    const value_id zero = get_immediate(decoder, PTX_U32, 0);
    value_id values[SIMT_MAX_OPERANDS];
    bind_operands(decoder, match, values);
    value_id outputs[] = {create_register(decoder, PTX_U32), create_register(decoder, PTX_PRED)};
    value_id inputs[FIRST_DATA_INPUT + MAX_DATA_INPUTS] = {
        has_members ? values[form->operand_count - 1] : zero, get_immediate(decoder, PTX_PRED, 0),
        zero, zero, zero};
    for (size_t i = 0, next = FIRST_DATA_INPUT; i + has_members < form->operand_count; i++) {
        const bool is_predicate = form->operand_types[i] == PTX_PRED;
        if (i < form->output_count)
            outputs[is_predicate] = values[i];
        else if (is_predicate)
            inputs[PREDICATE_INPUT] = values[i];
        else
            next += add_data_input(decoder, inputs + next, values[i], form->operand_types[i]);
    }
    struct simt_op *op =
        &emit_node(decoder, decoder->isa->collective, 0, inputs, COUNT_OF(inputs))->op;
    op->operation = (uint8_t)form->variant;
    op->is_signed = form->types[0] == PTX_S32;
    emit_node(decoder, decoder->isa->collective_result, 2, outputs, 2);
}

static void lower_active_mask(struct decoder *decoder, const struct match *match)
{
    value_id mask;
    bind_operands(decoder, match, &mask);
    emit_node(decoder, decoder->isa->active_mask, 1, &mask, 1)->is_pure = true;
}

static void lower_sleep(struct decoder *decoder, const struct match *match)
{
    value_id duration;
    bind_operands(decoder, match, &duration);
    emit_node(decoder, simt_execute_sleep, 0, &duration, 1)->op.is_polling = true;
}

// clang-format off
#define BARRIER_REDUCTION_ROWS(suffixes, reduction) \
    {BARRIER ".red" suffixes, "=T,u32,pred", lower_barrier_reduction, reduction}, \
    {BARRIER ".red" suffixes, "=T,u32,u32,pred", lower_barrier_reduction, reduction}
#define COLLECTIVE_ROWS(syntax, signature, operation) \
    {syntax ".sync", signature ",u32", lower_collective, operation}, \
    {syntax, signature, lower_collective, operation}
#define SHUFFLE_ROWS(mode, operation) \
    COLLECTIVE_ROWS("shfl." mode ".b32", "=T,T,u32,u32", operation), \
    COLLECTIVE_ROWS("shfl." mode ".b32", "=T,=pred,T,u32,u32", operation)
#define REDUCTION_ROW(suffixes, operation) \
    {"redux.sync" suffixes, "=T,T,u32", lower_collective, COLLECTIVE_REDUCE + (operation)}
// clang-format on

static const struct core_row rows[] = {
    {BARRIER ".sync", "u32", lower_barrier, BARRIER_SYNCHRONIZE},
    {BARRIER ".sync", "u32,u32", lower_barrier, BARRIER_SYNCHRONIZE},
    {BARRIER ".arrive", "u32,u32", lower_barrier, BARRIER_ARRIVE},
    BARRIER_REDUCTION_ROWS(".popc.u32", REDUCE_COUNT),
    BARRIER_REDUCTION_ROWS(".and.pred", REDUCE_AND),
    BARRIER_REDUCTION_ROWS(".or.pred", REDUCE_OR),
    {"bar.warp.sync", "u32", lower_warp_barrier, 0},
    SHUFFLE_ROWS("up", COLLECTIVE_SHUFFLE_UP),
    SHUFFLE_ROWS("down", COLLECTIVE_SHUFFLE_DOWN),
    SHUFFLE_ROWS("bfly", COLLECTIVE_SHUFFLE_BUTTERFLY),
    SHUFFLE_ROWS("idx", COLLECTIVE_SHUFFLE_INDEX),
    COLLECTIVE_ROWS("vote.all.pred", "=T,pred", COLLECTIVE_VOTE_ALL),
    COLLECTIVE_ROWS("vote.any.pred", "=T,pred", COLLECTIVE_VOTE_ANY),
    COLLECTIVE_ROWS("vote.uni.pred", "=T,pred", COLLECTIVE_VOTE_UNIFORM),
    COLLECTIVE_ROWS("vote.ballot.b32", "=T,pred", COLLECTIVE_BALLOT),
    {"match.any.sync.b32|b64", "=u32,T,u32", lower_collective, COLLECTIVE_MATCH_ANY},
    {"match.all.sync.b32|b64", "=u32,T,u32", lower_collective, COLLECTIVE_MATCH_ALL},
    {"match.all.sync.b32|b64", "=u32,=pred,T,u32", lower_collective, COLLECTIVE_MATCH_ALL},
    {"elect.sync", "=u32,=pred,u32", lower_collective, COLLECTIVE_ELECT},
    REDUCTION_ROW(".add.u32|s32", ATOMIC_ADD),
    REDUCTION_ROW(".min.u32|s32", ATOMIC_MINIMUM),
    REDUCTION_ROW(".max.u32|s32", ATOMIC_MAXIMUM),
    REDUCTION_ROW(".and.b32", ATOMIC_AND),
    REDUCTION_ROW(".or.b32", ATOMIC_OR),
    REDUCTION_ROW(".xor.b32", ATOMIC_XOR),
    {"activemask.b32", "=T", lower_active_mask, 0},
    {"nanosleep.u32", "T", lower_sleep, 0},
};

const struct core_family synchronization_family = {rows, COUNT_OF(rows)};
