/* Lowers the texture and surface instructions to handlers with one layout of inputs. */
#include "../decode/decoder.h"
#include "texture.h"

enum { MAX_RESULT_COUNT = 4 };

struct lowering_state {
    struct decoder *decoder;
    const struct match *match;
    struct texture_form *form;
    size_t next_operand;
    value_id inputs[TEXTURE_INPUT_COUNT];
    value_id targets[MAX_RESULT_COUNT];
};

/* Returns the index of the first of the names that is a suffix of the instruction, or else 0. */
#define FIND_SUFFIX(state, ...) find_suffix(state, (const char *const[]){__VA_ARGS__, NULL})

static uint8_t find_suffix(const struct lowering_state *state, const char *const *names)
{
    for (uint8_t i = 0; names[i]; i++)
        if (has_suffix(&state->match->name, names[i]))
            return i;
    return 0;
}

static struct lowering_state begin_lowering(struct decoder *decoder, const struct match *match)
{
    struct lowering_state state = {
        decoder, match, ARENA_NEW(&decoder->code->arena, struct texture_form, 1), 0, {0}, {0}};
    state.form->form = *match->form;
    state.form->is_surface = *match->name.opcode.start == 's';
    state.form->is_cubemap = has_suffix(&match->name, "cube|acube");
    state.form->dimension_count = 1 + FIND_SUFFIX(&state, "1d|a1d", "2d|a2d", "3d|cube|acube");
    state.form->level_source = FIND_SUFFIX(&state, "base", "level", "grad");
    for (size_t i = 0; i < TEXTURE_INPUT_COUNT; i++)
        state.inputs[i] = get_immediate(decoder, PTX_U32, 0);
    return state;
}

static const struct ptx_operand *peek_operand(const struct lowering_state *state)
{
    const struct decoder *decoder = state->decoder;
    return state->next_operand < decoder->operand_count ? &decoder->operands[state->next_operand]
                                                        : NULL;
}

static struct ptx_operand take_operand(struct lowering_state *state, bool is_address)
{
    const struct ptx_operand *next = peek_operand(state);
    if (!next || next->is_address != is_address)
        reject_operands(state->decoder);
    struct ptx_operand operand = *next;
    state->next_operand++;
    operand.is_address = false;
    return operand;
}

static void take_inputs(struct lowering_state *state, size_t first_input, size_t count,
                        enum ptx_type type, bool is_address)
{
    for (size_t i = 0; i < count; i++) {
        const struct ptx_operand operand = take_operand(state, is_address);
        state->inputs[first_input + i] = read_operand(state->decoder, &operand, type);
    }
}

/* A vector of three is written with an ignored fourth element. */
static void take_vector(struct lowering_state *state, size_t first_input, enum ptx_type type)
{
    take_inputs(state, first_input, state->form->dimension_count, type, false);
    if (state->form->dimension_count == 3)
        take_operand(state, false);
}

static void take_targets(struct lowering_state *state, uint8_t count, enum ptx_type type)
{
    for (size_t i = 0; i < count; i++) {
        const struct ptx_operand operand = take_operand(state, false);
        state->targets[i] = write_operand(state->decoder, &operand, type);
    }
    state->form->form.output_count = count;
}

static void take_handle(struct lowering_state *state)
{
    if (peek_operand(state) && peek_operand(state)->kind == PTX_OPERAND_VARIABLE)
        fail_decoding(state->decoder, "unsupported texture or surface reference");
    take_inputs(state, INPUT_HANDLE, 1, PTX_U64, true);
}

static void take_address(struct lowering_state *state, enum ptx_type coordinate_type)
{
    const bool is_layered = has_suffix(&state->match->name, "a1d|a2d|acube");
    take_handle(state);
    take_inputs(state, INPUT_LAYER, is_layered, PTX_U32, true);
    take_inputs(state, INPUT_COORDINATES, state->form->dimension_count, coordinate_type, true);
    if (state->form->dimension_count + is_layered == 3)
        take_operand(state, true);
}

/* The results go through new registers, since a target may also be an input. */
static void emit_handler(struct lowering_state *state, simt_handler *handler,
                         enum ptx_type result_type)
{
    struct decoder *decoder = state->decoder;
    const size_t output_count = state->form->form.output_count;
    value_id values[MAX_RESULT_COUNT + TEXTURE_INPUT_COUNT];
    if (peek_operand(state))
        reject_operands(decoder);
    for (size_t i = 0; i < output_count; i++)
        values[i] = create_register(decoder, result_type);
    memcpy(values + output_count, state->inputs, sizeof state->inputs);
    struct node *node = emit_node(decoder, decoder->isa->compute, output_count, values,
                                  output_count + TEXTURE_INPUT_COUNT);
    node->op.handler = handler;
    node->op.form = &state->form->form;
    /* So that each lane runs, even if all have the same inputs. */
    node->op.is_warp_wide = node->needs_separate_outputs = true;
    for (size_t i = 0; i < output_count; i++)
        emit_move(decoder, state->targets[i], values[i]);
}

