/* tex and tld4. As the programming guide describes, filter weights have 8 fractional bits. */
#include "texture.h"

#include <math.h>

enum { WEIGHT_BITS = 8, WEIGHT_ONE = 1 << WEIGHT_BITS };

struct position {
    double coordinates[3]; /* in texels of the first level, or normalized */
    size_t dimension_count;
    uint32_t layer;
    bool is_normalized;
};

/* The first of the 2, 4 or 8 texels around a position, and the weights of their successors. */
struct footprint {
    int64_t indices[3];
    double weights[3];
};

static float get_float_input(const struct texture_request *request, size_t input)
{
    return (union texel){.bits = {texture_get_input(request, input)}}.values[0];
}

static struct position project_on_cube(const double direction[3], uint32_t cube_index)
{
    const double x = direction[0], y = direction[1], z = direction[2];
    const size_t axis = fabs(x) > fabs(y) && fabs(x) > fabs(z) ? 0 : fabs(y) > fabs(z) ? 1 : 2;
    const size_t face = 2 * axis + (direction[axis] < 0);
    const double s[] = {-z, z, x, x, x, -x}, t[] = {-y, -y, z, -z, -y, -y};
    const double major = fabs(direction[axis]);
    return (struct position){{(s[face] / major + 1) / 2, (t[face] / major + 1) / 2},
                             2,
                             cube_index * SIMT_CUBE_FACE_COUNT + (uint32_t)face,
                             true};
}

static struct position get_position(const struct texture_request *request)
{
    const struct texture_form *form = request->form;
    const uint32_t layer_count = request->texture->layer_count;
    const uint32_t layer = texture_get_input(request, INPUT_LAYER);
    struct position position = {.dimension_count = form->dimension_count,
                                .layer = (uint32_t)texture_clamp_index(layer, layer_count),
                                .is_normalized = request->texture->has_normalized_coordinates &&
                                                 !form->has_integer_coordinates};
    for (size_t axis = 0; axis < form->dimension_count; axis++)
        position.coordinates[axis] =
            form->has_integer_coordinates
                ? (int32_t)texture_get_input(request, INPUT_COORDINATES + axis) + 0.5
                : get_float_input(request, INPUT_COORDINATES + axis);
    if (!form->is_cubemap)
        return position;
    if (layer_count % SIMT_CUBE_FACE_COUNT)
        TEXTURE_FAULT(request, SIMT_ILLEGAL_INSTRUCTION, "the texture is not a cubemap");
    return project_on_cube(position.coordinates, (uint32_t)texture_clamp_index(
                                                     layer, layer_count / SIMT_CUBE_FACE_COUNT));
}

/* Rounds down. A NaN counts as 0. */
static int64_t convert_to_integer(double value)
{
    const double limit = 0x1p48;
    const double bounded = isnan(value)     ? 0
                           : value < -limit ? -limit
                           : value > limit  ? limit
                                            : value;
    const int64_t truncated = (int64_t)bounded;
    return truncated - ((double)truncated > bounded);
}

static struct footprint get_footprint(const struct texture_request *request,
                                      const struct position *position,
                                      const struct simt_texture_level *level, bool is_filtered)
{
    struct footprint footprint = {0};
    for (size_t axis = 0; axis < position->dimension_count; axis++) {
        double texels = position->coordinates[axis];
        if (position->is_normalized)
            texels = (float)(texels * level->size[axis]);
        else if (level != request->texture->levels && !request->form->has_integer_coordinates)
            texels *= (double)level->size[axis] / request->texture->levels->size[axis];
        const int64_t fixed_point = is_filtered
                                        ? convert_to_integer((texels - 0.5) * WEIGHT_ONE + 0.5)
                                        : convert_to_integer(texels) * WEIGHT_ONE;
        footprint.indices[axis] = (fixed_point >> WEIGHT_BITS) +
                                  (int32_t)texture_get_input(request, INPUT_OFFSETS + axis);
        footprint.weights[axis] = (double)(fixed_point & (WEIGHT_ONE - 1)) / WEIGHT_ONE;
    }
    return footprint;
}

/* Bit i of corner selects the successor on axis i. */
static union texel read_corner(const struct texture_request *request,
                               const struct simt_texture_level *level,
                               const struct footprint *footprint, unsigned corner, uint32_t layer)
{
    const int64_t *first = footprint->indices;
    const int64_t indices[] = {first[0] + (corner & 1), first[1] + (corner >> 1 & 1),
                               first[2] + (corner >> 2)};
    return texture_read_texel(request, level, indices, layer);
}

