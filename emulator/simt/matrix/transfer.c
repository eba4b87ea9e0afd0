/* The instructions that move matrices: wmma.load, wmma.store, ldmatrix, stmatrix and movmatrix. */
#include "fragment.h"

#include <string.h>

/* A matrix in memory is a number of lines, which are its rows or its columns. */
struct transfer {
    struct simt_matrix matrix;
    struct simt_fragment fragment;
    size_t line_count, line_bytes, address_index;
    bool is_store, has_stride;
};

static struct transfer plan_transfer(const struct simt_call *call)
{
    const struct simt_form *form = call->form;
    struct simt_matrix matrix = simt_describe_matrix(
        simt_get_shape(form), form->variant >> SIMT_ROLE_SHIFT, form->types[0]);
    matrix.is_column_major = form->column_major_mask;
    struct transfer transfer = {
        .matrix = matrix, .address_index = form->output_count, .is_store = !form->output_count};
    transfer.fragment = simt_has_contiguous_registers(matrix) ? simt_map_registers(matrix)
                                                              : simt_map_elements(matrix);
    transfer.line_count = matrix.is_column_major ? matrix.column_count : matrix.row_count;
    transfer.line_bytes =
        (matrix.is_column_major ? matrix.row_count : matrix.column_count) * matrix.element_bits / 8;
    transfer.has_stride = form->operand_types[form->operand_count - 1] == PTX_U32;
    return transfer;
}

/* All lanes must give the same address and stride. */
static void copy_lines(const struct simt_call *call, const struct transfer *transfer, size_t warp,
                       char *units)
{
    size_t lane = (size_t)__builtin_ctz(call->lane_masks[warp]), size = transfer->line_bytes;
    uint64_t address = SIMT_LANES(uint64_t, call->operands[transfer->address_index], warp)[lane];
    uint64_t stride_bytes = size;
    if (transfer->has_stride)
        stride_bytes = (uint64_t)SIMT_LANES(uint32_t, call->operands[call->form->operand_count - 1],
                                            warp)[lane] *
                       transfer->matrix.element_bits / 8;
    for (size_t line = 0; line < transfer->line_count;
         line++, address += stride_bytes, units += size) {
        void *memory = simt_resolve_address(call, warp, lane, address, size,
                                            transfer->fragment.unit_bytes, transfer->is_store);
        memcpy(transfer->is_store ? memory : units, transfer->is_store ? units : memory, size);
    }
}

/* A fragment of f16 has eight registers, however few the matrix needs. The others repeat them. */
static void load_fragment(const struct simt_call *call)
{
    const struct transfer transfer = plan_transfer(call);
    const size_t register_count = transfer.fragment.register_count;
    _Alignas(64) char units[SIMT_MAX_MATRIX_BYTES];
    SIMT_EACH_WARP(warp, call) {
        copy_lines(call, &transfer, warp, units);
        simt_write_fragment(&transfer.fragment, call->operands, warp, units);
        for (size_t i = register_count; i < call->form->output_count; i++)
            memcpy(SIMT_LANES(uint32_t, call->operands[i], warp),
                   SIMT_LANES(uint32_t, call->operands[i - register_count], warp),
                   SIMT_WARP_SIZE * sizeof(uint32_t));
    }
}

static void store_fragment(const struct simt_call *call)
{
    const struct transfer transfer = plan_transfer(call);
    _Alignas(64) char units[SIMT_MAX_MATRIX_BYTES];
    SIMT_EACH_WARP(warp, call) {
        simt_read_fragment(&transfer.fragment, call->operands + 1, warp, units);
        copy_lines(call, &transfer, warp, units);
    }
}

/* The lanes of one register, in order, are a row-major tile. */
enum { TILE_SIDE = 8 };
typedef uint16_t tile[TILE_SIDE][TILE_SIDE];

static void copy_tile(const struct simt_call *call, void *result, const void *source)
{
    if (!simt_has_modifier(call, SIMT_TRANS)) {
        memcpy(result, source, sizeof(tile));
        return;
    }
    tile original, transposed;
    memcpy(original, source, sizeof original);
    for (size_t row = 0; row < TILE_SIDE; row++)
        for (size_t column = 0; column < TILE_SIDE; column++)
            transposed[row][column] = original[column][row];
    memcpy(result, transposed, sizeof transposed);
}

static void transpose_register(const struct simt_call *call)
{
    SIMT_EACH_WARP(warp, call)
        copy_tile(call, SIMT_LANES(uint32_t, call->operands[0], warp),
                  SIMT_LANES(uint32_t, call->operands[1], warp));
}

/* Each group of eight lanes has the addresses of one tile's rows. */
static void *resolve_row(const struct simt_call *call, size_t warp, size_t tile_index, size_t row)
{
    size_t lane = tile_index * TILE_SIDE + row, size = TILE_SIDE * sizeof(uint16_t);
    uint64_t address = SIMT_LANES(uint64_t, call->operands[call->form->output_count], warp)[lane];
    return simt_resolve_address(call, warp, lane, address, size, size, !call->form->output_count);
}