/* No array is sparse, so the optional residency predicate is true. */
static void take_residency(struct lowering_state *state)
{
    if (!peek_operand(state) || peek_operand(state)->is_address)
        return;
    const struct ptx_operand operand = take_operand(state, false);
    emit_move(state->decoder, write_operand(state->decoder, &operand, PTX_PRED),
              get_immediate(state->decoder, PTX_PRED, UINT64_MAX));
}

static void lower_fetch(struct decoder *decoder, const struct match *match)
{
    struct lowering_state state = begin_lowering(decoder, match);
    const enum ptx_type result_type = match->form->types[0],
                        coordinate_type = match->form->types[1];
    state.form->has_integer_coordinates = coordinate_type == PTX_S32;
    state.form->gathered_channel = FIND_SUFFIX(&state, "r", "g", "b", "a");
    take_targets(&state, MAX_RESULT_COUNT, result_type);
    take_residency(&state);
    take_address(&state, coordinate_type);
    take_inputs(&state, INPUT_LEVEL, state.form->level_source == LEVEL_EXPLICIT, coordinate_type,
                false);
    if (state.form->level_source == LEVEL_FROM_GRADIENTS) {
        take_vector(&state, INPUT_GRADIENTS, PTX_F32);
        take_vector(&state, INPUT_GRADIENTS + 3, PTX_F32);
    }
    if (peek_operand(&state) && peek_operand(&state)->is_in_braces)
        take_vector(&state, INPUT_OFFSETS, PTX_S32);
    emit_handler(&state, has_suffix(&match->name, "r|g|b|a") ? texture_gather : texture_sample,
                 result_type);
}

static void lower_surface_access(struct decoder *decoder, const struct match *match)
{
    struct lowering_state state = begin_lowering(decoder, match);
    const enum ptx_type type = match->form->types[0];
    const bool is_store = span_equals(match->name.opcode, "sust");
    const uint8_t count = (uint8_t)(1U << FIND_SUFFIX(&state, "v1", "v2", "v4"));
    state.form->value_count = count;
    state.form->value_bytes = (uint8_t)ptx_types[type].size;
    state.form->boundary_mode = FIND_SUFFIX(&state, "trap", "clamp", "zero");
    take_targets(&state, is_store ? 0 : count, type);
    take_address(&state, PTX_S32);
    take_inputs(&state, INPUT_STORED_VALUES, is_store ? count : 0, type, false);
    emit_handler(&state, is_store ? surface_store : surface_load, type);
}

static void lower_query(struct decoder *decoder, const struct match *match)
{
    struct lowering_state state = begin_lowering(decoder, match);
    state.form->query = FIND_SUFFIX(&state, "width", "height", "depth", "array_size",
                                    "num_mipmap_levels", "normalized_coords");
    take_targets(&state, 1, PTX_B32);
    take_handle(&state);
    take_inputs(&state, INPUT_LEVEL, state.form->level_source == LEVEL_EXPLICIT, PTX_S32, false);
    emit_handler(&state, texture_query, PTX_B32);
}

#define SURFACE_ACCESS ".b.1d|2d|3d|a1d|a2d.v2|v4?.b8|b16|b32|b64.trap|clamp|zero?"

static const struct core_row rows[] = {
    {"tex.base|level|grad?.1d|2d|3d|a1d|a2d|cube|acube.v4.u32|s32|f32.s32|f32", NULL, lower_fetch,
     0},
    {"tld4.r|g|b|a.2d|a2d|cube|acube.v4.u32|s32|f32.f32", NULL, lower_fetch, 0},
    {"txq.level?.width|height|depth.b32", NULL, lower_query, 0},
    {"txq.array_size|num_mipmap_levels|normalized_coords.b32", NULL, lower_query, 0},
    {"suld" SURFACE_ACCESS ".ca|cg|cs|cv?", NULL, lower_surface_access, 0},
    {"sust" SURFACE_ACCESS ".wb|cg|cs|wt?", NULL, lower_surface_access, 0},
    {"suq.width|height|depth|array_size.b32", NULL, lower_query, 0},
};

const struct core_family texture_family = {rows, COUNT_OF(rows)};
