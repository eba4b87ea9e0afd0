/* Finds descriptors and texels, and converts texels. */
#include "texture.h"

#include "../scalar/float_format.h"

#include <math.h>

enum {
    DESCRIPTOR_CACHE_INDEX = REGION_CACHE_ENTRIES / 2 - 1,
    TEXEL_CACHE_INDEX = DESCRIPTOR_CACHE_INDEX - 1
};

static const struct simt_texture *find_descriptor(const struct texture_request *request,
                                                  uint64_t handle)
{
    const struct memory_access access = {.address = handle,
                                         .size = sizeof(struct simt_texture),
                                         .space = PTX_GLOBAL,
                                         .kind = ACCESS_READ,
                                         .cache_index = DESCRIPTOR_CACHE_INDEX};
    const struct memory_range *range = simt_find_range(request->call->gang, &access);
    const struct simt_texture *texture = (const void *)range->bytes;
    const bool is_surface = request->form->is_surface;
    if (range->address != handle || range->size != access.size ||
        texture->magic != (is_surface ? SIMT_SURFACE_MAGIC : SIMT_TEXTURE_MAGIC))
        TEXTURE_FAULT(request, SIMT_ILLEGAL_ADDRESS, "0x%lx is not a live %s object", handle,
                      is_surface ? "surface" : "texture");
    return texture;
}

void texture_run_lanes(const struct simt_call *call, void (*run)(const struct texture_request *))
{
    const struct simt_operand handles = call->operands[call->form->output_count + INPUT_HANDLE];
    struct texture_request request = {.call = call, .form = (const void *)call->form};
    uint64_t previous_handle = 0;
    SIMT_EACH_WARP(warp, call)
        SIMT_EACH_ACTIVE_LANE(lane, call, warp) {
            const uint64_t handle = SIMT_LANES(uint64_t, handles, warp)[lane];
            request.warp = warp;
            request.lane = lane;
            if (!request.texture || handle != previous_handle)
                request.texture = find_descriptor(&request, previous_handle = handle);
            run(&request);
        }
}

char *texture_resolve_bytes(const struct texture_request *request, uint64_t address, size_t size,
                            bool is_write)
{
    struct simt_gang *gang = request->call->gang;
    const struct memory_access access = {.address = address,
                                         .size = size,
                                         .space = PTX_GLOBAL,
                                         .kind = is_write ? ACCESS_WRITE : ACCESS_READ,
                                         .cache_index = is_write ? REGION_CACHE_ENTRIES - 1
                                                                 : TEXEL_CACHE_INDEX};
    gang->worker->has_written |= is_write;
    return simt_resolve_access(gang, gang->call_op, request->warp * SIMT_WARP_SIZE + request->lane,
                               &access);
}

/* Returns -1 for the border. */
static int64_t apply_address_mode(int64_t index, int64_t size, enum simt_address_mode mode)
{
    if (index >= 0 && index < size)
        return index;
    const int64_t period = mode == SIMT_ADDRESS_MIRROR ? 2 * size : size;
    const int64_t phase = (index % period + period) % period;
    if (mode == SIMT_ADDRESS_WRAP || mode == SIMT_ADDRESS_MIRROR)
        return phase < size ? phase : period - 1 - phase;
    return mode == SIMT_ADDRESS_CLAMP ? texture_clamp_index(index, size) : -1;
}

static uint32_t encode_float(float value)
{
    return (union texel){.values = {value}}.bits[0];
}

static uint32_t convert_channel(const struct simt_texture *texture, const char *bytes)
{
    const unsigned shift = 32 - 8U * texture->channel_bytes;
    uint32_t bits = 0;
    memcpy(&bits, bytes, texture->channel_bytes);
    const int32_t signed_value = (int32_t)(bits << shift) >> shift;
    switch (texture->channel_kind) {
    case SIMT_CHANNEL_SIGNED:
        return (uint32_t)signed_value;
    case SIMT_CHANNEL_UNSIGNED_NORMALIZED:
        return encode_float((float)bits / (float)(UINT32_MAX >> shift));
    case SIMT_CHANNEL_SIGNED_NORMALIZED:
        return encode_float(fmaxf((float)signed_value / (float)(INT32_MAX >> shift), -1));
    case SIMT_CHANNEL_FLOAT:
        return shift ? encode_float((float)simt_decode_float(simt_get_float_format(PTX_F16), bits))
                     : bits;
    default:
        return bits;
    }
}

static float decode_srgb(float value)
{
    return value <= 0.04045F ? value / 12.92F : powf((value + 0.055F) / 1.055F, 2.4F);
}

static union texel convert_texel(const struct simt_texture *texture, const char *bytes)
{
    const bool is_integer = texture->channel_kind <= SIMT_CHANNEL_SIGNED;
    union texel texel = {.bits[3] = is_integer ? 1 : encode_float(1)};
    for (size_t i = 0; i < texture->channel_count; i++) {
        texel.bits[i] = convert_channel(texture, bytes + i * texture->channel_bytes);
        if (texture->is_srgb && i < 3)
            texel.values[i] = decode_srgb(texel.values[i]);
    }
    return texel;
}

union texel texture_read_texel(const struct texture_request *request,
                               const struct simt_texture_level *level, const int64_t indices[3],
                               uint32_t layer)
{
    const struct simt_texture *texture = request->texture;
    const size_t texel_bytes = (size_t)texture->channel_bytes * texture->channel_count;
    const uint64_t strides[] = {texel_bytes, level->pitch, level->slice_pitch};
    uint64_t address = level->address + layer * level->slice_pitch;
    union texel border;
    for (size_t axis = 0; axis < COUNT_OF(strides); axis++) {
        const int64_t index =
            apply_address_mode(indices[axis], level->size[axis], texture->address_modes[axis]);
        if (index < 0)
            return *(union texel *)memcpy(&border, texture->border_color, sizeof border);
        address += (uint64_t)index * strides[axis];
    }
    return convert_texel(texture, texture_resolve_bytes(request, address, texel_bytes, false));
}
