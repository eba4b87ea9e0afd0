/* Runs the kernels of a PTX program on the CPU. All functions are thread-safe. */
#pragma once

#include "../ptx/ptx.h"

#include <stdatomic.h>

enum { SIMT_MAX_BLOCK_THREADS = 1024, SIMT_MESSAGE_BYTES = 2048 };

/* The decoded code of a program. It holds no address, so all contexts can share it. */
struct simt_program;

/* source must outlive the result. Decodes nothing yet. NULL if memory runs out. */
struct simt_program *simt_create_program(const struct ptx_program *source);
void simt_destroy_program(struct simt_program *program);

/* What a kernel and the functions that it can call declare. */
struct simt_resources {
    uint64_t shared_bytes, local_bytes, const_bytes;
};

/* Decodes nothing. Returns false if memory runs out. */
bool simt_get_resources(struct simt_program *program, const struct ptx_function *kernel,
                        struct simt_resources *resources);

/* Writes variable's initializer, with its relocations applied, to bytes, which must be zeroed.
   variable_addresses is as in struct simt_launch. */
void simt_initialize_variable(const struct ptx_variable *variable,
                              const uint64_t *variable_addresses, void *bytes);

/* An allocation, with its exact size. bytes and address must be congruent modulo 16. */
struct simt_region {
    uint64_t address, size;
    char *bytes;
    bool is_read_only;
};

/* Services of the driver. Several threads call them at once, with simt_launch.host_context. */
struct simt_host {
    /* Finds the live allocation that contains address. Results are cached, so region->bytes must
       stay mapped until simt_run_grid returns. */
    bool (*find_region)(void *context, uint64_t address, struct simt_region *region);
    /* The kernel's malloc: returns a 16-byte aligned address that find_region knows, or 0. */
    uint64_t (*allocate_heap)(void *context, uint64_t size);
    /* The kernel's free: returns false if address is not a live result of allocate_heap. */
    bool (*free_heap)(void *context, uint64_t address);
    /* The formatted text of one printf (for stdout) or of one failed assert (for stderr). */
    void (*write_output)(void *context, bool is_assertion, const char *text, size_t size);
};

struct simt_launch {
    struct simt_program *program;
    const struct ptx_function *kernel;
    uint32_t grid_size[3], block_size[3]; /* the caller has validated them */
    uint32_t dynamic_shared_bytes;
    const void *parameters; /* kernel->parameter_bytes of them */
    /* The device address of each .global and .const variable, indexed as ptx_program.variables. */
    const uint64_t *variable_addresses;
    uint64_t stack_limit_bytes; /* CU_LIMIT_STACK_SIZE */
    uint64_t grid_id;
    /* For a cooperative launch: zeroed memory for grid.sync(), passed in %envreg1 and %envreg2. */
    uint64_t grid_workspace_address;
    uint32_t multiprocessor_count;
    /* How many blocks the device holds at once. So many can wait for each other. */
    uint32_t max_resident_blocks;
    const atomic_bool *is_cancelled; /* optional; polled between blocks and in loops */
    const struct simt_host *host;
    void *host_context;
    void *instrumentation; /* for the hooks of struct simt_instrumentation */
};

enum simt_status {
    SIMT_OK,
    SIMT_ILLEGAL_ADDRESS,
    SIMT_MISALIGNED_ADDRESS,
    SIMT_INVALID_ADDRESS_SPACE, /* such as an atomic on local memory */
    SIMT_INVALID_PC,            /* a call through a bad function pointer */
    SIMT_ILLEGAL_INSTRUCTION,   /* such as a barrier number above 15 */
    SIMT_STACK_OVERFLOW,
    SIMT_TRAP,
    SIMT_ASSERTION_FAILED,
    SIMT_DEADLOCK,
    SIMT_UNSUPPORTED, /* an instruction or function that the emulator lacks */
    SIMT_OUT_OF_MEMORY,
    SIMT_CANCELLED,
};

struct simt_result {
    enum simt_status status;
    /* Whether address is a global address, for which the caller can name the nearest allocation. */
    bool has_global_address;
    uint64_t address;
    /* One line, with no newline and without the kernel's name, which the caller puts in front:
       "block (1,0,0), thread (5,0,0): illegal 4-byte write to address 0x7f00 at a.cu:12" */
    char message[SIMT_MESSAGE_BYTES];
};

/* Decodes kernel now. Fills result only if it returns SIMT_UNSUPPORTED or SIMT_OUT_OF_MEMORY. */
enum simt_status simt_check_kernel(struct simt_program *program, const struct ptx_function *kernel,
                                   struct simt_result *result);

/* Decodes the kernel on first use, and runs the grid on the calling thread and on helper threads.
   Returns when all blocks have finished or the first one has failed. Hold no lock. */
enum simt_status simt_run_grid(const struct simt_launch *launch, struct simt_result *result);
