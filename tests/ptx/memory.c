/* State spaces, variables, atomics and the system calls. */
#include "harness.h"

#include <stdio.h>
#include <unistd.h>

TEST(one_generic_access_reaches_a_different_space_in_each_lane)
{
    RUN_KERNEL(".local .b32 own; mov.u64 %rd0, words; mad.wide.u32 %rd0, %t, 4, %rd0; "
               "cvta.shared.u64 %rd0, %rd0;"
               "cvta.local.u64 %rd1, own; rem.u32 %r0, %t, 3; setp.eq.u32 %p0, %r0, 0; setp.eq.u32 "
               "%p1, %r0, 1;"
               "selp.b64 %rd2, %rd1, %slot, %p1; selp.b64 %rd2, %rd0, %rd2, %p0; st.u32 [%rd2], %t;"
               "isspacep.shared %p2, %rd2; isspacep.local %p3, %rd2; isspacep.global %p4, %rd2;"
               "cvta.to.shared.u64 %rd3, %rd2; @%p2 ld.shared.u32 %result, [%rd3];"
               "@%p3 ld.local.u32 %result, [own]; @%p4 ld.global.u32 %result, [%slot];",
               ".shared .b32 words[300];", .block = {300});
    ASSERT_RESULTS(t);
}

TEST(narrow_loads_extend_to_the_register)
{
    RUN_KERNEL(
        "mad.wide.u32 %rd0, %t, 4, %data; ld.global.s8 %rd1, [%rd0]; ld.global.u8 %rd2, [%rd0];"
        "add.u64 %rd1, %rd1, %rd2; shr.u64 %rd1, %rd1, 8; st.global.u32 [%slot], %rd1; "
        "ld.global.u32 %result, [%slot];",
        .block = {256});
    ASSERT_RESULTS((uint64_t)((int8_t)t + (int64_t)t) >> 8);
}

TEST(a_128_bit_register_moves_whole)
{
    RUN_KERNEL(".reg .b128 wide; mad.wide.u32 %rd0, %t, 16, %data; ld.global.b128 wide, [%rd0]; "
               "mov.b128 {%rd1, %rd2}, wide;"
               "mov.b128 wide, {%rd2, %rd1}; st.global.b128 [%rd0], wide; "
               "ld.volatile.global.v4.u32 {%result, _, _, _}, [%rd0];",
               .block = {100});
    ASSERT_RESULTS(4 * t + 2);
    ck_assert_uint_eq(data[7], 5);
}

TEST(registers_join_and_split)
{
    RUN_KERNEL(".reg .v2 .b32 pair; mov.b64 %rd0, {%t, %lane}; mov.b64 {%h0, _, %h1, _}, %rd0; "
               "mov.b32 pair.x, {%h1, %h0};"
               "mov.b32 pair.y, 7; mov.v2.b32 {%r0, %r1}, pair; add.u32 %result, %r0, %r1;",
               .block = {100});
    ASSERT_RESULTS((t << 16) + lane + 7);
}

TEST(dynamic_shared_memory_follows_the_static)
{
    RUN_KERNEL(".shared .b8 byte; st.shared.u8 [byte], 9; mov.u32 %r0, dynamic; mad.lo.u32 %r0, "
               "%t, 16, %r0;"
               "st.shared.v4.u32 [%r0], {%t, %t, %t, %t}; bar.sync 0; ld.shared.u8 %r1, [byte]; "
               "ld.shared.u32 %r2, [alias+28];"
               "mov.u32 %r3, %dynamic_smem_size; add.u32 %r1, %r1, %r2; add.u32 %result, %r1, %r3;",
               ".extern .shared .align 16 .b8 dynamic[]; .extern .shared .align 4 .b8 alias[];",
               .block = {64}, .shared_bytes = 1024);
    ASSERT_RESULTS(1034);
}

TEST(initializers_hold_numbers_and_addresses)
{
    RUN_KERNEL(
        "ld.global.u64 %rd0, [pointer]; ld.u32 %r0, [%rd0]; ld.global.u64 %rd1, [bytes]; ld.u32 "
        "%r1, [%rd1];"
        "ld.const.u32 %r2, [reals+4]; ld.global.u32 %r3, [matrix+8]; add.u32 %r0, %r0, %r1; "
        "add.u32 %r2, %r2, %r3; add.u32 %result, %r0, %r2;",
        ".global .u32 matrix[2][3] = {{010, 0b11, 0}, {(1 << 4) + 2 * 3, -1, 0}};"
        ".const .f32 reals[] = {0f3f800000, -2.5e-1}; .global .u64 pointer = generic(matrix)+12;"
        ".global .align 8 .u8 bytes[8] = {0xff(generic(matrix)), 0xff00(generic(matrix)), "
        "0xff0000(generic(matrix)),"
        "0xff000000(generic(matrix)), 0xff00000000(generic(matrix)), "
        "0xff0000000000(generic(matrix)),"
        "0xff000000000000(generic(matrix)), 0xff00000000000000(generic(matrix))};");
    ASSERT_RESULTS(22 + 8 + 0xbe800000);
}

