/* Loading and linking PTX with the driver API, and looking up its functions and variables. */
#include "ptx_module.h"

static CUmodule module;
static CUlibrary library;
static CUfunction function;
static CUkernel kernel;
static CUdeviceptr address;
static size_t size;

UNRECORDED_SCENARIO(invalid_images)
{
    ASSERT_SUCCESS(cuInit(0));
    PRINT_VALUE(cuModuleLoadData(&module, module_text));
    ASSERT_SUCCESS(cudaSetDevice(0));
    PRINT_VALUE(cuModuleLoadData(NULL, module_text));
    PRINT_VALUE(cuModuleLoadData(&module, NULL));
    PRINT_VALUE(cuModuleLoadData(&module, ""));
    PRINT_VALUE(cuModuleLoadData(&module, "neither PTX nor a binary"));
    PRINT_VALUE(cuModuleLoadData(&module, PTX_HEADER));
    PRINT_VALUE(cuModuleLoadData(&module, "// comment\n/* comment */\n" PTX_HEADER));
    PRINT_VALUE(cuModuleLoadData(&module, PTX_HEADER "nonsense"));
    PRINT_VALUE(cuModuleLoadData(&module, PTX_HEADER ".entry truncated() {"));
    PRINT_VALUE(cuModuleLoadData(&module, ".version 99.0\n.target sm_75\n.address_size 64\n"));
    PRINT_VALUE(cuModuleLoadData(&module, ".version 8.7\n.target sm_100\n.address_size 64\n"));
    PRINT_VALUE(cuModuleLoadData(&module, ".version 8.0\n.target sm_90a\n.address_size 64\n"));
    PRINT_VALUE(cuModuleLoadData(&module, PTX_HEADER ".extern .func missing();\n"
                                                     ".entry caller() { call missing, (); ret; }"));
    PRINT_VALUE(cuModuleLoadFatBinary(&module, module_text));
    PRINT_VALUE(cuModuleLoad(&module, "/nonexistent/code.ptx"));
    PRINT_VALUE(cuModuleLoad(&module, "/dev/null"));
    PRINT_VALUE(cuModuleLoad(&module, NULL));
    PRINT_VALUE(cuModuleUnload(NULL));
}

UNRECORDED_SCENARIO(jit_log)
{
    char error_log[256] = "", info_log[256] = "old";
    CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                              CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {error_log, (void *)sizeof error_log, info_log, (void *)sizeof info_log};
    ASSERT_SUCCESS(cudaSetDevice(0));
    PRINT_VALUE(cuModuleLoadDataEx(&module, PTX_HEADER "\nnonsense;\n", 4, options, values));
    PRINT_VALUE(strstr(error_log, "line 5") != NULL);
    PRINT_VALUE((size_t)values[1] == strlen(error_log));
    PRINT_VALUE((size_t)values[1] == strlen(error_log) + 1);
    values[1] = values[3] = (void *)sizeof error_log;
    PRINT_VALUE(cuModuleLoadDataEx(&module, module_text, 4, options, values));
    PRINT_VALUE(strlen(error_log)), PRINT_VALUE(values[1]);
    PRINT_VALUE(strlen(info_log)), PRINT_VALUE(values[3]);
    PRINT_VALUE(cuModuleLoadDataEx(&module, module_text, 1, NULL, NULL));
    PRINT_VALUE(cuModuleLoadDataEx(&module, module_text, 1, &(CUjit_option){999}, values));
}

UNRECORDED_SCENARIO(module_lookup)
{
    unsigned count = 0, factors[2];
    CUfunction functions[5] = {0};
    CUmodule owner = NULL;
    CUdeviceptr stored_address;
    module = load_module(module_text);
    PRINT_VALUE(cuModuleGetFunction(&function, module, "missing"));
    PRINT_VALUE(cuModuleGetFunction(&function, module, "total"));
    PRINT_VALUE(cuModuleGetFunction(&function, module, NULL));
    PRINT_VALUE(cuModuleGetFunction(&function, NULL, "add"));
    PRINT_VALUE(cuModuleGetFunction(NULL, module, "add"));
    PRINT_VALUE(get_function(module, "add") == get_function(module, "add"));
    PRINT_VALUE(cuFuncGetModule(&owner, get_function(module, "add"))), PRINT_VALUE(owner == module);
    PRINT_VALUE(cuModuleGetFunctionCount(&count, module)), PRINT_VALUE(count);
    PRINT_VALUE(cuModuleEnumerateFunctions(functions, 5, module));
    PRINT_VALUE(functions[3] != NULL), PRINT_VALUE(functions[4] != NULL);
    PRINT_VALUE(cuModuleEnumerateFunctions(functions, 2, module));
    PRINT_VALUE(cuModuleGetGlobal(&address, &size, module, "missing"));
    PRINT_VALUE(cuModuleGetGlobal(&address, &size, module, "add"));
    PRINT_VALUE(cuModuleGetGlobal(&address, &size, module, NULL));
    PRINT_VALUE(cuModuleGetGlobal(&address, &size, NULL, "total"));
    PRINT_VALUE(cuModuleGetGlobal(NULL, NULL, module, "total"));
    PRINT_VALUE(cuModuleGetGlobal(&address, &size, module, "managed_value")), PRINT_VALUE(size);
    PRINT_VALUE(*(long long *)address);
    PRINT_VALUE(cuModuleGetGlobal(&address, &size, module, "factors")), PRINT_VALUE(size);
    PRINT_VALUE(cuMemcpyDtoH(factors, address, sizeof factors)), PRINT_VALUE(factors[1]);
    PRINT_VALUE(cuMemFree(address));
    ASSERT_SUCCESS(cuModuleGetGlobal(&address, NULL, module, "total_address"));
    ASSERT_SUCCESS(cuMemcpyDtoH(&stored_address, address, sizeof stored_address));
    ASSERT_SUCCESS(cuModuleGetGlobal(&address, NULL, module, "total"));
    PRINT_VALUE(stored_address == address);
    PRINT_VALUE(cuModuleUnload(module));
}

