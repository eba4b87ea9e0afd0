/* Decoded code: what the decoder produces and the executors run. */
#pragma once

#include "../ptx/syntax.h"
#include "mask.h"
#include "simt.h"

/* Generic addresses of other memory than global. Linux maps nothing here. */
#define WINDOW_BYTES ((uint64_t)1 << 32)
#define SHARED_WINDOW ((uint64_t)1 << 47)
#define LOCAL_WINDOW (SHARED_WINDOW + WINDOW_BYTES)
#define PARAMETER_WINDOW (SHARED_WINDOW + 2 * WINDOW_BYTES)
#define FUNCTION_WINDOW (SHARED_WINDOW + 3 * WINDOW_BYTES)

enum {
    FUNCTION_ADDRESS_STEP_BYTES = 16,
    /* As on sm_80 and later. It makes a null pointer to shared memory fault. */
    RESERVED_SHARED_BYTES = 1024,
    MAX_OUTPUTS = 16,
    INLINE_OPERANDS = 4,
    VALUE_BYTES = 64,          /* sizeof(struct simt_value) */
    REGION_CACHE_ENTRIES = 64, /* the upper half is for writes */
};

static inline uint64_t get_function_address(uint32_t function_index)
{
    return FUNCTION_WINDOW + (uint64_t)function_index * FUNCTION_ADDRESS_STEP_BYTES;
}

/* Returns what turns an address of space into a generic one. */
static inline uint64_t get_window(enum ptx_space space)
{
    static const uint64_t windows[PTX_REG + 1] = {
        [PTX_SHARED] = SHARED_WINDOW, [PTX_LOCAL] = LOCAL_WINDOW, [PTX_PARAM] = PARAMETER_WINDOW};
    return windows[space];
}

struct simt_op;

/* Runs op for the active lanes of gang, and returns the op that follows. */
typedef const struct simt_op *simt_executor(struct simt_gang *gang, const struct simt_op *op);

enum access_kind { ACCESS_READ, ACCESS_WRITE, ACCESS_ATOMIC };

enum atomic_operation {
    ATOMIC_ADD,
    ATOMIC_AND,
    ATOMIC_OR,
    ATOMIC_XOR,
    ATOMIC_INCREMENT,
    ATOMIC_DECREMENT,
    ATOMIC_MINIMUM,
    ATOMIC_MAXIMUM,
    ATOMIC_EXCHANGE,
    ATOMIC_COMPARE_AND_SWAP,
};

enum collective_operation {
    COLLECTIVE_SYNCHRONIZE,
    COLLECTIVE_SHUFFLE_UP,
    COLLECTIVE_SHUFFLE_DOWN,
    COLLECTIVE_SHUFFLE_BUTTERFLY,
    COLLECTIVE_SHUFFLE_INDEX,
    COLLECTIVE_VOTE_ALL,
    COLLECTIVE_VOTE_ANY,
    COLLECTIVE_VOTE_UNIFORM,
    COLLECTIVE_BALLOT,
    COLLECTIVE_MATCH_ANY,
    COLLECTIVE_MATCH_ALL,
    COLLECTIVE_ELECT,
    COLLECTIVE_REDUCE, /* plus an enum atomic_operation */
};

/* The inputs of a collective. Its outputs, a word and a predicate, are those of the next op. */
enum { MEMBER_MASK_INPUT, PREDICATE_INPUT, FIRST_DATA_INPUT, MAX_DATA_INPUTS = 3 };

enum barrier_operation { BARRIER_SYNCHRONIZE, BARRIER_ARRIVE, BARRIER_COUNT_PREDICATES };

/* The orderings of two values for which a comparison is true. */
enum { ORDER_LESS = 1, ORDER_EQUAL = 2, ORDER_GREATER = 4 };

struct call_site {
    uint32_t result_count, argument_count;
    struct ptx_parameter *variables; /* the results and then the arguments, in the caller's frame */
};

struct simt_op {
    simt_executor *execute;
    /* Byte offsets in the frame's values; the outputs come first. */
    uint32_t operands[INLINE_OPERANDS];
    const uint32_t *all_operands;
    union {
        struct {
            simt_handler *handler;
            uint64_t offset; /* added to an address */
        };
        const struct simt_op *targets[2]; /* if the predicate is true, and if it is false */
        const struct call_site *call_site;
    };
    const struct simt_form *form;
    uint8_t space, type; /* of an access */
    uint8_t output_count, operand_count;
    uint8_t operation; /* one of the enums above, as execute expects */
    uint8_t access_kind, access_bytes, alignment_mask, cache_index;
    bool is_signed;
    bool is_strong;       /* an access that may race: volatile, relaxed, acquire or release */
    bool is_polling;      /* a loop around it may be waiting for another thread */
    bool is_warp_wide;    /* as in enum simt_row_flags */
    bool is_source_dying; /* a move whose source has no later use */
};

