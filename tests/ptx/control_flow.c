/* Divergence, reconvergence, forward progress and calls. */
#include "harness.h"

TEST(threads_and_blocks_of_any_shape_have_their_indices)
{
    static const unsigned shapes[][3] = {{1, 1, 1},   {33, 1, 1}, {1024, 1, 1},
                                         {16, 16, 1}, {7, 9, 11}, {1, 70, 2},
                                         {64, 8, 2},  {96, 5, 1}, {512, 2, 1}};
    FOR_EACH(shape, shapes) {
        const unsigned block_size = (*shape)[0] * (*shape)[1] * (*shape)[2];
        RUN_KERNEL("mad.lo.u32 %result, %t, 32, %lane;", .grid = {3, 2, 2},
                   .block = {(*shape)[0], (*shape)[1], (*shape)[2]});
        ASSERT_RESULTS(t * 32 + t % block_size % 32);
    }
}

TEST(lane_masks_follow_the_lane)
{
    RUN_KERNEL("mov.u32 %r0, %lanemask_lt; mov.u32 %r1, %lanemask_le; mov.u32 %r2, %lanemask_gt;"
               "mov.u32 %r3, %lanemask_ge; mov.u32 %r4, %lanemask_eq; mad.lo.u32 %r0, %r0, 3, %r1;"
               "mad.lo.u32 %r0, %r0, 3, %r2; mad.lo.u32 %r0, %r0, 3, %r3; mad.lo.u32 %result, %r0, "
               "3, %r4;",
               .block = {70});
    ASSERT_RESULTS(81 * ((1U << lane) - 1) + 27 * ((2U << lane) - 1) + 9 * (~1U << lane) +
                   3 * (~0U << lane) + (1U << lane));
}

TEST(lanes_reconverge_after_a_loop_and_after_a_block_that_lies_later_in_the_text)
{
    RUN_KERNEL("and.b32 %r0, %t, 3; setp.eq.u32 %p0, %r0, 0; @%p0 bra cold;"
               "loop: ld.global.u32 %r1, [%data+4]; sub.u32 %r0, %r0, %r1; setp.ne.u32 %p0, %r0, "
               "0; @%p0 bra loop;"
               "join: activemask.b32 %result; bra end;"
               "cold: st.global.u32 [%data], %r0; bra join; end:",
               .block = {96});
    ASSERT_RESULTS(UINT32_MAX);
}

TEST(an_indexed_branch_selects_each_lanes_target)
{
    RUN_KERNEL("rem.u32 %r0, %t, 3; targets: .branchtargets a, b, c; brx.idx %r0, targets;"
               "a: add.u32 %result, %result, 1; b: add.u32 %result, %result, 10; c: add.u32 "
               "%result, %result, 100;",
               .block = {50});
    ASSERT_RESULTS((const uint32_t[]){111, 110, 100}[t % 3]);
}

TEST(a_spin_lock_serves_every_lane)
{
    RUN_KERNEL("acquire: atom.acquire.gpu.global.cas.b32 %r0, [%data], 0, 1; setp.ne.u32 %p0, %r0, "
               "0; @%p0 bra acquire;"
               "ld.volatile.global.u32 %r1, [%data+4]; add.u32 %r1, %r1, 1; st.volatile.global.u32 "
               "[%data+4], %r1;"
               "st.release.gpu.global.u32 [%data], 0;",
               .grid = {4}, .block = {300});
    ck_assert_uint_eq(data[1], 1 + thread_count);
}

TEST(a_thread_can_wait_for_any_later_thread_of_the_grid)
{
    RUN_KERNEL("sub.u32 %r1, 639, %t;"
               "wait: ld.acquire.gpu.global.u32 %result, [%data]; setp.ne.u32 %p0, %result, %r1; "
               "@%p0 bra wait;"
               "red.release.gpu.global.add.u32 [%data], 1;",
               .grid = {2}, .block = {320});
    ASSERT_RESULTS(639 - t);
}

TEST(resident_blocks_can_wait_for_each_other_across_a_barrier)
{
    RUN_KERNEL("mov.u32 %r0, %tid.x; setp.eq.u32 %p0, %r0, 0; @%p0 red.global.add.u32 [%data], 1;"
               "wait: ld.volatile.global.u32 %result, [%data]; setp.ne.u32 %p1, %result, 12;"
               "bar.red.or.pred %p1, 0, %p1; @%p1 bra wait;",
               .grid = {12}, .block = {288});
    ASSERT_RESULTS(12);
}

