/* Runs a launch on the executor, and turns its failure into a sticky error and a report. */
#include "../streams/device_output.h"
#include "kernels.h"
#include "util/demangle.h"
#include "util/log.h"

#include <stdio.h>
#include <string.h>

/* The state of one running grid, which the executor passes to the functions below. */
struct execution {
    CUcontext context;
    const struct reader *reader;
    /* The barrier of a cooperative grid. Its device address is its host address. */
    _Alignas(16) char workspace[16];
};

static bool find_region(void *argument, uint64_t address, struct simt_region *region)
{
    struct execution *execution = argument;
    const CUdeviceptr workspace_address = as_address(execution->workspace);
    if (address - workspace_address < sizeof execution->workspace) {
        *region = (struct simt_region){workspace_address, sizeof execution->workspace,
                                       execution->workspace, false};
        return true;
    }
    const struct block *block = block_find_for_reader(address, execution->reader);
    if (!block)
        return heap_find_region(execution->context, address, region);
    *region = (struct simt_region){block->address, block->size, block->bytes,
                                   !access_is_permitted(block, execution->context, true)};
    return access_is_permitted(block, execution->context, false);
}

static struct shadow *find_shadow(void *execution, uint64_t address)
{
    const struct block *block =
        block_find_for_reader(address, ((struct execution *)execution)->reader);
    return block && !block->is_read_only ? block->shadow : NULL;
}

static uint64_t allocate_heap(void *execution, uint64_t size)
{
    return heap_allocate(((struct execution *)execution)->context, size);
}

static bool free_heap(void *execution, uint64_t address)
{
    return heap_free(((struct execution *)execution)->context, address);
}

static void write_output(void *execution, bool is_assertion, const char *text, size_t size)
{
    (void)execution;
    if (is_assertion)
        fwrite(text, 1, size, stderr);
    else
        device_output_write(text, size);
}

static const struct simt_host host = {find_region, allocate_heap, free_heap, write_output};

static const CUresult errors[] = {
    [SIMT_ILLEGAL_ADDRESS] = CUDA_ERROR_ILLEGAL_ADDRESS,
    [SIMT_MISALIGNED_ADDRESS] = CUDA_ERROR_MISALIGNED_ADDRESS,
    [SIMT_INVALID_ADDRESS_SPACE] = CUDA_ERROR_INVALID_ADDRESS_SPACE,
    [SIMT_INVALID_PC] = CUDA_ERROR_INVALID_PC,
    [SIMT_ILLEGAL_INSTRUCTION] = CUDA_ERROR_ILLEGAL_INSTRUCTION,
    [SIMT_STACK_OVERFLOW] = CUDA_ERROR_ILLEGAL_ADDRESS,
    [SIMT_TRAP] = CUDA_ERROR_LAUNCH_FAILED,
    [SIMT_ASSERTION_FAILED] = CUDA_ERROR_ASSERT,
    [SIMT_DEADLOCK] = CUDA_ERROR_LAUNCH_TIMEOUT,
    [SIMT_UNSUPPORTED] = CUDA_ERROR_NOT_SUPPORTED,
    [SIMT_OUT_OF_MEMORY] = CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES,
};

static bool is_emulator_limitation(enum simt_status status)
{
    return status == SIMT_UNSUPPORTED || status == SIMT_OUT_OF_MEMORY;
}

static void append_access_rights(char *text, size_t size, const struct execution *execution,
                                 CUdeviceptr address)
{
    const struct block *block = block_find_for_reader(address, execution->reader);
    const size_t length = strlen(text);
    if (block && !block->is_read_only && !access_is_permitted(block, execution->context, true))
        snprintf(text + length, size - length, ", to which device %d has %s access",
                 execution->context->device,
                 access_is_permitted(block, execution->context, false) ? "only read" : "no");
}

static void describe_failure(char *text, size_t size, const struct execution *execution,
                             const struct simt_result *result)
{
    if (is_emulator_limitation(result->status))
        snprintf(text, size, "run this kernel on a GPU");
    else if (result->has_global_address &&
             !heap_describe_address(text, size, execution->context, result->address))
        address_report_format(text, size, result->address, execution->reader);
    if (result->has_global_address && result->status == SIMT_ILLEGAL_ADDRESS)
        append_access_rights(text, size, execution, result->address);
}

static void report_failure(const struct execution *execution, const char *kernel_name,
                           const struct simt_result *result)
{
    char detail[384] = "";
    struct strbuf name;
    strbuf_init(&name, false);
    demangle_append_name(&name, kernel_name);
    describe_failure(detail, sizeof detail, execution, result);
    log_message("kernel %.200s: %s%s%s", strbuf_get_string(&name), result->message,
                *detail ? "; " : "", detail);
    if (is_emulator_limitation(result->status)) {
        unsupported_fail_process();
        context_set_fault(execution->context, errors[result->status]);
    } else {
        context_set_device_fault(execution->context, errors[result->status]);
    }
}

static void run_grid(const struct job *job)
{
    const struct launch *launch = job->held[0];
    CUfunction function = launch->function;
    struct execution execution = {function->object.context, .reader = &job->reader};
    struct simt_result result;
    struct simt_launch grid = {
        .program = function->kernel->library->code,
        .kernel = function->kernel->entry,
        .dynamic_shared_bytes = launch->shared_bytes,
        .parameters = launch->parameters,
        .variable_addresses = function->module->variables->addresses,
        .stack_limit_bytes = job->stack_limit_bytes,
        .grid_id = job->reader.id,
        .multiprocessor_count =
            (uint32_t)device_get_fixed_attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .max_resident_blocks = job->max_resident_blocks,
        .grid_workspace_address =
            launch_is_cooperative(launch) ? as_address(execution.workspace) : 0,
        .is_cancelled = &execution.context->is_faulted,
        .host = &host,
        .host_context = &execution};
    memcpy(grid.grid_size, launch->grid_size, sizeof grid.grid_size);
    memcpy(grid.block_size, launch->block_size, sizeof grid.block_size);
    if (job->sanitizer_task)
        sanitizer_prepare_launch(job->sanitizer_task, &grid, find_shadow);
    const enum simt_status status = simt_run_grid(&grid, &result);
    if (status == SIMT_OK || status == SIMT_CANCELLED)
        return;
    /* After the fault, calls return before they would flush. */
    device_output_flush();
    pthread_mutex_lock(&global_lock);
    report_failure(&execution, grid.kernel->name, &result);
    pthread_mutex_unlock(&global_lock);
}

CUresult execution_check_function(CUfunction function)
{
    CUkernel kernel = function->kernel;
    struct simt_result result;
    if (kernel->is_decoded ||
        simt_check_kernel(kernel->library->code, kernel->entry, &result) == SIMT_OK)
        return PUT(&kernel->is_decoded, true);
    report_failure(&(struct execution){.context = function->object.context}, kernel->entry->name,
                   &result);
    return errors[result.status];
}

struct job execution_make_job(struct launch *launch)
{
    const int resident_block_count = launch_count_resident_blocks(launch);
    return (struct job){
        .run = run_grid,
        .is_kernel = true,
        .held = {launch},
        .stack_limit_bytes = launch->function->object.context->limits[CU_LIMIT_STACK_SIZE],
        .max_resident_blocks = resident_block_count ? (unsigned)resident_block_count : 1};
}
