/* The floating-point forms of mma and wmma.mma. */
#include "tensor_core.h"

#include "half.h"

#include <stdlib.h>

union units {
    _Alignas(64) float floats[MAX_ELEMENT_COUNT];
    uint32_t words[MAX_ELEMENT_COUNT];
    uint16_t halves[MAX_ELEMENT_COUNT];
    uint8_t bytes[MAX_ELEMENT_COUNT];
};

/* Every count is a multiple of the warp size. */
#define EACH_ELEMENT(index, count)                                                           \
    for (size_t index##_start = 0; index##_start < (count); index##_start += SIMT_WARP_SIZE) \
    SIMT_VECTORIZE for (size_t index##_lane = 0, index = index##_start;                      \
                        index##_lane < SIMT_WARP_SIZE; index##_lane++, index++)

/* Exact. The GPU also computes with 8-bit elements as f16. */
SIMT_INLINE float widen_e4m3(uint8_t bits)
{
    uint32_t magnitude = bits & 0x7fU;
    float value = magnitude < 8 ? (float)magnitude * 0x1p-9F
                                : simt_decode_f32((magnitude << 20) + (120U << 23));
    return magnitude == 0x7f ? NAN : bits & 0x80 ? -value : value;
}

/* NOLINTBEGIN(clang-analyzer-core.*): it cannot relate the counts to the initialized elements. */
static void widen_elements(float *values, const union units *units, enum ptx_type type,
                           size_t count)
{
    uint16_t halves[MAX_ELEMENT_COUNT];
    if (type == PTX_E5M2)
        EACH_ELEMENT(i, count)
            halves[i] = (uint16_t)(units->bytes[i] << 8);
    if (type == PTX_F16 || type == PTX_E5M2)
        simt_widen_f16_array(values, type == PTX_F16 ? units->halves : halves, count);
    else if (type == PTX_E4M3)
        EACH_ELEMENT(i, count)
            values[i] = widen_e4m3(units->bytes[i]);
    else if (type == PTX_BF16)
        EACH_ELEMENT(i, count)
            values[i] = simt_widen_bf16(units->halves[i]);
    else
        EACH_ELEMENT(i, count)
            values[i] =
                simt_decode_f32(units->words[i] & (type == PTX_TF32 ? 0xffffe000 : UINT32_MAX));
}

static void decode_matrix(struct matrix *matrix, const union units *units, enum ptx_type type,
                          size_t count)
{
    const int16_t min_exponent =
        type == PTX_F32 || type == PTX_TF32 || type == PTX_BF16 ? -126 : -14;
    int16_t magnitude = 0;
    widen_elements(matrix->values, units, type, count);
    for (size_t i = 0; i < (count & -(size_t)SIMT_WARP_SIZE); i++) {
        /* The exponent field, or -1 for a zero */
        int16_t field = (int16_t)((int32_t)(simt_encode_f32(matrix->values[i]) << 1 >> 24) -
                                  (matrix->values[i] == 0));
        int16_t exponent = (int16_t)(field - 127),
                distance = (int16_t)(field < 0 ? 0 : abs(exponent));
        matrix->exponents[i] =
            (int16_t)(field < 0 ? ZERO_EXPONENT : SIMT_MAX(exponent, min_exponent));
        magnitude = (int16_t)SIMT_MAX(magnitude, distance);
    }
    matrix->max_exponent_magnitude = magnitude;
}
/* NOLINTEND(clang-analyzer-core.*) */

struct operand {
    struct simt_fragment fragment;
    enum ptx_type type;
    const struct simt_operand *registers;
    size_t element_count;
};

static struct operand map_operand(struct simt_shape shape, enum simt_matrix_role role,
                                  enum ptx_type type, const struct simt_operand *registers)
{
    struct simt_matrix matrix = simt_describe_matrix(shape, role, type);
    return (struct operand){simt_has_contiguous_registers(matrix) ? simt_map_registers(matrix)
                                                                  : simt_map_elements(matrix),
                            type, registers, (size_t)matrix.row_count * matrix.column_count};
}

static void read_matrix(struct matrix *matrix, const struct operand *operand, size_t warp)
{
    union units units;
    simt_read_fragment(&operand->fragment, operand->registers, warp, &units);
    decode_matrix(matrix, &units, operand->type, operand->element_count);
}

static void compute_product(const struct operand operands[4], struct simt_shape shape, size_t warp)
{
    struct product product;

    product.is_f16 = operands[0].type == PTX_F16;
    read_matrix(&product.a, &operands[1], warp);
    read_matrix(&product.b, &operands[2], warp);
    read_matrix(&product.c, &operands[3], warp);
    union units results, halves;
    compute_elements(results.floats, &product, shape);
    if (product.is_f16)
        simt_narrow_to_f16_array(halves.halves, results.floats, operands[0].element_count);
    simt_write_fragment(&operands[0].fragment, operands[0].registers, warp,
                        product.is_f16 ? &halves : &results);
}

/* wmma.mma of f16 names only the types of D and C, and has eight registers for each factor. */
static void multiply_matrices(const struct simt_call *call)
{
    const struct simt_shape shape = simt_get_shape(call->form);
    const uint8_t *types = call->form->types,
                  implicit_types[] = {types[0], PTX_F16, PTX_F16, types[1]};
    const bool has_implicit_types = types[2] == PTX_NO_TYPE;
    const struct simt_operand *registers = call->operands;
    struct operand operands[4];
    for (size_t i = 0; i < 4; i++) {
        enum simt_matrix_role role = i ? (enum simt_matrix_role)(i - 1) : SIMT_MATRIX_C;
        operands[i] =
            map_operand(shape, role, (has_implicit_types ? implicit_types : types)[i], registers);
        registers +=
            has_implicit_types && role != SIMT_MATRIX_C ? 8 : operands[i].fragment.register_count;
    }
    SIMT_EACH_WARP(warp, call)
        compute_product(operands, shape, warp);
}

#define MMA_ROWS(k, types, factors)                                                           \
    SIMT_MMA_ROW(16, 8, k, ".f32" types ".f32", "=4f32," factors ",4f32", multiply_matrices), \
        SIMT_MMA_ROW(16, 8, k, ".f16" types ".f16", "=2b32," factors ",2b32", multiply_matrices)
#define WMMA_ROWS(m, n, bf16_factors)                                                   \
    SIMT_WMMA_ROW(m, n, 16, ".f32.f32", "=8f32,8b32,8b32,8f32", multiply_matrices),     \
        SIMT_WMMA_ROW(m, n, 16, ".f32.f16", "=8f32,8b32,8b32,4b32", multiply_matrices), \
        SIMT_WMMA_ROW(m, n, 16, ".f16.f32", "=4b32,8b32,8b32,8f32", multiply_matrices), \
        SIMT_WMMA_ROW(m, n, 16, ".f16.f16", "=4b32,8b32,8b32,4b32", multiply_matrices), \
        SIMT_WMMA_ROW(m, n, 16, ".f32.bf16.bf16.f32", "=8f32," bf16_factors ",8f32",    \
                      multiply_matrices)

static const struct simt_row rows[] = {
    MMA_ROWS(8, ".f16|bf16.f16|bf16", "2b32,1b32"),
    MMA_ROWS(16, ".f16|bf16.f16|bf16", "4b32,2b32"),
    MMA_ROWS(4, ".tf32.tf32", "2b32,1b32"),
    MMA_ROWS(8, ".tf32.tf32", "4b32,2b32"),
    MMA_ROWS(16, ".e4m3|e5m2.e4m3|e5m2", "2b32,1b32"),
    MMA_ROWS(32, ".e4m3|e5m2.e4m3|e5m2", "4b32,2b32"),
    WMMA_ROWS(16, 16, "4b32,4b32"),
    WMMA_ROWS(8, 32, "2b32,8b32"),
    WMMA_ROWS(32, 8, "8b32,2b32"),
    SIMT_WMMA_ROW(16, 16, 8, ".f32.tf32.tf32.f32", "=8f32,4b32,4b32,8f32", multiply_matrices),
};
SIMT_DEFINE_FAMILY(tensor_core, rows);
