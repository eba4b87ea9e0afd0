/* What a kernel that goes wrong returns and reports. */
#include "harness.h"

#include <stdlib.h>
#include <unistd.h>

#define HEAP                                                                                  \
    ".extern .func (.param .b64 r) malloc(.param .b64 size); .extern .func free(.param .b64 " \
    "pointer);"
#define ALLOCATE_AND_FREE "call (%rd0), malloc, (8); st.u32 [%rd0], 1; call free, (%rd0);"

static const struct fault {
    CUresult status;
    const char *report;
    struct kernel kernel;
} faults[] = {
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "block (1,0,0), thread (44,0,0): illegal 4-byte write to address 0x",
     {"mad.wide.u32 %rd0, %t, 4, %data; st.global.u32 [%rd0+260944], 1;", .grid = {2},
      .block = {256}}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "thread (3,2,0): illegal 1-byte read of address 0x",
     {"xor.b32 %r0, %t, 35; mad.wide.u32 %rd0, %r0, 1, %data; ld.global.u8 %result, [%rd0+-1];",
      .block = {16, 16}}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "read of address 0x0 at kernel.cu:12",
     {".loc 1 12 3\nld.u32 %result, [0];", ".file 1 \"kernel.cu\""}},
    {CUDA_ERROR_MISALIGNED_ADDRESS,
     "thread (1,0,0): misaligned 16-byte read of address 0x",
     {"mad.wide.u32 %rd0, %t, 8, %data; ld.global.v4.u32 {%r0, %r1, %r2, %result}, [%rd0];",
      .block = {32}}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "thread (50,0,0): illegal 4-byte write to shared address 0x4c8 (shared memory has 200 bytes "
     "from 0x400)",
     {".shared .b32 words[50]; mov.u32 %r0, words; mad.lo.u32 %r0, %t, 4, %r0; st.shared.u32 "
      "[%r0], 1;",
      .block = {64}}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "atomic operation on shared address 0x400 (shared memory has 0 bytes",
     {"and.b32 %r0, %t, 0x4000; xor.b32 %r0, %r0, 1024; red.shared.add.u32 [%r0], 1;",
      .block = {64}}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "thread (4,0,0): illegal 4-byte write to local address 0x10",
     {".local .b32 words[4]; mov.u64 %rd0, words; mad.wide.u32 %rd0, %t, 4, %rd0; st.local.u32 "
      "[%rd0], 1;",
      .block = {32}}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "read of parameter address 0x10",
     {"ld.param.u32 %result, [data+8];"}},
    {CUDA_ERROR_INVALID_ADDRESS_SPACE,
     "atomic operation on local address",
     {".local .b32 word; cvta.local.u64 %rd0, word; red.add.u32 [%rd0], 1;"}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "illegal 4-byte write",
     {ALLOCATE_AND_FREE "st.u32 [%rd0], 1;", HEAP}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "not a live result of malloc",
     {ALLOCATE_AND_FREE "call free, (%rd0);", HEAP}},
    {CUDA_ERROR_LAUNCH_FAILED,
     "thread (7,0,0): trap at line 17 of the PTX",
     {"setp.eq.u32 %p0, %t, 7; @%p0 trap;", .block = {32}}},
    {CUDA_ERROR_LAUNCH_FAILED,
     "trap",
     {"setp.eq.u32 %p0, %t, 1; @%p0 trap; wait: ld.volatile.global.u32 %r0, [%data]; bra wait;",
      .grid = {2}}},
    {CUDA_ERROR_ASSERT,
     "x:9: x: block: [0,0,0], thread: [1,0,0] Assertion `x` failed.\n",
     {"cvta.global.u64 %rd0, text; call __assertfail, (%rd0, %rd0, 9, %rd0, 1);",
      ".global .b8 text[2] = {120}; .extern .func __assertfail(.param .b64 a, .param .b64 b,"
      ".param .b32 c, .param .b64 d, .param .b64 e);",
      .block = {2}}},
    {CUDA_ERROR_ILLEGAL_ADDRESS,
     "stack overflow",
     {"call recurse;", ".func recurse() { call recurse; ret; }"}},
    {CUDA_ERROR_ILLEGAL_ADDRESS, "stack overflow", {"alloca.u64 %rd0, -1;"}},
    {CUDA_ERROR_INVALID_PC,
     "invalid function pointer",
     {"none: .callprototype _ (); call %data, none;"}},
    {CUDA_ERROR_ILLEGAL_INSTRUCTION,
     "barrier number 16 is above 15",
     {"add.u32 %r0, %t, 16; bar.sync %r0;"}},
    {CUDA_ERROR_LAUNCH_TIMEOUT,
     "thread (0,0,0): deadlock: it waits for barrier 0 at line 17 of the PTX, while thread "
     "(256,0,0) waits for barrier 1 at line 18",
     {"setp.lt.u32 %p0, %t, 256; @%p0 bar.sync 0;\n@!%p0 bar.sync 1;", .block = {512}}},
    {CUDA_ERROR_LAUNCH_TIMEOUT,
     "waits for the warp's lanes 0xffffffff",
     {"setp.lt.u32 %p0, %t, 8; @%p0 bar.warp.sync -1; bar.sync 0;", .block = {32}}},
    {CUDA_ERROR_NOT_SUPPORTED,
     "unsupported PTX instruction frobnicate.u32 at line 4 of the PTX in helper",
     {"setp.eq.u32 %p0, %t, 99; @%p0 call helper;", ".func helper() { frobnicate.u32; ret; }"}},
    {CUDA_ERROR_NOT_SUPPORTED,
     "unsupported operands of the PTX instruction mov.b128",
     {"mov.b128 %r0, %r1;"}},
    {CUDA_ERROR_NOT_SUPPORTED,
     "unsupported operands of the PTX instruction add.u64",
     {"add.u64 %r0, %r1, %p0;"}},
};

TEST_LOOP(a_fault_has_its_error_code_and_report, 0, COUNT_OF(faults))
{
    setenv("OPENCUDART_EMULATE_STRICT", "0", 1);
    create_context();
    start_capture(STDERR_FILENO);
    const CUresult status = try_kernel(faults[_i].kernel);
    const char *report = finish_capture();
    ASSERT_RETURNS(faults[_i].status, status);
    ASSERT_CONTAINS(report, faults[_i].report);
}

TEST(an_inactive_lane_may_hold_any_address)
{
    RUN_KERNEL("mad.wide.u32 %rd0, %t, 4, %data; setp.lt.u32 %p0, %t, 5; @%p0 ld.global.u32 "
               "%result, [%rd0+262124];"
               "selp.b64 %rd1, %rd0, 1, %p0; @%p0 st.global.u32 [%rd1], 0;",
               .block = {256});
    ASSERT_RESULTS(t < 5 ? DATA_WORD_COUNT - 5 + t : 0);
}

TEST(an_unknown_instruction_fails_only_the_kernels_that_use_it)
{
    RUN_KERNEL("mov.u32 %result, 1;", ".entry other() { frobnicate.u32; }");
    ASSERT_RESULTS(1);
}
