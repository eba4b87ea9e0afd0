/* Turning affine values into lanes, and writing only the active lanes of a register. */
#include "../values.h"

#define DEFINE_LANE_FUNCTIONS(bits, type)                                                          \
    SIMT_INLINE void fill_warp_##bits(const struct simt_gang *gang, type *lanes, size_t warp,      \
                                      struct affine affine)                                        \
    {                                                                                              \
        const uint32_t *columns = gang->columns + warp * SIMT_WARP_SIZE;                           \
        const uint32_t *rows = gang->rows + warp * SIMT_WARP_SIZE;                                 \
        SIMT_EACH_LANE(lane)                                                                       \
            lanes[lane] = (type)affine.base + columns[lane] * (type)affine.column_step +           \
                          rows[lane] * (type)affine.row_step;                                      \
    }                                                                                              \
                                                                                                   \
    static void materialize_##bits(const struct simt_gang *gang, struct simt_value *value)         \
    {                                                                                              \
        const struct affine affine = value->affine;                                                \
        type *first = value->shared_lanes;                                                         \
        value->view = (struct simt_operand){first, 0};                                             \
        if (value->shape == SHAPE_UNIFORM) {                                                       \
            SIMT_EACH_LANE(lane)                                                                   \
                first[lane] = (type)affine.base;                                                   \
            return;                                                                                \
        }                                                                                          \
        fill_warp_##bits(gang, first, 0, affine);                                                  \
        if (gang->warp_count == 1 || (gang->has_whole_rows && !affine.row_step))                   \
            return;                                                                                \
        type *lanes = value->own_lanes;                                                            \
        value->view = (struct simt_operand){lanes, SIZE_MAX};                                      \
        for (size_t warp = 0; warp < gang->warp_count; warp++, lanes += SIMT_WARP_SIZE) {          \
            const type offset = (type)(gang->columns[warp * SIMT_WARP_SIZE] * affine.column_step + \
                                       gang->rows[warp * SIMT_WARP_SIZE] * affine.row_step);       \
            if (gang->is_regular) {                                                                \
                SIMT_EACH_LANE(lane)                                                               \
                    lanes[lane] = first[lane] + offset;                                            \
            } else {                                                                               \
                fill_warp_##bits(gang, lanes, warp, affine);                                       \
            }                                                                                      \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void merge_##bits(const struct simt_gang *gang, type *lanes, struct simt_operand old,   \
                             struct simt_operand source)                                           \
    {                                                                                              \
        const uint32_t warps = old.index_mask ? gang->active_warps : (1U << gang->warp_count) - 1; \
        SIMT_EACH_BIT(warp, warps) {                                                               \
            const uint32_t active = gang->active[warp];                                            \
            const type *old_lanes = SIMT_LANES(type, old, warp);                                   \
            const type *new_lanes = SIMT_LANES(type, source, warp);                                \
            type *results = lanes + warp * SIMT_WARP_SIZE;                                         \
            SIMT_EACH_LANE(lane) {                                                                 \
                const type old_bits = old_lanes[lane], new_bits = new_lanes[lane];                 \
                results[lane] = simt_test_lane(active, lane) ? new_bits : old_bits;                \
            }                                                                                      \
        }                                                                                          \
    }

DEFINE_LANE_FUNCTIONS(32, uint32_t)
DEFINE_LANE_FUNCTIONS(64, uint64_t)

void simt_materialize(const struct simt_gang *gang, struct simt_value *value)
{
    if (value->lane_bytes == 4) {
        materialize_32(gang, value);
    } else if (value->lane_bytes == 8) {
        materialize_64(gang, value);
    } else {
        *(uint32_t *)value->shared_lanes = (uint32_t)value->affine.base;
        value->view = (struct simt_operand){value->shared_lanes, 0};
    }
}

void simt_merge_lanes(const struct simt_gang *gang, struct simt_value *value,
                      struct simt_operand source)
{
    if (value->lane_bytes == 4) {
        merge_32(gang, value->own_lanes, get_view(gang, value), source);
    } else if (value->lane_bytes == 8) {
        merge_64(gang, value->own_lanes, get_view(gang, value), source);
    } else {
        const simt_mask bits = get_predicate(&(const struct simt_value){.view = source});
        *(simt_mask *)value->own_lanes =
            (get_predicate(value) & ~gang->active) | (bits & gang->active);
    }
    value->view = (struct simt_operand){value->own_lanes, SIZE_MAX};
    value->shape = SHAPE_VARYING;
}

void simt_merge_affine(const struct simt_gang *gang, struct simt_value *value, uint64_t base,
                       uint64_t column_step, uint64_t row_step)
{
    struct simt_value source = {.shared_lanes = gang->worker->scratch[0],
                                .own_lanes = gang->worker->scratch[1],
                                .lane_bytes = value->lane_bytes};
    assign_affine(&source, (struct affine){base, column_step, row_step});
    if (!value->shape || memcmp(&source.affine, &value->affine, sizeof source.affine) != 0)
        simt_merge_lanes(gang, value, get_view(gang, &source));
}
