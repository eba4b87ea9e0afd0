/* Calls, returns and stack allocation. Arguments and results are copied between frames in local
   memory. */
#include "../values.h"

enum { CALL_OVERHEAD_BYTES = 16, MIN_STACK_ALIGNMENT_BYTES = 16 };

/* A GPU's driver sizes the stack for the call graph, so only what it cannot foresee counts against
   the limit: recursion and alloca. */
static void charge_stack(struct simt_gang *gang, const struct simt_op *op, size_t lane,
                         struct simt_frame *frame, uint64_t size)
{
    const uint64_t limit = gang->worker->grid->launch->stack_limit_bytes;
    if (!is_within(frame->dynamic_stack_bytes, size, limit))
        simt_fault(gang, op, lane, SIMT_STACK_OVERFLOW,
                   "stack overflow at call depth %u (cudaLimitStackSize is %lu bytes)",
                   frame->depth, limit);
    frame->dynamic_stack_bytes += size;
}

static bool is_recursive(const struct simt_frame *frame)
{
    const struct simt_frame *caller = frame->parent;
    while (caller && caller->code != frame->code)
        caller = caller->parent;
    return caller;
}

static struct simt_frame **get_free_list(struct simt_gang *gang, const struct simt_code *code)
{
    const struct ptx_program *source = simt_get_source(gang->worker->grid->launch->program);
    if (!gang->free_frames)
        gang->free_frames =
            ARENA_NEW(&gang->worker->arena, struct simt_frame *, source->function_count);
    return &gang->free_frames[code->function - source->functions];
}

static struct simt_frame *push_frame(struct simt_gang *gang, const struct simt_op *op,
                                     const struct simt_code *code, simt_mask lanes)
{
    const struct ptx_definition *definition = code->function->definition;
    struct simt_frame **free_list = get_free_list(gang, code), *caller = gang->frame;
    struct simt_frame *frame = *free_list ? *free_list : simt_create_frame(gang, code);
    *free_list = frame->parent;
    frame->parent = caller;
    frame->call_site = op->call_site;
    frame->lanes = lanes;
    frame->depth = caller->depth + 1;
    frame->stack_base = ptx_align_up(caller->stack_top, definition->frame_alignment);
    frame->stack_top = frame->stack_base + code->frame_bytes;
    frame->dynamic_stack_bytes = caller->dynamic_stack_bytes;
    if (is_recursive(frame))
        charge_stack(gang, op, mask_find_first_lane(lanes), frame,
                     definition->local_bytes + CALL_OVERHEAD_BYTES);
    simt_reserve_stack(gang, frame->stack_top);
    simt_load_block_constants(gang, frame);
    return frame;
}

void simt_leave_frame(struct simt_gang *gang, struct simt_frame *frame)
{
    frame->lanes &= ~gang->active;
    if (mask_is_empty(frame->lanes)) {
        struct simt_frame **free_list = get_free_list(gang, frame->code);
        frame->parent = *free_list;
        *free_list = frame;
    }
}

struct variable_list {
    uint64_t stack_base;
    const struct ptx_parameter *variables;
    size_t count;
};

static void copy_variables(const struct simt_gang *gang, simt_mask lanes, struct variable_list to,
                           struct variable_list from)
{
    const uint64_t stride = gang->local_stride;
    for (size_t i = 0; i < to.count && i < from.count; i++) {
        const size_t size = to.variables[i].size < from.variables[i].size ? to.variables[i].size
                                                                          : from.variables[i].size;
        const uint64_t target = to.stack_base + to.variables[i].offset;
        const uint64_t source = from.stack_base + from.variables[i].offset;
        for (size_t warp = 0; size && warp < gang->warp_count; warp++)
            SIMT_EACH_BIT(lane, lanes[warp]) {
                char *stack = gang->local_bytes + (warp * SIMT_WARP_SIZE + lane) * stride;
                if (size == 4)
                    memcpy(stack + target, stack + source, 4);
                else if (size == 8)
                    memcpy(stack + target, stack + source, 8);
                else
                    memcpy(stack + target, stack + source, size);
            }
    }
}

static void call_function(struct simt_gang *gang, const struct simt_op *op, uint32_t index,
                          simt_mask lanes)
{
    struct simt_result failure;
    const struct call_site *site = op->call_site;
    const struct simt_code *code =
        simt_get_code(gang->worker->grid->launch->program, index, &failure);
    if (!code)
        simt_fail(gang->worker, &failure);
    struct simt_frame *frame = push_frame(gang, op, code, lanes);
    copy_variables(gang, lanes,
                   (struct variable_list){frame->stack_base, code->function->parameters,
                                          code->function->parameter_count},
                   (struct variable_list){gang->frame->stack_base,
                                          site->variables + site->result_count,
                                          site->argument_count});
    simt_enqueue_group(gang, &(struct simt_group){lanes, frame, code->ops});
}

