/* vprintf, malloc, free, cudaGraphSetConditional and __assertfail. */
#include "../gang.h"

#include <stdio.h>

enum { MAX_ASSERTION_TEXT_BYTES = 4096 };

struct system_call {
    struct simt_gang *gang;
    const struct simt_op *op;
    size_t lane;
};

/* index counts the call's results and then its arguments. */
static char *locate_variable(struct system_call call, size_t index, size_t *size)
{
    const struct simt_gang *gang = call.gang;
    const struct ptx_parameter *variable = &call.op->call_site->variables[index];
    *size = variable->size < sizeof(uint64_t) ? variable->size : sizeof(uint64_t);
    return gang->local_bytes + call.lane * gang->local_stride + gang->frame->stack_base +
           variable->offset;
}

static uint64_t get_argument(struct system_call call, size_t index)
{
    const struct call_site *site = call.op->call_site;
    uint64_t value = 0;
    size_t size;
    if (index >= site->argument_count)
        simt_fault(call.gang, call.op, call.lane, SIMT_ILLEGAL_INSTRUCTION,
                   "a system call lacks argument %zu", index + 1);
    const char *bytes = locate_variable(call, site->result_count + index, &size);
    if (size)
        memcpy(&value, bytes, size);
    return value;
}

static void set_result(struct system_call call, uint64_t value)
{
    size_t size = 0;
    char *bytes = call.op->call_site->result_count ? locate_variable(call, 0, &size) : NULL;
    if (size)
        memcpy(bytes, &value, size);
}

static void free_block(struct system_call call, uint64_t address)
{
    struct simt_grid *grid = call.gang->worker->grid;
    if (!address)
        return;
    if (!grid->launch->host->free_heap(grid->launch->host_context, address))
        simt_fault(call.gang, call.op, call.lane, SIMT_ILLEGAL_ADDRESS,
                   "free of address 0x%lx, which is not a live result of malloc", address);
    grid->free_count++;
    simt_clear_region_cache(call.gang->worker);
}

/* A conditional handle is the address of its value. */
static void set_conditional(struct system_call call)
{
    const struct memory_access access = {.address = get_argument(call, 0),
                                         .size = sizeof(uint32_t),
                                         .alignment_mask = sizeof(uint32_t) - 1,
                                         .space = PTX_GLOBAL,
                                         .kind = ACCESS_WRITE,
                                         .cache_index = REGION_CACHE_ENTRIES - 1};
    _Atomic uint32_t *value = (void *)simt_resolve_access(call.gang, call.op, call.lane, &access);
    *value = (uint32_t)get_argument(call, 1);
}

static const char *get_string_argument(struct system_call call, size_t index)
{
    return simt_resolve_string(call.gang, call.op, call.lane, get_argument(call, index), SIZE_MAX);
}

/* The text is what a GPU's driver prints. */
static void print_assertion(struct system_call call)
{
    const struct simt_launch *launch = call.gang->worker->grid->launch;
    const uint32_t *block = call.gang->block->index;
    char text[MAX_ASSERTION_TEXT_BYTES];
    uint32_t thread[3];
    simt_get_thread_index(call.gang, call.lane, thread);
    const int size = snprintf(
        text, sizeof text,
        "%.1000s:%u: %.1500s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%.1000s` failed.\n",
        get_string_argument(call, 1), (uint32_t)get_argument(call, 2), get_string_argument(call, 3),
        block[0], block[1], block[2], thread[0], thread[1], thread[2],
        get_string_argument(call, 0));
    launch->host->write_output(launch->host_context, true, text, (size_t)size);
}

/* Each active lane prints its message before the grid ends. */
static _Noreturn void fail_assertion(struct system_call call)
{
    EACH_GANG_LANE(lane, call.gang->active)
        print_assertion((struct system_call){call.gang, call.op, lane});
    simt_fault(call.gang, call.op, call.lane, SIMT_ASSERTION_FAILED, "assertion `%.200s` failed",
               get_string_argument(call, 0));
}

void simt_run_system_call(struct simt_gang *gang, const struct simt_op *op, size_t lane,
                          const struct ptx_function *function)
{
    const struct simt_launch *launch = gang->worker->grid->launch;
    const struct system_call call = {gang, op, lane};
    switch (ptx_find_system_call(function)) {
    case PTX_VPRINTF:
        set_result(call, (uint64_t)simt_print(gang, op, lane, get_argument(call, 0),
                                              get_argument(call, 1)));
        break;
    case PTX_MALLOC:
        set_result(call, launch->host->allocate_heap(launch->host_context, get_argument(call, 0)));
        break;
    case PTX_FREE:
        free_block(call, get_argument(call, 0));
        break;
    case PTX_SET_CONDITIONAL:
        set_conditional(call);
        break;
    case PTX_ASSERTFAIL:
        fail_assertion(call);
    default:
        simt_fault(gang, op, lane, SIMT_UNSUPPORTED, "call of the undefined function %.200s",
                   function->name);
    }
}