static union texel sample_level(const struct texture_request *request,
                                const struct position *position, size_t level_index)
{
    const struct simt_texture_level *level = &request->texture->levels[level_index];
    const bool is_filtered = request->texture->filters_texels;
    const struct footprint footprint = get_footprint(request, position, level, is_filtered);
    double sums[4] = {0};
    if (!is_filtered)
        return read_corner(request, level, &footprint, 0, position->layer);
    for (unsigned corner = 0; corner < 1U << position->dimension_count; corner++) {
        double weight = 1;
        for (size_t axis = 0; axis < position->dimension_count; axis++)
            weight *= corner >> axis & 1 ? footprint.weights[axis] : 1 - footprint.weights[axis];
        if (weight == 0)
            continue;
        const union texel texel = read_corner(request, level, &footprint, corner, position->layer);
        for (size_t i = 0; i < COUNT_OF(sums); i++)
            sums[i] += weight * texel.values[i];
    }
    return (union texel){{(float)sums[0], (float)sums[1], (float)sums[2], (float)sums[3]}};
}

static float get_gradient_length(const struct texture_request *request, size_t first_input)
{
    const struct simt_texture *texture = request->texture;
    float length = 0;
    for (size_t axis = 0; axis < request->form->dimension_count; axis++)
        length = hypotf(
            length,
            get_float_input(request, first_input + axis) *
                (float)(texture->has_normalized_coordinates ? texture->levels->size[axis] : 1));
    return length;
}

/* The result has WEIGHT_BITS fractional bits. */
static uint32_t get_level_of_detail(const struct texture_request *request)
{
    const struct simt_texture *texture = request->texture;
    if (texture->level_count == 1)
        return 0;
    float level = get_float_input(request, INPUT_LEVEL);
    if (request->form->has_integer_coordinates)
        level = (float)(int32_t)texture_get_input(request, INPUT_LEVEL);
    if (request->form->level_source == LEVEL_FROM_GRADIENTS && request->form->is_cubemap)
        TEXTURE_FAULT(request, SIMT_UNSUPPORTED, "unsupported gradients on a mipmapped cubemap");
    if (request->form->level_source == LEVEL_FROM_GRADIENTS)
        level = log2f(fmaxf(get_gradient_length(request, INPUT_GRADIENTS),
                            get_gradient_length(request, INPUT_GRADIENTS + 3)));
    level = fminf(fmaxf(level + texture->level_bias, texture->min_level), texture->max_level);
    return (uint32_t)(fminf(fmaxf(level, 0), (float)(texture->level_count - 1)) * WEIGHT_ONE);
}

static void sample_lane(const struct texture_request *request)
{
    const struct position position = get_position(request);
    uint32_t level = get_level_of_detail(request);
    if (!request->texture->filters_levels)
        level = (level + WEIGHT_ONE / 2) & ~(WEIGHT_ONE - 1U);
    union texel texel = sample_level(request, &position, level >> WEIGHT_BITS);
    if (level % WEIGHT_ONE) {
        const union texel next = sample_level(request, &position, (level >> WEIGHT_BITS) + 1);
        const double weight = (double)(level % WEIGHT_ONE) / WEIGHT_ONE;
        for (size_t i = 0; i < COUNT_OF(texel.values); i++)
            texel.values[i] = (float)((1 - weight) * texel.values[i] + weight * next.values[i]);
    }
    for (size_t i = 0; i < COUNT_OF(texel.bits); i++)
        texture_set_output(request, i, texel.bits[i]);
}

void texture_sample(const struct simt_call *call)
{
    texture_run_lanes(call, sample_lane);
}

static void gather_lane(const struct texture_request *request)
{
    /* Counterclockwise from the lower left. */
    static const unsigned corners[] = {2, 3, 1, 0};
    const struct simt_texture_level *level = request->texture->levels;
    const struct position position = get_position(request);
    const struct footprint footprint = get_footprint(request, &position, level, true);
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        texture_set_output(request, i,
                           read_corner(request, level, &footprint, corners[i], position.layer)
                               .bits[request->form->gathered_channel]);
}

void texture_gather(const struct simt_call *call)
{
    texture_run_lanes(call, gather_lane);
}
