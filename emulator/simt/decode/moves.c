/* mov, address conversions, and the hints that have no effect here. */
#include "decoder.h"

#define SPACES ".global|const|shared|local|param"
#define MOVABLE_TYPES ".pred|b16|b32|b64|u16|u32|u64|s16|s32|s64|f16|f16x2|f32|f64"

/* All sources are read before any target is written. */
static void move_operands(struct decoder *decoder, const struct ptx_operand *operands, size_t count,
                          enum ptx_type type)
{
    for (size_t i = 0; i < count; i++) {
        const value_id target = write_operand(decoder, &operands[i], type);
        const value_id copy =
            count == 1 ? target : defer_write(decoder, WRITE_BACK_MOVE, target, type);
        emit_move(decoder, copy, read_operand(decoder, &operands[count + i], type));
    }
}

static void lower_move(struct decoder *decoder, const struct match *match)
{
    move_operands(decoder, decoder->operands, match->form->output_count, match->form->types[0]);
}

/* A 128-bit register is two 64-bit ones. */
static void lower_move_128(struct decoder *decoder, const struct match *match)
{
    struct ptx_operand halves[2 * 3];
    size_t count = 0;
    for (size_t i = 0; i < decoder->operand_count; i++) {
        halves[count++] = get_register_half(decoder, decoder->operands[i], 0);
        if (match->form->operand_types[i] == PTX_B128)
            halves[count++] = get_register_half(decoder, decoder->operands[i], 1);
    }
    move_operands(decoder, halves, 2, PTX_B64);
}

/* In a function, the parameters are in local memory. */
static uint64_t get_instruction_window(const struct decoder *decoder, const struct match *match)
{
    const bool is_local = match->form->space == PTX_PARAM && !decoder->function->is_kernel;
    return get_window(is_local ? PTX_LOCAL : match->form->space);
}

static void lower_address_conversion(struct decoder *decoder, const struct match *match)
{
    const uint64_t window = get_instruction_window(decoder, match);
    value_id values[2];
    bind_operands(decoder, match, values);
    if (window)
        emit_named(decoder, has_suffix(&match->name, "to") ? "sub.u64" : "add.u64",
                   VALUES(values[0], values[1], get_immediate(decoder, PTX_U64, window)));
    else
        emit_move(decoder, values[0], values[1]);
}

/* Constant memory is part of global memory here, so no address tests as constant. */
static void lower_space_test(struct decoder *decoder, const struct match *match)
{
    const bool is_global = match->form->space == PTX_GLOBAL;
    const uint64_t start = is_global ? SHARED_WINDOW : get_window(match->form->space);
    const uint64_t size = is_global ? FUNCTION_WINDOW - SHARED_WINDOW : (start ? WINDOW_BYTES : 0);
    value_id values[2];
    bind_operands(decoder, match, values);
    const value_id offset = emit_named(decoder, "sub.u64",
                                       VALUES(create_register(decoder, PTX_U64), values[1],
                                              get_immediate(decoder, PTX_U64, start)));
    emit_named(decoder, is_global ? "setp.ge.u64" : "setp.lt.u64",
               VALUES(values[0], offset, get_immediate(decoder, PTX_U64, size)));
}

static void lower_cache_policy(struct decoder *decoder, const struct match *match)
{
    require_operand_count(decoder, 1, SIMT_MAX_OPERANDS);
    emit_move(decoder, write_operand(decoder, decoder->operands, match->form->types[0]),
              get_immediate(decoder, PTX_B64, 0));
}

void lower_to_nothing(struct decoder *decoder, const struct match *match)
{
    (void)decoder;
    (void)match;
}

static const struct core_row rows[] = {
    {"mov" MOVABLE_TYPES, "=T,T", lower_move, 0},
    {"mov.v2" MOVABLE_TYPES, "=2T,2T", lower_move, 0},
    {"mov.v4" MOVABLE_TYPES, "=4T,4T", lower_move, 0},
    {"mov.b128", "=T,T", lower_move_128, 0},
    {"mov.b128", "=T,2b64", lower_move_128, 0},
    {"mov.b128", "=2b64,T", lower_move_128, 0},
    {"cvta.to?" SPACES ".u64", "=T,T", lower_address_conversion, 0},
    {"isspacep" SPACES, "=pred,u64", lower_space_test, 0},
    {"createpolicy.range|fractional|cvt.global?.L2.L2?.b64", NULL, lower_cache_policy, 0},
    {"prefetch|prefetchu|applypriority|discard" SPACES "?.L1|L2|tensormap", NULL, lower_to_nothing,
     0},
    {"pmevent.mask?", NULL, lower_to_nothing, 0},
    {"setmaxnreg.inc|dec.sync.aligned.u32", NULL, lower_to_nothing, 0},
    /* A grid starts only after the one before it has finished. */
    {"griddepcontrol.launch_dependents|wait", NULL, lower_to_nothing, 0},
};

const struct core_family move_family = {rows, COUNT_OF(rows)};
