/* A texture or surface object is the device address of a descriptor. Kernels read it, and the
   texels, through the address map, so both are checked and kept alive as any allocation is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SIMT_MAX_TEXTURE_LEVELS = 16, SIMT_CUBE_FACE_COUNT = 6 };
enum { SIMT_TEXTURE_MAGIC = 0x54584554, SIMT_SURFACE_MAGIC = 0x46525553 };

enum simt_channel_kind {
    SIMT_CHANNEL_UNSIGNED,
    SIMT_CHANNEL_SIGNED,
    SIMT_CHANNEL_UNSIGNED_NORMALIZED,
    SIMT_CHANNEL_SIGNED_NORMALIZED,
    SIMT_CHANNEL_FLOAT,
};

/* As CUaddress_mode. */
enum simt_address_mode {
    SIMT_ADDRESS_WRAP,
    SIMT_ADDRESS_CLAMP,
    SIMT_ADDRESS_MIRROR,
    SIMT_ADDRESS_BORDER,
};

struct simt_texture_level {
    uint64_t address, pitch, slice_pitch;
    uint32_t size[3]; /* in texels; 1 for a dimension that it lacks */
};

struct simt_texture {
    _Alignas(16) uint32_t magic;
    uint8_t channel_kind, channel_bytes, channel_count;
    uint8_t address_modes[3];
    bool has_normalized_coordinates, is_srgb, filters_texels, filters_levels;
    uint32_t layer_count; /* a cubemap has one for each face */
    uint32_t level_count;
    float level_bias, min_level, max_level;
    float border_color[4];
    struct simt_texture_level levels[SIMT_MAX_TEXTURE_LEVELS];
};