enum constant_kind {
    CONSTANT_IMMEDIATE,        /* value */
    CONSTANT_VARIABLE_ADDRESS, /* of variable index, plus value */
    CONSTANT_PARAMETER,        /* the kernel's parameter bytes at offset value, of type index */
    CONSTANT_SPECIAL_REGISTER, /* index; value is the number of an %envreg */
};

/* A value that does not change while a block runs. It has no padding, since it is a hash key. */
struct constant {
    uint64_t value;
    uint32_t index;
    uint16_t kind, lane_bytes;
};

/* A frame's values are the registers and then the constants. */
struct simt_code {
    const struct ptx_function *function;
    const struct simt_op *ops;
    const struct ptx_location *locations; /* by op */
    /* By op: the registers that may be live before it, as bits of their index modulo GANG_LANES. */
    const simt_mask *live_registers;
    const uint8_t *register_lane_bytes; /* 4, 8, or 0 for a predicate */
    const struct constant *constants;
    const uint32_t *callees; /* indices of functions */
    uint32_t register_count, constant_count, callee_count;
    uint32_t block_constant_count; /* the first constants, which differ between blocks */
    uint32_t frame_bytes;
    bool is_polling;
    const void *instrumentation; /* for the hooks below */
    struct arena arena;
};

struct decoder;
struct memory_access;
struct simt_block;

/* Hooks for a checker, which are set before anything is decoded. */
extern const struct simt_instrumentation {
    /* May replace the executors of ops, which correspond to decoder's nodes. */
    void (*instrument_ops)(struct decoder *decoder, struct simt_op *ops);
    /* These are called for a block whose instrumentation is set. */
    void (*pass_barrier)(struct simt_block *block, uint32_t warps);
    void (*check_handler_access)(struct simt_gang *gang, size_t lane,
                                 const struct memory_access *access);
} * simt_instrumentation;

/* What a kernel needs, with all the functions that it can call. */
struct simt_kernel {
    struct simt_resources resources;
    uint64_t dynamic_shared_address;
    atomic_bool is_polling, is_decoded;
    size_t shared_variable_count;
    struct shared_variable {
        uint32_t index;
        uint64_t address;
    } shared_variables[]; /* sorted by index */
};

#define EXECUTOR(name) simt_executor SIMT_FOR_ISA(simt_execute_##name);
#include "executors.def"
#undef EXECUTOR

/* The code that is compiled for one instruction set of the host. */
struct simt_isa {
#define EXECUTOR(name) simt_executor *name;
#include "executors.def"
#undef EXECUTOR
    void (*run_gang)(struct simt_gang *gang);
    const struct simt_family *const *families; /* ends with NULL */
};

const struct simt_isa *simt_get_isa(void);

/* The executors that are compiled once. */
simt_executor simt_execute_call, simt_execute_return, simt_execute_trap, simt_execute_frame_address,
    simt_execute_allocate_stack, simt_execute_restore_stack, simt_execute_read_clock,
    simt_execute_sleep, simt_execute_fence;

/* These return NULL after they have filled result. */
struct simt_code *simt_decode_function(const struct ptx_program *program,
                                       const struct ptx_function *function,
                                       struct simt_result *result);
const struct simt_code *simt_get_code(struct simt_program *program, uint32_t function_index,
                                      struct simt_result *result);
const struct simt_kernel *simt_prepare_kernel(struct simt_program *program,
                                              const struct ptx_function *function,
                                              struct simt_result *result);
const struct ptx_program *simt_get_source(const struct simt_program *program);
void simt_free_code(struct simt_code *code);

uint64_t simt_get_shared_address(const struct simt_kernel *kernel, uint32_t variable_index);

/* Appends " at FILE:LINE" or " at line N of the PTX" to result's message. */
void simt_append_location(struct simt_result *result, const struct ptx_program *program,
                          const struct ptx_function *function, const struct ptx_location *location);
void simt_report_out_of_memory(struct simt_result *result);