TEST(atomics_lose_no_update)
{
    RUN_KERNEL("sub.u32 %r0, %t, 100; atom.global.add.u32 %result, [%data], 1; red.global.min.s32 "
               "[%data+4], %r0;"
               "red.global.max.u32 [%data+8], %r0; red.xor.b32 [%data+12], %t; red.global.inc.u32 "
               "[%data+16], 6;"
               "red.global.dec.u32 [%data+20], 6; red.global.add.u64 [%data+24], 0x80000000;"
               "red.global.add.f32 [%data+32], 1.0; red.global.or.b32 [%data+36], %lane; "
               "red.global.and.b32 [%data+40], -3;",
               .grid = {256}, .block = {256});
    const uint32_t expected[] = {65536,     -100U,      UINT32_MAX, 3, (4 + 65536) % 7, 3, 6,
                                 7 + 32768, 0x47800000, 31,         8};
    ASSERT_MEMORY_EQUAL(data, expected, sizeof expected);
    static bool is_taken[MAX_THREAD_COUNT];
    for (uint32_t t = 0; t < thread_count; t++) {
        ASSERT_TRUE(results[t] < thread_count && !is_taken[results[t]]);
        is_taken[results[t]] = true;
    }
}

TEST(shared_atomics_count_lanes_that_collide)
{
    RUN_KERNEL("rem.u32 %r0, %t, 5; mov.u32 %r1, bins; mad.lo.u32 %r1, %r0, 4, %r1; st.shared.u32 "
               "[%r1], 0; bar.sync 0;"
               "atom.shared.add.u32 %r2, [%r1], %r0; bar.sync 0; ld.shared.u32 %result, [%r1];",
               ".shared .b32 bins[5];", .block = {500});
    ASSERT_RESULTS(t % 5 * 100);
}

TEST(atomics_on_halves_and_vectors_change_only_their_elements)
{
    RUN_KERNEL(
        "mov.b16 %h0, 0x3c00; atom.global.add.noftz.f16 %h1, [%data+2], %h0; mov.b32 %r0, "
        "0x3f804000;"
        "st.global.u32 [%data+4], 0; bar.sync 0; red.global.add.noftz.bf16x2 [%data+4], %r0; "
        "mov.f32 %f0, 1.0; mov.f32 %f1, 2.0;"
        "red.global.add.v2.f32 [%data+8], {%f0, %f1}; atom.global.cas.b16 %h1, [%data+16], 4, %h0;",
        .block = {64});
    const uint32_t expected[] = {0x54000000, 0x42804300, 0x42800000, 0x43000000, 0x3c00};
    ASSERT_MEMORY_EQUAL(data, expected, sizeof expected);
}

#define DECLARE_HEAP                                                                          \
    ".extern .func (.param .b64 r) malloc(.param .b64 size); .extern .func free(.param .b64 " \
    "pointer);"

TEST(each_thread_gets_its_own_heap_block)
{
    RUN_KERNEL("{ .param .b64 a; .param .b64 b; st.param.b64 [a], 24; call (b), malloc, (a); "
               "ld.param.b64 %rd0, [b]; }"
               "st.u32 [%rd0+20], %t; bar.sync 0; ld.u32 %result, [%rd0+20];"
               "{ .param .b64 a; st.param.b64 [a], %rd0; call free, (a); }",
               DECLARE_HEAP, .grid = {8}, .block = {100});
    ASSERT_RESULTS(t);
}

/* Prints format with the 64-bit arguments that the PTX initializer lists. */
static const char *print_on_device(const char *format, const char *arguments)
{
    char declarations[2 * KIB];
    int size =
        sprintf(declarations,
                ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);"
                ".global .b8 word[] = {119, 111, 114, 100, 0}; .global .u64 arguments[] = {%s};"
                ".global .b8 format[] = {",
                arguments);
    for (; *format; format++)
        size += sprintf(declarations + size, "%d,", *format);
    sprintf(declarations + size, "0};");
    start_capture(STDOUT_FILENO);
    RUN_KERNEL("cvta.global.u64 %rd0, format; cvta.global.u64 %rd1, arguments;"
               "{ .param .b64 f; .param .b64 a; .param .b32 r; st.param.b64 [f], %rd0; "
               "st.param.b64 [a], %rd1;"
               "call (r), vprintf, (f, a); ld.param.b32 %result, [r]; }",
               declarations);
    return finish_capture();
}

TEST(printf_formats_each_conversion)
{
    const char *text = print_on_device(
        "%5d|%-4x|%lld|%c|%.2f|%s|%.2s|100%%\n",
        "0xabfffffff9, -5000000000, 65, 0x4004000000000000, generic(word), generic(word)");
    ck_assert_str_eq(text, "   -7|ab  |-5000000000|A|2.50|word|wo|100%\n");
    ASSERT_RESULTS(7);
    text = print_on_device("%hd %+e %p %s\n", "0xffff, 0x3ff0000000000000, 0x1234, 0");
    ck_assert_str_eq(text, "-1 +1.000000e+00 0x1234 (null)\n");
}