TEST(time_passes_in_a_loop_that_sleeps)
{
    RUN_KERNEL("mov.u64 %rd0, %globaltimer; mov.u64 %rd2, %clock64;"
               "wait: nanosleep.u32 50000; mov.u64 %rd1, %globaltimer; sub.u64 %rd1, %rd1, %rd0;"
               "setp.lt.u64 %p0, %rd1, 200000; @%p0 bra wait;"
               "mov.u64 %rd3, %clock64; setp.gt.u64 %p0, %rd3, %rd2; selp.u32 %result, 1, 0, %p0;",
               .block = {40});
    ASSERT_RESULTS(1);
}

static uint32_t compute_fibonacci(uint32_t index)
{
    uint32_t current = 0;
    for (uint32_t next = 1; index--; current = next - current)
        next += current;
    return current;
}

TEST(recursion_may_have_another_depth_in_each_lane)
{
    RUN_KERNEL(
        "rem.u32 %r0, %t, 11; call (%result), fibonacci, (%r0);",
        ".func (.reg .b32 sum) fibonacci(.reg .b32 n) { .reg .b32 a, b; .reg .pred p;"
        "mov.b32 sum, n; setp.lt.u32 p, n, 2; @p ret;"
        "sub.u32 a, n, 1; call (a), fibonacci, (a); sub.u32 b, n, 2; call (b), fibonacci, (b);"
        "add.u32 sum, a, b; ret; }",
        .grid = {2}, .block = {300});
    ASSERT_RESULTS(compute_fibonacci(t % 11));
}

TEST(a_call_through_a_table_reaches_each_lanes_function)
{
    RUN_KERNEL(
        "and.b32 %r0, %t, 1; mov.u64 %rd0, table; mad.wide.u32 %rd0, %r0, 8, %rd0; ld.global.u64 "
        "%rd1, [%rd0];"
        "{ .param .align 4 .b8 pair[8]; .param .b32 value; st.param.b32 [pair], %t; st.param.b32 "
        "[pair+4], 5;"
        "prototype: .callprototype (.param .b32 _) _ (.param .align 4 .b8 _[8]);"
        "call (value), %rd1, (pair), prototype; ld.param.b32 %result, [value]; }",
        ".func (.param .b32 r) first(.param .align 4 .b8 p[8]) { .reg .b32 a;"
        "ld.param.b32 a, [p]; st.param.b32 [r], a; ret; }"
        ".func (.param .b32 r) second(.param .align 4 .b8 p[8]) { .reg .b32 a; .shared .b32 word;"
        "ld.param.b32 a, [p+4]; st.shared.b32 [word], a; ld.volatile.shared.b32 a, [word]; "
        "st.param.b32 [r], a; ret; }"
        ".global .u64 table[2] = {first, second};",
        .block = {64});
    ASSERT_RESULTS(t % 2 ? 5 : t);
}

TEST(a_lane_can_exit_inside_a_function)
{
    RUN_KERNEL("call filter, (%t); bar.sync 0; mov.u32 %result, %t;",
               ".func filter(.reg .b32 n) { .reg .b32 a; .reg .pred p;"
               "rem.u32 a, n, 3; setp.eq.u32 p, a, 0; @p exit; ret; }",
               .grid = {3}, .block = {290});
    ASSERT_RESULTS(t % 3 ? t : UINT32_MAX);
}

TEST(restoring_the_stack_makes_its_space_available_again)
{
    RUN_KERNEL("cvt.u64.u32 %rd2, %lane; add.u64 %rd2, %rd2, 100; mov.u32 %r0, 0;"
               "loop: stacksave.u64 %rd0; alloca.u64 %rd1, %rd2, 8; st.local.u32 [%rd1+96], %t;"
               "ld.local.u32 %r1, [%rd1+96]; add.u32 %result, %result, %r1; stackrestore.u64 %rd0;"
               "add.u32 %r0, %r0, 1; setp.lt.u32 %p0, %r0, 100; @%p0 bra loop;",
               .block = {64});
    ASSERT_RESULTS(100 * t);
}
