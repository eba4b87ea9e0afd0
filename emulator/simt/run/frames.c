/* The values of a function's activation, and the gang's local memory. */
#include "../values.h"

enum { CACHE_LINE_BYTES = 64 };

void *simt_allocate_aligned(struct simt_worker *worker, size_t size)
{
    char *bytes = arena_allocate(&worker->arena, size + CACHE_LINE_BYTES, 1);
    return bytes + -(uintptr_t)bytes % CACHE_LINE_BYTES;
}

/* A special register that differs between threads is affine if the gang's rows allow it. */
static void load_thread_constant(const struct simt_gang *gang, struct simt_value *value,
                                 enum ptx_special_register special)
{
    const uint64_t base = simt_read_special_register(gang, special, 0);
    assign_affine(
        value,
        (struct affine){
            base, gang->last_column ? simt_read_special_register(gang, special, 1) - base : 0,
            gang->last_row ? simt_read_special_register(gang, special, gang->row_width) - base
                           : 0});
    bool is_affine = true;
    for (size_t lane = 0; lane < gang->lane_count; lane++) {
        const uint64_t bits = simt_read_special_register(gang, special, lane);
        is_affine &= bits == get_lane(gang, value, lane);
        if (value->lane_bytes == 8)
            ((uint64_t *)value->own_lanes)[lane] = bits;
        else
            ((uint32_t *)value->own_lanes)[lane] = (uint32_t)bits;
    }
    if (!is_affine) {
        value->shape = SHAPE_VARYING;
        value->view = (struct simt_operand){value->own_lanes, SIZE_MAX};
    }
}

static uint64_t get_variable_address(const struct simt_gang *gang, uint32_t index)
{
    struct simt_grid *grid = gang->worker->grid;
    const struct ptx_variable *variable = &simt_get_source(grid->launch->program)->variables[index];
    if (variable->space == PTX_SHARED)
        return simt_get_shared_address(grid->kernel, index);
    if (!variable->is_defined && !grid->launch->variable_addresses[index]) {
        simt_record_failure(grid, SIMT_UNSUPPORTED, "use of the undefined variable %.200s",
                            variable->name);
        longjmp(gang->worker->on_failure, WORKER_FAILED);
    }
    return grid->launch->variable_addresses[index];
}

static bool is_thread_constant(const struct constant *constant)
{
    return constant->kind == CONSTANT_SPECIAL_REGISTER && simt_is_thread_dependent(constant->index);
}

static uint32_t read_environment_register(const struct simt_launch *launch, uint64_t number)
{
    return number == 1 || number == 2
               ? (uint32_t)(launch->grid_workspace_address >> (number == 1 ? 32 : 0))
               : 0;
}

static uint64_t evaluate_constant(const struct simt_gang *gang, const struct constant *constant)
{
    switch (constant->kind) {
    case CONSTANT_VARIABLE_ADDRESS:
        return get_variable_address(gang, constant->index) + constant->value;
    case CONSTANT_PARAMETER:
        return read_extended((const char *)gang->worker->grid->launch->parameters + constant->value,
                             ptx_types[constant->index].size,
                             ptx_types[constant->index].type_class == PTX_CLASS_SIGNED);
    case CONSTANT_SPECIAL_REGISTER:
        if (constant->index == PTX_ENVREG)
            return read_environment_register(gang->worker->grid->launch, constant->value);
        return simt_read_special_register(gang, constant->index, 0);
    default:
        return constant->value;
    }
}

static void load_constants(const struct simt_gang *gang, struct simt_frame *frame, size_t count)
{
    const struct simt_code *code = frame->code;
    for (size_t i = 0; i < count; i++) {
        struct simt_value *value = &frame->values[code->register_count + i];
        if (is_thread_constant(&code->constants[i]))
            load_thread_constant(gang, value, code->constants[i].index);
        else
            assign_affine(value,
                          (struct affine){.base = evaluate_constant(gang, &code->constants[i])});
    }
}

void simt_load_block_constants(struct simt_gang *gang, struct simt_frame *frame)
{
    load_constants(gang, frame, frame->code->block_constant_count);
}

/* Gives the values their storage from bytes on, unless that is NULL. Returns its size. */
static size_t lay_out_values(const struct simt_gang *gang, struct simt_frame *frame, char *bytes)
{
    const struct simt_code *code = frame->code;
    size_t size = 0;
    for (uint32_t i = 0; i < code->register_count + code->constant_count; i++) {
        const struct constant *constant =
            i < code->register_count ? NULL : &code->constants[i - code->register_count];
        const size_t lane_bytes = constant ? constant->lane_bytes : code->register_lane_bytes[i];
        const size_t warp_bytes = lane_bytes ? lane_bytes * SIMT_WARP_SIZE : CACHE_LINE_BYTES;
        if (bytes)
            frame->values[i] = (struct simt_value){
                .shared_lanes = bytes + size,
                .own_lanes = bytes + size + (lane_bytes ? warp_bytes : sizeof(simt_mask)),
                .shape = SHAPE_UNIFORM,
                .lane_bytes = (uint8_t)lane_bytes};
        size +=
            warp_bytes *
            (lane_bytes && (!constant || is_thread_constant(constant)) ? 1 + gang->warp_count : 1);
    }
    return size;
}

struct simt_frame *simt_create_frame(struct simt_gang *gang, const struct simt_code *code)
{
    struct simt_frame *frame = ARENA_NEW(&gang->worker->arena, struct simt_frame, 1);
    const size_t value_bytes =
        (code->register_count + code->constant_count) * sizeof *frame->values;
    frame->code = code;
    frame->values =
        simt_allocate_aligned(gang->worker, value_bytes + lay_out_values(gang, frame, NULL));
    lay_out_values(gang, frame, (char *)frame->values + value_bytes);
    load_constants(gang, frame, code->constant_count);
    return frame;
}

/* Local addresses are offsets, so the bytes can move. An odd number of cache lines for each lane
   keeps the lanes from competing for the same cache sets. */
void simt_reserve_stack(struct simt_gang *gang, uint64_t size)
{
    if (size <= gang->local_stride)
        return;
    size = size < 2 * gang->local_stride ? 2 * gang->local_stride : size;
    const uint64_t stride = size <= CACHE_LINE_BYTES
                                ? ptx_align_up(size, 16)
                                : ptx_align_up(size, CACHE_LINE_BYTES) | CACHE_LINE_BYTES;
    char *bytes = simt_allocate_aligned(gang->worker, stride * gang->warp_count * SIMT_WARP_SIZE);
    for (size_t lane = 0; gang->local_stride && lane < gang->lane_count; lane++)
        memcpy(bytes + lane * stride, gang->local_bytes + lane * gang->local_stride,
               gang->local_stride);
    gang->local_bytes = bytes;
    gang->local_stride = stride;
}
