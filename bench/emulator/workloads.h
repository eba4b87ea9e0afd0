/* Each workload exists twice: as a kernel, and as a loop in scalar C over the same outputs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
    VECTOR_LENGTH = 1 << 24,
    IMAGE_SIDE = 2048,
    IMAGE_AREA = IMAGE_SIDE * IMAGE_SIDE,
    SPARSE_ROW_COUNT = 1 << 18,
    SPARSE_ROW_LENGTH = 16,
    COLLATZ_COUNT = 1 << 17,
    OPTION_COUNT = 1 << 20,
    BODY_COUNT = 4096,
    MATRIX_SIDE = 512,
    MATRIX_AREA = MATRIX_SIDE * MATRIX_SIDE,
    SEGMENT_LENGTH = 1024,
    SCAN_LENGTH = 1 << 22,
    SORT_LENGTH = 1 << 19,
    BIN_COUNT = 256,
    HALF_PAIR_COUNT = 1 << 20,
    HALF_POLYNOMIAL_DEGREE = 4,
    PHILOX_COUNT = 1 << 21,
    PHILOX_ROUND_COUNT = 10,
};

/* WORKLOAD(name, title, kind of input, input words, kind of output, output words) */
#define WORKLOADS(WORKLOAD)                                                                    \
    WORKLOAD(saxpy, "Streaming: saxpy", FLOATS, 2 * VECTOR_LENGTH, FLOATS, VECTOR_LENGTH)      \
    WORKLOAD(stencil, "Stencil: 5 points", FLOATS, IMAGE_AREA, FLOATS, IMAGE_AREA)             \
    WORKLOAD(transpose, "Tiled transpose", FLOATS, IMAGE_AREA, FLOATS, IMAGE_AREA)             \
    WORKLOAD(gather, "Gather: sparse rows", INTEGERS, SPARSE_ROW_COUNT *SPARSE_ROW_LENGTH,     \
             INTEGERS, SPARSE_ROW_COUNT)                                                       \
    WORKLOAD(collatz, "Divergent: Collatz", INTEGERS, 1, INTEGERS, COLLATZ_COUNT)              \
    WORKLOAD(philox, "Integer: Philox", INTEGERS, 1, INTEGERS, 2 * PHILOX_COUNT)               \
    WORKLOAD(black_scholes, "Transcendental: Black-Scholes", FLOATS, 3 * OPTION_COUNT, FLOATS, \
             OPTION_COUNT)                                                                     \
    WORKLOAD(n_body, "n-body", FLOATS, 4 * BODY_COUNT, FLOATS, 3 * BODY_COUNT)                 \
    WORKLOAD(product, "Tiled matrix product", FLOATS, 2 * MATRIX_AREA, FLOATS, MATRIX_AREA)    \
    WORKLOAD(reduction, "Reduction", INTEGERS, VECTOR_LENGTH, INTEGERS, 1)                     \
    WORKLOAD(scan, "Scan", INTEGERS, SCAN_LENGTH, INTEGERS, SCAN_LENGTH)                       \
    WORKLOAD(histogram, "Histogram", INTEGERS, VECTOR_LENGTH / 4, INTEGERS, BIN_COUNT)         \
    WORKLOAD(sort, "Bitonic sort", INTEGERS, SORT_LENGTH, INTEGERS, SORT_LENGTH)               \
    WORKLOAD(half_polynomial, "Half precision: polynomial", HALVES, HALF_PAIR_COUNT, HALVES,   \
             HALF_PAIR_COUNT)                                                                  \
    WORKLOAD(tensor_product, "Tensor core: wmma product", HALVES, MATRIX_AREA, FLOATS, MATRIX_AREA)

#ifdef __cplusplus
extern "C" {
#endif

typedef void workload_function(const void *input, void *output);
#define DECLARE(name, ...) workload_function launch_##name, compute_##name;
WORKLOADS(DECLARE)
#undef DECLARE

void launch_empty_kernel(void);

#ifdef __cplusplus
}
#endif
