/* Barriers and warp collectives. */
#include "harness.h"

#define SHARED_WORDS ".shared .align 4 .b32 words[1024];"

TEST(a_barrier_orders_the_warps_of_a_block)
{
    RUN_KERNEL("mov.u32 %r0, %tid.x; mov.u32 %r1, words; mad.lo.u32 %r2, %r0, 4, %r1; "
               "st.shared.u32 [%r2], %t;"
               "bar.sync 0; mad.lo.u32 %r2, %r0, -4, %r1; ld.shared.u32 %result, [%r2+3996];",
               SHARED_WORDS, .grid = {5}, .block = {1000});
    ASSERT_RESULTS(t / 1000 * 1000 + 999 - t % 1000);
}

TEST(lanes_meet_at_a_barrier_from_different_branches)
{
    RUN_KERNEL("mov.u32 %r1, words; mad.lo.u32 %r2, %t, 4, %r1; and.b32 %r0, %t, 1; setp.eq.u32 "
               "%p0, %r0, 0; @%p0 bra even;"
               "st.shared.u32 [%r2], %t; barrier.sync 1; ld.shared.u32 %result, [%r2+-4]; bra end;"
               "even: add.u32 %r3, %t, 1000; st.shared.u32 [%r2], %r3; barrier.sync 1; "
               "ld.shared.u32 %result, [%r2+4]; end:",
               SHARED_WORDS, .block = {512});
    ASSERT_RESULTS(t % 2 ? t + 999 : t + 1);
}

TEST(a_barrier_does_not_wait_for_threads_that_exit)
{
    RUN_KERNEL("setp.ge.u32 %p0, %t, 45; @%p0 bra end; setp.lt.u32 %p1, %t, 40; "
               "barrier.red.popc.u32 %result, 0, %p1; end:",
               .block = {600});
    ASSERT_RESULTS(t < 45 ? 40 : 0);
}

TEST(barrier_reductions_cover_the_block)
{
    RUN_KERNEL(
        "setp.ne.u32 %p0, %t, 700; bar.red.popc.u32 %result, 0, %p0; bar.red.and.pred %p1, 0, %p0;"
        "bar.red.or.pred %p2, 0, !%p0; @%p1 add.u32 %result, %result, 10000; @%p2 add.u32 %result, "
        "%result, 20000;",
        .grid = {2}, .block = {500});
    ASSERT_RESULTS(t < 500 ? 10500 : 20499);
}

TEST(named_barriers_pair_producer_and_consumer_warps)
{
    RUN_KERNEL("rem.u32 %r0, %t, 192; shr.u32 %r3, %r0, 5; add.u32 %r3, %r3, 1; mov.u32 %r1, "
               "words; mad.lo.u32 %r2, %r0, 4, %r1;"
               "setp.ge.u32 %p0, %t, 192; @%p0 bra produce; bar.sync %r3, 64; ld.shared.u32 "
               "%result, [%r2]; bra end;"
               "produce: st.shared.u32 [%r2], %t; bar.arrive %r3, 64; end:",
               SHARED_WORDS, .block = {384});
    ASSERT_RESULTS(t < 192 ? t + 192 : 0);
}

#define SHUFFLE(mode, operands)                                    \
    RUN_KERNEL("shfl.sync." mode ".b32 %result|%p0, %t, " operands \
               ", -1; @%p0 add.u32 %result, %result, 1000;",       \
               .block = {320})

TEST(shuffles_respect_their_segments)
{
    SHUFFLE("up", "3, 0");
    ASSERT_RESULTS(lane < 3 ? t : t + 997);
    SHUFFLE("up", "3, 0x1800");
    ASSERT_RESULTS(lane % 8 < 3 ? t : t + 997);
    SHUFFLE("down", "37, 0x101f");
    ASSERT_RESULTS(lane % 16 > 10 ? t : t + 1005);
    SHUFFLE("bfly", "9, 0x181f");
    ASSERT_RESULTS(lane & 8 ? (t ^ 9) + 1000 : t);
    SHUFFLE("idx", "6, 0x1c1f");
    ASSERT_RESULTS(t / 4 * 4 + 1002);
    SHUFFLE("down", "%lane, 31");
    ASSERT_RESULTS(lane < 16 ? t + lane + 1000 : t);
}

TEST(lanes_shuffle_from_different_branches)
{
    RUN_KERNEL("setp.lt.u32 %p0, %lane, 16; @%p0 bra low; add.u32 %r0, %t, 500; shfl.sync.bfly.b32 "
               "%result, %r0, 16, 31, -1; bra end;"
               "low: shfl.sync.bfly.b32 %r1, %t, 16, 31, -1; add.u32 %result, %r1, 1; end:",
               .block = {96});
    ASSERT_RESULTS(lane < 16 ? t + 517 : t - 16);
}

TEST(each_member_mask_forms_its_own_group)
{
    RUN_KERNEL(
        "and.b32 %r0, %lane, 24; shl.b32 %r0, 0xff, %r0; redux.sync.add.u32 %result, %t, %r0;",
        .block = {64});
    ASSERT_RESULTS(t / 8 * 64 + 28);
}

TEST(a_collective_does_not_wait_for_lanes_that_exit)
{
    RUN_KERNEL("setp.ge.u32 %p0, %lane, 20; @%p0 bra end; bar.warp.sync -1; vote.sync.ballot.b32 "
               "%result, !%p0, -1; end:",
               .block = {40});
    ASSERT_RESULTS(t >= 32 ? 0xff : (t < 20) * 0xfffff);
}

TEST(votes_cover_one_warp)
{
    RUN_KERNEL(
        "setp.lt.u32 %p0, %t, 40; vote.sync.all.pred %p1, %p0, -1; vote.sync.any.pred %p2, %p0, -1;"
        "vote.sync.uni.pred %p3, %p0, -1; selp.u32 %result, 1, 0, %p1;"
        "@%p2 add.u32 %result, %result, 2; @%p3 add.u32 %result, %result, 4;",
        .block = {96});
    ASSERT_RESULTS((const uint32_t[]){7, 2, 4}[t / 32]);
}

TEST(matches_compare_all_bits)
{
    RUN_KERNEL("and.b32 %r0, %t, 1; and.b32 %r1, %t, 2; mov.b64 %rd0, {%r0, %r1}; "
               "match.any.sync.b64 %result, %rd0, -1;",
               .block = {64});
    ASSERT_RESULTS(0x11111111U << t % 4);
    RUN_KERNEL("min.u32 %r0, %t, 20; match.all.sync.b32 %result|%p0, %r0, -1; @%p0 sub.u32 "
               "%result, %result, 1;",
               .block = {64});
    ASSERT_RESULTS(t < 32 ? 0 : UINT32_MAX - 1);
}

TEST(warp_reductions_follow_the_sign)
{
    RUN_KERNEL(
        "sub.u32 %r0, %t, 5; redux.sync.min.s32 %r1, %r0, -1; redux.sync.max.u32 %r2, %r0, -1;"
        "redux.sync.or.b32 %r3, %lane, -1; mad.lo.u32 %r1, %r1, 100, %r2; add.u32 %result, %r1, "
        "%r3;",
        .block = {64});
    ASSERT_RESULTS(t < 32 ? -501 + 31 : 2758 + 31);
}

TEST(one_member_is_elected)
{
    RUN_KERNEL("elect.sync %r0|%p0, -1; selp.u32 %result, 1, 0, %p0;", .block = {64});
    ASSERT_RESULTS(lane == 0);
}
