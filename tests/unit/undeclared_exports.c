/* The undeclared exports that nvcc never calls. */
#include "call_recorder.h"
#include "compiler_abi.h"

MOCK(cuLibraryLoadData)
(CUlibrary *library, const void *code, const CUjit_option *options, void **values, unsigned count,
 const CUlibraryOption *library_options, void **library_values, unsigned library_count)
{
    ck_assert_int_eq(library_options[0], CU_LIBRARY_BINARY_IS_PRESERVED);
    if (library_count > 1) {
        const CUlibraryHostUniversalFunctionAndDataTable *tables = library_values[1];
        ck_assert_int_eq(library_options[1], CU_LIBRARY_HOST_UNIVERSAL_FUNCTION_AND_DATA_TABLE);
        return RECORD_CREATION(library, "%zu at %u, %zu at %u", tables->functionWindowSize,
                               HANDLE_ID(tables->functionTable), tables->dataWindowSize,
                               HANDLE_ID(tables->dataTable));
    }
    ck_assert_uint_eq(count, 3);
    ck_assert_int_eq(options[0], CU_JIT_GLOBAL_SYMBOL_NAMES);
    ck_assert_int_eq(options[1], CU_JIT_GLOBAL_SYMBOL_ADDRESSES);
    ck_assert_int_eq(options[2], CU_JIT_GLOBAL_SYMBOL_COUNT);
    for (unsigned i = 0; i < HANDLE_ID(values[2]); i++)
        record_call("%s at %u, ", ((char **)values[0])[i], HANDLE_ID(((void **)values[1])[i]));
    return RECORD_CREATION(library, "in %u", HANDLE_ID(code));
}

TEST(host_variables_reach_the_linker)
{
    void **module = __cudaRegisterFatBinary(HANDLE(11));
    __cudaRegisterHostVar(module, "first", HANDLE(12), 4);
    __cudaRegisterHostVar(module, "second", HANDLE(13), 8);
    ck_assert(__cudaInitModule(module));
    ck_assert_str_eq(recorded_calls, "second at 13, first at 12, in 11");
}

TEST(the_hosts_tables_reach_the_loader)
{
    void **module = __cudaRegisterFatBinary(HANDLE(11));
    __cudaRegisterUnifiedTable(module, HANDLE(12), 64, HANDLE(13), 32);
    ck_assert(__cudaInitModule(module));
    ck_assert_str_eq(recorded_calls, "64 at 12, 32 at 13");
}
