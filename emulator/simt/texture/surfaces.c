/* suld and sust, whose x coordinate counts bytes, and the queries txq and suq. */
#include "texture.h"

/* Returns NULL if the access is out of range and has no effect. */
static char *locate_values(const struct texture_request *request, bool is_write)
{
    static const char *const names[] = {"x", "y", "z", "layer"};
    const struct simt_texture *surface = request->texture;
    const struct simt_texture_level *level = surface->levels;
    const int64_t size = (int64_t)request->form->value_count * request->form->value_bytes;
    const int64_t counts[] = {(int64_t)level->pitch / size, level->size[1], level->size[2],
                              surface->layer_count};
    const uint64_t strides[] = {(uint64_t)size, level->pitch, level->slice_pitch,
                                level->slice_pitch};
    uint64_t address = level->address;
    for (size_t axis = 0; axis < COUNT_OF(counts); axis++) {
        const int32_t coordinate =
            (int32_t)texture_get_input(request, axis < 3 ? INPUT_COORDINATES + axis : INPUT_LAYER);
        if (!axis && coordinate % size)
            TEXTURE_FAULT(request, SIMT_MISALIGNED_ADDRESS,
                          "misaligned %ld-byte surface access at x = %d bytes", size, coordinate);
        const int64_t index = axis ? coordinate : coordinate / size;
        const bool is_outside = index < 0 || index >= counts[axis];
        if (is_outside && request->form->boundary_mode == BOUNDARY_TRAP)
            TEXTURE_FAULT(request, SIMT_ILLEGAL_ADDRESS, "surface access out of range at %s = %d",
                          names[axis], coordinate);
        if (is_outside && (request->form->boundary_mode == BOUNDARY_ZERO || !counts[axis]))
            return NULL;
        address += (uint64_t)texture_clamp_index(index, counts[axis]) * strides[axis];
    }
    return texture_resolve_bytes(request, address, (size_t)size, is_write);
}

static void *get_value_lane(const struct texture_request *request, size_t operand_index)
{
    const struct simt_operand operand = request->call->operands[operand_index];
    if (request->form->value_bytes == sizeof(uint64_t))
        return SIMT_LANES(uint64_t, operand, request->warp) + request->lane;
    return SIMT_LANES(uint32_t, operand, request->warp) + request->lane;
}

static void load_lane(const struct texture_request *request)
{
    const size_t size = request->form->value_bytes;
    const char *bytes = locate_values(request, false);
    for (size_t i = 0; i < request->form->value_count; i++) {
        void *lane = get_value_lane(request, i);
        memset(lane, 0, size < sizeof(uint32_t) ? sizeof(uint32_t) : size);
        if (bytes)
            memcpy(lane, bytes + i * size, size);
    }
}

void surface_load(const struct simt_call *call)
{
    texture_run_lanes(call, load_lane);
}

static void store_lane(const struct texture_request *request)
{
    const size_t size = request->form->value_bytes;
    char *bytes = locate_values(request, true);
    for (size_t i = 0; bytes && i < request->form->value_count; i++)
        memcpy(bytes + i * size, get_value_lane(request, INPUT_STORED_VALUES + i), size);
}

void surface_store(const struct simt_call *call)
{
    texture_run_lanes(call, store_lane);
}

static void query_lane(const struct texture_request *request)
{
    const struct simt_texture *texture = request->texture;
    const int32_t level = (int32_t)texture_get_input(request, INPUT_LEVEL);
    const uint32_t *size = texture->levels[texture_clamp_index(level, texture->level_count)].size;
    const uint32_t results[] = {[QUERY_WIDTH] = size[0],
                                [QUERY_HEIGHT] = size[1],
                                [QUERY_DEPTH] = size[2],
                                [QUERY_LAYER_COUNT] = texture->layer_count,
                                [QUERY_LEVEL_COUNT] = texture->level_count,
                                [QUERY_NORMALIZED_COORDINATES] =
                                    texture->has_normalized_coordinates};
    texture_set_output(request, 0, results[request->form->query]);
}

void texture_query(const struct simt_call *call)
{
    texture_run_lanes(call, query_lane);
}
