/* The matrix products that equal a loop of scalar operations: those of integers and of f64, and
   mma.m8n8k4 of f16. */
#include "../arithmetic/floating_point.h"
#include "../scalar/float_format.h"
#include "../scalar/scalar.h"
#include "fragment.h"

union units {
    uint16_t halves[SIMT_MAX_MATRIX_BYTES / 2];
    uint32_t words[SIMT_MAX_MATRIX_BYTES / 4];
    double doubles[SIMT_MAX_MATRIX_BYTES / 8];
};

/* A and C are row-major, and B is column-major. */
struct product {
    const struct simt_call *call;
    struct simt_shape shape;
    union units a, b, c, d;
};

typedef void element_function(struct product *product, size_t index, size_t row, size_t column);

/* fragments are in the order of the operands: D, A, B and C. */
static void compute_products(const struct simt_call *call, const struct simt_fragment fragments[4],
                             size_t matrix_count, element_function *compute_element)
{
    struct product product;
    const struct simt_shape shape = product.shape = simt_get_shape(call->form);
    const struct simt_operand *a = call->operands + fragments[0].register_count;
    const struct simt_operand *b = a + fragments[1].register_count,
                              *c = b + fragments[2].register_count;
    product.call = call;
    SIMT_EACH_WARP(warp, call) {
        simt_read_fragment(&fragments[1], a, warp, &product.a);
        simt_read_fragment(&fragments[2], b, warp, &product.b);
        simt_read_fragment(&fragments[3], c, warp, &product.c);
        for (size_t row = 0; row < matrix_count * shape.m; row++)
            for (size_t column = 0; column < shape.n; column++)
                compute_element(&product, row * shape.n + column, row,
                                row / shape.m * shape.n + column);
        simt_write_fragment(&fragments[0], call->operands, warp, &product.d);
    }
}

static void compute_single_product(const struct simt_call *call, element_function *compute_element)
{
    const uint8_t *types = call->form->types;
    struct simt_shape shape = simt_get_shape(call->form);
    struct simt_matrix b = simt_describe_matrix(shape, SIMT_MATRIX_B, types[2]);
    b.is_column_major = true;
    struct simt_fragment c =
        simt_map_elements(simt_describe_matrix(shape, SIMT_MATRIX_C, types[0]));
    struct simt_fragment fragments[] = {
        c, simt_map_registers(simt_describe_matrix(shape, SIMT_MATRIX_A, types[1])),
        simt_map_registers(b), c};
    compute_products(call, fragments, 1, compute_element);
}

static int32_t multiply_words(const struct simt_call *call, uint32_t a, uint32_t b, unsigned width)
{
    if (width == 1)
        return __builtin_popcount(simt_has_modifier(call, SIMT_XOR) ? a ^ b : a & b);
    const enum ptx_type signed_type = width == 8 ? PTX_S8 : PTX_S4;
    int32_t sum = 0;
    for (unsigned shift = 0; shift < 32; shift += width)
        sum += (int32_t)simt_extend_bits(a >> shift, width, call->form->types[1] == signed_type) *
               (int32_t)simt_extend_bits(b >> shift, width, call->form->types[2] == signed_type);
    return sum;
}

static void compute_integer_element(struct product *product, size_t index, size_t row,
                                    size_t column)
{
    unsigned width = simt_get_type_bits(product->call->form->types[1]),
             word_count = product->shape.k * width / 32;
    int64_t sum = (int32_t)product->c.words[index];
    for (size_t i = 0; i < word_count; i++)
        sum += multiply_words(product->call, product->a.words[row * word_count + i],
                              product->b.words[column * word_count + i], width);
    bool is_saturated = simt_has_modifier(product->call, SIMT_SATFINITE);
    product->d.words[index] = (uint32_t)(is_saturated ? simt_saturate_integer(sum, 32, true) : sum);
}

static void multiply_integers(const struct simt_call *call)
{
    compute_single_product(call, compute_integer_element);
}

static void compute_f64_element(struct product *product, size_t index, size_t row, size_t column)
{
    const size_t depth = product->shape.k;
    double sum = product->c.doubles[index];
    for (size_t k = 0; k < depth; k++)
        sum = simt_multiply_add_f64(product->a.doubles[row * depth + k],
                                    product->b.doubles[column * depth + k], sum);
    product->d.doubles[index] = sum;
}

static void multiply_doubles(const struct simt_call *call)
{
    if (simt_has_directed_rounding(call->form))
        simt_set_rounding_mode(call->form);
    compute_single_product(call, compute_f64_element);
    simt_reset_rounding_mode();
}

static float read_float(const union units *units, enum ptx_type type, size_t index)
{
    return (float)simt_decode_float(simt_get_float_format(type),
                                    type == PTX_F16 ? units->halves[index] : units->words[index]);
}

