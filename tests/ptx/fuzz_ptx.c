/* A libFuzzer target that loads any text as PTX, and runs its kernels for a limited time. */
#include "../../emulator/simt/simt.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

enum {
    MEMORY_ADDRESS = 0x10000,
    MEMORY_BYTES = 1 << 16,
    MAX_KERNEL_COUNT = 4,
    TIME_LIMIT_US = 10000
};

static _Alignas(64) char memory[MEMORY_BYTES];
static atomic_bool is_cancelled;

/* Replaces lib/util's, so that no helper thread starts. */
int cpu_count_usable(void)
{
    return 1;
}

static bool find_region(void *context, uint64_t address, struct simt_region *region)
{
    (void)context;
    *region = (struct simt_region){MEMORY_ADDRESS, MEMORY_BYTES, memory, false};
    return address - MEMORY_ADDRESS < MEMORY_BYTES;
}

static uint64_t allocate_heap(void *context, uint64_t size)
{
    (void)context;
    return size <= MEMORY_BYTES ? MEMORY_ADDRESS : 0;
}

static bool free_heap(void *context, uint64_t address)
{
    (void)context;
    return address == MEMORY_ADDRESS;
}

static void discard_output(void *context, bool is_assertion, const char *text, size_t size)
{
    (void)context, (void)is_assertion, (void)text, (void)size;
}

static void cancel_launch(int signal_number)
{
    (void)signal_number;
    is_cancelled = true;
}

static void run_kernel(struct simt_program *program, const struct ptx_function *kernel,
                       const uint64_t *addresses)
{
    static const struct simt_host host = {find_region, allocate_heap, free_heap, discard_output};
    struct simt_resources resources;
    struct simt_result result;
    if (!simt_get_resources(program, kernel, &resources) || resources.shared_bytes > MEMORY_BYTES ||
        resources.local_bytes > MEMORY_BYTES)
        return;
    is_cancelled = false;
    sigaction(SIGVTALRM, &(struct sigaction){.sa_handler = cancel_launch, .sa_flags = SA_RESTART},
              NULL);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = TIME_LIMIT_US}, NULL);
    simt_run_grid(&(struct simt_launch){.program = program,
                                        .kernel = kernel,
                                        .grid_size = {1, 1, 1},
                                        .block_size = {40, 1, 1},
                                        .dynamic_shared_bytes = 256,
                                        .parameters = addresses,
                                        .variable_addresses = addresses,
                                        .stack_limit_bytes = 256,
                                        .multiprocessor_count = 1,
                                        .max_resident_blocks = 1,
                                        .is_cancelled = &is_cancelled,
                                        .host = &host},
                  &result);
}

/* Every parameter and every variable points to the one allocation. */
static void run_kernels(const struct ptx_program *source)
{
    struct simt_program *program = simt_create_program(source);
    const size_t address_count = source->variable_count + MEMORY_BYTES / 2 / sizeof(uint64_t);
    uint64_t *addresses = calloc(address_count, sizeof *addresses);
    for (size_t i = 0; i < address_count; i++)
        addresses[i] = MEMORY_ADDRESS;
    memset(memory, 0, sizeof memory);
    for (uint32_t i = 0; i < source->variable_count; i++)
        if (source->variables[i].size <= MEMORY_BYTES)
            simt_initialize_variable(&source->variables[i], addresses, memory);
    for (uint32_t i = 0, count = 0; i < source->function_count && count < MAX_KERNEL_COUNT; i++)
        if (source->functions[i].is_kernel && source->functions[i].is_defined) {
            run_kernel(program, &source->functions[i], addresses);
            count++;
        }
    free(addresses);
    simt_destroy_program(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct ptx_error error;
    struct ptx_program *source =
        ptx_load_program(&(struct ptx_source){(const char *)bytes, size}, 1, &error);
    if (source)
        run_kernels(source);
    ptx_free_program(source);
    return 0;
}
