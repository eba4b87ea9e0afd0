/* The parser and linker: what they accept, what they reject, and their limits. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

#define IN_KERNEL(text) PTX_HEADER ".entry k() {\n.reg .b32 %r<2>;\n" text "\n}"

static const struct malformed_text {
    const char *text, *line, *message;
} malformed_texts[] = {
    {".version 8\n", "line 1", "expected a version such as 8.7, found '8'"},
    {".version 8.0\n.target texmode_unified\n", "line 2", "names no architecture"},
    {".version 8.0\n.target sm_80\n.address_size 32", "line 3", "an address size of 64"},
    {PTX_HEADER "/* comment\n\n", "line 4", "unterminated comment"},
    {PTX_HEADER ".file 1 \"name\n", "line 4", "unterminated string"},
    {PTX_HEADER ".entry k() {\n{ ret;\n}", "line 6", "found the end of the text"},
    {PTX_HEADER ".entry k() {}\n.entry k() {}", "line 5", "'k' is defined twice"},
    {PTX_HEADER ".entry k(.param .b8 p[32765]) {}", "line 4", "limit of 32764 bytes"},
    {PTX_HEADER ".global .u32 a[2] = {1, 2, 3};", "line 4", "too many initializers for 'a'"},
    {PTX_HEADER ".global .u32 a = 1 / 0;", "line 4", "division by zero"},
    {PTX_HEADER ".global .u64 a = b;", "line 4", "'b' is not a declared variable"},
    {PTX_HEADER ".global .align 3 .u32 a;", "line 4", "not a power of two"},
    {PTX_HEADER ".global .u64 a[1 << 20][1 << 20];", "line 4", "limit of 2^40 bytes"},
    {PTX_HEADER ".global .u8 a[2][1 << 30] = {{1}, {1}};", "line 4", "for each byte of text"},
    {PTX_HEADER ".shared .u32 a = 1;", "line 4", "has an initializer"},
    {IN_KERNEL("mov.u32 %r2, 1;"), "line 6", "'%r2' is not declared"},
    {IN_KERNEL("{ inner: ret; }\nbra inner;"), "line 7", "'inner' is not declared"},
    {IN_KERNEL("a: a: ret;"), "line 6", "'a' is declared twice"},
    {IN_KERNEL("mov.u32 %r0, 1\nret;"), "line 7", "expected ';', found 'ret'"},
    {IN_KERNEL("mov.u32 %r0, ;"), "line 6", "expected an operand"},
    {IN_KERNEL("mov.u32 %r0, 0x10000000000000000;"), "line 6", "at most 64 bits"},
    {IN_KERNEL("@%r0 ret;"), "line 6", "expected a predicate register"},
    {IN_KERNEL("ret; \x80"), "line 6", "unexpected byte 0x80"},
    {IN_KERNEL(".reg .b32 %q<4194305>;"), "line 6", "the limit is 4194304"},
    {IN_KERNEL(".local .b8 a[1 << 25];"), "line 6", "limit of 16777216 bytes"},
};

TEST(malformed_text_is_rejected_with_its_line)
{
    FOR_EACH(malformed, malformed_texts) {
        CUmodule module;
        char log[KIB];
        ck_assert_msg(load_module(&module, malformed->text, log) == CUDA_ERROR_INVALID_PTX,
                      "%s: %s", malformed->text, log);
        ASSERT_CONTAINS(log, malformed->message);
        ASSERT_CONTAINS(log, malformed->line);
    }
}

TEST(deep_nesting_is_rejected)
{
    static const char *const openings[] = {".entry k() {", ".global .u32 a = (",
                                           ".global .u32 a = -"};
    static char text[MIB];
    FOR_EACH(opening, openings) {
        CUmodule module;
        char log[KIB];
        const int size = sprintf(text, PTX_HEADER "%s", *opening);
        memset(text + size, text[size - 1], sizeof text - (size_t)size - 1);
        ASSERT_RETURNS(CUDA_ERROR_INVALID_PTX, load_module(&module, text, log));
        ASSERT_CONTAINS(log, "limit of 256 levels");
    }
}

TEST(debug_information_and_any_layout_of_the_text_are_accepted)
{
    RUN_KERNEL("\t.loc 1 2 3, function_name $L__info, inlined_at 1 4 5\r\n"
               ".pragma \"nounroll\"; ;\r\n"
               "add /* a */ .u32 %result, // b\r\n WARP_SZ, (3 > 2 ? 7 % 4 : 0) | 0x10U;",
               ".file 1 \"C:\\\\a b.cu\", 1700000000, 42\r\n"
               ".section .debug_str { $L__info: .b8 95,0\n.b32 .debug_abbrev+4 }\n"
               ".weak .func unused() .noreturn { trap; } .global .texref image;");
    ASSERT_RESULTS(51);
}

