/* Random kernels with arbitrary branches, and a model that runs them one thread at a time. Their
 * values are often affine in the thread's index, and often almost so. */
#pragma once

#include "harness.h"

enum {
    REGISTER_COUNT = 12,
    PREDICATE_COUNT = 3,
    SEGMENT_COUNT = 4, /* all threads meet at the end of each */
    SEGMENT_LENGTH = 16,
    MAX_BACKWARD_BRANCH_COUNT = 40, /* by one thread */
    INDEX_MASK = 0xfff,             /* of a load from data */
};

/* OPERATION(name, PTX, C). In the PTX, D is the destination, A, B and C are sources, K is an
 * immediate from 1 to 31, and P is a predicate. The C has the same names in lower case. */
#define EACH_OPERATION(OPERATION)                                                                  \
    OPERATION(MOVE, "mov.u32 D, A;", a)                                                            \
    OPERATION(ADD, "add.u32 D, A, B;", a + b)                                                      \
    OPERATION(SUBTRACT, "sub.s32 D, A, B;", a - b)                                                 \
    OPERATION(MULTIPLY_ADD, "mad.lo.s32 D, A, B, C;", a *b + c)                                    \
    OPERATION(AND, "and.b32 D, A, B;", a &b)                                                       \
    OPERATION(OR, "or.b32 D, A, B;", a | b)                                                        \
    OPERATION(XOR, "xor.b32 D, A, B;", a ^ b)                                                      \
    OPERATION(SHIFT_LEFT, "shl.b32 D, A, K;", a << k)                                              \
    OPERATION(SHIFT_RIGHT, "shr.u32 D, A, K;", a >> k)                                             \
    OPERATION(SHIFT_SIGNED, "shr.s32 D, A, K;", (int32_t)a >> k)                                   \
    OPERATION(MINIMUM, "min.u32 D, A, B;", a < b ? a : b)                                          \
    OPERATION(MAXIMUM, "max.s32 D, A, B;", (int32_t)a > (int32_t)b ? a : b)                        \
    OPERATION(SELECT, "selp.b32 D, A, B, P;", p ? a : b)                                           \
    OPERATION(HIGH_PRODUCT,                                                                        \
              "{ .reg .b64 w, v; mul.wide.s32 w, A, B; shr.u64 v, w, 31 + K; cvt.u32.u64 D, v; }", \
              (uint64_t)((int64_t)(int32_t)a * (int32_t)b) >> (31 + k))                            \
    OPERATION(LOW_PRODUCT,                                                                         \
              "{ .reg .b64 w; mul.wide.u32 w, A, B; mov.u32 D, 3; cvt.u32.u64 D, w; }", a *b)      \
    OPERATION(WIDE_SUM,                                                                            \
              "{ .reg .b64 w, v, u; cvt.s64.s32 w, A; shl.b64 v, w, K; cvt.u64.u32 u, B; add.s64 " \
              "u, u, v;"                                                                           \
              "and.b64 u, u, -4; shr.s64 u, u, K; cvt.u32.u64 D, u; }",                            \
              (int64_t)((((uint64_t)(int32_t)a << k) + b) & ~3UL) >> k)                            \
    OPERATION(                                                                                     \
        LOAD,                                                                                      \
        "and.b32 %r0, A, 0xfff; mad.wide.u32 %rd0, %r0, 4, %data; ld.global.u32 D, [%rd0+4*K];",   \
        (a & INDEX_MASK) + k)                                                                      \
    OPERATION(POLL,                                                                                \
              "and.b32 %r0, A, 0xfff; mad.wide.u32 %rd0, %r0, 8, %data; ld.volatile.v2.u32 {_, "   \
              "D}, [%rd0];",                                                                       \
              2 * (a & INDEX_MASK) + 1)                                                            \
    OPERATION(LOAD_WIDE,                                                                           \
              "and.b32 %r0, A, 0xfff; mad.wide.u32 %rd0, %r0, 8, %data; ld.global.u64 %rd0, "      \
              "[%rd0]; mov.b64 {_, D}, %rd0;",                                                     \
              2 * (a & INDEX_MASK) + 1)                                                            \
    OPERATION(LOAD_HALF,                                                                           \
              "and.b32 %r0, A, 0xfff; mad.wide.u32 %rd0, %r0, 2, %data; ld.global.s16 D, [%rd0];", \
              a & 1 ? 0 : (a & INDEX_MASK) / 2)                                                    \
    OPERATION(SWAP_SHARED, "ld.shared.u32 %r0, [%own]; st.shared.u32 [%own], A; mov.u32 D, %r0;",  \
              swap_word(&thread->shared_word, a))                                                  \
    OPERATION(SWAP_GLOBAL,                                                                         \
              "ld.global.u32 %r0, [%slot]; st.global.u32 [%slot], A; mov.u32 D, %r0;",             \
              swap_word(&thread->global_word, a))                                                  \
    OPERATION(SWAP_LOCAL,                                                                          \
              "and.b32 %r0, B, 3; mov.u64 %rd0, stack; mad.wide.u32 %rd0, %r0, 4, %rd0;"           \
              "ld.local.u32 %r0, [%rd0]; st.local.u32 [%rd0], A; mov.u32 D, %r0;",                 \
              swap_word(&thread->local_words[b & 3], a))                                           \
    OPERATION(CALL, "mov.u32 %r0, A; mov.u32 %r1, B; call (D), add_repeatedly, (%r0, %r1);",       \
              a *(1 + (b & 3)))

enum operation {
#define OPERATION(name, ptx, c) name,
    EACH_OPERATION(OPERATION)
#undef OPERATION
        COMPARE_SIGNED,
    COMPARE_UNSIGNED,
    COMPARE_EQUAL,
    COMBINE_PREDICATES,
    BRANCH,
    OPERATION_COUNT
};

struct source {
    bool is_immediate;
    uint32_t value; /* or a register */
};

struct instruction {
    enum operation operation;
    struct source sources[3];
    uint32_t destination, predicate, immediate;
    uint32_t target; /* in the segment */
    bool is_guarded; /* by predicate */
};

struct program {
    unsigned block[3], block_count;
    struct instruction segments[SEGMENT_COUNT][SEGMENT_LENGTH];
    uint32_t live_registers; /* a bit for each that the result depends on */
};

struct program generate_program(unsigned seed);
/* Returns the kernel's body, for free. */
char *format_program(const struct program *program);
extern const char program_declarations[];
void run_model(const struct program *program, uint32_t *expected);
