/* The texture and surface instructions. */
#pragma once

#include "../gang.h"
#include "descriptor.h"

/* The inputs of every handler. Those that an instruction lacks are 0. */
enum texture_input {
    INPUT_HANDLE,
    INPUT_LAYER,
    INPUT_COORDINATES,
    INPUT_LEVEL = INPUT_COORDINATES + 3,
    INPUT_STORED_VALUES, /* of sust, which has none of the following */
    INPUT_OFFSETS = INPUT_STORED_VALUES,
    INPUT_GRADIENTS = INPUT_OFFSETS + 3,
    TEXTURE_INPUT_COUNT = INPUT_GRADIENTS + 6,
};

enum level_source { LEVEL_BASE, LEVEL_EXPLICIT, LEVEL_FROM_GRADIENTS };
enum boundary_mode { BOUNDARY_TRAP, BOUNDARY_CLAMP, BOUNDARY_ZERO };
enum texture_property {
    QUERY_WIDTH,
    QUERY_HEIGHT,
    QUERY_DEPTH,
    QUERY_LAYER_COUNT,
    QUERY_LEVEL_COUNT,
    QUERY_NORMALIZED_COORDINATES,
};

/* A handler's call->form points to one of these. */
struct texture_form {
    struct simt_form form;
    uint8_t dimension_count; /* of the coordinates */
    bool is_surface, is_cubemap, has_integer_coordinates;
    uint8_t level_source, boundary_mode, query;
    uint8_t gathered_channel;
    uint8_t value_count, value_bytes; /* of a surface access */
};

/* One lane's execution of an instruction. */
struct texture_request {
    const struct simt_call *call;
    const struct texture_form *form;
    const struct simt_texture *texture;
    size_t warp, lane;
};

union texel {
    float values[4];
    uint32_t bits[4];
};

static inline uint32_t texture_get_input(const struct texture_request *request, size_t input)
{
    const struct simt_operand operand =
        request->call->operands[request->form->form.output_count + input];
    return SIMT_LANES(uint32_t, operand, request->warp)[request->lane];
}

static inline void texture_set_output(const struct texture_request *request, size_t output,
                                      uint32_t bits)
{
    SIMT_LANES(uint32_t, request->call->operands[output], request->warp)[request->lane] = bits;
}

static inline int64_t texture_clamp_index(int64_t index, int64_t count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

#define TEXTURE_FAULT(request, ...)                                   \
    simt_fault((request)->call->gang, (request)->call->gang->call_op, \
               (request)->warp *SIMT_WARP_SIZE + (request)->lane, __VA_ARGS__)

/* texels.c */
void texture_run_lanes(const struct simt_call *call, void (*run)(const struct texture_request *));
char *texture_resolve_bytes(const struct texture_request *request, uint64_t address, size_t size,
                            bool is_write);
/* Applies the address modes to indices, and converts the texel to what tex returns. */
union texel texture_read_texel(const struct texture_request *request,
                               const struct simt_texture_level *level, const int64_t indices[3],
                               uint32_t layer);

/* sampling.c */
simt_handler texture_sample, texture_gather;
/* surfaces.c */
simt_handler surface_load, surface_store, texture_query;