UNRECORDED_SCENARIO(library_lookup)
{
    CUlibrary owner = NULL;
    CUdeviceptr first_address, first_managed;
    const char *name = "";
    ASSERT_SUCCESS(cuInit(0));
    PRINT_VALUE(cuLibraryLoadData(&library, module_text, NULL, NULL, 0, NULL, NULL, 0));
    PRINT_VALUE(cuLibraryGetKernel(&kernel, library, "add"));
    PRINT_VALUE(cuKernelGetLibrary(&owner, kernel)), PRINT_VALUE(owner == library);
    PRINT_VALUE(cuKernelGetName(&name, kernel)), puts(name);
    PRINT_VALUE(cuKernelGetParamInfo(kernel, 1, &size, NULL)), PRINT_VALUE(size);
    PRINT_VALUE(cuKernelGetFunction(&function, kernel));
    PRINT_VALUE(cuLibraryGetModule(&module, library));
    PRINT_VALUE(cuLibraryGetGlobal(&address, &size, library, "total"));
    PRINT_VALUE(cuLibraryGetManaged(&first_managed, &size, library, "managed_value"));
    ASSERT_SUCCESS(cudaSetDevice(0));
    PRINT_VALUE(cuKernelGetFunction(&function, kernel));
    PRINT_VALUE(cuLibraryGetModule(&module, library));
    PRINT_VALUE(get_function(module, "add") == function);
    PRINT_VALUE(cuModuleUnload(module));
    ASSERT_SUCCESS(cuLibraryGetGlobal(&first_address, &size, library, "total"));
    ASSERT_SUCCESS(cuLibraryGetManaged(&first_managed, &size, library, "managed_value"));
    create_context();
    PRINT_VALUE(cuLibraryGetGlobal(&address, &size, library, "total")),
        PRINT_VALUE(address == first_address);
    PRINT_VALUE(cuLibraryGetManaged(&address, &size, library, "managed_value"));
    PRINT_VALUE(address == first_managed);
    PRINT_VALUE(cuLibraryUnload(library));
}

static const char caller_text[] =
    PTX_HEADER ".extern .func increment();\n"
               ".visible .entry caller() { call increment, (); ret; }";
static const char callee_text[] =
    PTX_HEADER ".visible .global .u32 total;\n"
               ".visible .func increment() { red.global.add.u32 [total], 1; ret; }";

static CUresult add_text(CUlinkState state, const char *text)
{
    return cuLinkAddData(state, CU_JIT_INPUT_PTX, (void *)text, strlen(text) + 1, "text", 0, NULL,
                         NULL);
}

UNRECORDED_SCENARIO(linking)
{
    CUlinkState state;
    void *image;
    ASSERT_SUCCESS(cuInit(0));
    PRINT_VALUE(cuLinkCreate(0, NULL, NULL, &state));
    ASSERT_SUCCESS(cudaSetDevice(0));
    PRINT_VALUE(cuLinkCreate(0, NULL, NULL, NULL));
    PRINT_VALUE(cuLinkCreate(0, NULL, NULL, &state));
    PRINT_VALUE(add_text(state, caller_text));
    PRINT_VALUE(add_text(state, callee_text));
    PRINT_VALUE(cuLinkComplete(state, &image, &size));
    PRINT_VALUE(cuModuleLoadData(&module, image));
    PRINT_VALUE(cuLinkDestroy(state));
    PRINT_VALUE(launch_1d(get_function(module, "caller"), 2, 3, 0, NULL));
    PRINT_VALUE(take_total(module));

    ASSERT_SUCCESS(cuLinkCreate(0, NULL, NULL, &state));
    PRINT_VALUE(add_text(state, caller_text));
    PRINT_VALUE(cuLinkComplete(state, &image, &size));
    ASSERT_SUCCESS(cuLinkCreate(0, NULL, NULL, &state));
    PRINT_VALUE(add_text(state, PTX_HEADER "nonsense"));
    PRINT_VALUE(cuLinkAddData(state, CU_JIT_INPUT_PTX, NULL, 1, NULL, 0, NULL, NULL));
    PRINT_VALUE(
        cuLinkAddData(state, 99, (void *)callee_text, sizeof callee_text, NULL, 0, NULL, NULL));
    PRINT_VALUE(cuLinkAddFile(state, CU_JIT_INPUT_PTX, "/nonexistent/code.ptx", 0, NULL, NULL));
    PRINT_VALUE(add_text(NULL, callee_text));
    PRINT_VALUE(cuLinkDestroy(NULL));
}
