/* The instruction table, and what its handlers see.

   A handler computes one instruction for several warps. Each operand is an array of 32 lanes for
   each warp. The core does the rest: guards, divergence, immediates, uniform and affine values.

   - A lane has 64 bits for a 64-bit type and 32 bits for any other. A handler ignores the bits of a
     source above its type's size. cvt extends an 8- or 16-bit result to 32 bits, by its type.
   - A predicate is one uint32_t for each warp, with a bit for each lane.
   - A handler may compute inactive lanes. They hold arbitrary bits, so it must not trap on any.
   - The output of a row with one output and no flags may be the same array as an input. Other
     outputs overlap no input.
   - The floating-point environment is the default one. A handler that changes it restores it. */
#pragma once

#include "../ptx/ptx.h"

enum { SIMT_WARP_SIZE = 32, SIMT_MAX_OPERANDS = 40, SIMT_MAX_TYPES = 4, SIMT_MAX_SELECTORS = 4 };

enum simt_modifier {
#define MODIFIER(name, suffix) SIMT_##name,
#include "modifiers.def"
#undef MODIFIER
    SIMT_MODIFIER_COUNT
};

/* What the decoder found in an instruction's name. */
struct simt_form {
    uint64_t modifiers;            /* a bit for each enum simt_modifier */
    uint32_t variant;              /* from the row */
    uint8_t types[SIMT_MAX_TYPES]; /* enum ptx_type, in the order written */
    uint8_t space;                 /* enum ptx_space */
    uint8_t column_major_mask;     /* bit i: the i-th .row or .col is .col */
    uint8_t operand_count, output_count;
    uint8_t operand_types[SIMT_MAX_OPERANDS]; /* cc is PTX_U32, and an address PTX_U64 */
    /* By operand, for a row with SIMT_HAS_SELECTORS. */
    uint8_t negated_mask;
    char selectors[SIMT_MAX_SELECTORS][6]; /* without the dot */
};

struct simt_operand {
    void *lanes;
    size_t index_mask; /* 0 if all warps share one array of lanes, or else SIZE_MAX */
};

struct simt_call {
    const struct simt_form *form;
    uint32_t warps;             /* a bit for each warp to compute; never 0 */
    const uint32_t *lane_masks; /* the active lanes, by warp */
    struct simt_gang *gang;
    /* In the order of the row's signature, with vectors flattened. Outputs come first. */
    struct simt_operand operands[SIMT_MAX_OPERANDS];
};

typedef void simt_handler(const struct simt_call *call);

enum simt_row_flags {
    /* Lanes exchange data or access memory, as in mma and ldmatrix. The handler runs once all
       threads of the warp that have not exited are at the instruction. */
    SIMT_WARP_WIDE = 1,
    /* Operands may be written as -a.b0, as in the video instructions. */
    SIMT_HAS_SELECTORS = 2,
};

/* syntax: the opcode, then groups that each start with a dot. A group lists alternatives with "|",
   and is optional if it ends with "?". Groups of types match in order, and others in any order:
       "add.rn?.ftz?.f32"    "cvt.rzi|rni.s32|u32.f32"    "ldmatrix.sync.aligned.x4.shared?.b16"
   ".shared" also matches ".shared::cta".

   signature: the operands, with commas and no spaces. Each is a type's suffix, or T, U, V or W for
   the instruction's first to fourth type. "=" in front marks an output, and a count a vector:
       "=T,T,T"    "=pred,=pred,T,T,pred"    "=4f32,4b32,2b32,4f32"    "=4b32,address"
   "p|q" counts as two operands. The decoder applies the "!" of a predicate. "address" is "[a+4]",
   as 64-bit lanes. "cc" is the carry flag, a 32-bit lane of 0 or 1 that the text does not name:
       "=T,=cc,T,T,cc" */
struct simt_row {
    const char *syntax, *signature;
    simt_handler *handler;
    uint32_t variant;
    uint32_t flags;
};

struct simt_family {
    const struct simt_row *rows;
    size_t row_count;
};

/* Returns the host memory behind size bytes at address, in the instruction's state space, for one
   thread. On a fault it ends the kernel and does not return. alignment is a power of two. */
void *simt_resolve_address(const struct simt_call *call, size_t warp, size_t lane, uint64_t address,
                           size_t size, size_t alignment, bool is_write);

static inline bool simt_has_modifier(const struct simt_call *call, enum simt_modifier modifier)
{
    return call->form->modifiers >> modifier & 1;
}
