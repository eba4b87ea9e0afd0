/* Reports of what ends a grid. */
#include "../values.h"

#include <stdarg.h>
#include <stdio.h>

__attribute__((format(printf, 2, 0))) static void
append_formatted(struct simt_result *result, const char *format, va_list arguments)
{
    const size_t length = strlen(result->message);
    vsnprintf(result->message + length, sizeof result->message - length, format, arguments);
}

#define APPEND_ARGUMENTS(result, format)             \
    do {                                             \
        va_list arguments;                           \
        va_start(arguments, format);                 \
        append_formatted(result, format, arguments); \
        va_end(arguments);                           \
    } while (0)

void simt_append_message(struct simt_result *result, const char *format, ...)
{
    APPEND_ARGUMENTS(result, format);
}

void simt_append_location(struct simt_result *result, const struct ptx_program *program,
                          const struct ptx_function *function, const struct ptx_location *location)
{
    const char *file =
        ptx_find_file_name(program, function->definition->source_index, location->file_number);
    if (file && location->line)
        simt_append_message(result, " at %.900s:%u", file, location->line);
    else
        simt_append_message(result, " at line %u of the PTX", location->ptx_line);
    if (!function->is_kernel)
        simt_append_message(result, " in %.400s", function->name);
}

void simt_append_op_location(struct simt_result *result, const struct simt_frame *frame,
                             const struct simt_op *op, const struct simt_grid *grid)
{
    const struct simt_code *code = frame->code;
    simt_append_location(result, simt_get_source(grid->launch->program), code->function,
                         &code->locations[op - code->ops]);
}

static void append_thread(struct simt_result *result, const struct simt_gang *gang, size_t lane)
{
    uint32_t thread[3];
    simt_get_thread_index(gang, lane, thread);
    simt_append_message(result, "thread (%u,%u,%u)", thread[0], thread[1], thread[2]);
}

void simt_describe_thread(struct simt_result *result, const struct simt_gang *gang, size_t lane)
{
    const uint32_t *block = gang->block->index;
    simt_append_message(result, "block (%u,%u,%u), ", block[0], block[1], block[2]);
    append_thread(result, gang, lane);
    simt_append_message(result, ": ");
}

void simt_report_out_of_memory(struct simt_result *result)
{
    *result =
        (struct simt_result){.status = SIMT_OUT_OF_MEMORY, .message = "the host is out of memory"};
}

static void keep_first_failure(struct simt_grid *grid, const struct simt_result *result)
{
    if (!atomic_exchange(&grid->has_failed, true))
        *grid->result = *result;
}

void simt_record_failure(struct simt_grid *grid, enum simt_status status, const char *format, ...)
{
    struct simt_result result = {.status = status};
    APPEND_ARGUMENTS(&result, format);
    keep_first_failure(grid, &result);
}

void simt_fail(struct simt_worker *worker, const struct simt_result *result)
{
    keep_first_failure(worker->grid, result);
    longjmp(worker->on_failure, WORKER_FAILED);
}

void simt_fault(struct simt_gang *gang, const struct simt_op *op, size_t lane,
                enum simt_status status, const char *format, ...)
{
    struct simt_result result = {.status = status};
    simt_describe_thread(&result, gang, lane);
    APPEND_ARGUMENTS(&result, format);
    simt_append_op_location(&result, gang->frame, op, gang->worker->grid);
    simt_fail(gang->worker, &result);
}

const struct simt_op *simt_execute_trap(struct simt_gang *gang, const struct simt_op *op)
{
    simt_fault(gang, op, mask_find_first_lane(gang->active), op->operation, "%s",
               op->operation == SIMT_TRAP ? "trap" : "brx.idx with an index past its targets");
}

/* A blocked group waits at the op after the one that blocked it. */
static void append_wait(struct simt_result *result, const struct simt_gang *gang,
                        const struct simt_group *group, size_t lane)
{
    const size_t warp = lane / SIMT_WARP_SIZE;
    const uint32_t bit = 1U << lane % SIMT_WARP_SIZE;
    if (gang->exchange && gang->exchange->waiting[warp] & bit)
        simt_append_message(result, "waits for the warp's lanes 0x%08x",
                            gang->exchange->member_masks[lane]);
    SIMT_EACH_BIT(number, gang->block->pending_barriers)
        if (gang->block->barriers[number].waiting[gang->index][warp] & bit)
            simt_append_message(result, "waits for barrier %zu", number);
    simt_append_op_location(result, group->frame, group->op - 1, gang->worker->grid);
}

/* Names the first two instructions at which threads wait. */
void simt_report_deadlock(struct simt_block *block)
{
    struct simt_result result = {.status = SIMT_DEADLOCK};
    const struct simt_op *first_op = NULL;
    for (const struct simt_gang *gang = block->gangs; gang < block->gangs + block->gang_count;
         gang++) {
        simt_mask deeper = {0};
        for (size_t i = gang->groups.count; i--;) {
            const struct simt_group *group = &gang->groups.items[i];
            const simt_mask lanes = group->lanes & ~deeper;
            deeper |= lanes;
            if (mask_is_empty(lanes) || group->op == first_op)
                continue;
            const size_t lane = mask_find_first_lane(lanes);
            if (first_op) {
                simt_append_message(&result, ", while ");
                append_thread(&result, gang, lane);
                simt_append_message(&result, " ");
                append_wait(&result, gang, group, lane);
                simt_fail(gang->worker, &result);
            }
            simt_describe_thread(&result, gang, lane);
            simt_append_message(&result, "deadlock: it ");
            append_wait(&result, gang, group, lane);
            first_op = group->op;
        }
    }
    simt_fail(block->gangs->worker, &result);
}