static void load_tiles(const struct simt_call *call)
{
    SIMT_EACH_WARP(warp, call)
        for (size_t i = 0; i < call->form->output_count; i++) {
            tile rows;
            for (size_t row = 0; row < TILE_SIDE; row++)
                memcpy(rows[row], resolve_row(call, warp, i, row), sizeof rows[row]);
            copy_tile(call, SIMT_LANES(uint32_t, call->operands[i], warp), rows);
        }
}

static void store_tiles(const struct simt_call *call)
{
    SIMT_EACH_WARP(warp, call)
        for (size_t i = 0; i + 1 < call->form->operand_count; i++) {
            tile rows;
            copy_tile(call, rows, SIMT_LANES(uint32_t, call->operands[i + 1], warp));
            for (size_t row = 0; row < TILE_SIDE; row++)
                memcpy(resolve_row(call, warp, i, row), rows[row], sizeof rows[row]);
        }
}

#define ROW(syntax, signature, handler, variant)            \
    {                                                       \
        syntax, signature, handler, variant, SIMT_WARP_WIDE \
    }
#define TILE_ROWS(count)                                                                          \
    ROW("ldmatrix.sync.aligned.m8n8.x" #count ".trans?.shared?.b16", "=" #count "b32,address",    \
        load_tiles, 0),                                                                           \
        ROW("stmatrix.sync.aligned.m8n8.x" #count ".trans?.shared?.b16", "address," #count "b32", \
            store_tiles, 0)
#define WITH_OPTIONAL_STRIDE(syntax, signature, handler, variant) \
    ROW(syntax, signature, handler, variant), ROW(syntax, signature ",u32", handler, variant)
#define TRANSFER_ROWS(operation, role, m, n, k, suffixes, signature, handler)            \
    WITH_OPTIONAL_STRIDE(                                                                \
        "wmma." operation ".sync.aligned.m" #m "n" #n "k" #k ".global|shared?" suffixes, \
        signature, handler, SIMT_SHAPE(m, n, k) | SIMT_MATRIX_##role << SIMT_ROLE_SHIFT)
#define LOAD_ROWS(name, role, m, n, k, suffixes, registers) \
    TRANSFER_ROWS("load." name, role, m, n, k, suffixes, "=" registers ",address", load_fragment)
#define FACTOR_ROWS(m, n, k, types, a_registers, b_registers)  \
    LOAD_ROWS("a", A, m, n, k, ".row|col" types, a_registers), \
        LOAD_ROWS("b", B, m, n, k, ".row|col" types, b_registers)
/* A byte cannot be split between lines. */
#define SUB_BYTE_FACTOR_ROWS(k, types)                \
    LOAD_ROWS("a", A, 8, 8, k, ".row" types, "1b32"), \
        LOAD_ROWS("b", B, 8, 8, k, ".col" types, "1b32")
#define ACCUMULATOR_ROWS(m, n, k, types, registers)                                  \
    LOAD_ROWS("c", C, m, n, k, ".row|col" types, registers),                         \
        TRANSFER_ROWS("store.d", C, m, n, k, ".row|col" types, "address," registers, \
                      store_fragment)
#define DEPTH_16_ROWS(m, n, bf16_a, bf16_b, byte_a, byte_b)                                        \
    FACTOR_ROWS(m, n, 16, ".f16", "8b32", "8b32"), FACTOR_ROWS(m, n, 16, ".bf16", bf16_a, bf16_b), \
        FACTOR_ROWS(m, n, 16, ".u8|s8", byte_a, byte_b),                                           \
        ACCUMULATOR_ROWS(m, n, 16, ".f16", "4b32"), ACCUMULATOR_ROWS(m, n, 16, ".f32|s32", "8T")

static const struct simt_row rows[] = {
    DEPTH_16_ROWS(16, 16, "4b32", "4b32", "2b32", "2b32"),
    DEPTH_16_ROWS(8, 32, "2b32", "8b32", "1b32", "4b32"),
    DEPTH_16_ROWS(32, 8, "8b32", "2b32", "4b32", "1b32"),
    FACTOR_ROWS(16, 16, 8, ".tf32", "4b32", "4b32"),
    ACCUMULATOR_ROWS(16, 16, 8, ".f32", "8T"),
    FACTOR_ROWS(8, 8, 4, ".f64", "1T", "1T"),
    ACCUMULATOR_ROWS(8, 8, 4, ".f64", "2T"),
    SUB_BYTE_FACTOR_ROWS(32, ".u4|s4"),
    ACCUMULATOR_ROWS(8, 8, 32, ".s32", "2T"),
    SUB_BYTE_FACTOR_ROWS(128, ".b1"),
    ACCUMULATOR_ROWS(8, 8, 128, ".s32", "2T"),
    TILE_ROWS(1),
    TILE_ROWS(2),
    TILE_ROWS(4),
    ROW("movmatrix.sync.aligned.m8n8.trans.b16", "=b32,b32", transpose_register, 0),
};
SIMT_DEFINE_FAMILY(matrix_transfer, rows);
