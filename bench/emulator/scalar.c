#include "formulas.h"
#include "half_conversion.h"

#include <string.h>

/* Defines compute_NAME. The body follows, with typed input and output. */
#define SCALAR_WORKLOAD(name, input_type, output_type)                    \
    static void run_##name(const input_type *input, output_type *output); \
    void compute_##name(const void *input, void *output)                  \
    {                                                                     \
        run_##name(input, output);                                        \
    }                                                                     \
    static void run_##name(const input_type *input, output_type *output)

SCALAR_WORKLOAD(saxpy, float, float)
{
    for (unsigned i = 0; i < VECTOR_LENGTH; i++)
        output[i] = 3 * input[i] + input[VECTOR_LENGTH + i];
}

SCALAR_WORKLOAD(stencil, float, float)
{
    for (int y = 0; y < IMAGE_SIDE; y++)
        for (int x = 0; x < IMAGE_SIDE; x++)
            output[y * IMAGE_SIDE + x] = apply_stencil(input, x, y);
}

SCALAR_WORKLOAD(transpose, float, float)
{
    for (unsigned y = 0; y < IMAGE_SIDE; y++)
        for (unsigned x = 0; x < IMAGE_SIDE; x++)
            output[y * IMAGE_SIDE + x] = input[x * IMAGE_SIDE + y];
}

SCALAR_WORKLOAD(gather, uint32_t, uint32_t)
{
    for (unsigned row = 0; row < SPARSE_ROW_COUNT; row++)
        output[row] = gather_row(input, row);
}

SCALAR_WORKLOAD(collatz, uint32_t, uint32_t)
{
    for (unsigned i = 0; i < COLLATZ_COUNT; i++)
        output[i] = count_collatz_steps(i + *input % 2);
}

SCALAR_WORKLOAD(philox, uint32_t, uint64_t)
{
    for (unsigned i = 0; i < PHILOX_COUNT; i++)
        output[i] = generate_philox(i, *input);
}

SCALAR_WORKLOAD(black_scholes, float, float)
{
    for (unsigned i = 0; i < OPTION_COUNT; i++)
        output[i] = price_option(input, i);
}

SCALAR_WORKLOAD(n_body, struct body, float)
{
    for (unsigned i = 0; i < BODY_COUNT; i++)
        accelerate_body(input, i, output);
}

SCALAR_WORKLOAD(product, float, float)
{
    for (unsigned row = 0; row < MATRIX_SIDE; row++)
        for (unsigned column = 0; column < MATRIX_SIDE; column++) {
            float sum = 0;
            for (unsigned k = 0; k < MATRIX_SIDE; k++)
                sum += input[row * MATRIX_SIDE + k] * input[MATRIX_AREA + k * MATRIX_SIDE + column];
            output[row * MATRIX_SIDE + column] = sum;
        }
}

SCALAR_WORKLOAD(reduction, uint32_t, uint32_t)
{
    uint32_t sum = 0;
    for (unsigned i = 0; i < VECTOR_LENGTH; i++)
        sum += input[i];
    *output = sum;
}

SCALAR_WORKLOAD(scan, uint32_t, uint32_t)
{
    for (unsigned start = 0; start < SCAN_LENGTH; start += SEGMENT_LENGTH)
        for (uint32_t i = start, sum = 0; i < start + SEGMENT_LENGTH; i++)
            output[i] = sum += input[i];
}

SCALAR_WORKLOAD(histogram, uint8_t, uint32_t)
{
    memset(output, 0, BIN_COUNT * sizeof *output);
    for (unsigned i = 0; i < VECTOR_LENGTH; i++)
        output[input[i]]++;
}

SCALAR_WORKLOAD(sort, uint32_t, uint32_t)
{
    memcpy(output, input, SORT_LENGTH * sizeof *output);
    for (uint32_t *keys = output; keys < output + SORT_LENGTH; keys += SEGMENT_LENGTH)
        for (unsigned run_length = 2; run_length <= SEGMENT_LENGTH; run_length *= 2)
            for (unsigned stride = run_length / 2; stride; stride /= 2)
                for (unsigned i = 0; i < SEGMENT_LENGTH / 2; i++)
                    order_pair(keys, i, run_length, stride);
}

SCALAR_WORKLOAD(half_polynomial, uint16_t, uint16_t)
{
    for (unsigned i = 0; i < 2 * HALF_PAIR_COUNT; i++) {
        uint16_t sum = input[i];
        for (int degree = 0; degree < HALF_POLYNOMIAL_DEGREE; degree++)
            sum = narrow_to_half(widen_half(sum) * widen_half(input[i]) + 0.25F);
        output[i] = sum;
    }
}

/* The second matrix is column-major. */
SCALAR_WORKLOAD(tensor_product, uint16_t, float)
{
    for (unsigned row = 0; row < MATRIX_SIDE; row++)
        for (unsigned column = 0; column < MATRIX_SIDE; column++) {
            float sum = 0;
            for (unsigned k = 0; k < MATRIX_SIDE; k++)
                sum += widen_half(input[row * MATRIX_SIDE + k]) *
                       widen_half(input[MATRIX_AREA + column * MATRIX_SIDE + k]);
            output[row * MATRIX_SIDE + column] = sum;
        }
}