static void call_address(struct simt_gang *gang, const struct simt_op *op, uint64_t address,
                         simt_mask lanes)
{
    const struct ptx_program *source = simt_get_source(gang->worker->grid->launch->program);
    const uint64_t index = (address - FUNCTION_WINDOW) / FUNCTION_ADDRESS_STEP_BYTES;
    if (index >= source->function_count || address % FUNCTION_ADDRESS_STEP_BYTES ||
        source->functions[index].is_kernel)
        simt_fault(gang, op, mask_find_first_lane(lanes), SIMT_INVALID_PC,
                   "call through the invalid function pointer 0x%lx", address);
    if (source->functions[index].is_defined)
        call_function(gang, op, (uint32_t)index, lanes);
    else
        EACH_GANG_LANE(lane, lanes)
            simt_run_system_call(gang, op, lane, &source->functions[index]);
}

/* The caller's lanes go on to wait at the next op, and the scheduler prefers the deeper frame. */
const struct simt_op *simt_execute_call(struct simt_gang *gang, const struct simt_op *op)
{
    const struct simt_value *target = get_operand(gang, op, 0);
    for (simt_mask remaining = gang->active; !mask_is_empty(remaining);) {
        const uint64_t address = get_lane(gang, target, mask_find_first_lane(remaining));
        simt_mask lanes = remaining;
        if (target->shape != SHAPE_UNIFORM)
            EACH_GANG_LANE(lane, remaining)
                lanes[lane / SIMT_WARP_SIZE] ^= (uint32_t)(get_lane(gang, target, lane) != address)
                                                << lane % SIMT_WARP_SIZE;
        call_address(gang, op, address, lanes);
        remaining &= ~lanes;
    }
    request_scheduling(gang);
    return op + 1;
}

const struct simt_op *simt_execute_return(struct simt_gang *gang, const struct simt_op *op)
{
    struct simt_frame *frame = gang->frame;
    const struct ptx_definition *definition = frame->code->function->definition;
    copy_variables(
        gang, gang->active,
        (struct variable_list){frame->parent->stack_base, frame->call_site->variables,
                               frame->call_site->result_count},
        (struct variable_list){frame->stack_base, definition->results, definition->result_count});
    simt_leave_frame(gang, frame);
    gang->active_warps = 0;
    request_scheduling(gang);
    return op;
}

const struct simt_op *simt_execute_frame_address(struct simt_gang *gang, const struct simt_op *op)
{
    write_uniform(gang, get_operand(gang, op, 0), gang->frame->stack_base);
    return op + 1;
}

/* The frame has one stack pointer, so each lane gets the largest size that any asks for. */
const struct simt_op *simt_execute_allocate_stack(struct simt_gang *gang, const struct simt_op *op)
{
    struct simt_frame *frame = gang->frame;
    size_t largest = mask_find_first_lane(gang->active);
    EACH_GANG_LANE(lane, gang->active)
        if (get_lane(gang, get_operand(gang, op, 1), lane) >
            get_lane(gang, get_operand(gang, op, 1), largest))
            largest = lane;
    const uint64_t size = get_lane(gang, get_operand(gang, op, 1), largest);
    const uint64_t alignment = get_lane(gang, get_operand(gang, op, 2), largest);
    const uint64_t address =
        ptx_align_up(frame->stack_top,
                     alignment > MIN_STACK_ALIGNMENT_BYTES ? alignment : MIN_STACK_ALIGNMENT_BYTES);
    charge_stack(gang, op, largest, frame, size);
    charge_stack(gang, op, largest, frame, address - frame->stack_top);
    frame->stack_top = address + size;
    simt_reserve_stack(gang, frame->stack_top);
    write_uniform(gang, get_operand(gang, op, 0), address);
    return op + 1;
}

/* The space stays allocated unless all the frame's lanes release it together. */
const struct simt_op *simt_execute_restore_stack(struct simt_gang *gang, const struct simt_op *op)
{
    struct simt_frame *frame = gang->frame;
    const struct simt_value *address = get_operand(gang, op, 0);
    const uint64_t top = address->affine.base;
    if (address->shape == SHAPE_UNIFORM &&
        mask_is_empty(frame->lanes & gang->live & ~gang->active) &&
        top >= frame->stack_base + frame->code->frame_bytes && top <= frame->stack_top) {
        frame->dynamic_stack_bytes -= frame->stack_top - top;
        frame->stack_top = top;
    }
    return op + 1;
}