TEST(an_inner_scope_hides_registers_and_labels)
{
    RUN_KERNEL(
        "mov.u32 %r1, 1; mov.u32 %r5, 20;"
        "{ .reg .b32 %r<2>; mov.u32 %r1, 300; bra done; trap; done: add.u32 %result, %r1, %r5; }"
        "{ bra done; } trap; done: add.u32 %result, %result, %r1;");
    ASSERT_RESULTS(321);
}

TEST(an_alias_calls_its_target)
{
    RUN_KERNEL("call (%result), alias;", ".func (.reg .b32 r) target() { mov.u32 r, 5; ret; } "
                                         ".func (.reg .b32 r) alias(); .alias alias, target;");
    ASSERT_RESULTS(5);
}

static CUresult link_texts(CUmodule *module, const char *first, const char *second)
{
    CUlinkState state;
    void *image;
    create_context();
    ASSERT_SUCCESS(cuLinkCreate(0, NULL, NULL, &state));
    ASSERT_SUCCESS(cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)first, strlen(first) + 1, "first",
                                 0, NULL, NULL));
    CUresult status = cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)second, strlen(second) + 1,
                                    "second", 0, NULL, NULL);
    status = status ? status : cuLinkComplete(state, &image, NULL);
    status = status ? status : cuModuleLoadData(module, image);
    ASSERT_SUCCESS(cuLinkDestroy(state));
    return status;
}

TEST(linking_prefers_strong_definitions_and_keeps_private_ones_apart)
{
    CUmodule module;
    CUfunction function;
    CUdeviceptr sum;
    ASSERT_SUCCESS(link_texts(
        &module,
        PTX_HEADER ".extern .global .u32 sum; .global .u32 own = 1; .weak .func step() { trap; }"
                   ".visible .entry k() { .reg .b32 a; ld.global.u32 a, [own]; red.global.add.u32 "
                   "[sum], a; call step; }",
        PTX_HEADER ".visible .global .u32 sum = 300; .global .u32 own = 20;"
                   ".visible .func step() { .reg .b32 a; ld.global.u32 a, [own]; "
                   "red.global.add.u32 [sum], a; ret; }"));
    ASSERT_SUCCESS(cuModuleGetFunction(&function, module, "k"));
    ASSERT_SUCCESS(cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, NULL, NULL, NULL));
    ASSERT_SUCCESS(cuModuleGetGlobal(&sum, NULL, module, "sum"));
    ASSERT_SUCCESS(cuMemcpyDtoH(results, sum, sizeof *results));
    ck_assert_uint_eq(results[0], 321);
}

TEST(linking_rejects_conflicting_and_missing_definitions)
{
    static const char definition[] = PTX_HEADER ".visible .global .u32 a;";
    CUmodule module;
    ASSERT_TRUE(link_texts(&module, definition, definition));
    ASSERT_TRUE(link_texts(&module, definition, PTX_HEADER ".extern .func a();"));
    ASSERT_TRUE(
        link_texts(&module, definition, PTX_HEADER ".extern .func b(); .entry k() { call b; }"));
}
