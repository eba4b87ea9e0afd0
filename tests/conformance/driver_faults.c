/* The error that each kind of device fault leaves in its context, and device printf. */
#include "ptx_module.h"

#include <stdlib.h>

#define ENTRY(declarations, body)                                                            \
    PTX_HEADER declarations ".entry run(.param .u64 pointer) {\n"                            \
                            ".reg .u64 p, q; .reg .u32 r; ld.param.u64 p, [pointer];\n" body \
                            "\nret; }"

static void run_kernel(const char *text)
{
    CUdeviceptr buffer;
    CUfunction function = get_function(load_module(text), "run");
    ASSERT_SUCCESS(cuMemAlloc(&buffer, 64));
    PRINT_VALUE(launch_1d(function, 1, 1, 0, (void *[]){&buffer}));
    PRINT_VALUE(cuCtxSynchronize());
    PRINT_VALUE(cuStreamQuery(NULL));
    PRINT_VALUE(launch_1d(function, 1, 1, 0, (void *[]){&buffer}));
    PRINT_VALUE(cuMemAlloc(&buffer, 64));
}

UNRECORDED_SCENARIO(illegal_address)
{
    run_kernel(ENTRY("", "mov.u64 p, 16; st.global.u32 [p], 1;"));
}

UNRECORDED_SCENARIO(misaligned_address)
{
    run_kernel(ENTRY("", "st.global.u32 [p + 2], 1;"));
}

UNRECORDED_SCENARIO(shared_out_of_range)
{
    run_kernel(ENTRY(".shared .u32 tile[4];",
                     "ld.global.u32 r, [p]; add.u32 r, r, 400000; st.volatile.shared.u32 [r], 1;"));
}

UNRECORDED_SCENARIO(local_out_of_range)
{
    run_kernel(ENTRY("", "ld.global.u64 q, [p]; add.u64 q, q, 4000000; st.local.u32 [q], 1;"
                         "ld.local.u32 r, [q + 4]; st.global.u32 [p], r;"));
}

UNRECORDED_SCENARIO(trap)
{
    run_kernel(ENTRY("", "trap;"));
}

UNRECORDED_SCENARIO(invalid_call_target)
{
    run_kernel(ENTRY(".func target() { ret; } .global .u64 table[1] = {target};",
                     "ld.global.u64 q, [p]; add.u64 q, q, 0x12345670;"
                     "signature: .callprototype _ (); call q, (), signature;"));
}

UNRECORDED_SCENARIO(stack_overflow)
{
    run_kernel(ENTRY(".global .u32 depth;\n"
                     ".func recurse() { .reg .u32 d; .reg .pred done;\n"
                     "atom.global.add.u32 d, [depth], 1; setp.gt.u32 done, d, 1000000; @done ret;\n"
                     "call recurse, (); st.volatile.global.u32 [depth], d; ret; }",
                     "call recurse, ();"));
}

UNRECORDED_SCENARIO(assertion)
{
    run_kernel(
        ENTRY(".global .b8 text[2] = {120, 0};\n"
              ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c,\n"
              "                           .param .b64 d, .param .b64 e);",
              "cvta.global.u64 q, text;\n"
              "{ .param .b64 a; .param .b64 b; .param .b32 c; .param .b64 d; .param .b64 e;\n"
              "st.param.b64 [a], q; st.param.b64 [b], q; st.param.b32 [c], 7;\n"
              "st.param.b64 [d], q; st.param.b64 [e], 1; call __assertfail, (a, b, c, d, e); }"));
}
