/* How a warp's registers hold a matrix, for mma and wmma. */
#pragma once

#include "../arithmetic/elementwise.h"

/* A row's variant. wmma.load and wmma.store add the role, shifted by SIMT_ROLE_SHIFT. */
#define SIMT_SHAPE(m, n, k) ((m) | (n) << 8 | (k) << 16)

enum { SIMT_ROLE_SHIFT = 28, SIMT_MAX_FRAGMENT_UNITS = 16, SIMT_MAX_MATRIX_BYTES = 2048 };

/* D = A B + C, where A is m by k and B is k by n. D has the layout of C. */
enum simt_matrix_role { SIMT_MATRIX_A, SIMT_MATRIX_B, SIMT_MATRIX_C };

struct simt_shape {
    unsigned m, n, k;
};

static inline struct simt_shape simt_get_shape(const struct simt_form *form)
{
    return (struct simt_shape){form->variant & 0xff, form->variant >> 8 & 0xff,
                               form->variant >> 16 & 0xfff};
}

struct simt_matrix {
    unsigned row_count, column_count, element_bits;
    bool is_column_major;
    const char *layout; /* see fragment.c */
};

struct simt_matrix simt_describe_matrix(struct simt_shape shape, enum simt_matrix_role role,
                                        enum ptx_type type);

/* Maps registers to a dense array of units. A unit is an element, or all the elements of a
   register. Unit i of a lane has the index lane_offsets[lane] + unit_offsets[i]. */
struct simt_fragment {
    uint16_t lane_offsets[SIMT_WARP_SIZE], unit_offsets[SIMT_MAX_FRAGMENT_UNITS];
    unsigned unit_count, unit_bytes, register_count;
};

/* element_bits must be at least 8. */
struct simt_fragment simt_map_elements(struct simt_matrix matrix);
/* The units are those of the matrix that results from packing each register's elements into one. */
struct simt_fragment simt_map_registers(struct simt_matrix matrix);
/* Whether the two maps give the same bytes. */
bool simt_has_contiguous_registers(struct simt_matrix matrix);

/* registers points to the fragment's first operand. */
void simt_read_fragment(const struct simt_fragment *fragment, const struct simt_operand *registers,
                        size_t warp, void *units);
void simt_write_fragment(const struct simt_fragment *fragment, const struct simt_operand *registers,
                         size_t warp, const void *units);

/* Rows of mma and wmma.mma. */
#define SIMT_PRODUCT_ROW(opcode, m, n, k, suffixes, signature, handler)         \
    {                                                                           \
        opcode ".sync.aligned.m" #m "n" #n "k" #k suffixes, signature, handler, \
            SIMT_SHAPE(m, n, k), SIMT_WARP_WIDE                                 \
    }
#define SIMT_MMA_ROW(m, n, k, types, signature, handler) \
    SIMT_PRODUCT_ROW("mma", m, n, k, ".row.col" types, signature, handler)
#define SIMT_WMMA_ROW(m, n, k, types, signature, handler) \
    SIMT_PRODUCT_ROW("wmma.mma", m, n, k, ".row|col.row|col" types, signature, handler)
