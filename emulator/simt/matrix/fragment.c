/* A layout assigns the bits of a lane's number (capital letters) and of an element's index in the
   lane (small letters) to the row (r) and the column (c), each from the lowest bit. q selects one
   of several matrices. A letter is skipped once its dimension has all its bits.

   The first letter is the direction in which a register packs its elements. It stands for as many
   bits as that takes. */
#include "fragment.h"

#include "../scalar/scalar.h"

#include <string.h>

struct simt_matrix simt_describe_matrix(struct simt_shape shape, enum simt_matrix_role role,
                                        enum ptx_type type)
{
    /* wmma.m8n32k16 is the transpose of wmma.m32n8k16. */
    static const char *const layouts[][3] = {{"cCCRRRrccr", "rRRCCCrrcc", "cCCRRRrcr"},
                                             {"cCCRRRcc", "rRRCCCcrrc", "rRRCCCcc"}};
    struct simt_matrix matrix = {role == SIMT_MATRIX_B ? shape.k : shape.m,
                                 role == SIMT_MATRIX_A ? shape.k : shape.n,
                                 simt_get_type_bits(type), false, layouts[shape.n == 32][role]};
    /* A lane has pairs of adjacent accumulators, whatever their size. */
    if (role == SIMT_MATRIX_C && matrix.element_bits >= 32)
        matrix.layout = shape.n == 32 ? "rrRRCCCcc" : "ccCCRRRrcr";
    return matrix;
}

static unsigned get_packed_count(struct simt_matrix matrix)
{
    return SIMT_MAX(32 / matrix.element_bits, 1);
}

/* Adds step to the offsets whose index has this bit. */
SIMT_INLINE void add_step(uint16_t *offsets, uint16_t count, uint16_t bit, unsigned step)
{
    for (uint16_t i = 0; i < count; i++)
        offsets[i] = (uint16_t)(offsets[i] + ((uint16_t)(i & bit) ? (uint16_t)step : 0));
}

/* matrix is in units, of which packed_count fill a register. */
static struct simt_fragment map_units(struct simt_matrix matrix, unsigned packed_count)
{
    struct simt_fragment fragment = {.unit_count = 1, .unit_bytes = matrix.element_bits / 8};
    /* For r, c and q: what the next bit adds to an offset, and where the dimension ends. */
    const unsigned area = matrix.row_count * matrix.column_count;
    unsigned steps[] = {matrix.column_count, 1, area},
             limits[] = {area, matrix.column_count, UINT32_MAX};
    if (matrix.is_column_major) {
        steps[0] = 1, limits[0] = matrix.row_count;
        steps[1] = matrix.row_count, limits[1] = area;
    }
    uint16_t lane_bit = 1;
    for (const char *letter = matrix.layout + (packed_count == 1); *letter;
         letter += fragment.unit_count >= packed_count) {
        size_t dimension = (*letter | ' ') == 'r' ? 0 : (*letter | ' ') == 'c' ? 1 : 2;
        if (*letter < 'a') {
            add_step(fragment.lane_offsets, SIMT_WARP_SIZE, lane_bit, steps[dimension]);
            lane_bit *= 2;
        } else if (steps[dimension] < limits[dimension]) {
            add_step(fragment.unit_offsets, SIMT_MAX_FRAGMENT_UNITS, (uint16_t)fragment.unit_count,
                     steps[dimension]);
            fragment.unit_count *= 2;
        }
        steps[dimension] *= 2;
    }
    fragment.register_count = fragment.unit_count / packed_count;
    return fragment;
}

struct simt_fragment simt_map_elements(struct simt_matrix matrix)
{
    return map_units(matrix, get_packed_count(matrix));
}

struct simt_fragment simt_map_registers(struct simt_matrix matrix)
{
    *(*matrix.layout == 'r' ? &matrix.row_count : &matrix.column_count) /= get_packed_count(matrix);
    matrix.element_bits *= get_packed_count(matrix);
    return map_units(matrix, 1);
}

bool simt_has_contiguous_registers(struct simt_matrix matrix)
{
    return matrix.is_column_major == (*matrix.layout == 'r');
}

/* Copies the units of run_length adjacent lanes at a time. Offsets are additive in the bits of a
   lane's number, so four of them and one for each quad suffice. */
SIMT_INLINE void copy_units(const struct simt_fragment *fragment,
                            const struct simt_operand *registers, size_t warp, char *units,
                            bool is_write, size_t unit_bytes, size_t run_length)
{
    const size_t lane_bytes = SIMT_MAX(unit_bytes, 4), packed_count = lane_bytes / unit_bytes;
    const size_t in_quad[] = {0, fragment->lane_offsets[1], fragment->lane_offsets[2],
                              fragment->lane_offsets[3]};
    for (size_t unit = 0; unit < fragment->unit_count; unit++) {
        const struct simt_operand operand = registers[unit / packed_count];
        char *lanes = (char *)operand.lanes +
                      (warp & operand.index_mask) * SIMT_WARP_SIZE * lane_bytes +
                      unit % packed_count * unit_bytes;
        char *matrix = units + fragment->unit_offsets[unit] * unit_bytes;
#pragma GCC unroll 8
        for (size_t first_lane = 0; first_lane < SIMT_WARP_SIZE; first_lane += 4) {
            char *quad = matrix + fragment->lane_offsets[first_lane] * unit_bytes;
#pragma GCC unroll 4
            for (size_t i = 0; i < 4; i += run_length) {
                char *in_register = lanes + (first_lane + i) * lane_bytes,
                     *in_matrix = quad + in_quad[i] * unit_bytes;
                memcpy(is_write ? in_register : in_matrix, is_write ? in_matrix : in_register,
                       unit_bytes * run_length);
            }
        }
    }
}

/* The constant sizes make each memcpy one instruction. */
SIMT_INLINE void copy_fragment(const struct simt_fragment *fragment,
                               const struct simt_operand *registers, size_t warp, char *units,
                               bool is_write)
{
    if (fragment->unit_bytes == 4 && fragment->lane_offsets[1] == 1 &&
        fragment->lane_offsets[2] == 2)
        copy_units(fragment, registers, warp, units, is_write, 4, 4);
    else if (fragment->unit_bytes == 8)
        copy_units(fragment, registers, warp, units, is_write, 8, 1);
    else if (fragment->unit_bytes == 4)
        copy_units(fragment, registers, warp, units, is_write, 4, 1);
    else if (fragment->unit_bytes == 2)
        copy_units(fragment, registers, warp, units, is_write, 2, 1);
    else
        copy_units(fragment, registers, warp, units, is_write, 1, 1);
}

void simt_read_fragment(const struct simt_fragment *fragment, const struct simt_operand *registers,
                        size_t warp, void *units)
{
    copy_fragment(fragment, registers, warp, units, false);
}

void simt_write_fragment(const struct simt_fragment *fragment, const struct simt_operand *registers,
                         size_t warp, const void *units)
{
    copy_fragment(fragment, registers, warp, (char *)units, true);
}