static void compute_quad_element(struct product *product, size_t index, size_t row, size_t column)
{
    const uint8_t *types = product->call->form->types;
    float sum = 0;
    for (size_t k = 0; k < 4; k++)
        sum += read_float(&product->a, PTX_F16, row * 4 + k) *
               read_float(&product->b, PTX_F16, column * 4 + k);
    sum += read_float(&product->c, types[3], index);
    uint64_t bits = simt_encode_float(simt_get_float_format(types[0]), sum, SIMT_TO_NEAREST_EVEN);
    if (types[0] == PTX_F16)
        product->d.halves[index] = (uint16_t)bits;
    else
        product->d.words[index] = (uint32_t)bits;
}

static struct simt_fragment map_quad_accumulator(enum ptx_type type)
{
    return simt_map_elements(type == PTX_F16 ? (struct simt_matrix){8, 8, 16, false, "cccRRQQR"}
                                             : (struct simt_matrix){8, 8, 32, false, "ccRrCcQQR"});
}

/* Each pair of quads computes a product of its own. */
static void multiply_in_quad_pairs(const struct simt_call *call)
{
    const unsigned column_major_mask = call->form->column_major_mask;
    struct simt_fragment fragments[] = {
        map_quad_accumulator(call->form->types[0]),
        simt_map_elements(
            (struct simt_matrix){8, 4, 16, false, column_major_mask & 1 ? "rrCCQQR" : "ccRRQQR"}),
        simt_map_elements(
            (struct simt_matrix){4, 8, 16, true, column_major_mask & 2 ? "rrCCQQC" : "ccRRQQC"}),
        map_quad_accumulator(call->form->types[3])};
    compute_products(call, fragments, 4, compute_quad_element);
}

#define BYTES ".satfinite?.s32.u8|s8.u8|s8.s32"
#define NIBBLES ".satfinite?.s32.u4|s4.u4|s4.s32"
#define BITS ".and|xor.popc.s32.b1.b1.s32"
#define DOUBLES SIMT_ROUNDING "?.f64.f64.f64.f64"
#define INTEGER_ROWS(m, k, nibble_k, bit_k, signature)                       \
    SIMT_MMA_ROW(m, 8, k, BYTES, signature, multiply_integers),              \
        SIMT_MMA_ROW(m, 8, nibble_k, NIBBLES, signature, multiply_integers), \
        SIMT_MMA_ROW(m, 8, bit_k, BITS, signature, multiply_integers)
#define QUAD_ROW(types, signature) \
    SIMT_PRODUCT_ROW("mma", 8, 8, 4, ".row|col.row|col" types, signature, multiply_in_quad_pairs)

static const struct simt_row rows[] = {
    INTEGER_ROWS(8, 16, 32, 128, "=2s32,1b32,1b32,2s32"),
    INTEGER_ROWS(16, 16, 32, 128, "=4s32,2b32,1b32,4s32"),
    INTEGER_ROWS(16, 32, 64, 256, "=4s32,4b32,2b32,4s32"),
    SIMT_WMMA_ROW(16, 16, 16, BYTES, "=8s32,2b32,2b32,8s32", multiply_integers),
    SIMT_WMMA_ROW(8, 32, 16, BYTES, "=8s32,1b32,4b32,8s32", multiply_integers),
    SIMT_WMMA_ROW(32, 8, 16, BYTES, "=8s32,4b32,1b32,8s32", multiply_integers),
    SIMT_WMMA_ROW(8, 8, 32, NIBBLES, "=2s32,1b32,1b32,2s32", multiply_integers),
    SIMT_WMMA_ROW(8, 8, 128, BITS, "=2s32,1b32,1b32,2s32", multiply_integers),
    SIMT_MMA_ROW(8, 8, 4, DOUBLES, "=2T,1T,1T,2T", multiply_doubles),
    SIMT_MMA_ROW(16, 8, 4, DOUBLES, "=4T,2T,1T,4T", multiply_doubles),
    SIMT_MMA_ROW(16, 8, 8, DOUBLES, "=4T,4T,2T,4T", multiply_doubles),
    SIMT_MMA_ROW(16, 8, 16, DOUBLES, "=4T,8T,4T,4T", multiply_doubles),
    SIMT_WMMA_ROW(8, 8, 4, DOUBLES, "=2T,1T,1T,2T", multiply_doubles),
    QUAD_ROW(".f16.f16.f16.f16", "=4b32,2b32,2b32,4b32"),
    QUAD_ROW(".f32.f16.f16.f16", "=8f32,2b32,2b32,4b32"),
    QUAD_ROW(".f32.f16.f16.f32", "=8f32,2b32,2b32,8f32"),
};
SIMT_DEFINE_FAMILY(exact_product, rows);
